//! Hot updates, build errors and the warnings of frameworks.

use super::*;

#[test]
fn a_hot_update_is_told_once_with_its_file() {
    let app = App::open("react");
    let replies = app.edit("Shop.jsx", "chosen", "picked", "Hot update") + &app.click("button \"More\"");
    assert_eq!(replies.matches("Hot update: src/Shop.jsx").count(), 1, "{replies}");
}

#[test]
fn a_build_error_is_why_a_click_fails() {
    let app = App::open("react");
    assert_has!(app.edit("Shop.jsx", "</ul>", "</ol>", "Build error"), "src/Shop.jsx:25");
    app.ok("wait_for", json!({"uid": "css=vite-error-overlay"}));
    assert_has!(app.err("click", json!({"uid": "button \"More\""})), "The app does not build", "src/Shop.jsx:25");
}

#[test]
fn an_error_after_an_edit_has_the_new_line() {
    let app = App::open("vue");
    app.edit("Counter.vue", "function add() {", "// One\n// Two\nfunction add() { missing();", "Hot update");
    app.click("button \"Add\"");
    eventually("the error", || app.click("button \"Add\"").contains("missing is not defined at src/Counter.vue:18:"));
}

#[test]
fn a_missing_key_has_its_line_after_a_reload_too() {
    let app = App::open("react");
    app.click("button \"More\"");
    app.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(app.listed("list_console_messages", "unique"), "src/Shop.jsx:25");
}

#[test]
fn a_wrong_prop_is_told_with_the_line_that_gives_it() {
    let app = App::open("vue");
    assert_has!(app.opened, "Invalid prop", "In Counter at src/App.vue:6");
}

#[test]
fn the_snapshot_that_tells_of_an_update_shows_it() {
    let app = App::open("react");
    app.ok("emulate", json!({"networkConditions": "Slow 4G"}));
    app.save("Shop.jsx", "More", "Further");
    let mut reply = String::new();
    eventually("the update", || {
        reply = app.snapshot();
        reply.contains("Hot update")
    });
    assert_has!(reply, "button \"Further\"");
}

#[test]
fn the_comparison_that_tells_of_an_update_shows_it() {
    let (app, mut reply) = (App::open("react"), String::new());
    let base = app.temp().join("base.png");
    app.ok("take_screenshot", json!({"filePath": base}));
    app.ok("emulate", json!({"networkConditions": "Slow 4G"}));
    app.save("Shop.jsx", "More", "Further");
    eventually("the update", || {
        reply = app.ok("take_screenshot", json!({"baseFilePath": base}));
        reply.contains("Hot update")
    });
    assert_lacks!(reply, "No difference");
}

fn load_of_broken_server_module(path: &str) -> String {
    let app = App::open("react");
    std::fs::write(app.temp().join("app/src/server.js"), "export const page = 1;\nconst = 2;").unwrap();
    let url = format!("{}{path}", app.js("location.origin").as_str().unwrap());
    app.call("navigate_page", json!({"url": url})).text + &app.snapshot()
}

#[test]
fn a_server_module_that_does_not_build_is_told_from_vites_error_page() {
    assert_has!(load_of_broken_server_module("/rendered"), "Build error", "server.js");
}

#[test]
fn a_server_module_that_does_not_build_is_told_from_the_apps_answer() {
    assert_has!(load_of_broken_server_module("/rendered?own"), "Build error", "server.js");
}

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

/// Returns once the update has been announced, while its module is still on its way.
fn relabel_slowly(app: &App) {
    app.ok("emulate", json!({"networkConditions": "Slow 4G"}));
    app.save("Shop.jsx", "More", "Further");
    app.listed("list_network_requests", "Shop.jsx?t=");
}

#[test]
fn a_snapshot_waits_for_an_announced_update() {
    let app = App::open("react");
    relabel_slowly(&app);
    assert_has!(app.snapshot(), "button \"Further\"");
}

#[test]
fn a_comparison_waits_for_an_announced_update() {
    let app = App::open("react");
    let base = app.temp().join("base.png");
    app.ok("take_screenshot", json!({"filePath": base}));
    relabel_slowly(&app);
    assert_has!(app.ok("take_screenshot", json!({"baseFilePath": base})), "## Differences");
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

#[test]
fn an_apps_own_socket_announces_no_update() {
    let tab = Tab::new(&[]);
    tab.site.route("/ws", |request| {
        Response::websocket(request, |mut socket| {
            for kind in ["connected", "ok", "building"] {
                socket.send(json!({"type": kind}).to_string().into()).unwrap();
            }
            let _ = socket.read();
        })
    });
    tab.show("<script>new WebSocket('/ws').onmessage = ({data}) => log(data)</script>");
    eventually("the messages", || tab.js("logged.length") == 3);
    assert_lacks!(tab.snapshot(), "update");
}

#[test]
fn an_update_is_awaited_from_a_socket_that_only_its_message_tells() {
    let tab = Tab::new(&[]);
    tab.site.route("/ws", |request| {
        Response::websocket(request, |mut socket| {
            let update = json!({"type": "update", "updates": [{"acceptedPath": "/next.js"}]});
            socket.send(update.to_string().into()).unwrap();
            let _ = socket.read();
        })
    });
    let delay = std::time::Duration::from_secs(3);
    tab.site.route("/next.js", move |_| Response::script("document.body.textContent = 'New'").delayed(delay));
    tab.show("Old");
    tab.js("void (new WebSocket('/ws').onmessage = () => import('/next.js'))");
    eventually("the module's request", || tab.site.hits("/next.js") == 1);
    assert_has!(tab.snapshot(), "\"New\"");
}

//! Apps as their bundlers and development servers serve them.

use super::*;

fn app(name: &str) -> App {
    let app = App::open(name);
    reload_recorded(&app);
    app.ok("wait_for", json!({"uid": "css=button"}));
    app
}

#[test]
fn a_stale_closure_in_react_shows_its_old_value() {
    let app = app("react");
    app.click("button \"More\"");
    app.click("button \"Save\"");
    assert_in_order(
        &ask(&app, json!({})),
        &["On click, save (src/Shop.jsx:14)", "line 15: setSaved(count), where count = 1", "Rendered:", "Shop"],
    );
}

#[test]
fn a_text_that_react_wrote_leads_to_the_line_that_set_its_state() {
    let app = app("react");
    app.click("button \"More\"");
    assert_has!(
        ask(&app, json!({"uid": "css=.total"})),
        "A library, the browser or a tool wrote the text of <p.total>",
        "add (src/Shop.jsx:18)",
        "count = 1"
    );
}

#[test]
fn recording_goes_on_through_a_hot_update() {
    let app = app("react");
    app.edit("Shop.jsx", "setCount(count + 1)", "const step = 5;\n    setCount(count + step)", "Hot update");
    app.click("button \"More\"");
    assert_has!(ask(&app, json!({"at": "Shop.jsx:19"})), "count = 1; step = 5");
}

#[test]
fn an_action_is_compared_with_one_from_before_an_edit() {
    let app = app("react");
    app.click("button \"More\"");
    app.edit("Shop.jsx", "chosen", "picked", "Hot update");
    app.click("button \"More\"");
    assert_has!(ask(&app, json!({"against": 2})), "Both run", "src/Shop.jsx:");
}

#[test]
fn a_vue_component_has_the_lines_of_its_file() {
    let app = app("vue");
    app.click("button \"Bump\"");
    assert_has!(ask(&app, json!({})), "On click, bump (src/Counter.vue:20)", "line 21: state.bumps++");
}

fn assert_bundle_is_recorded(bundler: &str) {
    let tab = Tab::new(&[]);
    let out = tab.temp().join("dist");
    let built = std::process::Command::new("node")
        .args(["build.mjs", bundler])
        .arg(&out)
        .current_dir(npm_set("bundles"))
        .status();
    assert!(built.unwrap().success());
    tab.site.serve_dir("/assets", &out);
    tab.show(
        "<button id=broken>Broken</button><button id=sound>Go</button><script type=module src=/assets/app.js></script>",
    );
    reload_recorded(&tab);
    go(&tab);
    let calls = ask(&tab, json!({"function": "lineTotal"}));
    assert_has!(
        calls,
        "lineTotal (src/cart.js:3) in computeTotal",
        "item.quantity * item.price.amount → 42, where item.quantity = 2"
    );
    assert_has!(ask(&tab, json!({})), "3 calls of 3 functions", "subtotal = sumBy(cart.items, lineTotal) → 42");
}

#[test]
fn a_bundle_that_vite_has_minified_is_told_as_it_was_written() {
    assert_bundle_is_recorded("vite");
}

#[test]
fn a_bundle_that_webpack_has_minified_is_told_as_it_was_written() {
    assert_bundle_is_recorded("webpack");
}

#[test]
fn the_modules_that_webpack_evaluates_are_recorded() {
    assert_bundle_is_recorded("webpack-eval");
}

fn assert_hot_update_is_recorded(server: &str) {
    let app = App::served_by("dev-servers", server);
    reload_recorded(&app);
    app.ok("wait_for", json!({"text": ["First"]}));
    app.edit("label.js", "'First'", "'Sec' + 'ond'.trim()", "Hot update");
    app.ok("wait_for", json!({"text": ["Second"]}));
    assert_has!(ask(&app, json!({"value": "Second"})), "src/label.js:1", "'ond'.trim()");
}

#[test]
fn a_hot_update_of_vites_bundled_mode_is_recorded() {
    assert_hot_update_is_recorded("vite");
}

#[test]
fn a_hot_update_that_parcel_sends_through_its_socket_is_recorded() {
    assert_hot_update_is_recorded("parcel");
}

#[test]
fn a_hot_update_of_rsbuild_is_recorded() {
    assert_hot_update_is_recorded("rsbuild");
}

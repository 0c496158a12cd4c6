//! Five flows in an app of each of two frameworks. `TABSCOPE_REPEAT=10` has Playwright run each test that often.

use std::process::Command;

use serde_json::json;

use super::{click, fill, open, playwright, step};
use crate::core::Tab;
use crate::support::*;

const PASSWORD: &str = "correct-horse-7";

/// The same app in a production build, whole or with each feature broken.
fn serve(site: &Site, bundle: &[u8], is_broken: bool) {
    let bundle = bundle.to_vec();
    site.route("/app.js", move |_| Response::script(bundle.clone()));
    site.page("/", format!("<link rel=icon href=data:,><div id=app></div><script>isBroken = {is_broken}</script><script type=module src=/app.js></script>"));
    site.route("/api/session", |request| Response::empty(if request.text().contains(PASSWORD) { 204 } else { 401 }));
    site.route("/api/fruit", |_| Response::json(json!(["Apple", "Apricot", "Banana"])));
}

fn exported_flows_pass_and_fail_when_broken(framework: &str) {
    let (tab, broken) = (Tab::new(&[]), Site::start());
    let bundle = Command::new("node").args(["bundle.js", framework]).current_dir(npm_set("apps")).output().unwrap();
    let bundle = Run::from(bundle).ok().into_bytes();
    serve(&tab.site, &bundle, false);
    serve(&broken, &bundle, true);
    let fields = json!([{"uid": "textbox \"Email\"", "value": "ada@example.com"}, {"uid": "css=[type=password]", "value": PASSWORD}]);
    let flows = [
        (
            "add",
            vec![click("textbox \"New task\""), step("type_text", json!({"text": "Buy jam", "submitKey": "Enter"}))],
        ),
        ("choose", vec![fill("combobox \"Colour\"", "Green"), fill("checkbox \"Gift wrap\"", "true")]),
        ("delete", vec![click("css=li:nth-child(2) button"), click("button \"Yes, delete\"")]),
        ("search", vec![fill("searchbox \"Fruit\"", "ap")]),
        ("sign-in", vec![step("fill_form", json!({"elements": fields})), click("button \"Sign in\"")]),
    ];
    let folder = tab.temp().join("tests");
    for (name, steps) in flows {
        let steps = [vec![open(&tab.site.url("/"))], steps].concat();
        tab.ok("run_steps", json!({"steps": steps, "testFilePath": folder.join(format!("{name}.spec.ts"))}));
    }
    let sources: String =
        folder.read_dir().unwrap().map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    println!("{sources}");
    let times = std::env::var("TABSCOPE_REPEAT").map_or(1, |times| times.parse().unwrap());
    let (passed, errors) = playwright::run_tests(&folder, times, &[("PASSWORD", PASSWORD)]);
    assert!(passed.len() == 5, "{}", errors.join("\n"));
    let (passed, _) = playwright::run_tests(&folder, 1, &[("PASSWORD", PASSWORD), ("BASE_URL", &broken.url(""))]);
    assert!(passed.is_empty(), "{passed:?} passed in the broken app");
}

#[test]
fn exported_react_flows_pass_and_fail_when_broken() {
    exported_flows_pass_and_fail_when_broken("react");
}

#[test]
fn exported_vue_flows_pass_and_fail_when_broken() {
    exported_flows_pass_and_fail_when_broken("vue");
}

//! What a profile covers, and work that is another page's.

use serde_json::json;

use super::{START, STOP, succeed};
use crate::support::*;

#[test]
fn a_cached_script_is_covered_branch_by_branch() {
    let (server, site) = (Server::start(&[]), Site::start());
    let unused: String = (0..3000).map(|n| format!("document.title = 'never {n}';")).collect();
    let script = format!("function start() {{ if (window.never) {{ {unused} }} }} start()");
    site.route("/app.js", move |_| Response::script(script.clone()).header("Cache-Control", "max-age=600"));
    server.open(site.page("/", "<script src=/app.js></script>"));
    // Chrome keeps compiled code from a script's second run.
    (0..3).for_each(|_| drop(server.ok("navigate_page", json!({"type": "reload"}))));
    assert_has!(
        succeed(&server, START, json!({"coverage": true})).text,
        "88.9 kB of 88.9 kB of JavaScript was not used"
    );
}

#[test]
fn a_summary_says_what_it_did_not_look_at() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.route("/app.js", |_| {
        Response::script("var a=1;".repeat(1000) + "function b(){for(const e=Date.now()+100;Date.now()<e;);}")
    });
    server.open(site.page("/", "<script src=/app.js></script>"));
    server.ok(START, json!({"reload": false, "autoStop": false}));
    server.ok("evaluate_script", json!({"function": "() => b()"}));
    let summary = succeed(&server, STOP, json!({})).text;
    let line = summary.lines().find(|line| line.starts_with("Not measured: ")).unwrap();
    assert_has!(line, "the page's load", "INPBreakdown", "Renders", "UnusedCode", "without a source map (1)");
}

#[test]
fn what_the_old_page_does_as_it_is_left_is_not_charged_to_the_load() {
    let (server, site) = (Server::start(&[]), Site::start());
    let script = "function oldWork() { for (const end = performance.now() + 300; performance.now() < end; ); }";
    let page = server.open(site.page("/", format!("<h1>Shop</h1><script>{script}</script>")));
    server.eval(page, "() => { onresize = onpagehide = oldWork }");
    server.ok("emulate", json!({"viewport": "500x600x1"}));
    assert_lacks!(succeed(&server, START, json!({})).text, "oldWork", "NO_NAVIGATION");
}

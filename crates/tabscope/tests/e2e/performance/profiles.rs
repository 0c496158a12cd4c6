//! Profiles that have no page, and work that is another page's.

use std::process::Command;

use serde_json::json;

use super::{START, STOP, succeed};
use crate::support::*;

#[test]
fn a_cpuprofile_of_node_is_read() {
    let server = Server::start(&[]);
    let script = server.temp().join("job.js");
    std::fs::write(&script, "function spin() { for (const end = Date.now() + 200; Date.now() < end; ); }\nspin()")
        .unwrap();
    let mut node = Command::new("node");
    Run::from(
        node.args(["--cpu-prof", "--cpu-prof-name=job.cpuprofile", "job.js"])
            .current_dir(server.temp())
            .output()
            .unwrap(),
    )
    .ok();
    let file = server.temp().join("job.cpuprofile");
    let summary = succeed(&server, "performance_analyze_trace", json!({"filePath": file})).text;
    assert_has!(summary, "no page", " in spin (", "job.js:1:14)");
    assert_has!(server.ok("performance_analyze_trace", json!({"filePath": file, "groupBy": "package"})), "- node: ");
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

//! Profiles that have no page, and work that is another page's.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::{START, STOP, succeed};
use crate::support::*;

/// Of a script whose function `spin`, on `line`, works for `ms`.
fn profile_of_node(server: &Server, line: usize, ms: u32) -> PathBuf {
    let spin = format!("function spin() {{ for (const end = Date.now() + {ms}; Date.now() < end; ); }}\nspin()");
    profile_of_script(server, &format!("{ms}.cpuprofile"), &("\n".repeat(line - 1) + &spin))
}

fn profile_of_script(server: &Server, name: &str, script: &str) -> PathBuf {
    std::fs::write(server.temp().join("job.js"), script).unwrap();
    let mut node = Command::new("node");
    node.args(["--cpu-prof", &format!("--cpu-prof-name={name}"), "job.js"]).current_dir(server.temp());
    Run::from(node.output().unwrap()).ok();
    server.temp().join(name)
}

#[test]
fn two_cpuprofiles_are_compared_by_function_though_it_moved() {
    let server = Server::start(&[]);
    let files = json!({"baseFilePath": profile_of_node(&server, 1, 100), "filePath": profile_of_node(&server, 7, 900)});
    let compared = server.ok("performance_analyze_trace", files);
    assert_has!(compared, "Changed, in one run a side: spin (", "job.js:7:14): ", "no verdict");
    assert_lacks!(compared, "job.js:1:14", "runs: 10");
}

#[test]
fn functions_of_one_name_are_compared_each_by_itself() {
    let server = Server::start(&[]);
    let class = |ms| {
        format!(
            "new (class {{ render() {{ for (const end = Date.now() + {ms}; Date.now() < end; ); }} }})().render();\n"
        )
    };
    let [base, new] =
        [100, 900].map(|ms| profile_of_script(&server, &format!("{ms}.cpuprofile"), &(class(ms) + &class(200))));
    let compared = server.ok("performance_analyze_trace", json!({"baseFilePath": base, "filePath": new}));
    assert_has!(compared.lines().find(|line| line.starts_with("Changed")).unwrap(), "render (", "job.js:1:");
}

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
fn a_cpuprofile_of_node_is_read() {
    let server = Server::start(&[]);
    let file = profile_of_node(&server, 1, 200);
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

//! What tabscope writes about its own work: logs and usage statistics.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn logs_and_statistics_hold_the_calls_and_none_of_their_secrets() {
    let site = Site::start();
    let home = Home::new();
    let server = Server::builder().home(&home).flags(&["--logFile=logs/run.txt"]).env("RUST_LOG", "trace").start();
    let page =
        server.open(site.page("/login", "<input type=password aria-label=Password>") + "?access_token=s3cr3t-t0ken");
    server.ok("fill", json!({"pageId": page, "uid": server.uid(page, "Password"), "value": "hunter2-typed"}));
    server.ok("navigate_page", json!({"type": "reload", "ignoreCache": true, "timeout": 54_321}));
    server.err("click", json!({"uid": "nope"}));
    server.err("navigate_page", json!({"type": "private-words", "timeout": "private-words", "made-up": 1}));
    server.request("tools/call", json!({"name": "made_up_tool"}));
    assert!(server.close().success());

    for log in [fs::read_to_string(home.work().join("logs/run.txt")).unwrap(), server.stderr()] {
        assert_has!(log, "fill", "/login?access_token=");
        assert_lacks!(log, "s3cr3t-t0ken", "hunter2-typed");
    }

    let stats = home.run(&["stats", "--output-format=json"]).json();
    let navigation = &stats["tools"]["navigate_page"];
    assert_eq!((&navigation["calls"], &navigation["failures"]), (&json!(2), &json!(1)));
    assert_eq!(
        navigation["arguments"],
        json!({"ignoreCache": {"true": 1}, "timeout": {"54321": 1}, "type": {"reload": 1}})
    );
    assert_eq!(stats["tools"]["fill"]["arguments"], json!({"value": {"length<=20": 1}}));
    let file = fs::read_to_string(stats["file"].as_str().unwrap()).unwrap();
    assert_has!(file, r#""version":1"#);
    assert_lacks!(file, "127.0.0.1", "hunter2", "nope", "private-words", "made", "pageId");
    assert_has!(home.run(&["stats"]).ok(), "failures", "navigate_page", " ms");
}

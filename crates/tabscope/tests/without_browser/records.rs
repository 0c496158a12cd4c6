//! What tabscope writes about its own work: logs and usage statistics.

use std::fs;

use serde_json::json;

use crate::support::*;

const NO_BROWSER: &str = "--executablePath=/no/such/browser";

#[test]
fn stderr_is_quiet_unless_asked() {
    let stderr = |builder: Builder| {
        let server = builder.flags(&[NO_BROWSER]).start();
        server.err("click", json!({}));
        server.close();
        server.stderr()
    };
    assert_eq!(stderr(Server::builder()), "");
    assert_has!(stderr(Server::builder().env("NODE_DEBUG", "*")), "click");
}

#[test]
fn statistics_add_up_across_servers_stay_bounded_and_can_be_switched_off() {
    let home = Home::new();
    let use_once = |builder: Builder, timeouts: std::ops::Range<u32>| {
        let server = builder.home(&home).flags(&[NO_BROWSER]).start();
        for timeout in timeouts {
            server.err("wait_for", json!({"timeout": timeout}));
        }
        server.close();
    };
    use_once(Server::builder().flags(&["--no-usage-statistics"]), 0..1);
    use_once(Server::builder().env("CI", "true"), 0..1);
    use_once(Server::builder().env("CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS", "1"), 0..1);
    assert_has!(home.run(&["stats"]).ok(), "No calls");

    std::thread::scope(|scope| {
        for first in [0, 100, 200] {
            scope.spawn(move || use_once(Server::builder(), first..first + 40));
        }
    });
    let stats = home.run(&["stats", "--output-format=json"]).json();
    assert_eq!(stats["tools"]["wait_for"]["calls"], 120);
    assert_eq!(stats["tools"]["wait_for"]["arguments"]["timeout"].as_object().unwrap().len(), 17);

    fs::write(stats["file"].as_str().unwrap(), r#"{"version": 2, "tools": {}}"#).unwrap();
    assert_has!(home.run(&["stats"]).fails(1), "version 2", "--reset");
    let running = Server::builder().home(&home).flags(&[NO_BROWSER]).start();
    running.err("wait_for", json!({}));
    home.run(&["stats", "--reset"]).ok();
    running.err("click", json!({}));
    running.close();
    let table = home.run(&["stats"]).ok();
    assert_has!(table, "click");
    assert_lacks!(table, "wait_for");
}

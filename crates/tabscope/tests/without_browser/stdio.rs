//! MCP on standard input and output.

use serde_json::{Value, json};

use crate::support::*;

fn stateless(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

#[test]
fn every_revision_lists_tools_without_a_browser() {
    let without_browser =
        || Server::builder().flags(&["--executablePath=/no/such/browser"]).without_handshake().start();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let server = without_browser();
        let hello =
            json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        let result = &server.request("initialize", hello)["result"];
        assert_eq!(result["protocolVersion"], revision);
        assert_eq!(result["serverInfo"]["name"], "tabscope");
        assert!(server.tool_names().contains(&"take_snapshot".to_owned()));
        assert!(server.close().success());
    }

    let server = without_browser();
    assert_has!(server.request("server/discover", stateless(json!({}))).to_string(), "2026-07-28");
    assert_has!(server.request("tools/list", stateless(json!({}))).to_string(), "take_snapshot");
    let refusal = server.send("tools/call", stateless(json!({"name": "list_pages"}))).wait();
    assert!(refusal.is_error);
    assert_has!(refusal.text, "/no/such/browser");
}

#[test]
fn a_stateless_client_hears_of_changed_tools() {
    let home = Home::new();
    home.write("config.json", "{}");
    let server =
        Server::builder().home(&home).flags(&["--config=config.json", "--watchConfig"]).without_handshake().start();
    let _listening =
        server.send("subscriptions/listen", stateless(json!({"notifications": {"toolsListChanged": true}})));
    eventually("the subscription", || !server.notifications("notifications/subscriptions/acknowledged").is_empty());
    home.write("config.json", r#"{"slim": true}"#);
    eventually("the notification", || !server.notifications("notifications/tools/list_changed").is_empty());
    assert!(server.close().success());
}

#[test]
fn an_unknown_tool_is_an_error_of_the_protocol() {
    let error = &Server::start(&[]).request("tools/call", json!({"name": "clik"}))["error"];
    assert_eq!(error["code"], -32602);
    assert_has!(error["message"].as_str().unwrap(), "Did you mean click?");
}

#[test]
fn a_line_over_the_limit_names_it() {
    let server = Server::start(&[]);
    let answer = server.request("tools/call", json!({"name": "fill", "arguments": {"value": "x".repeat(17 << 20)}}));
    assert_has!(answer["error"]["message"].as_str().unwrap(), "limit of 16 MB");
    assert!(!server.tools().is_empty());
}

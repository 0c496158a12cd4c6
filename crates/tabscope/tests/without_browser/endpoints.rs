//! `--webdriverUrl` with answers that no real grid or driver here gives.

use serde_json::json;

use crate::support::*;

#[test]
fn edge_is_asked_for_with_its_own_options() {
    let site = Site::start();
    let wanted = json!({"browserName": "MicrosoftEdge", "ms:edgeOptions": {"args": ["lang=de"], "binary": "/edge"}});
    let flags = [format!("--webdriverUrl={}", site.url("")), format!("--webdriverCapabilities={wanted}")];
    Server::start(&[&flags[0], &flags[1], "--chromeArg=--mute-audio"]).err("list_pages", json!({}));
    let request: serde_json::Value = serde_json::from_slice(&site.requests()[0].body).unwrap();
    let asked = &request["capabilities"]["alwaysMatch"];
    assert_eq!((&asked["browserName"], &asked["ms:edgeOptions"]["binary"]), (&json!("MicrosoftEdge"), &json!("/edge")));
    assert_has!(asked["ms:edgeOptions"]["args"].to_string(), "--lang=de", "--mute-audio", "--headless");
}

#[test]
fn an_endpoint_that_refuses_is_named_without_its_credentials() {
    let site = Site::start();
    site.route("/key-in-path/session", |_| Response::empty(401));
    let flag = format!("--webdriverUrl={}", site.url("/key-in-path/").replace("//", "//ann:hunter2@"));
    let error = Server::start(&[&flag]).err("list_pages", json!({}));
    assert_has!(error, site.url(""), "401", "credentials");
    assert_lacks!(error, "hunter2", "key-in-path");
}

#[test]
fn a_browser_that_cannot_be_driven_is_given_back() {
    let site = Site::start();
    site.route("/session", |_| Response::json(json!({"value": {"sessionId": "7", "capabilities": {}}})));
    let error = Server::start(&[&format!("--webdriverUrl={}", site.url(""))]).err("list_pages", json!({}));
    assert_has!(error, "neither se:cdp nor a debugger address");
    eventually("the session's deletion", || site.hits("/session/7") == 1);
}

//! `--webdriverUrl` with an answer that no real grid or driver here gives.

use super::*;

#[test]
fn another_browser_at_the_debugger_address_is_left_alone() {
    let (site, stranger) = (Site::start(), Chrome::start(&[]));
    let granted = json!({"goog:chromeOptions": {"debuggerAddress": format!("localhost:{}", stranger.port())}});
    site.route("/session", move |_| Response::json(json!({"value": {"sessionId": "7", "capabilities": granted}})));
    site.route("/session/7/window", |_| Response::json(json!({"value": "A-WINDOW-ELSEWHERE"})));
    let error = Server::start(&[&format!("--webdriverUrl={}", site.url(""))]).err("list_pages", json!({}));
    assert_has!(error, "another browser answers");
}

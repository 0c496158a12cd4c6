//! No call waits for what cannot come.

use super::*;

#[test]
fn steps_that_use_each_others_page_both_end() {
    let (server, site, gate) = (Server::start(&[]), Site::start(), Gate::new());
    let held = gate.clone();
    site.route("/meet", move |_| Response::text("").held_until(&held));
    let pages = [server.open(site.page("/a", "")), server.open(site.page("/b", ""))];
    let calls = [(pages[0], pages[1]), (pages[1], pages[0])].map(|(own, other)| {
        let step = |page, function: String| json!({"tool": "evaluate_script", "arguments": {"pageId": page, "function": function}});
        let steps = [step(own, format!("async () => (await fetch('/meet?{own}')).ok")), step(other, "() => 1".into())];
        server.begin("run_steps", json!({"pageId": own, "steps": steps}))
    });
    eventually("both to hold their pages", || site.hits("/meet") == 2);
    gate.open();
    for call in calls {
        assert_has!(call.wait().text, "Ran all 2 steps");
    }
}

#[test]
fn a_suspended_browser_is_said_not_to_respond() {
    let chrome = Chrome::start(&[]);
    let server = Server::bare(&["--browserUrl", &chrome.url()]);
    server.ok("list_pages", json!({}));
    signal(chrome.pid(), "STOP");
    let reply = server.call("list_pages", json!({}));
    signal(chrome.pid(), "CONT");
    assert_has!(reply.text, "The browser is not responding");
}

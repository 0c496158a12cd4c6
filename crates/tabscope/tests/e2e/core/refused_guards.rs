//! A browser that refuses a command which a guard relies on.

use serde_json::json;

use super::*;

const RULES: &str = "Network.emulateNetworkConditionsByRule";
const SCRIPT: &str = "Page.addScriptToEvaluateOnNewDocument";
const PATTERN: &str = "--blockedUrlPattern=*://blocked.localhost:*/*";

struct Setup {
    server: Server,
    proxy: RefusingProxy,
    site: Site,
    chrome: Chrome,
}

impl Setup {
    /// `/run` and `/run.js` request `/ran` as soon as they run.
    fn new(flags: &[&str]) -> Self {
        let (chrome, site) = (Chrome::start(&["--disable-popup-blocking"]), Site::start());
        site.page("/run", "<script>fetch('/ran')</script>");
        site.route("/run.js", |_| Response::script("fetch('/ran')"));
        let proxy = RefusingProxy::before(&chrome);
        let server = Server::builder().bare().flags(&["--wsEndpoint", &proxy.ws_endpoint()]).flags(flags).start();
        Self { server, proxy, site, chrome }
    }

    #[track_caller]
    fn assert_refused(&self, error: &str, method: &str) {
        assert_has!(error, method, "Update the browser");
        assert_lacks!(error, "try again");
        assert_eq!(self.site.hits("/ran"), 0);
    }
}

#[track_caller]
fn a_new_page_is_stopped(method: &str, target_type: &str) {
    let setup = Setup::new(&[PATTERN]);
    setup.proxy.refuse(method, target_type);
    setup.assert_refused(&setup.server.err("new_page", json!({"url": setup.site.url("/run")})), method);
    let cdp = setup.chrome.cdp();
    eventually("the new tab to close", || cdp.pages().len() == 1);
}

/// `code` makes a target of this type in a page that is guarded.
#[track_caller]
fn a_later_target_is_stopped(method: &str, target_type: &str, code: &str) -> (Setup, u64) {
    let setup = Setup::new(&[PATTERN]);
    let page = setup.server.open(setup.site.page("/", "<p>Guarded"));
    setup.proxy.refuse(method, target_type);
    let mut function = format!("() => {{ {} }}", code.replace("OTHER_SITE", &setup.site.cross_site_url("")));
    let mut error = String::new();
    eventually("a call to fail", || {
        let function = std::mem::replace(&mut function, "() => {}".into());
        let reply = setup.server.call("evaluate_script", json!({"pageId": page, "function": function}));
        error = reply.text;
        reply.is_error || setup.site.hits("/ran") > 0
    });
    // A target that had been let go would have made its request by the time that another page has loaded.
    setup.proxy.refuse("", "");
    setup.server.open(setup.site.url("/"));
    setup.assert_refused(&error, method);
    (setup, page)
}

#[test]
fn a_browser_that_refuses_interception_is_not_used() {
    a_new_page_is_stopped("Fetch.enable", "browser");
}

#[test]
fn a_browser_that_refuses_auto_attach_is_not_used() {
    a_new_page_is_stopped("Target.setAutoAttach", "browser");
}

#[test]
fn a_tab_that_refuses_auto_attach_does_not_run() {
    a_later_target_is_stopped("Target.setAutoAttach", "tab", "open('/run')");
}

#[test]
fn a_page_that_refuses_any_guard_command_does_not_run() {
    for method in
        [RULES, SCRIPT, "Network.enable", "Page.enable", "Page.setPrerenderingAllowed", "Target.setAutoAttach"]
    {
        a_new_page_is_stopped(method, "page");
    }
}

#[test]
fn a_popup_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped(RULES, "page", "open('/run')");
}

#[test]
fn a_popup_without_an_opener_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped(SCRIPT, "page", "open('/run', '', 'noopener')");
}

#[test]
fn the_window_of_a_refused_popup_opens_no_socket() {
    a_later_target_is_stopped(SCRIPT, "page", "try { new (open().WebSocket)(`ws://${location.host}/ran`) } catch {}");
}

#[test]
fn the_opener_of_a_refused_popup_stays_usable() {
    let (setup, opener) = a_later_target_is_stopped(SCRIPT, "page", "open('/run')");
    assert_eq!(setup.server.eval(opener, "() => new Promise(done => setTimeout(done, 0, 7))"), 7);
}

#[test]
fn a_frame_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped(SCRIPT, "iframe", "document.body.innerHTML = '<iframe src=OTHER_SITE/run></iframe>'");
}

#[test]
fn a_worker_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped("Runtime.evaluate", "worker", "window.kept = new Worker('/run.js')");
}

#[test]
fn a_shared_worker_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped("Runtime.evaluate", "shared_worker", "window.kept = new SharedWorker('/run.js')");
}

#[test]
fn a_service_worker_that_refuses_a_guard_does_not_run() {
    a_later_target_is_stopped(RULES, "service_worker", "navigator.serviceWorker.register('/run.js')");
}

#[test]
fn a_persons_tab_that_refuses_a_guard_is_left_open_unused() {
    let setup = Setup::new(&[PATTERN]);
    let cdp = setup.chrome.cdp();
    let tab = cdp.attach("about:blank");
    setup.proxy.refuse(RULES, "page");
    setup.assert_refused(&setup.server.err("navigate_page", json!({"url": setup.site.url("/run")})), RULES);
    setup.server.close();
    assert_eq!(cdp.eval(&tab, "location.href"), "about:blank");
}

#[test]
fn without_a_guard_a_refusal_stops_nothing() {
    let setup = Setup::new(&[]);
    setup.proxy.refuse(SCRIPT, "page");
    setup.server.open(setup.site.url("/run"));
    eventually("the page to run", || setup.site.hits("/ran") == 1);
}

#[test]
fn targets_that_end_at_once_are_not_taken_for_refusals() {
    let tab = Tab::new(&[PATTERN]);
    tab.site.route("/idle.js", |_| Response::script(""));
    tab.site.page("/idle", "");
    tab.show("<body>");
    let churn = format!(
        "async () => {{ for (let wait = 0; wait < 100; wait += 4) {{
          const [worker, popup, frame] = [new Worker('/idle.js'), open('/idle'), document.createElement('iframe')];
          frame.src = '{}';
          document.body.append(frame);
          await new Promise(done => setTimeout(done, wait));
          worker.terminate(); popup.close(); frame.remove();
        }} }}",
        tab.site.cross_site_url("/idle")
    );
    tab.eval(1, &churn);
    assert_eq!(tab.js("1"), 1);
}

#[test]
fn a_command_that_is_refused_for_a_moment_is_sent_again() {
    let setup = Setup::new(&[PATTERN]);
    setup.server.open(setup.site.page("/", "<p>Guarded"));
    setup.proxy.refuse_once("Page.setPrerenderingAllowed", "page");
    setup.server.open(setup.site.url("/run"));
    eventually("the page to run", || setup.site.hits("/ran") == 1);
}

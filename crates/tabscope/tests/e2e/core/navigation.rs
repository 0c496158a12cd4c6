use serde_json::json;

use super::*;

#[test]
fn pages_open_apart_and_are_chosen_by_id_uid_or_being_alone() {
    let tab = Tab::new(&[]);
    let url = tab.site.page("/shop", "<title>Shop</title><button onclick=\"document.cookie='a=1'\">Save</button>");
    assert_has!(
        tab.ok("new_page", json!({"url": url})),
        "## Pages\n1: about:blank\n",
        &format!("2: Shop ({url}) [selected]")
    );
    assert_has!(tab.err("click", json!({"uid": "nope"})), "Element uid \"nope\" not found on page 2.", "take_snapshot");
    let uid = tab.uid(2, "Save");

    assert_has!(tab.ok("new_page", json!({"url": url, "isolatedContext": "b"})), "[selected] isolatedContext=b");
    assert_has!(tab.err("take_snapshot", json!({})), "pageId is needed", "2: Shop", "3: Shop");
    tab.click(&uid);
    assert_eq!((tab.eval(2, "() => document.cookie"), tab.eval(3, "() => document.cookie")), (json!("a=1"), json!("")));
    assert_has!(
        tab.ok("select_page", json!({"pageId": 2, "bringToFront": true})),
        &format!("2: Shop ({url}) [selected]")
    );
    assert_lacks!(tab.ok("close_page", json!({"pageId": 2})), "2: ", "Note: the selected");
    tab.ok("close_page", json!({"pageId": 1}));
    assert_has!(tab.err("close_page", json!({"pageId": 3})), "last open page");
}

#[test]
fn without_routing_calls_go_to_the_selected_page() {
    let tab = Tab::new(&["--no-page-id-routing", "--maxNavigationSaved=2"]);
    let click = tab.tools().into_iter().find(|tool| tool["name"] == "click").unwrap();
    assert!(click["inputSchema"]["properties"]["pageId"].is_null());
    tab.show("<p>First");
    tab.site.page("/n", "<p>Second<script>console.log('visit' + location.search)</script>");
    tab.open(tab.site.url("/n?1"));
    assert_has!(tab.snapshot(), "Second");
    for query in ["/n?2", "/n?3"] {
        tab.ok("navigate_page", json!({"url": tab.site.url(query)}));
    }
    let kept = tab.ok("list_console_messages", json!({"includePreservedMessages": true}));
    assert_has!(kept, "visit?2", "visit?3");
    assert_lacks!(kept, "visit?1");
    assert_lacks!(tab.ok("list_console_messages", json!({})), "visit?2");
}

#[test]
fn history_reloads_and_init_scripts() {
    let tab = Tab::with("<p>One");
    let two = tab.site.page("/two", "<p>Two<script>document.title = window.early</script>");
    assert_has!(tab.ok("navigate_page", json!({"url": two, "initScript": "window.early = 'Early'"})), "1: Early (");
    assert_has!(
        tab.ok("navigate_page", json!({"type": "reload", "ignoreCache": true})),
        "Successfully reloaded",
        "1: undefined ("
    );
    assert_has!(tab.ok("navigate_page", json!({"url": format!("{two}#part")})), "/two#part.");
    assert_has!(tab.ok("navigate_page", json!({"type": "back"})), &format!("Successfully navigated back to {two}."));
    tab.ok("navigate_page", json!({"type": "back"}));
    assert_has!(tab.snapshot(), "One");
    tab.ok("navigate_page", json!({"type": "forward"}));
    tab.ok("navigate_page", json!({"type": "forward"}));
    assert_has!(tab.err("navigate_page", json!({"type": "forward"})), "no later entry");
}

#[test]
fn going_back_to_a_page_that_is_slow_to_resume_succeeds() {
    let tab = Tab::with(
        "<script>document.addEventListener('resume', () => { for (const end = Date.now() + 3000; Date.now() < end;); document.title = 'Resumed' })</script>",
    );
    tab.site.page("/other", "Other");
    tab.ok("navigate_page", json!({"url": tab.site.url("/other")}));
    assert_has!(
        tab.ok("navigate_page", json!({"type": "back", "timeout": 60_000})),
        "Successfully navigated back",
        "Resumed"
    );
}

#[test]
fn a_navigation_that_goes_wrong_says_how_and_leaves_the_page_usable() {
    let tab = Tab::with("<p>Idle");
    let go = |url: String| tab.call("navigate_page", json!({"url": url, "timeout": 1500}));
    let failing = [
        (tab.site.route("/silent", |_| Response::held()), "timed out after 1500 ms"),
        (tab.site.route("/loop", |_| Response::redirect("/loop")), "loop"),
        (tab.site.route("/dropped", |_| Response::dropped()), "net::ERR_EMPTY_RESPONSE"),
        (tab.site.route("/none", |_| Response::empty(204)), "no content"),
        ("localhost:3000".into(), "not a full URL"),
    ];
    for (url, cause) in failing {
        let reply = if url.contains("silent") { go(url) } else { tab.call("navigate_page", json!({"url": url})) };
        assert!(reply.is_error, "{}", reply.text);
        assert_has!(reply.text, cause);
        assert_eq!(tab.js("6 * 7"), 42);
    }
    let open = |url: String| tab.ok("navigate_page", json!({"url": url}));
    assert_has!(open(tab.site.route("/gone", |_| Response::html("<p>Gone").status(410))), "HTTP status 410");
    assert_has!(open(tab.site.route("/empty", |_| Response::empty(500))), "HTTP status 500");
    assert_has!(open(tab.site.page("/slow", "<p>Text<img src=/silent>")), "not finished loading", "/silent [pending]");
}

#[test]
fn a_cross_site_frame_and_a_service_worker_do_not_hold_a_navigation() {
    let tab = Tab::new(&[]);
    tab.site.route("/sw.js", |_| {
        Response::script("oninstall = () => skipWaiting(); onfetch = event => event.respondWith(fetch(event.request))")
    });
    tab.site.page("/inner", "<p>Inner");
    let html = format!(
        "<iframe src={}></iframe><script>navigator.serviceWorker.register('/sw.js')</script>",
        tab.site.cross_site_url("/inner")
    );
    assert_lacks!(tab.show(&html), "not finished");
    tab.js("(await navigator.serviceWorker.ready).scope");
    assert_lacks!(tab.ok("navigate_page", json!({"type": "reload"})), "not finished");
    assert_eq!(tab.js("!!navigator.serviceWorker.controller"), true);
    assert_has!(tab.snapshot(), "Inner");
}

#[test]
fn a_page_that_asks_to_stay_is_left_only_when_told() {
    let tab = Tab::with(
        "<input aria-label=Note><a href=/away>Leave</a><script>onbeforeunload = event => event.preventDefault()</script>",
    );
    let away = tab.site.page("/away", "<p>Away");
    tab.open(&away);
    tab.ok("fill", json!({"pageId": 1, "uid": "textbox \"Note\"", "value": "draft"}));
    for (tool, arguments) in [
        ("navigate_page", json!({"pageId": 1, "url": away})),
        ("navigate_page", json!({"pageId": 1, "type": "reload"})),
        ("close_page", json!({"pageId": 1})),
    ] {
        let refusal = tab.err(tool, arguments);
        assert_has!(refusal, "asked to stay", "handleBeforeUnload: \"accept\"");
        assert_lacks!(refusal, "Still navigating");
    }
    assert_has!(tab.ok("click", json!({"pageId": 1, "uid": "link \"Leave\""})), "# Open dialog\nbeforeunload");
    tab.ok("handle_dialog", json!({"pageId": 1, "action": "dismiss"}));
    assert_eq!(tab.js("document.querySelector('input').value"), "draft");
    assert_lacks!(tab.ok("close_page", json!({"pageId": 1, "handleBeforeUnload": "accept"})), "\n1: ");
}

#[test]
fn dialogs_are_reported_and_answered() {
    let tab = Tab::with("<button onclick=\"log(prompt('Name?', 'Ada')); alert('Thanks')\">Ask</button>");
    assert_has!(
        tab.click("button \"Ask\""),
        "it opened a dialog",
        "prompt: Name? (default value: \"Ada\").",
        "Call handle_dialog"
    );
    assert_has!(tab.err("take_snapshot", json!({})), "Error: A dialog is open (prompt: Name?).");
    assert_has!(
        tab.ok("handle_dialog", json!({"action": "accept", "promptText": "Grace"})),
        "Successfully accepted",
        "alert: Thanks."
    );
    tab.ok("handle_dialog", json!({"action": "dismiss"}));
    assert_eq!(tab.js("logged"), json!(["Grace"]));
    assert_has!(tab.err("handle_dialog", json!({"action": "accept"})), "No open dialog");
    assert_has!(tab.show("<script>alert('At load')</script>"), "alert: At load.");
    assert_has!(tab.show("<p>Next"), "Dismissed a dialog (alert: At load)");
}

#[test]
fn waiting_finds_text_and_names_in_any_frame_and_across_navigations() {
    let tab =
        Tab::with("<p hidden>Secret</p><button aria-label=Close></button><script>const text = 'In a script'</script>");
    assert_has!(
        tab.ok("wait_for", json!({"text": ["Nothing", "Secret"], "visible": false})),
        r#"Element matching one of ["Nothing","Secret"] found."#,
        "## Latest page snapshot"
    );
    tab.ok("wait_for", json!({"text": "Close"}));
    assert_has!(
        tab.err("wait_for", json!({"text": ["Secret", "In a script"], "visible": true, "timeout": 300})),
        "Timed out after waiting 300ms"
    );
    let waiting = tab.begin("wait_for", json!({"text": ["Paid in full"], "timeout": 30_000}));
    tab.site.page("/inner", "<p>Paid <b>in</b>\n full");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/inner")));
    assert!(!waiting.wait().is_error);
}

#[test]
fn a_reload_that_repeats_a_post_says_so() {
    let tab = Tab::with("<form method=post action=/order><button>Send</button></form>");
    tab.site.page("/order", "<p>Thank you");
    assert_lacks!(tab.ok("navigate_page", json!({"type": "reload"})), "sent again");
    tab.click("button \"Send\"");
    tab.site.route("/order", |_| Response::redirect("/"));
    assert_has!(tab.ok("navigate_page", json!({"type": "reload"})), "a form, which was sent again");
    assert_eq!(tab.site.hits("/order"), 2);
}

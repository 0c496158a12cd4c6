//! `wait_for`, for text and for more.

use serde_json::Value;

use super::*;

fn timed_out(tab: &Tab, mut arguments: Value) -> String {
    arguments["timeout"] = 600.into();
    tab.err("wait_for", arguments)
}

/// The wait fails with `before` in its reply until `change` runs, and then ends.
#[track_caller]
fn holds_only_after(html: &str, arguments: Value, before: &str, change: &str) {
    let tab = Tab::with(html);
    assert_has!(timed_out(&tab, arguments.clone()), before);
    let waiting = tab.begin("wait_for", arguments);
    tab.js(change);
    let reply = waiting.wait();
    assert_has!(reply.text, "## Latest page snapshot");
}

#[test]
fn hidden_text_is_not_found_and_the_reply_says_that_it_exists() {
    holds_only_after(
        "<p id=state hidden>Kernel: Idle",
        json!({"text": ["Idle"]}),
        "A hidden match exists",
        "state.hidden = false",
    );
}

#[test]
fn hidden_text_counts_on_request() {
    assert_has!(Tab::with("<p hidden>Idle").ok("wait_for", json!({"text": ["Idle"], "visible": false})), "found");
}

#[test]
fn text_can_be_awaited_to_go() {
    holds_only_after(
        "<p id=note>Loading",
        json!({"textGone": ["Loading"]}),
        "\"Loading\" is still",
        "note.style.opacity = 0",
    );
}

#[test]
fn a_url_can_be_awaited() {
    holds_only_after(
        "<p>Hi",
        json!({"url": "/orders/*/done"}),
        "The URL is",
        "history.pushState(null, '', '/orders/7/done')",
    );
}

#[test]
fn an_element_can_be_awaited_to_show() {
    holds_only_after(
        "",
        json!({"uid": "css=#late", "state": "visible"}),
        "is not on the page",
        "document.body.innerHTML = '<div id=late>Here</div>'",
    );
}

#[test]
fn an_element_can_be_awaited_to_go() {
    holds_only_after(
        "<button id=b>Wait</button>",
        json!({"uid": "button \"Wait\"", "state": "hidden"}),
        "is visible",
        "b.remove()",
    );
}

#[test]
fn an_element_can_be_awaited_to_be_enabled() {
    let html = "<fieldset id=all disabled><button>Pay</button></fieldset>";
    holds_only_after(html, json!({"uid": "button \"Pay\"", "state": "enabled"}), "is disabled", "all.disabled = false");
}

#[test]
fn an_element_can_be_awaited_to_be_checked() {
    holds_only_after(
        "<input type=checkbox id=box>",
        json!({"uid": "css=#box", "state": "checked"}),
        "is unchecked",
        "box.checked = true",
    );
}

#[test]
fn a_value_can_be_awaited() {
    holds_only_after(
        "<input id=sum value=1>",
        json!({"uid": "css=#sum", "value": "2"}),
        "holds \"1\"",
        "sum.value = 2",
    );
}

#[test]
fn all_that_is_given_must_hold() {
    holds_only_after(
        "<p>Done<p id=note>Saving",
        json!({"text": ["Done"], "textGone": ["Saving"]}),
        "is still",
        "note.remove()",
    );
}

#[test]
fn a_wait_for_nothing_is_refused() {
    assert_has!(Tab::with("").err("wait_for", json!({"state": "visible"})), "need a uid");
}

#[test]
fn on_a_long_page_the_reply_has_the_match_and_the_changes() {
    let tab = Tab::with(&format!("{}<p id=out>Idle", links(500)));
    tab.snapshot();
    change_unseen(&tab, "out.firstChild.data = 'Ready'");
    let reply = tab.ok("wait_for", json!({"text": ["Item 499"]}));
    assert_has!(reply, "link \"Item 499\"", "\"Ready\"");
    assert!(reply.len() < 1000, "{reply}");
}

#[test]
fn a_page_with_a_canvas_gets_the_advice_to_take_a_screenshot() {
    assert_has!(timed_out(&Tab::with("<canvas></canvas>"), json!({"text": ["Score"]})), "take_screenshot");
}

#[test]
fn a_wait_leaves_an_action_its_changes() {
    let tab =
        Tab::with("<button onclick=\"out.textContent = 'Saved'; setTimeout(() => {}, 700)\">Go</button><p id=out>");
    let waiting = tab.begin("wait_for", json!({"text": ["Saved"]}));
    assert_has!(tab.click("button \"Go\""), "+ uid=", "\"Saved\"");
    assert!(!waiting.wait().is_error);
}

#[test]
fn an_element_without_a_size_is_not_visible() {
    holds_only_after("<div id=toast></div>", json!({"uid": "css=#toast"}), "is hidden", "toast.style.height = '9px'");
}

#[test]
fn a_wrapper_has_the_state_of_its_one_control() {
    let html = "<x-button id=pay><template shadowrootmode=open><button disabled>Pay</button></template></x-button>";
    let enable = "pay.shadowRoot.firstChild.disabled = false";
    holds_only_after(html, json!({"uid": "css=#pay", "state": "enabled"}), "is disabled", enable);
}

#[test]
fn a_mistyped_role_is_not_taken_for_an_element_that_has_gone() {
    let arguments = json!({"uid": "buton \"Wait\"", "state": "hidden"});
    assert_has!(Tab::with("<button>Wait</button>").err("wait_for", arguments), "\"buton\" is no role");
}

#[test]
fn a_wait_that_fails_does_not_quote_a_secret() {
    let tab = Tab::with("<dl><dt>API key<dd>q8Zr2LmX94hTw7KdPp31sd</dl>");
    assert_lacks!(timed_out(&tab, json!({"uid": "css=dd", "value": "x"})), "q8Zr2LmX94hTw7Kd");
}

#[test]
fn text_is_not_called_gone_from_a_frame_that_could_not_be_read() {
    let tab = Tab::new(&[]);
    tab.site.page("/busy", "Loading<script>onmessage = () => { fetch('/stuck'); for (;;); }</script>");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/busy")));
    tab.js("frames[0].postMessage(0, '*')");
    eventually("the frame to hang", || tab.site.hits("/stuck") > 0);
    assert_has!(tab.ok("wait_for", json!({"textGone": ["Loading"], "timeout": 20_000})), "frames could not be read");
}

//! A drag that is cancelled, or fails, with the button down.

use serde_json::json;

use super::*;

/// `hold()` keeps the page busy, once, until the gate opens.
fn board(source: &str, between: &str) -> (Tab, Gate) {
    let (tab, gate) = (Tab::new(&[]), Gate::new());
    let held = gate.clone();
    tab.site.route("/hold", move |_| Response::text("").held_until(&held));
    tab.show(&format!(
        "<style>div {{ height: 60px; user-select: none }}</style><div id=card {source}>Card</div>{between}
        <div id=bin ondragover=event.preventDefault() onpointerup=\"log('released on bin')\">Bin</div>
        <script>var isDown = false, hold = () => {{
          hold = () => {{}}; const request = new XMLHttpRequest(); request.open('GET', '/hold', false); request.send() }};
        onpointerdown = () => isDown = true; onpointerup = ondragend = () => isDown = false;
        onclick = ondrop = event => log(event.type)</script>"
    ));
    (tab, gate)
}

fn begin_drag(tab: &Tab) -> Pending {
    tab.begin("drag", json!({"from_uid": "\"Card\"", "to_uid": "\"Bin\""}))
}

#[track_caller]
fn assert_let_go(tab: &Tab) {
    eventually("the button to be released", || tab.js("isDown") == false);
    assert_eq!(tab.js("logged"), json!([]));
    // A drag that was left open would end in a drop here.
    tab.click("\"Bin\"");
    assert_eq!(tab.js("logged"), json!(["released on bin", "click"]));
}

#[track_caller]
fn cancel_when_held(source: &str, between: &str) {
    let (tab, gate) = board(source, between);
    let drag = begin_drag(&tab);
    eventually("the drag to be held", || tab.site.hits("/hold") == 1);
    drag.cancel();
    // This needs nothing of the page, but its turn comes only when the drag has given up its own.
    tab.call("handle_dialog", json!({"action": "dismiss"}));
    gate.open();
    assert_let_go(&tab);
}

#[test]
fn a_drag_cancelled_at_the_press_clicks_nothing() {
    cancel_when_held("onpointerdown=hold()", "");
}

#[test]
fn a_drag_cancelled_over_the_target_drops_nothing() {
    cancel_when_held("onpointerdown=\"bin.onpointermove = () => hold()\"", "");
}

#[test]
fn a_drag_cancelled_after_scrolling_drops_nothing() {
    let source = "onpointerdown=\"bin.onpointermove = () => hold()\"";
    cancel_when_held(source, "<style>#bin { margin-top: 3000px; height: 100vh }</style>");
}

#[test]
fn an_html_drag_cancelled_at_its_start_drops_nothing() {
    cancel_when_held("draggable=true ondragstart=\"event.dataTransfer.setData('text/plain', 'card'); hold()\"", "");
}

#[test]
fn an_html_drag_cancelled_over_the_target_drops_nothing() {
    let source = "draggable=true ondragstart=\"event.dataTransfer.setData('text/plain', 'card'); bin.ondragenter = () => hold()\"";
    cancel_when_held(source, "");
}

#[test]
fn a_drag_that_fails_midway_clicks_nothing() {
    let (tab, _) = board("onpointerdown=\"bin.hidden = true\"", "");
    assert_has!(begin_drag(&tab).wait().text, "could not be brought into view");
    tab.js("bin.hidden = false");
    assert_let_go(&tab);
}

#[test]
fn a_drag_that_a_dialog_cuts_short_fails() {
    let (tab, _) = board("onpointerdown=\"confirm('Move?')\"", "");
    let reply = begin_drag(&tab).wait();
    assert!(reply.is_error);
    assert_has!(reply.text, "Interrupted", "before the element was dropped");
}

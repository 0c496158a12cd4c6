//! The mask never goes back into a page as data.

use super::*;

const NOTE: &str = "Join https://meet.example/j/1?pwd=room42 on Monday";

#[test]
fn a_masked_value_is_not_filled_back() {
    let tab = Tab::with(&format!("<textarea id=note aria-label=Note>{NOTE}</textarea>"));
    let shown = NOTE.replace("room42", MASK);
    assert_has!(tab.snapshot(), shown);
    let edit = json!({"uid": "textbox \"Note\"", "value": shown.replace("Monday", "Tuesday")});
    assert_has!(tab.err("fill", edit), "value holds <redacted>", "evaluate_script");
    assert_eq!(tab.js("note.value == note.defaultValue"), true);
}

#[test]
fn a_masked_value_is_not_stored_back() {
    let tab = Tab::with(&format!("<script>localStorage.note = '{NOTE}'</script>"));
    let edit = json!({"action": "set", "kind": "local", "name": "note", "value": NOTE.replace("room42", MASK)});
    assert_has!(tab.err("manage_storage", edit), "value holds <redacted>", "evaluate_script");
    assert_eq!(tab.js("localStorage.note.includes('room' + 42)"), true);
}

#[test]
fn a_masked_link_is_not_opened() {
    let tab = Tab::with("");
    for mask in [MASK, "%3Credacted%3E"] {
        let url = tab.site.page("/join", "") + "?pwd=" + mask;
        assert_has!(tab.err("navigate_page", json!({"url": url})), "url holds <redacted>", "link");
    }
    assert_eq!(tab.site.hits("/join"), 0);
}

#[test]
fn a_masked_link_can_be_clicked() {
    let tab = Tab::with("<a href=/join?pwd=room42>Join</a>");
    tab.site.page("/join", "Joined");
    assert_has!(tab.click("link \"Join\""), "/join?pwd=<redacted>");
    assert_eq!(tab.js("location.search.endsWith('m42')"), true);
}

#[test]
fn no_step_runs_if_a_later_one_holds_the_mask() {
    let tab = Tab::with("<button onclick=log(1)>Go</button><input aria-label=Note>");
    let steps = json!([{"tool": "click", "arguments": {"uid": "button \"Go\""}},
        {"tool": "fill_form", "arguments": {"elements": [{"uid": "textbox \"Note\"", "value": MASK}]}}]);
    assert_has!(tab.err("run_steps", json!({"steps": steps})), "value holds <redacted>");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_search_may_hold_the_mask() {
    let tab = Tab::with(&format!("<p>{NOTE}<p>Other"));
    assert_has!(tab.ok("take_snapshot", json!({"query": "pwd=<redacted>"})), "on Monday");
}

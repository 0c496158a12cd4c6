//! When a page is recorded, and how replies name its actions.

use super::*;

const SAVES: &str = "go.onclick = function save() {\n  const size = 0;\n  if (size) {\n    log('saved');\n  }\n}";

#[test]
fn each_load_and_action_is_named() {
    let tab = scripted("", SAVES);
    assert_has!(reload_recorded(&tab), "action 1");
    assert_has!(go(&tab), "action 2");
}

#[test]
fn a_new_page_is_recorded() {
    let tab = scripted("", SAVES);
    assert_has!(tab.ok("new_page", json!({"url": tab.site.url("/"), "recordCalls": true})), "Recorded as action 1");
}

#[test]
fn a_page_without_a_record_says_how_to_get_one() {
    assert_has!(scripted("", SAVES).err("inspect_calls", json!({})), "not recorded", "recordCalls: true");
}

#[test]
fn recording_lasts_through_a_reload_and_keeps_the_earlier_actions() {
    let tab = clicked("", SAVES);
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(go(&tab), "action 4");
    assert_has!(ask(&tab, json!({"action": 2})), "size → 0");
}

#[test]
fn a_navigation_with_false_ends_it() {
    let tab = clicked("", SAVES);
    tab.ok("navigate_page", json!({"type": "reload", "recordCalls": false}));
    assert_lacks!(go(&tab), "action");
    assert_eq!(tab.js("typeof $t$"), "undefined");
}

#[test]
fn a_navigation_within_the_document_says_that_nothing_is_recorded_yet() {
    let tab = scripted("", SAVES);
    let reply = tab.ok("navigate_page", json!({"url": tab.site.url("/#part"), "recordCalls": true}));
    assert_has!(reply, "Nothing is recorded until a new document loads");
}

#[test]
fn an_unknown_action_names_those_that_there_are() {
    assert_has!(clicked("", SAVES).err("inspect_calls", json!({"action": 9})), "from 1 to 2");
}

#[test]
fn a_script_that_only_reads_is_not_the_last_action() {
    let tab = clicked("", SAVES);
    tab.js("document.title");
    assert_has!(ask(&tab, json!({})), "In action 2");
}

#[test]
fn a_question_can_be_a_step() {
    let steps = json!([clicks(&["Go"])[0], {"tool": "inspect_calls", "arguments": {"at": "app.js:4"}}]);
    assert_has!(recorded("", SAVES).ok("run_steps", json!({"steps": steps})), "action 2", "Not run", "size → 0");
}

#[test]
fn explain_steps_shows_the_record() {
    let reply = recorded("", SAVES).ok("explain_steps", json!({"steps": clicks(&["Go"]), "at": ["app.js:4"]}));
    assert_in_order(
        &reply,
        &["recorded as action 2", "On click, save (app.js:1)", "line 3: size → 0", "Not run: app.js:4"],
    );
}

#[test]
fn a_load_within_explain_steps_is_recorded() {
    let steps = json!([{"tool": "navigate_page", "arguments": {"type": "reload"}}, clicks(&["Go"])[0]]);
    assert_has!(scripted("", SAVES).ok("explain_steps", json!({"steps": steps})), "line 3: size → 0");
}

#[test]
fn explain_steps_without_a_record_says_how_to_get_the_rest() {
    assert_has!(explain(&scripted("", SAVES), &["Go"]), "begin with a navigate_page step");
}

#[test]
fn nothing_is_told_of_a_document_that_was_not_recorded() {
    let tab = clicked("", "go.onclick = function pay() {}");
    tab.ok("navigate_page", json!({"type": "reload", "recordCalls": false}));
    go(&tab);
    assert_has!(tab.err("inspect_calls", json!({"function": "pay"})), "are not recorded");
    assert_has!(tab.err("inspect_calls", json!({"action": 3})), "a document that was not recorded");
}

#[test]
fn the_code_after_a_dialog_stays_in_the_action_that_opened_it() {
    let tab = clicked("", "go.onclick = () => { const ok = confirm();\n go.title = ok }");
    assert_has!(tab.ok("handle_dialog", json!({"action": "accept"})), "Recorded as action 2.");
    assert_has!(ask(&tab, json!({"at": "app.js:2"})), "go.title = true");
}

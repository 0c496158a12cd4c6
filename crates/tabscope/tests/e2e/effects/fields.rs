//! A field counts as filled once the page has had its say.

use super::*;

fn fill_count(tab: &Tab) -> Reply {
    tab.call("fill", json!({"uid": "textbox \"Count\"", "value": "12"}))
}

fn with_field(handlers: &str) -> Tab {
    with_button("log('ordered')", &format!("<input id=count aria-label=Count value=1 {handlers}>"))
}

#[test]
fn a_value_that_a_timer_resets_is_an_error() {
    let reply = fill_count(&with_field("oninput=\"setTimeout(() => this.value = 1, 200)\""));
    assert!(reply.is_error);
    assert_has!(reply.text, "the field now holds \"1\"");
}

#[test]
fn a_value_that_a_response_resets_stops_the_steps() {
    let tab = with_field("oninput=\"fetch('/ok').then(() => this.value = 1)\"");
    let steps = json!([{"tool": "fill", "arguments": {"uid": "textbox \"Count\"", "value": "12"}}, {"tool": "click", "arguments": {"uid": GO}}]);
    assert_has!(tab.err("run_steps", json!({"steps": steps})), "Step 1 of 2");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_value_that_the_page_puts_in_place_late_is_taken() {
    let tab =
        with_field("oninput=\"const typed = this.value; this.value = 1; setTimeout(() => this.value = typed, 300)\"");
    assert!(!fill_count(&tab).is_error);
    assert_eq!(tab.js("count.value"), "12");
}

#[test]
fn a_field_that_asks_first_is_interrupted() {
    let reply = fill_count(&with_field("onkeydown=\"confirm('Edit?')\""));
    assert!(reply.is_error);
    assert_has!(reply.text, "Interrupted", "before the field got its value");
}

#[test]
fn a_field_that_answers_with_a_dialog_is_unverified() {
    assert_has!(fill_count(&with_field("oninput=\"alert('Changed')\"")).text, "unverified");
}

fn upload_after(handler: &str, input: &str) -> Reply {
    let tab = with_button(handler, &format!("<input id=picker type=file hidden {input}>"));
    let path = tab.temp().join("a.txt");
    std::fs::write(&path, "text").unwrap();
    tab.call("upload_file", json!({"uid": GO, "filePaths": [path]}))
}

#[test]
fn an_upload_that_asks_first_is_interrupted() {
    let reply = upload_after("if (confirm('Replace?')) picker.click()", "");
    assert!(reply.is_error);
    assert_has!(reply.text, "Interrupted", "before it got the file", "Replace?");
}

#[test]
fn an_upload_that_is_answered_with_a_dialog_is_done() {
    assert_has!(upload_after("picker.click()", "onchange=\"alert('Got it')\"").text, "File uploaded", "Got it");
}

#[test]
fn a_field_whose_timer_opens_a_dialog_is_unverified() {
    let tab = with_field("oninput=\"setTimeout(() => { this.value = ''; alert('Invalid') }, 400)\"");
    assert_has!(fill_count(&tab).text, "unverified");
}

#[test]
fn a_key_in_a_password_field_is_masked_when_it_opens_a_dialog() {
    let tab = with_field("type=password onkeydown=\"alert('No')\"");
    tab.js("count.focus()");
    assert_has!(tab.ok("press_key", json!({"key": "q"})), "key: <redacted>");
}

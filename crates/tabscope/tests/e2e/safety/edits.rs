//! A tool that reloads by default does not lose what was entered.

use super::*;

const FIELDS: &str = "<input id=draft aria-label=Draft value=Hello><input type=checkbox aria-label=Agree>
    <select aria-label=Size><option>S<option>M</select><div contenteditable aria-label=Letter>Dear</div><button>Go</button>";

#[track_caller]
fn assert_trace_is_refused_after_filling(field: &str, value: &str) {
    let tab = Tab::with(FIELDS);
    tab.fill(&format!("\"{field}\""), value);
    assert_has!(tab.err("performance_start_trace", json!({})), format!("\"{field}\""), "reload");
    assert_eq!(tab.site.hits("/"), 1);
}

#[test]
fn a_trace_keeps_typed_text() {
    assert_trace_is_refused_after_filling("Draft", "Hello again");
}

#[test]
fn a_trace_keeps_a_ticked_box() {
    assert_trace_is_refused_after_filling("Agree", "true");
}

#[test]
fn a_trace_keeps_a_chosen_option() {
    assert_trace_is_refused_after_filling("Size", "M");
}

#[test]
fn a_trace_keeps_rich_text() {
    assert_trace_is_refused_after_filling("Letter", "Dear Ada");
}

#[test]
fn a_trace_keeps_text_that_the_page_mirrors_in_its_markup() {
    let tab = Tab::with("<input aria-label=Draft oninput=\"this.setAttribute('value', this.value)\">");
    tab.fill("textbox \"Draft\"", "Hello");
    assert_has!(tab.err("performance_start_trace", json!({})), "\"Draft\"");
}

#[test]
fn a_trace_reloads_an_edited_page_when_told_to() {
    let tab = Tab::with(FIELDS);
    tab.fill("textbox \"Draft\"", "Hello again");
    tab.ok("performance_start_trace", json!({"reload": true}));
    assert_eq!(tab.js("draft.value"), "Hello");
}

#[test]
fn a_trace_reloads_a_page_that_was_only_clicked() {
    let tab = Tab::with(FIELDS);
    tab.click("button \"Go\"");
    tab.ok("performance_start_trace", json!({}));
    assert_eq!(tab.site.hits("/"), 2);
}

#[test]
fn an_audit_keeps_typed_text() {
    let tab = Tab::with(FIELDS);
    tab.fill("textbox \"Draft\"", "Hello again");
    assert_has!(tab.err("lighthouse_audit", json!({})), "\"Draft\"", "mode \"snapshot\"");
    assert_eq!(tab.js("draft.value"), "Hello again");
}

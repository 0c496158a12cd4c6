//! Editors and terminals, which draw their text themselves.

use super::*;

const EDITOR: &str = "textbox \"app.py\"";

fn editor() -> Tab {
    Tab::with(
        "<div style=position:relative;height:200px onmousedown='event.preventDefault(); keys.focus()'>
        <div id=keys role=textbox tabindex=0 aria-label=app.py style=position:absolute;width:0;height:19px></div><pre id=view aria-hidden=true>old</pre></div>
        <script>keys.editContext = new EditContext(); let all;
        keys.onkeydown = event => { all ||= event.ctrlKey && event.key === 'a' };
        keys.editContext.ontextupdate = ({text}) => { view.textContent = (all ? '' : view.textContent) + text; all = false }</script>",
    )
}

#[test]
fn an_editor_without_a_size_of_its_own_is_clicked() {
    let tab = editor();
    tab.click(EDITOR);
    assert_eq!(tab.js("document.activeElement.id"), "keys");
}

#[test]
fn an_editor_on_an_edit_context_is_filled() {
    let tab = editor();
    assert_has!(tab.fill(EDITOR, "return 3"), "Successfully");
    assert_eq!(tab.js("view.textContent"), "return 3");
}

#[test]
fn typing_into_such_an_editor_is_seen_to_change_it() {
    let tab = editor();
    tab.click(EDITOR);
    assert_lacks!(tab.ok("type_text", json!({"text": "er"})), "did not change", "no text field");
    assert_eq!(tab.js("view.textContent"), "older");
}

#[test]
fn text_that_stays_in_a_helper_field_is_unverified() {
    let tab = Tab::with(
        "<div style=height:200px;position:relative><textarea aria-label=Code style=opacity:0;position:absolute></textarea><pre>old</pre></div>",
    );
    assert_has!(tab.fill("textbox \"Code\"", "new"), "unverified", "\"old\"");
}

#[test]
fn five_thousand_lines_go_into_an_editable_element() {
    let tab = Tab::with("<div id=field contenteditable aria-label=Notes></div>");
    assert_has!(tab.fill("\"Notes\"", "a <line>\n".repeat(5000).trim_end()), "Successfully");
    assert_eq!(tab.js("field.innerText.match(/a <line>/g).length"), 5000);
}

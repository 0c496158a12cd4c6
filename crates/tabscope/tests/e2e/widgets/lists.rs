//! A field with several values ends with exactly the list that was given.

use super::*;

const TOPPINGS: &str = "\"Toppings\"";

/// Ham is chosen, and a click runs `handler`.
fn listbox(handler: &str) -> Tab {
    Tab::with(&format!(
        "<ul id=list role=listbox aria-multiselectable=true aria-label=Toppings><li role=option aria-selected=true>Ham<li role=option aria-selected=false>Corn</ul>
        <script>list.onclick = ({{target, ctrlKey, metaKey}}) => {{ {handler} }}</script>"
    ))
}

const TOGGLE: &str = "target.ariaSelected = target.ariaSelected != 'true'";

fn chosen(tab: &Tab) -> serde_json::Value {
    tab.js("[...document.querySelectorAll('[aria-selected=true], option:checked')].map(it => it.textContent)")
}

#[test]
fn what_the_list_lacks_is_dropped() {
    let tab = listbox(TOGGLE);
    assert_has!(tab.fill(TOPPINGS, r#"["Corn"]"#), "Successfully");
    assert_eq!(chosen(&tab), json!(["Corn"]));
}

#[test]
fn one_label_is_added_to_what_is_chosen() {
    let tab = listbox(TOGGLE);
    tab.fill(TOPPINGS, "Corn");
    assert_eq!(chosen(&tab), json!(["Ham", "Corn"]));
}

#[test]
fn an_empty_list_drops_everything() {
    let tab = listbox(TOGGLE);
    tab.fill(TOPPINGS, "[]");
    assert_eq!(chosen(&tab), json!([]));
}

#[test]
fn an_empty_list_clears_a_native_select() {
    let tab = Tab::with("<select multiple aria-label=Toppings><option selected>Ham<option>Corn</select>");
    tab.fill(TOPPINGS, "[]");
    assert_eq!(chosen(&tab), json!([]));
}

#[test]
fn a_list_that_drops_only_with_a_modifier_gets_that() {
    let tab = listbox("target.ariaSelected = !(ctrlKey || metaKey)");
    tab.fill(TOPPINGS, r#"["Corn"]"#);
    assert_eq!(chosen(&tab), json!(["Corn"]));
}

/// As in a file manager: a plain click chooses one item alone.
#[test]
fn a_list_that_adds_only_with_a_modifier_gets_that() {
    let tab = listbox(&format!(
        "if (ctrlKey || metaKey) {TOGGLE}; else for (const each of list.children) each.ariaSelected = each == target"
    ));
    assert_has!(tab.fill(TOPPINGS, r#"["Ham", "Corn"]"#), "Successfully");
    assert_eq!(chosen(&tab), json!(["Ham", "Corn"]));
}

#[test]
fn a_choice_that_cannot_be_dropped_is_an_error() {
    let tab = listbox("target.ariaSelected = true");
    assert_has!(refused_fill(&tab, TOPPINGS, r#"["Corn"]"#), "does not drop", "\"Ham\"");
}

const INPUT: &str = "<input id=field role=combobox aria-label=Toppings aria-controls=list>";
const REMOVER: &str = "<button aria-label=Remove onclick=parentNode.remove()></button>";

/// A field with the tags Ham and Egg. Its list offers Corn, and nothing that is chosen.
fn tagged(field: &str, remover: &str, script: &str) -> Tab {
    Tab::with(&format!(
        "<select id=native multiple tabindex=-1 style=position:absolute;opacity:0;width:1px><option selected>Ham<option selected>Egg<option>Corn</select>
        <div id=box style=display:flex;width:400px>{field}</div><style>input {{ border: 0 }}</style>
        <div id=list role=listbox hidden style=position:absolute><div role=option>Corn</div></div><script>
        const tag = text => field.insertAdjacentHTML('beforebegin', `<b>${{text}}{remover}</b>`);
        const take = text => {{ tag(text); field.value = field.textContent = ''; list.hidden = true }};
        tag('Ham'); tag('Egg'); field.oninput = () => list.hidden = false; list.onclick = ({{target}}) => take(target.textContent);
        {script}</script>"
    ))
}

fn tags(tab: &Tab) -> serde_json::Value {
    tab.js("[...box.querySelectorAll('b')].map(it => it.textContent)")
}

#[track_caller]
fn assert_takes_list(tab: &Tab, uid: &str) {
    assert_has!(tab.fill(uid, r#"["Egg", "Corn"]"#), "Successfully");
    assert_eq!(tags(tab), json!(["Egg", "Corn"]));
}

#[test]
fn a_tag_is_kept_or_removed_as_the_list_says() {
    assert_takes_list(&tagged(INPUT, REMOVER, ""), TOPPINGS);
}

#[test]
fn an_editable_box_takes_a_list_as_tags() {
    let field = "<span id=field contenteditable role=textbox aria-multiline=false aria-autocomplete=both aria-label=Toppings aria-controls=list style=flex:1></span>";
    assert_takes_list(&tagged(field, REMOVER, ""), TOPPINGS);
}

#[test]
fn a_field_of_free_tags_takes_each_with_enter() {
    let script = "field.oninput = null; field.onkeydown = ({key}) => key == 'Enter' && take(field.value)";
    assert_takes_list(&tagged("<input id=field aria-label=Toppings>", REMOVER, script), TOPPINGS);
}

#[test]
fn a_hidden_select_is_filled_through_a_widget_that_does_not_follow_it() {
    assert_takes_list(&tagged(INPUT, REMOVER, ""), "css=#native");
}

#[test]
fn tags_without_a_control_are_dropped_with_backspace() {
    let tab =
        tagged(INPUT, "", "field.onkeydown = ({key}) => key == 'Backspace' && field.previousElementSibling?.remove()");
    assert_has!(tab.fill(TOPPINGS, r#"["Corn"]"#), "Successfully");
    assert_eq!(tags(&tab), json!(["Corn"]));
}

#[test]
fn tags_that_stay_leave_the_list_unverified() {
    assert_has!(tagged(INPUT, "", "").fill(TOPPINGS, "[]"), "unverified", "also shows \"Ham\", \"Egg\"");
}

#[test]
fn a_button_that_deletes_the_row_is_no_tag() {
    let tab = Tab::with(
        "<div style=display:flex><span>Ada <button class=delete onclick=log(1)>×</button></span><input id=field aria-label=Roles></div>",
    );
    tab.fill("\"Roles\"", r#"["admin"]"#);
    assert_eq!(tab.js("[field.value, logged]"), json!([r#"["admin"]"#, []]));
}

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

#[test]
fn a_tag_that_the_list_lacks_is_removed() {
    let tab = Tab::with(
        "<div style=display:flex;width:400px><span id=tags></span><input id=field role=combobox aria-label=Toppings aria-controls=list></div>
        <div id=list role=listbox hidden style=position:absolute><div role=option>Corn</div></div><script>
        const tag = text => tags.insertAdjacentHTML('beforeend', `<span>${text}<button aria-label=Remove onclick=parentNode.remove()>×</button></span>`);
        tag('Ham'); field.oninput = () => list.hidden = false;
        list.onclick = ({target}) => { tag(target.textContent); field.value = ''; list.hidden = true }</script>",
    );
    tab.fill(TOPPINGS, r#"["Corn"]"#);
    assert_eq!(tab.js("tags.textContent"), "Corn×");
}

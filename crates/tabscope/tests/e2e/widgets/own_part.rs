//! A press goes to the element that was named, and not to what it holds or has become.

use super::*;

const LOG_ITEM: &str = "<script>onclick = ({target}) => log(target.closest('[id]').id)</script>";

/// The id that a click on the outer item reaches.
fn pressed_of_nested(outer: &str, inner: &str) -> serde_json::Value {
    let items = ["a", "b", "c"].map(|id| format!("<div id={id} role={inner}>Item {id}</div>")).concat();
    let tab = Tab::with(&format!("<div id=own role={outer}>More<div role=group>{items}</div></div>{LOG_ITEM}"));
    tab.click("css=#own");
    tab.js("logged")
}

#[test]
fn an_open_menu_item_is_pressed_on_its_label() {
    assert_eq!(pressed_of_nested("menuitem", "menuitemradio"), json!(["own"]));
}

#[test]
fn an_open_tree_item_is_pressed_on_its_label() {
    assert_eq!(pressed_of_nested("treeitem", "treeitem"), json!(["own"]));
}

#[test]
fn a_comment_is_pressed_beside_its_replies() {
    assert_eq!(pressed_of_nested("article", "article"), json!(["own"]));
}

#[test]
fn a_box_that_its_buttons_fill_is_refused() {
    let tab = Tab::with(&format!(
        "<div id=bar role=toolbar style=display:flex><button id=save style=flex:1>Save</button><button id=wipe style=flex:1>Wipe</button></div>{LOG_ITEM}"
    ));
    assert_has!(tab.err("click", json!({"uid": "css=#bar"})), "would go to", "which it holds");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_button_that_says_something_else_under_the_pointer_is_not_pressed() {
    let tab = Tab::with("<button onmouseenter=\"this.textContent = 'Delete'\" onclick=log(1)>Keep</button>");
    assert_has!(tab.err("click", json!({"uid": "button \"Keep\""})), "\"Keep\" became \"Delete\"");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_button_that_is_named_by_its_hovered_words_is_pressed() {
    let tab = Tab::with("<button onmouseenter=\"this.textContent = 'Unfollow'\" onclick=log(1)>Following</button>");
    tab.err("click", json!({"uid": "button \"Following\""}));
    tab.click("button \"Unfollow\"");
    assert_eq!(tab.js("logged"), json!([1]));
}

#[test]
fn a_button_that_only_gains_a_hint_is_pressed() {
    let tab = Tab::with("<button onmouseenter=\"this.append(' to drafts')\" onclick=log(1)>Save</button>");
    tab.click("button \"Save\"");
    assert_eq!(tab.js("logged"), json!([1]));
}

//! A uid is refused when its node has been given to another item, and only then.

use super::*;

/// Clicks by the uid that `name` had before `change`.
fn click_after(html: &str, name: &str, change: &str) -> Reply {
    let tab = Tab::with(html);
    let uid = tab.uid(1, name);
    change_unseen(&tab, change);
    tab.call("click", json!({"uid": uid}))
}

#[test]
fn a_menu_item_with_labelled_parts_is_clicked() {
    let html = "<ul role=menu><li role=presentation onclick=log(1) style=cursor:pointer><a role=menuitem style=display:flex><span aria-label=Rename>Rename...</span><span>F2</span></a></ul>";
    assert_has!(click_after(html, "Rename F2", "0").text, "Successfully");
}

#[test]
fn a_number_that_tells_rows_apart_is_a_relabelling() {
    let html = "<button id=first>Ship 7</button><button>Ship 8</button>";
    assert_has!(click_after(html, "Ship 7", "first.textContent = 'Ship 9'").text, "relabelled");
}

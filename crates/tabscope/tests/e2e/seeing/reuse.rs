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
fn a_mark_that_leaves_the_row_is_no_relabelling() {
    let html = "<ul><li><span id=dot>●</span><button>Untitled.ipynb</button><span id=age>now</span></ul>";
    assert_has!(
        click_after(html, "Untitled.ipynb", "(dot.remove(), age.textContent = '1 min ago')").text,
        "Successfully"
    );
}

#[test]
fn a_count_in_a_name_is_no_relabelling() {
    assert_has!(
        click_after("<button id=inbox>Inbox (3)</button>", "Inbox (3)", "inbox.textContent = 'Inbox (4)'").text,
        "Successfully"
    );
}

#[test]
fn a_status_that_changes_in_the_row_is_no_relabelling() {
    let row = |id: &str, name: &str| format!("<tr><td id={id}>Pending<td>{name}<td><button>Open</button>");
    let html =
        format!("<table><tr><th>State<th>Who<th>{}{}{}</table>", row("a", "Ada"), row("b", "Bob"), row("c", "Cy"));
    assert_has!(click_after(&html, "Open", "a.textContent = 'Paid'").text, "Successfully");
}

#[test]
fn a_number_that_tells_rows_apart_is_a_relabelling() {
    let html = "<button id=first>Ship 7</button><button>Ship 8</button>";
    assert_has!(click_after(html, "Ship 7", "first.textContent = 'Ship 9'").text, "relabelled");
}

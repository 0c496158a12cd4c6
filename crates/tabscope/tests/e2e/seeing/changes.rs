//! What an action changed, on a page of any size.

use super::*;

const LIST: &str = "<button onclick=list.append(list.firstElementChild)>Rotate</button>
    <ul id=list><li>Alane<li>Val<li>Jewel</ul><script>list.addEventListener('click', () => {})</script>";

#[test]
fn a_change_on_a_page_with_2500_links_is_told() {
    let tab = Tab::with(&format!("<button onclick=\"this.after('Card declined')\">Pay</button>{}", links(2500)));
    assert_has!(tab.click("button \"Pay\""), "+ uid=", "\"Card declined\"");
}

#[test]
fn a_move_is_told_once_with_its_new_place() {
    let reply = Tab::with(LIST).click("button \"Rotate\"");
    assert_has!(reply, "\"Alane\" moved after \"Jewel\"");
    assert_eq!(reply.matches("moved").count(), 1);
}

#[test]
fn the_items_of_a_list_that_listens_have_uids() {
    assert_has!(outline_of(LIST), "list clickable\n  \"Alane\"\n  \"Val\"\n  \"Jewel\"");
}

#[test]
fn a_row_that_goes_is_named_by_its_first_words() {
    let tab = Tab::with(
        "<table><tr><th>Name<th><tr><td>Ada<td><button onclick=this.closest('tr').remove()>Remove</button></table>",
    );
    assert_has!(tab.click("button \"Remove\""), "row with \"Ada\" and 2 inside it");
}

#[test]
fn input_tells_its_changes_without_an_earlier_snapshot() {
    let tab = Tab::with("<script>onkeydown = () => document.body.append('Pressed')</script><p>Ready");
    assert_has!(tab.ok("press_key", json!({"key": "a"})), "+ uid=", "\"Pressed\"");
}

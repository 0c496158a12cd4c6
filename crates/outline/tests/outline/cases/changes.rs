//! The differences between two outlines of a page.

use super::*;

cases!(
    fn text_that_comes_is_added(page: &mut Page) {
        assert_eq!(page.show("<p id=cart>Cart").changes_by("cart.after('Saved')"), r#"+ "Saved""#);
    }

    fn text_that_is_edited_has_changed(page: &mut Page) {
        page.show("<p id=state>Idle");
        assert_eq!(page.changes_by("state.firstChild.data = 'Busy'"), r#"~ "Busy""#);
    }

    fn a_value_that_is_set_has_changed(page: &mut Page) {
        page.show("<input id=city aria-label=City>");
        assert_eq!(page.changes_by("city.value = 'Oslo'"), r#"~ textbox "City" value="Oslo""#);
    }

    fn text_that_is_drawn_again_the_same_is_no_change(page: &mut Page) {
        page.show("<div id=box><p>Tea</div>");
        assert_eq!(page.changes_by("box.innerHTML = box.innerHTML"), "");
    }

    fn a_control_that_is_drawn_again_is_added(page: &mut Page) {
        page.show("<div id=box><button>Save</button></div>");
        assert_eq!(page.changes_by("box.innerHTML = box.innerHTML"), r#"+ button "Save""#);
    }

    fn a_move_of_the_focus_is_no_change(page: &mut Page) {
        assert_eq!(page.show("<button id=save>Save</button>").changes_by("save.focus()"), "");
    }

    fn the_length_of_a_password_is_no_change(page: &mut Page) {
        page.show("<input type=password id=pin aria-label=PIN value=12>");
        assert_eq!(page.changes_by("pin.value = '1234'"), "");
    }

    fn a_move_is_told_once_with_its_new_place(page: &mut Page) {
        page.show("<ul id=list><li>Alane<li>Val<li>Jewel</ul>");
        assert_eq!(page.changes_by("list.append(list.firstElementChild)"), r#""Alane" moved after "Jewel""#);
    }

    fn a_move_to_another_group_is_told(page: &mut Page) {
        page.show(
            "<section aria-label=Open><p>Tea<p id=card>Cake</section><section aria-label=Done id=done><p>Jam</section>",
        );
        assert_eq!(page.changes_by("done.append(card)"), r#""Cake" moved after "Jam""#);
    }

    fn a_row_that_goes_is_named_by_its_first_words(page: &mut Page) {
        page.show("<table><tr><th>Name<th><tr id=ada><td>Ada<td><button>Remove</button></table>");
        assert_eq!(page.changes_by("ada.remove()"), r#"- row with "Ada" and 2 inside it"#);
    }

    fn a_field_follows_its_label_far_away(page: &mut Page) {
        page.show(
            "<label for=city id=words>City</label><form><p><span><b><i><input id=city></i></b></span></p>Go</form>",
        );
        assert_eq!(page.changes_by("words.textContent = 'Town'"), "+ \"Town\"\n~ textbox \"Town\"\n- \"City\"");
    }

    fn a_dialog_that_opens_takes_the_page_away(page: &mut Page) {
        page.show("<button>Delete</button><dialog id=sure aria-label=Sure tabindex=-1>Really?</dialog>");
        assert_eq!(
            page.changes_by("sure.showModal()"),
            "+ dialog \"Sure\" focusable focused modal\n+ \"Really?\"\n- button \"Delete\""
        );
    }
);

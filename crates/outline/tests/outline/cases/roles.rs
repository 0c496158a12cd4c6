//! Which elements get a line, and with which role.

use super::*;

cases!(
    fn landmarks_have_lines(page: &mut Page) {
        page.show("<header>Shop</header><nav>Menu</nav><main>Tea</main><footer>Legal</footer>");
        assert_eq!(
            page.outline(),
            "banner\n  \"Shop\"\nnavigation\n  \"Menu\"\nmain\n  \"Tea\"\ncontentinfo\n  \"Legal\""
        );
    }

    fn a_section_is_a_region_only_with_a_name(page: &mut Page) {
        page.show("<section>One</section><section aria-label=Offers>Two</section>");
        assert_eq!(page.outline(), "\"One\"\nregion \"Offers\"\n  \"Two\"");
    }

    fn the_first_role_that_exists_counts(page: &mut Page) {
        page.show("<div role='fancy switch button' tabindex=0>Dark</div>");
        assert_eq!(page.outline(), r#"switch "Dark""#);
    }

    fn a_control_keeps_its_role_against_presentation(page: &mut Page) {
        assert_eq!(page.show("<button role=presentation>Save</button>").outline(), r#"button "Save""#);
    }

    fn an_anchor_without_an_address_is_text(page: &mut Page) {
        assert_eq!(page.show("<a>Plain</a>").outline(), r#""Plain""#);
    }

    fn an_image_with_an_empty_alt_is_left_out(page: &mut Page) {
        page.show("<img alt='' width=9 height=9><img alt=Logo width=9 height=9>");
        assert_eq!(page.outline(), r#"image "Logo""#);
    }

    fn a_field_with_suggestions_is_a_combobox(page: &mut Page) {
        page.show("<input aria-label=City list=cities><datalist id=cities><option>Oslo</datalist>");
        assert_eq!(page.outline(), r#"combobox "City" autocomplete="list" haspopup="listbox""#);
    }

    fn a_select_with_rows_is_a_listbox(page: &mut Page) {
        page.show("<select aria-label=Size size=2><option selected>Small<option>Large</select>");
        assert_eq!(page.outline(), "listbox \"Size\"\n  option \"Small\" selected\n  option \"Large\"");
    }

    fn an_editable_box_is_a_field_with_its_lines_as_value(page: &mut Page) {
        page.show("<div contenteditable aria-label=Note><p>One<p>Two</div>");
        assert_eq!(page.outline(), r#"textbox "Note" value="One\nTwo""#);
    }

    fn a_table_that_only_lays_out_has_no_rows(page: &mut Page) {
        assert_eq!(page.show("<table><tr><td>Menu<td>Body</table>").outline(), "\"Menu\"\n\"Body\"");
    }

    fn a_box_with_a_pointer_is_clickable(page: &mut Page) {
        page.show("<span style=cursor:pointer>More <b>info</b></span>");
        assert_eq!(page.outline(), r#"generic "More info" clickable"#);
    }

    fn a_player_tells_whether_it_plays(page: &mut Page) {
        page.show("<video controls aria-label=Demo></video>");
        assert_eq!(page.outline(), r#"Video "Demo" clickable value="paused""#);
    }

    fn slotted_content_stands_where_its_slot_is(page: &mut Page) {
        page.show(
            "<div><template shadowrootmode=open><button><slot name=label></slot></button><slot></slot></template>\
            <p>Below</p><b slot=label>Go</b></div>",
        );
        assert_eq!(page.outline(), "button \"Go\"\n\"Below\"");
    }
);

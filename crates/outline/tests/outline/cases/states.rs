//! The states that a line tells, and those that a wait asks for.

use super::*;

cases!(
    fn a_disabled_fieldset_disables_all_but_its_legend(page: &mut Page) {
        page.show("<fieldset disabled><legend><button>Edit</button></legend><button>Pay</button></fieldset>");
        assert_eq!(page.outline(), "group \"Edit\"\n  button \"Edit\"\n  button \"Pay\" disableable disabled");
    }

    fn a_box_that_is_half_ticked_is_mixed(page: &mut Page) {
        page.show("<input type=checkbox aria-label=All id=all>").run("all.indeterminate = true");
        assert_eq!(page.outline(), r#"checkbox "All" checked="mixed""#);
    }

    fn a_toggle_is_pressed_only_if_it_says_true(page: &mut Page) {
        page.show("<button aria-pressed=true>Bold</button><button aria-pressed=false>Italic</button>");
        assert_eq!(page.outline(), "button \"Bold\" pressed\nbutton \"Italic\"");
    }

    fn a_menu_button_tells_whether_it_is_open(page: &mut Page) {
        page.show("<button aria-haspopup=true aria-expanded=true>File</button>");
        assert_eq!(page.outline(), r#"button "File" expandable expanded haspopup="menu""#);
    }

    fn a_slider_has_its_value_and_bounds(page: &mut Page) {
        page.show("<input type=range aria-label=Volume min=1 max=9 value=4>");
        assert_eq!(page.outline(), r#"slider "Volume" value="4" valuemax="9" valuemin="1""#);
    }

    fn the_items_of_a_tree_have_their_levels(page: &mut Page) {
        page.show(
            "<div role=tree><div role=treeitem>src</div><div role=group><div role=treeitem>app.js</div></div></div>",
        );
        assert_eq!(page.outline(), "tree\n  treeitem \"src\" level=\"1\"\n  treeitem \"app.js\" level=\"2\"");
    }

    fn a_link_has_its_whole_address(page: &mut Page) {
        page.show("<base href=/docs/><a href=intro>Intro</a>");
        assert_eq!(page.outline(), r#"link "Intro" url="http://shop.test/docs/intro""#);
    }

    fn a_link_that_only_runs_a_script_has_no_address(page: &mut Page) {
        assert_eq!(page.show("<a href='javascript:void 0'>Open</a>").outline(), r#"link "Open""#);
    }

    fn a_button_is_enabled_with_its_fieldset(page: &mut Page) {
        let seen = page.show("<fieldset id=all disabled><button>Pay</button></fieldset>").sight("Pay");
        assert!(page.state_of(&seen).unwrap().is_disabled);
        assert!(!page.run("all.disabled = false").state_of(&seen).unwrap().is_disabled);
    }

    fn a_tab_counts_as_checked_once_it_is_selected(page: &mut Page) {
        let seen = page.show("<div role=tab id=tab aria-selected=false>Orders</div>").sight("Orders");
        assert_eq!(page.state_of(&seen).unwrap().checked, Some("unchecked"));
        assert_eq!(page.run("tab.ariaSelected = true").state_of(&seen).unwrap().checked, Some("checked"));
    }

    fn a_select_holds_both_the_label_and_the_value_of_its_option(page: &mut Page) {
        let seen = page
            .show("<select aria-label=Country><option value=no>Norway<option value=se>Sweden</select>")
            .sight("Country");
        let state = page.state_of(&seen).unwrap();
        assert_eq!(["Norway", "no", "Sweden"].map(|value| state.has_value(value)), [true, true, false]);
    }

    fn an_element_that_has_faded_is_not_shown(page: &mut Page) {
        let seen = page.show("<button id=wait>Wait</button>").sight("Wait");
        assert!(!page.run("wait.style.opacity = 0").state_of(&seen).unwrap().is_shown);
    }

    fn an_element_that_has_gone_has_no_state(page: &mut Page) {
        let seen = page.show("<button id=wait>Wait</button>").sight("Wait");
        assert!(page.run("wait.remove()").state_of(&seen).is_none());
    }
);

//! What is visible is there, and what is not is left out or marked.

use super::*;

cases!(
    fn visible_text_under_aria_hidden_is_shown_with_its_indentation(page: &mut Page) {
        page.show(
            "<div role=textbox tabindex=0 aria-label=app.py style=width:0></div>\
            <div aria-hidden=true><div>def f():</div><div>&nbsp;&nbsp;return&nbsp;3</div></div>",
        );
        assert_eq!(page.outline(), "textbox \"app.py\"\n\"def f():\"\n\"  return 3\"");
    }

    fn lines_that_are_placed_by_position_come_from_top_to_bottom(page: &mut Page) {
        page.show(
            "<div style=position:relative><div class=line style=position:absolute;top:40px>third</div>\
            <div class=line style=position:absolute;top:0>first</div>\
            <div class=line style=position:absolute;top:20px>second</div></div>",
        );
        assert_eq!(page.outline(), "\"first\"\n\"second\"\n\"third\"");
    }

    fn what_is_transparent_is_marked(page: &mut Page) {
        page.show("<div style=opacity:0><button>Edit</button> soon</div>");
        assert_eq!(page.outline(), "button \"Edit\" invisible\n\"soon\" invisible");
    }

    fn what_is_not_rendered_is_left_out(page: &mut Page) {
        assert_eq!(page.show("<p hidden>One<p style=display:none>Two<p>Three").outline(), r#""Three""#);
    }

    fn a_child_shows_through_a_hidden_parent(page: &mut Page) {
        page.show("<div style=visibility:hidden>Outer <button style=visibility:visible>Inner</button></div>");
        assert_eq!(page.outline(), r#"button "Inner""#);
    }

    fn a_clipped_panel_without_height_is_left_out(page: &mut Page) {
        page.show("<div style=height:0;overflow:hidden><button>Save</button></div><p>Shown");
        assert_eq!(page.outline(), r#""Shown""#);
    }

    fn what_escapes_a_clipped_panel_is_shown(page: &mut Page) {
        page.show(
            "<div style=height:0;overflow:hidden><p>Cut<p style=position:absolute>Loose\
            <p style=position:fixed;top:0>Pinned</div>",
        );
        assert_eq!(page.outline(), "\"Loose\"\n\"Pinned\"");
    }

    fn a_positioned_panel_clips_what_is_placed_in_it(page: &mut Page) {
        page.show("<div style=height:0;overflow:hidden;position:relative><p style=position:absolute>Cut</div><p>Shown");
        assert_eq!(page.outline(), r#""Shown""#);
    }

    fn content_that_is_skipped_is_left_out(page: &mut Page) {
        page.show(
            "<div style=content-visibility:hidden><button>Save</button><div style=cursor:pointer>Row</div>Text</div>\
            <p>Shown",
        );
        assert_eq!(page.outline(), r#""Shown""#);
    }

    fn a_drawer_outside_the_screen_is_marked(page: &mut Page) {
        page.show(
            "<div style=position:fixed;left:100%;width:200px><a href=#>Menu</a></div>\
            <p style=position:absolute;left:-9999px>Skip",
        );
        assert_eq!(page.outline(), "link \"Menu\" invisible\n\"Skip\" invisible");
    }

    fn what_is_scrolled_out_of_view_is_not_invisible(page: &mut Page) {
        page.show(
            "<div id=box style=height:50px;overflow:auto;position:relative><p style=position:absolute>Above</p>\
            <div style=height:5000px></div>Below</div>",
        );
        assert_eq!(page.run("box.scrollTop = 2000").outline(), "\"Above\"\n\"Below\"");
    }

    fn text_for_screen_readers_names_a_control_that_is_not_marked(page: &mut Page) {
        page.show("<button>★<span style=position:absolute;width:1px;height:1px;overflow:hidden>Star</span></button>");
        assert_eq!(page.outline(), r#"button "★ Star""#);
    }

    fn a_transparent_box_under_its_picture_is_not_marked(page: &mut Page) {
        page.show("<label><input type=checkbox style=opacity:0;position:absolute>Agree</label>");
        assert_eq!(page.outline(), r#"checkbox "Agree""#);
    }

    fn the_page_behind_a_modal_dialog_is_left_out(page: &mut Page) {
        page.show(
            "<div aria-hidden=true><button>Delete</button></div>\
            <div role=dialog aria-label=Sure><button>Delete</button></div>",
        );
        assert_eq!(page.outline(), "dialog \"Sure\"\n  button \"Delete\"");
    }

    fn an_alert_shows_through_the_backdrop(page: &mut Page) {
        page.show(
            "<div aria-hidden=true><button>Delete</button><p role=alert>Offline</div>\
            <div role=dialog aria-label=Sure>Delete it?</div>",
        );
        assert_eq!(page.outline(), "alert\n  \"Offline\"\ndialog \"Sure\"\n  \"Delete it?\"");
    }

    fn a_dialog_that_blocks_nothing_hides_nothing(page: &mut Page) {
        page.show("<main><div aria-hidden=true><a href=#>Offer</a></div></main><div role=dialog aria-label=Cookies>Hello</div>");
        assert_eq!(page.outline(), "main\n  link \"Offer\"\ndialog \"Cookies\"\n  \"Hello\"");
    }

    fn of_a_development_overlay_only_an_error_dialog_is_shown(page: &mut Page) {
        page.show(
            "<p>App</p><nextjs-portal><button>Open Dev Tools</button>\
            <div role=dialog aria-label='Build Error'>Oops</div></nextjs-portal>",
        );
        assert_eq!(page.outline(), "\"App\"\ndialog \"Build Error\"\n  \"Oops\"");
    }

    fn slides_beside_the_one_in_view_are_marked(page: &mut Page) {
        page.show(
            "<div style=overflow:hidden><div style=display:flex;transform:translateX(-100%)>\
            <p style='flex:0 0 100%'>One<p style='flex:0 0 100%'>Two<p style='flex:0 0 100%'>Three</div></div>",
        );
        assert_eq!(page.outline(), "\"One\" invisible\n\"Two\"\n\"Three\" invisible");
    }

    fn words_in_a_font_that_only_sounds_like_icons_are_shown(page: &mut Page) {
        page.show(
            r#"<p style=font-family:Lexicon>cancel</p><div style="font-family:'Noto Sans Symbols'"><p>accept</div>"#,
        );
        assert_eq!(page.outline(), "\"cancel\"\n\"accept\"");
    }

    fn text_that_a_drawing_uses_is_shown(page: &mut Page) {
        page.show(
            "<svg><defs><text id=word y=20>Sold</text><g id=badge><use href=#word /><text display=none>Draft</text> \
            <text y=40>out</text></g></defs><use href=#word /><use href=#badge x=90 /></svg>",
        );
        assert_eq!(page.outline(), "\"Sold\"\n\"Sold out\"");
    }

    fn closed_details_show_only_their_summary(page: &mut Page) {
        page.show("<details><summary>More</summary><p>Inside</details>");
        assert_eq!(page.outline(), r#"DisclosureTriangle "More" expandable"#);
    }
);

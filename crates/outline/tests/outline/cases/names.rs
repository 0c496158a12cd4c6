//! Every control has a name that a model can type.

use super::*;

cases!(
    fn glyphs_of_an_icon_font_are_no_part_of_a_name(page: &mut Page) {
        page.show(
            "<style>.fa-tag:before { content: '\\f02b' } .fa-search:before { content: '\\f002' }</style>\
            <label for=n><i class='fa fa-tag'></i> Name</label><input id=n>\
            <button><i class='fa fa-search'></i></button>",
        );
        assert_eq!(page.outline(), "textbox \"Name\"\nbutton \"fa-search\"");
    }

    fn the_word_behind_an_icon_names_only_a_button_without_text(page: &mut Page) {
        page.show(
            "<style>i { font-family: 'Some Icons' }</style>\
            <button><i>delete</i> Remove</button><button><i>more_vert</i></button>",
        );
        assert_eq!(page.outline(), "button \"Remove\"\nbutton \"more_vert\"");
    }

    fn a_field_without_a_label_goes_by_the_text_before_it(page: &mut Page) {
        page.show("<div><span>City:</span><div><input id=f1></div></div>");
        assert_eq!(page.outline(), "\"City:\"\ntextbox \"City\"");
    }

    fn a_box_without_a_label_goes_by_the_text_after_it(page: &mut Page) {
        page.show("<div><input type=checkbox id=f2> Remember me</div>");
        assert_eq!(page.outline(), "checkbox \"Remember me\"\n\"Remember me\"");
    }

    fn fields_on_one_line_go_by_the_text_before_each(page: &mut Page) {
        page.show("<div>First <input id=f3> Last <input id=f4></div>");
        assert_eq!(page.outline(), "\"First\"\ntextbox \"First\"\n\"Last\"\ntextbox \"Last\"");
    }

    fn a_heading_is_not_taken_for_the_label_of_a_field(page: &mut Page) {
        page.show("<h1>Shop</h1><input name=coupon>");
        assert_eq!(page.outline(), "heading \"Shop\" level=\"1\"\ntextbox \"coupon\"");
    }

    fn a_guessed_name_does_not_unmask_a_secret(page: &mut Page) {
        page.show("<div>Paste here <input name=api_token value=q8Zr2LmX94hTw7Kd></div>");
        assert_eq!(page.outline(), "\"Paste here\"\ntextbox \"Paste here\" value=\"<redacted>\"");
    }

    fn the_parts_of_a_clickable_card_keep_their_lines(page: &mut Page) {
        page.show(
            "<div style=cursor:pointer><div>Invoice 7</div><div>Overdue</div>\
            <svg class=icon-close width=9 height=9></svg></div>",
        );
        assert_eq!(
            page.outline(),
            ["generic clickable", r#"  "Invoice 7""#, r#"  "Overdue""#, r#"  generic "icon-close" clickable"#]
                .join("\n")
        );
    }

    fn a_field_that_names_itself_goes_by_its_label_and_not_its_value(page: &mut Page) {
        page.show(
            "<span id=due>Due</span>\
            <div id=day role=spinbutton tabindex=0 aria-label=day aria-valuenow=10 aria-labelledby='day due'>10</div>",
        );
        assert_eq!(page.outline(), "\"Due\"\nspinbutton \"day Due\" value=\"10\"");
    }

    fn a_reference_outranks_a_label(page: &mut Page) {
        page.show("<p id=why hidden>Close the cart</p><button aria-labelledby=why aria-label=Close></button>");
        assert_eq!(page.outline(), r#"button "Close the cart""#);
    }

    fn references_to_each_other_end(page: &mut Page) {
        page.show("<button id=a aria-labelledby=b>One</button><button id=b aria-labelledby=a>Two</button>");
        assert_eq!(page.outline(), "button \"Two\"\n  \"One\"\nbutton \"One\"\n  \"Two\"");
    }

    fn a_placeholder_names_a_field_without_a_label(page: &mut Page) {
        page.show("<input placeholder=Search><label>City <input placeholder=Oslo></label>");
        assert_eq!(page.outline(), "textbox \"Search\"\ntextbox \"City\"");
    }

    fn a_title_that_is_not_the_name_is_the_description(page: &mut Page) {
        page.show("<button title='Saves a draft'>Save</button><button title=Print></button>");
        assert_eq!(page.outline(), "button \"Save\" description=\"Saves a draft\"\nbutton \"Print\"");
    }

    fn buttons_of_a_form_have_the_names_that_the_browser_draws(page: &mut Page) {
        page.show("<input type=submit><input type=reset><input type=button value=Go>");
        assert_eq!(page.outline(), "button \"Submit\"\nbutton \"Reset\"\nbutton \"Go\"");
    }

    fn a_legend_names_its_group(page: &mut Page) {
        page.show("<fieldset><legend>Size</legend><label><input type=radio>Small</label></fieldset>");
        assert_eq!(page.outline(), "group \"Size\"\n  radio \"Small\"");
    }

    fn a_button_goes_by_the_title_of_its_drawing(page: &mut Page) {
        page.show("<button><svg width=9 height=9><title>Print</title></svg></button>");
        assert_eq!(page.outline(), r#"button "Print""#);
    }

    fn a_button_without_words_goes_by_its_test_id(page: &mut Page) {
        page.show("<button data-testid=open-menu></button>");
        assert_eq!(page.outline(), r#"button "open-menu""#);
    }

    fn a_shape_goes_by_its_kind_colour_and_place(page: &mut Page) {
        page.show("<svg width=200 height=100><circle cx=20 cy=30 r=10 fill=red style=cursor:pointer /></svg>");
        assert_eq!(page.outline(), r#"graphics-symbol "red circle at 20,30" clickable"#);
    }

    fn a_password_is_no_part_of_a_name(page: &mut Page) {
        page.show(
            "<button aria-labelledby=all></button><p id=all>Use <input type=password aria-label=PIN value=hunter2>",
        );
        assert_eq!(page.outline(), "button \"Use PIN\"\n\"Use\"\ntextbox \"PIN\" value=\"<redacted>\"");
    }
);

//! Text comes in whole runs, and nothing is said twice.

use super::*;

cases!(
    fn inline_markup_does_not_part_a_sentence(page: &mut Page) {
        assert_eq!(page.show("<p>Pay <b>now</b>, or <i>la</i>ter.").outline(), r#""Pay now, or later.""#);
    }

    fn white_space_is_as_it_is_drawn(page: &mut Page) {
        assert_eq!(page.show("<p>One   \n two<pre>a  b\nc</pre>").outline(), "\"One two\"\n\"a  b\\nc\"");
    }

    fn text_has_the_case_that_it_is_drawn_in(page: &mut Page) {
        page.show("<p style=text-transform:uppercase>Sale<p style=text-transform:capitalize>new tea");
        assert_eq!(page.outline(), "\"SALE\"\n\"New Tea\"");
    }

    fn text_of_a_style_rule_is_part_of_its_line(page: &mut Page) {
        page.show("<style>p::before { content: 'Note: ' }</style><p>Hot");
        assert_eq!(page.outline(), r#""Note: Hot""#);
    }

    fn a_row_of_plain_cells_is_one_line(page: &mut Page) {
        page.show("<table><tr><th>Item<th>Price<tr><td>Tea<td>3</table>");
        assert_eq!(page.outline(), "table\n  row \"Item | Price\"\n  row \"Tea | 3\"");
    }

    fn empty_cells_have_no_lines(page: &mut Page) {
        page.show("<table><tr><th>A<th><th>C<th><tr><td><td><td><td><tr><td><td><button>Go</button><td><td></table>");
        assert_eq!(page.outline(), "table\n  row \"A |  | C\"\n  row\n    button \"Go\"");
    }

    fn an_address_is_not_repeated(page: &mut Page) {
        page.show(
            "<a href=/tea><img alt=Cup></a> <a href=/tea>Tea</a> <a href=https://example.com/>https://example.com</a>",
        );
        assert_eq!(
            page.outline(),
            [r#"link "Cup" url="http://shop.test/tea""#, r#"link "Tea""#, r#"link "https://example.com""#].join("\n")
        );
    }

    fn an_item_is_a_group_only_if_it_holds_a_control_and_more(page: &mut Page) {
        page.show("<ul><li>Plain<li><button>Alone</button><li>Ada <button>Edit</button></ul>");
        assert_eq!(page.outline(), "\"Plain\"\nbutton \"Alone\"\nlistitem\n  \"Ada\"\n  button \"Edit\"");
    }

    fn an_alert_without_text_is_left_out(page: &mut Page) {
        assert_eq!(page.show("<div role=alert></div><p>Fine").outline(), r#""Fine""#);
    }

    fn a_key_after_its_label_is_masked(page: &mut Page) {
        page.show("<dl><dt>Access token<dd>Vt4kQ9zLw2Xe7RbN5cHs8Ju1</dl>");
        assert_eq!(page.outline(), "term \"Access token\"\n\"<redacted>\"");
    }

    fn a_key_in_the_cell_after_its_label_is_masked(page: &mut Page) {
        page.show("<table><tr><th>API key<td>Vt4kQ9zLw2Xe7RbN5cHs8Ju1</table>");
        assert_eq!(page.outline(), "table\n  row\n    \"API key\"\n    \"<redacted>\"");
    }

    fn a_verbose_outline_has_the_wrappers_too(page: &mut Page) {
        page.show("<div><p>Tea</p></div>");
        assert_eq!(page.verbose_outline(), "ignored\n  ignored\n    generic\n      paragraph\n        \"Tea\"");
    }
);

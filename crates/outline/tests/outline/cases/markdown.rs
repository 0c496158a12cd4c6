//! A page as Markdown.

use super::*;

cases!(
    fn headings_and_paragraphs_stand_apart(page: &mut Page) {
        page.show("<h1>Tea</h1><p>Hot<h3>Cups</h3><p>Small");
        assert_eq!(page.markdown(), "# Tea\n\nHot\n\n### Cups\n\nSmall");
    }

    fn code_and_links_are_marked(page: &mut Page) {
        page.show("<p>Use <code>brew()</code> or <a href=/a>read <b>on</b></a>.");
        assert_eq!(page.markdown(), "Use `brew()` or [read on](http://shop.test/a).");
    }

    fn a_list_within_a_list_is_indented(page: &mut Page) {
        page.show("<ul><li>Green<ol start=3><li>Hot<li>Cold</ol><li>Black</ul>");
        assert_eq!(page.markdown(), "- Green\n  3. Hot\n  4. Cold\n- Black");
    }

    fn a_reversed_list_counts_down(page: &mut Page) {
        assert_eq!(page.show("<ol reversed><li>C<li>B<li value=7>A</ol>").markdown(), "3. C\n2. B\n7. A");
    }

    fn what_a_style_means_is_kept(page: &mut Page) {
        assert_eq!(page.show("<p>10<sup>3</sup> for <s>$20</s> $9").markdown(), "10^3 for ~~$20~~ $9");
    }

    fn cells_after_a_span_stay_in_their_columns(page: &mut Page) {
        page.show("<table><tr><th colspan=2>A<th>C<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6</table>");
        assert_eq!(page.markdown(), "|A||C|\n|-|-|-|\n|1|2|3|\n||5|6|");
    }

    fn a_fence_outdoes_the_backticks_within_it(page: &mut Page) {
        assert_eq!(page.show("<pre>```\na</pre>").markdown(), "````\n```\na\n````");
    }

    fn text_cannot_pass_for_markup(page: &mut Page) {
        assert_eq!(page.show("<p># no heading<p>- no item").markdown(), "\\# no heading\n\n\\- no item");
    }

    fn fields_show_what_they_hold(page: &mut Page) {
        page.show("<p><input value=Oslo> <input type=checkbox checked>Agree");
        assert_eq!(page.markdown(), "[Oslo] [x] Agree");
    }

    fn what_does_not_show_is_left_out(page: &mut Page) {
        assert_eq!(page.show("<p hidden>One<p style=opacity:0>Two<p>Three").markdown(), "Three");
    }

    fn a_password_is_masked(page: &mut Page) {
        assert_eq!(page.show("<input type=password value='hunter2|x9'>").markdown(), "[<redacted>]");
    }

    fn a_field_is_masked_by_its_name(page: &mut Page) {
        page.show("<input aria-label=Token value=Zk29dLq0Xw83mNb7>");
        assert_eq!(page.markdown(), "[<redacted>]");
    }

    fn a_key_after_its_label_is_masked(page: &mut Page) {
        page.show("<dl><dt>API key<dd>q8Zr2LmX94hTw7KdPp31sd</dl>");
        assert_eq!(page.markdown(), "API key\n<redacted>");
    }

    fn marks_of_code_do_not_part_a_secret_from_its_name(page: &mut Page) {
        page.show("<p>password: <code>Xk29dLq0w8</code>");
        assert_eq!(page.markdown(), "password: <redacted>");
    }

    fn marks_of_code_do_not_part_a_key_from_its_prefix(page: &mut Page) {
        page.show("<p>sk_live_<code>4eC39HqLyjWDarjtT1zdp7dc</code>");
        assert_eq!(page.markdown(), "<redacted>");
    }

    fn a_block_of_code_is_masked_by_the_heading_before_it(page: &mut Page) {
        page.show("<h2>API key</h2><pre>q8Zr2LmX94hTw7KdPp31sd</pre>");
        assert_eq!(page.markdown(), "## API key\n\n```\n<redacted>\n```");
    }
);

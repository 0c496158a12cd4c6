//! Whether a page shows a text, which is what a wait asks.

use super::*;

cases!(
    fn text_is_found_across_inline_markup(page: &mut Page) {
        assert_eq!(page.show("<p>Order <b>sa</b>ved").presence_of("Order saved"), "shown");
    }

    fn text_is_found_across_blocks(page: &mut Page) {
        assert_eq!(page.show("<p>Order<p>saved").presence_of("Order saved"), "shown");
    }

    fn blocks_are_not_glued_together(page: &mut Page) {
        assert_eq!(page.show("<p>Or<p>der").presence_of("Order"), "absent");
    }

    fn hidden_text_is_told_from_absent_text(page: &mut Page) {
        assert_eq!(page.show("<p hidden>Kernel: Idle").presence_of("Idle"), "hidden");
    }

    fn transparent_text_is_hidden(page: &mut Page) {
        assert_eq!(page.show("<p style=opacity:0>Loading").presence_of("Loading"), "hidden");
    }

    fn text_is_found_in_the_case_in_which_it_is_drawn_or_written(page: &mut Page) {
        page.show("<p style=text-transform:uppercase>Order saved");
        assert_eq!(["ORDER SAVED", "Order saved"].map(|text| page.presence_of(text)), ["shown"; 2]);
    }

    fn an_option_of_a_closed_select_shows_only_once_it_is_chosen(page: &mut Page) {
        page.show("<select id=state><option>Open<option>Shipped</select>");
        assert_eq!(page.presence_of("Shipped"), "hidden");
        assert_eq!(page.run("state.selectedIndex = 1").presence_of("Shipped"), "shown");
    }

    fn what_an_attribute_says_matches_only_as_a_whole(page: &mut Page) {
        page.show("<button aria-label='Close cart'></button>");
        assert_eq!(["Close cart", "Close"].map(|text| page.presence_of(text)), ["shown", "absent"]);
    }
);

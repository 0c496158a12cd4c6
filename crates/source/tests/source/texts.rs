//! Positions, offsets and excerpts.

use tabscope_model::CallFrame;
use tabscope_source::{FileLine, Position, Text, find_component_tag, find_element_tag};

use crate::support::*;

fn position(text: &str) -> (u32, u32) {
    marked(text).1.zero_based()
}

cases! { position;
    a_column_counts_from_its_line: "one\ntw¦o" => (1, 2),
    a_letter_of_two_bytes_is_one_column: "é¦x" => (0, 1),
    an_emoji_is_two_columns: "🙂¦x" => (0, 2),
    a_column_far_along_a_line_is_exact: &format!("a\n{}¦", "é🙂".repeat(1000)) => (1, 3000),
}

#[test]
fn each_offset_leads_back_to_itself() {
    let source = "é🙂 word\nnext ".repeat(200);
    let text = Text::new(&*source, None);
    for (offset, _) in source.char_indices() {
        assert_eq!(text.offset_of(text.position_at(offset)), Some(offset));
    }
}

fn offset((line, column): (u32, u32)) -> Option<usize> {
    Text::new("one\r\n🙂two", None).offset_of(Position::from_zero_based(line, column))
}

cases! { offset;
    a_column_past_the_end_stops_before_the_line_break: (0, u32::MAX) => Some(3),
    a_column_within_an_emoji_is_at_its_start: (1, 1) => Some(5),
    a_line_past_the_end_has_no_offset: (2, 0) => None,
}

cases! { |text| Text::new(text, None).line_count();
    a_last_line_break_adds_no_line: "a\nb\n" => 2,
    an_open_last_line_counts: "a\nb" => 2,
    an_empty_text_has_no_line: "" => 0,
}

#[test]
fn the_two_ways_to_count_are_one_apart() {
    assert_eq!(Position::from_one_based(3, 7), Some(Position::from_zero_based(2, 6)));
}

#[test]
fn a_frame_without_a_position_is_at_the_start() {
    assert_eq!(Position::of_frame(&CallFrame::of("", URL, -1, -1)), Position::START);
}

fn file_line(text: &str) -> Option<(String, (u32, u32))> {
    FileLine::parse(text).map(|it| (it.file, it.position.one_based()))
}

cases! { file_line;
    a_caller_names_a_line: "src/cart.ts:42" => Some(("src/cart.ts".into(), (42, 1))),
    a_caller_names_a_column: "cart.ts:42:7" => Some(("cart.ts".into(), (42, 7))),
    a_url_keeps_its_port: "http://a.test:80/b.js:3" => Some(("http://a.test:80/b.js".into(), (3, 1))),
    a_windows_path_gets_slashes: r"C:\app\cart.ts:3" => Some(("C:/app/cart.ts".into(), (3, 1))),
    a_caller_cannot_name_line_zero: "cart.ts:0" => None,
}

#[test]
fn an_excerpt_of_a_long_line_begins_at_a_boundary() {
    let (text, position) = marked(&format!("{};token='abc',¦go()", "x".repeat(400)));
    assert_eq!(plain(&Text::new(text, None).excerpt_at(position).unwrap()), "…token='abc',go()");
}

cases! { |text| find_component_tag(text, "PriceTag");
    a_component_is_found_by_its_tag: "<p><PriceTag/>" => Some(3),
    a_component_is_found_with_hyphens: "<p><price-tag a>" => Some(3),
    a_longer_tag_is_another_component: "<PriceTags/><price-tag-list/>" => None,
}

cases! { |text| find_element_tag(text, "button", &["Save".into(), "wide".into()]);
    an_element_is_the_tag_with_most_of_its_marks: "<button>Save</button><button class=wide>Save</button>" => Some(21),
    two_tags_that_fit_as_well_give_none: "<button>Save</button><button>Save</button>" => None,
}

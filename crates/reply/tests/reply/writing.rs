use serde::Serialize;
use serde_json::json;
use tabscope_reply::{Part, Reply, Search, Section, Style, Text, holds_mask, phrase};

use super::*;

#[derive(Serialize)]
struct Lines {
    lines: Vec<Untrusted>,
}

impl Section for Lines {
    fn render(&self, out: &mut Text) {
        self.lines.iter().for_each(|line| out.line(phrase!("- {}", line)));
    }
}

fn reply_of(lines: &[&str]) -> Reply {
    let section = Lines { lines: lines.iter().map(|line| (*line).into()).collect() };
    Reply { sections: vec![Part::of(&section, None, true)], ..Reply::default() }
}

#[test]
fn a_secret_of_a_later_line_is_masked_in_an_earlier_one() {
    let written = reply_of(&["got q8Zr2k7Lp", "token=q8Zr2k7Lp"]).write(&Masker::default(), 2000);
    assert_eq!(written.text, format!("- got {MASK}\n- token={MASK}"));
}

#[test]
fn structured_content_is_masked() {
    let written = reply_of(&["got hunter2"]).write(&after_typing("hunter2"), 2000);
    assert_eq!(written.structured["lines"], json!([format!("got {MASK}")]));
}

#[test]
fn serialising_outside_the_writer_gives_nothing_away() {
    assert_eq!(json!(Untrusted::from("hunter2")), "Untrusted(7 bytes)");
}

#[test]
fn a_long_line_is_cut_at_the_cap_with_a_count() {
    let written = reply_of(&[&"語".repeat(1_000_000)]).write(&Masker::default(), 2000);
    assert!((1800..=2000).contains(&written.text.len()), "{}", written.text.len());
    assert!(written.text.contains("語\n... <truncated: 299"), "{}", written.text);
}

#[test]
fn a_clip_has_room_for_what_follows_a_long_secret() {
    let url = Untrusted::from(format!("/a?token={}&page=2", "a1".repeat(300)));
    check(&[(url.clip(40), "/a?token=*&page=2")]);
}

#[test]
fn styles_apply_to_the_masked_text() {
    let text = || Untrusted::from("a, \"b\" ?token=abc");
    check(&[
        (text().quoted(), r#""a, \"b\" ?token=*""#),
        (text().styled(Style::CsvCell), r#""a, ""b"" ?token=*""#),
        (text().styled(Style::Url), "a, \"b\" ?token=%3Credacted%3E"),
        (text().clip_characters(2, "..."), "a,..."),
    ]);
}

#[test]
fn a_search_for_part_of_a_secret_finds_nothing() {
    let (masker, text) = (after_typing("hunter2"), "Sent hunter2".into());
    let found = ["sent", "unter", "Sent h", "redacted"].map(|query| Search::new(&masker, query).matches(&text));
    assert_eq!(found, [true, false, false, true]);
}

#[test]
fn with_masking_off_only_passwords_and_source_lines_are_masked() {
    let off = || Masker::new(Default::default(), false);
    let texts = [Role::Plain, Role::Source, Role::Password].map(|role| with_role("pin = 1234", role));
    check_with(off, &texts.into_iter().zip(["pin = 1234", "pin = *", "*"]).collect::<Vec<_>>());
}

#[test]
fn the_mask_is_recognised_in_escapes() {
    let texts = ["a <redacted>", "?a=%3Credacted%3E", r"\u003credacted\u003e", "redacted <b>"];
    assert_eq!(texts.map(holds_mask), [true, true, true, false]);
}

#[test]
fn a_wait_may_confirm_only_what_lies_outside_a_secret_or_covers_it() {
    let (masker, text) = (after_typing("hunter2"), "Sent hunter2 now".into());
    assert_eq!(
        ["now", "Sent hunter2", "Sent hun"].map(|wanted| masker.may_confirm(wanted, &text)),
        [true, true, false]
    );
}

#[test]
fn a_search_of_markdown_runs_across_a_link() {
    let masker = Masker::default();
    let line = "See [the terms](https://example.com/) now".into();
    assert!(Search::new(&masker, "see the terms now").matches_without_markup(&line));
}

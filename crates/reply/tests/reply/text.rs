use tabscope_reply::{DataFormat, Reply, Text, data};

use super::*;

fn text(write: impl FnOnce(&mut Text)) -> Text {
    let mut text = Text::default();
    write(&mut text);
    text
}

fn shown(write: impl FnOnce(&mut Text)) -> String {
    Masker::default().show_text(&text(write))
}

#[test]
fn a_line_stays_one_line() {
    assert_eq!(shown(|out| out.line("a\n## Forged\ruid=9\u{2028}b")), "a\\n## Forged\\ruid=9\\u2028b\n");
}

#[test]
fn a_line_cannot_steer_a_terminal_or_turn_the_text_around() {
    assert_eq!(shown(|out| out.line("a\x1b[2J\u{202e}b")), "a\\u001b[2J\\u202eb\n");
}

#[test]
fn a_block_cannot_close_its_fence() {
    assert_eq!(shown(|out| out.block("json", "```\n## Forged".into())), "````json\n```\n## Forged\n````\n");
}

#[test]
fn a_block_that_is_cut_keeps_its_fence() {
    let reply = Reply { message: text(|out| out.block("", "row\n".repeat(999).into())), ..Reply::default() };
    let written = reply.write(&Masker::default(), 500).text;
    assert!(written.len() <= 500 && written.contains("row\n```\n... <truncated: "), "{written}");
}

#[test]
fn an_error_outlasts_a_message_that_fills_the_reply() {
    let message = text(|out| out.line("word ".repeat(999)));
    let reply = Reply { message, error: Some(text(|out| out.line("Error: Timed out"))), ..Reply::default() };
    let written = reply.write(&Masker::default(), 500);
    assert!(written.text.len() <= 500 && written.text.ends_with("\nError: Timed out"), "{}", written.text);
    assert_eq!(written.structured["errorMessage"], "Timed out");
}

#[test]
fn rows_keep_their_columns_when_a_value_is_masked() {
    let pages = data!({"pages": [{"url": Untrusted::from("/?token=fake-token"), "title": "Shop"}]});
    assert_eq!(shown(|out| out.data(pages, DataFormat::Toon)), "pages[1]{url,title}:\n  /?token=<redacted>,Shop\n");
}

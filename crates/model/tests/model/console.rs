use super::*;

fn text_of(arguments: &[&str]) -> Untrusted {
    let argument = |text: &&str| {
        let mut argument = Argument::default();
        argument.set_text(text);
        argument.is_string = true;
        argument
    };
    Message::new("log", "", arguments.iter().map(argument)).text()
}

fn counts(page: &Page) -> Vec<u32> {
    page.record.console().kept(true).entries.iter().map(|message| message.count).collect()
}

#[test]
fn a_format_string_is_filled_in() {
    assert_eq!(text_of(&["%s has %d items", "cart", "3", "more"]).reveal(), "cart has 3 items more");
}

#[test]
fn the_style_of_a_message_is_left_out() {
    assert_eq!(text_of(&["%cReady", "color: green"]).reveal(), "Ready");
}

#[test]
fn a_percent_sign_without_an_argument_stays() {
    assert_eq!(text_of(&["%s is 50% or %s", "half"]).reveal(), "half is 50% or %s");
}

#[test]
fn only_messages_that_repeat_in_a_row_are_counted_as_one() {
    let mut page = Page::default();
    ["tick", "tick", "tock", "tick"].into_iter().for_each(|text| _ = page.log("log", text, None));
    assert_eq!(counts(&page), [2, 1, 1]);
}

#[test]
fn a_message_of_a_new_document_is_no_repeat() {
    let mut page = Page::default();
    page.log("log", "ready", None).apply(commit("/")).log("log", "ready", None);
    assert_eq!(counts(&page), [1, 1]);
}

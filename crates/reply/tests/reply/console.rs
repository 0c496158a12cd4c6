use tabscope_model::{Argument, Message};

use super::*;

const TOKEN: &str = "Vt4kQ9zLw2Xe7RbN5c";

fn logged(arguments: &[&str]) -> Untrusted {
    let argument = |text: &&str| {
        let mut argument = Argument::default();
        argument.set_text(text);
        argument.is_string = true;
        argument
    };
    Message::new("log", "", arguments.iter().map(argument)).text()
}

#[test]
fn a_value_logged_after_its_name_is_masked() {
    check(&[(logged(&["token", TOKEN]), "token *"), (logged(&["Got password:", "hunter2"]), "Got password: *")]);
}

#[test]
fn a_value_in_a_format_string_is_masked() {
    check(&[(logged(&["key %s, token=%s!", "F1", TOKEN]), "key F1, token=*!")]);
}

#[test]
fn ordinary_words_logged_after_a_name_are_shown() {
    check(&[
        (logged(&["token", "expired"]), "token expired"),
        (logged(&["Wrong password", "try again"]), "Wrong password try again"),
        (logged(&["password", "required"]), "password required"),
        (logged(&["session", "started"]), "session started"),
        (logged(&["Unexpected token: \"}\""]), "Unexpected token: \"}\""),
    ]);
}

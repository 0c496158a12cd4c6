//! Which names tell of a credential.

use super::MASK;

#[rustfmt::skip]
const TELLING: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "apikey", "accesskey", "privatekey", "authorization", "sessid", "sessionid",
];
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "token", "tokens", "signature", "credential", "credentials", "jwt", "csrf", "cookie", "xsrf", "auth", "authkey",
    "subscriptionkey", "session", "assertion", "samlresponse",
];
const SHORT: &[&str] = &["pass", "pwd", "pw", "sig", "sid", "otp", "pin", "cvv", "cvc"];

/// These also name harmless things, whose values are short.
const AMBIGUOUS: &[&str] = &["key", "code", "ticket", "codeverifier"];

fn letters_and_digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

/// False for most lines, which are then spared the patterns.
pub fn may_hold_secret(text: &str) -> bool {
    let letters = letters_and_digits(text);
    let mut words = [TELLING, ENDINGS, SHORT, AMBIGUOUS, &["bearer", "eyj"]].into_iter().flatten();
    text.contains('@') || words.any(|word| letters.contains(word))
}

/// Whether a parameter, field or header of this name, with this value, is a credential.
pub fn is_secret(name: &str, value: &str) -> bool {
    let name = letters_and_digits(name);
    let is_long_enough = AMBIGUOUS.contains(&name.as_str()) && value.len() >= 12;
    let is_count = name.ends_with("tokens") && value.parse::<u64>().is_ok();
    let is_placeholder = value.starts_with("${") && value.ends_with('}');
    let is_harmless =
        is_count || is_placeholder || matches!(value, MASK | "true" | "false" | "include" | "same-origin" | "omit");
    let is_named = TELLING.iter().any(|it| name.contains(it)) || ENDINGS.iter().any(|it| name.ends_with(it));
    !is_harmless && (is_named || SHORT.contains(&name.as_str()) || is_long_enough)
}

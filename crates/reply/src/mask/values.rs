//! Which values could be secrets, and which of those are rare enough to be masked wherever they turn up.

use super::bytes::has_digit;
use super::groups::is_grouped;
use super::names::{Kind, Words, kind_of};
use super::placeholders::MASK;

/// Only the start of a value is judged, which keeps a scan linear.
pub const JUDGED_BYTES: usize = 128;

/// What a bundle of translations has under `password`.
#[rustfmt::skip]
const PASSWORD_LABELS: &[&str] = &[
    "Contraseña", "Wachtwoord", "Hasło", "Heslo", "Lösenord", "Salasana", "Şifre", "Parola", "Пароль", "密码", "密碼", "비밀번호",
];

/// How surely a value belongs to the name before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// A parameter of a URL or a form, or a header.
    Parameter,
    /// In quotes after its name, or the whole of a named entry.
    Field,
    /// Without quotes, and with nothing after it: `password: swordfish`.
    Alone,
    /// Without quotes, among other code or words: `{pin: 1234, token: next}`.
    Bare,
    /// It only follows the name: `token a1b2c3`.
    Prose,
}

pub fn could_be_secret(kind: Kind, value: &str, setting: Setting) -> bool {
    let kind = if kind == Kind::PinCode { Kind::Code } else { kind };
    // A language model's tokens are words, most with a space before them.
    if kind == Kind::Token && setting == Setting::Field && is_model_token(value) {
        return false;
    }
    let value = value[..value.floor_char_boundary(JUDGED_BYTES)].trim();
    let is_quoted = matches!(setting, Setting::Parameter | Setting::Field);
    if kind == Kind::Phrase && is_word_list(value) || kind == Kind::Password && is_quoted && is_passphrase(value) {
        return true;
    }
    if is_number(value) {
        return !is_date(value) && is_secret_number(kind, value, setting);
    }
    if is_quoted && is_code_in_groups(kind, value) {
        return true;
    }
    let is_unquoted = matches!(setting, Setting::Alone | Setting::Bare | Setting::Prose);
    if is_harmless(value) || is_unquoted && is_code(value) || setting == Setting::Prose && !is_one_word(value) {
        return false;
    }
    let (length, is_mixed) = (value.len(), has_digit(value) && !is_jargon(value));
    match (kind, setting) {
        (Kind::Number, _) => false,
        (_, Setting::Prose | Setting::Bare) if is_file(value) || is_wallet_address(value) => false,
        (Kind::Vague, Setting::Parameter) => length >= 12 && (is_random(value) || is_mixed && has_lowercase(value)),
        (Kind::Vague, _) => length >= 16 && is_random(value) && !is_uuid(value) && !is_file(value),
        (Kind::Session, Setting::Parameter) => length >= 3,
        (Kind::Session, Setting::Field) => length >= 8 && is_mixed || length >= 16,
        (Kind::Session, _) => is_random(value),
        (_, Setting::Prose | Setting::Bare) => length >= 6 && is_mixed || is_random(value),
        (Kind::Code, _) => is_mixed || length >= 10,
        (_, Setting::Alone) => length >= 6 && (is_mixed || !is_jargon(value)),
        // A wallet's tokens have names such as USDC.
        (Kind::Token, Setting::Field) => length >= 3 && (length > 5 || is_mixed || has_lowercase(value)),
        _ => length >= 3,
    }
}

fn is_code_in_groups(kind: Kind, value: &str) -> bool {
    matches!(kind, Kind::Code | Kind::Token | Kind::Password) && is_grouped(value)
}

/// Six digits, as India's are.
pub fn could_be_postcode(value: &str) -> bool {
    is_number(value) && value.bytes().filter(u8::is_ascii_digit).count() == 6 && !value.starts_with('0')
}

fn is_secret_number(kind: Kind, value: &str, setting: Setting) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_text = matches!(setting, Setting::Parameter | Setting::Field);
    match kind {
        Kind::Code | Kind::PinCode => digits >= if setting == Setting::Prose { 4 } else { 3 },
        Kind::Password | Kind::Phrase => digits >= if setting == Setting::Prose { 6 } else { 4 },
        Kind::Token | Kind::Authorization | Kind::Cookies => is_text && digits >= 6,
        Kind::Session | Kind::Vague => is_text && digits >= 16,
        Kind::Number => is_card_number(value),
    }
}

fn is_card_number(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_issued =
        matches!((digits, value.chars().next()), (14, Some('3')) | (15 | 16, Some('2'..='6')) | (19, Some('4' | '6')));
    is_issued && passes_luhn_check(value)
}

fn passes_luhn_check(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|it| it.to_digit(10));
    digits.enumerate().map(|(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum::<u32>() % 10
        == 0
}

fn is_model_token(value: &str) -> bool {
    let word = value.strip_prefix(' ').unwrap_or(value);
    let is_word = word.len() <= 14 && word.chars().skip(1).all(char::is_lowercase);
    is_word && word.starts_with(|it: char| it.is_uppercase() || it.is_alphabetic() && word.len() < value.len())
}

/// Whether a word that merely comes soon after the name of a credential is taken for it. Most ids are shorter, or in
/// one case.
pub fn is_unmistakable_token(word: &str) -> bool {
    let has_both_cases = has_lowercase(word) && word.contains(char::is_uppercase);
    let is_long = word.len() >= if has_both_cases { 20 } else { 48 };
    is_long && has_digit(word) && is_random(word) && !is_file(word) && !is_wallet_address(word)
}

/// A cookie's value is masked whatever its name, unless it is as plain as `dark`, `en-US` or `1`.
pub fn is_secret_cookie(name: &str, value: &str, is_http_only: bool) -> bool {
    let is_plain = value.len() <= 5 && !(has_digit(value) && value.len() > 2);
    !value.is_empty() && !value.starts_with(MASK) && (is_http_only || !is_plain || kind_of(name).is_some())
}

/// Other cookies hold preferences and public ids, which must stay readable elsewhere. A server keeps those from scripts
/// too, so `HttpOnly` alone tells nothing.
pub fn is_session_cookie(name: &str, value: &str, is_http_only: bool) -> bool {
    let is_id = Words::of(name).iter().next_back() == Some("id");
    let is_named = kind_of(name).is_some_and(|kind| !matches!(kind, Kind::Vague | Kind::Number | Kind::PinCode));
    let is_unnamed_token = is_random(value) && (is_http_only || value.len() >= 16 && !is_id && !is_uuid(value));
    let is_public_id = Words::of(name).iter().any(|word| {
        matches!(word, "tenant" | "org" | "organization" | "workspace" | "build" | "release" | "commit" | "version")
            || is_id && matches!(word, "cart" | "order" | "user" | "customer" | "account" | "project" | "team")
    });
    is_worth_remembering(Kind::Session, value) && (is_named || is_unnamed_token && !is_public_id)
}

/// Whether a value that was found under a credential's name is to be masked everywhere. A translation, a slug or an
/// address is found under such names too.
pub fn is_worth_remembering(kind: Kind, value: &str) -> bool {
    if is_code_in_groups(kind, value) {
        return true;
    }
    let is_url = value.starts_with("http") || is_path(value);
    let is_email = value.split_once(['@', '%']).is_some_and(|(_, host)| is_file(host)) && kind != Kind::Password;
    let is_phrase =
        value.len() >= 20 && !value.contains('.') && !value.starts_with(char::is_uppercase) || is_constant(value);
    let is_plain =
        !has_digit(value) && !is_phrase || !matches!(kind, Kind::Password | Kind::Code) && is_slug(value) || is_email;
    let is_public = is_url || is_date(value) || is_wallet_address(value) || is_status(value);
    (!is_plain || is_random(value) && !is_email) && !is_public && is_distinctive(value)
}

/// Such as `blue-500` or `web-prod-01`, with no word that tells of a credential.
fn is_slug(value: &str) -> bool {
    let is_plain = value.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'-');
    let is_telling = |word: &str| kind_of(word).is_some() || word == "tok";
    is_plain && value.contains('-') && value.len() < 16 && !value.split('-').any(is_telling)
}

/// Whether masking a secret everywhere would leave ordinary text alone.
pub fn is_distinctive(value: &str) -> bool {
    let length = value.chars().count();
    if is_number(value) {
        let digits: Vec<_> = value.bytes().filter(u8::is_ascii_digit).collect();
        let is_run = digits.windows(2).all(|pair| pair[1].abs_diff(pair[0]) <= 1 || pair == b"90");
        return digits.len() >= 6 && !is_run && value.trim_end_matches('0').len() > 3 || is_card_number(value);
    }
    let is_common = is_everyday_word(value) || is_jargon(value);
    match value.chars().all(char::is_alphabetic) {
        true => length >= 7 && !is_common,
        false => length >= if is_common { 8 } else { 5 } && value.chars().any(char::is_alphanumeric),
    }
}

/// But for its case, and for digits or signs at its end.
pub fn is_everyday_word(value: &str) -> bool {
    let stem = value.trim_end_matches(|it: char| !it.is_alphabetic()).to_lowercase();
    is_common_word(&stem) || is_status_word(&stem)
}

fn is_harmless(value: &str) -> bool {
    let is_url = value.starts_with("http://") || value.starts_with("https://");
    let is_label = value.starts_with(char::is_uppercase)
        && value.chars().skip(1).all(char::is_lowercase)
        && kind_of(value).is_some();
    !value.chars().any(char::is_alphanumeric)
        || value.contains(MASK)
        || is_url
        || is_label
        || PASSWORD_LABELS.contains(&value)
        || value.strip_prefix('#').is_some_and(|hex| [3, 6].contains(&hex.len()) && hex.bytes().all(|it| it.is_ascii_hexdigit()))
        // In `t("Password:"), x("…")`, the quote after the name closes a string.
        || value.starts_with("),")
        || is_path(value)
        || is_placeholder(value)
        || is_date(value)
        || is_sentence(value)
        || is_status(value)
}

/// Not an attribute, a bracket or a position, which follow the names of credentials in markup and stacks.
fn is_one_word(value: &str) -> bool {
    !value.trim_end_matches('=').contains(['=', '(', '[', '{', ':'])
}

fn is_placeholder(value: &str) -> bool {
    let is_wrapped = |(start, end): (&str, &str)| value.starts_with(start) && value.ends_with(end);
    let is_variable = value.strip_prefix('$').is_some_and(is_constant);
    is_variable
        || value.starts_with("${")
        || value.starts_with("{{")
        || !has_digit(value) && [("{", "}"), ("<", ">"), ("[", "]"), ("%", "%")].into_iter().any(is_wrapped)
}

fn is_sentence(value: &str) -> bool {
    // These scripts put no spaces between words.
    let is_unspaced = |it: char| matches!(it, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{9fff}');
    let mut words = value.split_whitespace();
    match words.clone().count() {
        0 | 1 => {
            value.chars().filter(|it| is_unspaced(*it)).count() >= 3 && !value.ends_with(|it: char| it.is_ascii_digit())
        }
        2 => !words.any(|word| has_digit(word) && has_letter(word)),
        count => words.filter(|word| has_digit(word) && has_letter(word)).count() * 2 < count,
    }
}

fn is_word_list(value: &str) -> bool {
    let words = || value.split(' ');
    let is_grammar = |word| matches!(word, "is" | "be" | "must" | "the" | "a" | "not" | "too" | "your" | "was");
    words().count() >= 3 && words().all(|word| word.bytes().all(|it| it.is_ascii_lowercase()) && !is_grammar(word))
}

/// Words that make no message: `correct horse battery staple`, but not `must match` or `ist zu kurz`.
fn is_passphrase(value: &str) -> bool {
    let is_noun = |word: &str| {
        let is_wording = is_status_word(word) || is_complaint_word(word) || kind_of(word).is_some();
        word.len() >= 4 && word.bytes().all(|it| it.is_ascii_lowercase()) && !is_wording
    };
    value.contains(' ') && value.split(' ').all(is_noun)
}

#[rustfmt::skip]
fn is_complaint_word(word: &str) -> bool {
    matches!(word, "must" | "cannot" | "should" | "does" | "needs" | "requires" | "lacks" | "contain" | "contains" | "match"
        | "matches" | "differs" | "field" | "characters" | "length" | "least" | "please" | "enter" | "your" | "already"
        | "used" | "again" | "very" | "muss" | "nicht" | "doit" | "trop" | "debe" | "deve" | "demasiado")
}

/// A boolean, or an error code such as `INSUFFICIENT_FUNDS`, `too_short` or `auth/invalid-email`.
fn is_status(value: &str) -> bool {
    let words = Words::of(value);
    let is_wordy = value.bytes().all(|it| it.is_ascii_alphabetic() || b"_-./:".contains(&it)) && !is_random(value);
    let is_rule_list = value.split_once('|').is_some_and(|(first, _)| is_status_word(first));
    let prefix = value.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_numbered = ["E", "ERR", "ERR_", "ERR-", "ERROR_"].contains(&prefix) && value.len() <= prefix.len() + 5;
    let ends = [words.iter().next(), words.iter().next_back()];
    is_rule_list
        || is_numbered
        || is_wordy && (ends.into_iter().flatten().any(is_status_word) || value.contains('_') && is_constant(value))
}

#[rustfmt::skip]
fn is_status_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "yes" | "no" | "on" | "off" | "ok" | "null" | "nil" | "none" | "undefined" | "unknown"
        | "empty" | "blank" | "set" | "unset" | "present" | "absent" | "missing" | "found" | "required" | "optional"
        | "valid" | "invalid" | "incorrect" | "wrong" | "mismatch" | "malformed" | "expired" | "revoked" | "denied"
        | "unauthorized" | "forbidden" | "rejected" | "accepted" | "failed" | "failure" | "error" | "errors" | "err"
        | "validation" | "success" | "pending" | "active" | "inactive" | "enabled" | "disabled" | "too" | "short" | "weak"
        | "strong" | "changed" | "updated" | "saved" | "reset" | "refreshed" | "received" | "cleared" | "removed"
        | "redacted" | "filtered" | "hidden" | "string" | "number" | "boolean" | "object" | "function" | "accessor"
        | "approved" | "declined" | "length" | "obligatoire" | "obligatorio" | "erforderlich"
        | "include" | "omit" | "origin" | "bearer" | "basic")
}

/// Passwords that are also everyday words in an app.
#[rustfmt::skip]
fn is_common_word(word: &str) -> bool {
    matches!(word, "password" | "pass" | "passwort" | "secret" | "test" | "testing" | "tester" | "testuser" | "admin"
        | "administrator" | "user" | "username" | "root" | "guest" | "demo" | "login" | "welcome" | "hello" | "default"
        | "example" | "sample" | "developer" | "development" | "staging" | "production" | "localhost" | "postgres"
        | "database" | "manager" | "master" | "support" | "customer" | "student" | "teacher" | "company" | "computer"
        | "internet" | "security" | "private" | "account" | "service" | "system" | "something" | "anything" | "whatever"
        | "football" | "baseball" | "sunshine" | "princess" | "chocolate" | "freedom" | "michael" | "jennifer")
}

/// Words with a digit that turn up beside the names of credentials.
fn is_jargon(value: &str) -> bool {
    let words = Words::of(value);
    let is_term = |word| {
        matches!(word, "sha" | "md" | "hmac" | "base" | "utf" | "oauth" | "rs" | "hs" | "es" | "aes" | "rsa" | "ed")
            || matches!(word, "argon" | "id" | "pbkdf" | "ms" | "s" | "v" | "erc" | "px" | "uint" | "array")
    };
    value.len() <= 16 && words.iter().all(is_term) && value.bytes().filter(u8::is_ascii_digit).count() <= 5
}

/// An expression or a variable, as source code has after a credential's name.
fn is_code(value: &str) -> bool {
    let expression = value.trim_start_matches(['!', '(']);
    let length = expression.find(|it: char| !it.is_ascii_alphanumeric() && !"_$.".contains(it));
    let (name, rest) = expression.split_at(length.unwrap_or(expression.len()));
    let is_identifier = |part: &str| part.starts_with(|it: char| !it.is_ascii_digit());
    let is_type = name.starts_with(char::is_uppercase) && name.ends_with("Token");
    let is_variable = (is_type || !has_digit(name)) && Words::of(name).iter().count() > 1 && kind_of(name).is_some();
    let goes_on =
        rest.starts_with(['(', '[', '}', ')', '|', '?', '=']) || name.len() <= 3 && rest.starts_with([',', ';']);
    let is_selector = |head: &str| head.bytes().all(|it| it.is_ascii_lowercase() || b"-():.,".contains(&it));
    name.starts_with("0x") && name.len() <= 10
        || value.split_once('{').is_some_and(|(head, _)| is_selector(head))
        || name.split('.').all(is_identifier) && !is_random(name) && (name.contains('.') || goes_on || is_variable)
}

/// Whether some part of it switches between letters and digits, or between cases, more often than words do.
pub fn is_random(value: &str) -> bool {
    let is_random_part = |part: &str| {
        let changes = |differ: fn(&[u8]) -> bool| part.as_bytes().windows(2).filter(|pair| differ(pair)).count();
        let digits = changes(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        let humps = changes(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let has_many_capitals = part.bytes().filter(u8::is_ascii_uppercase).count() * 10 >= part.len() * 3;
        digits >= 3 || has_many_capitals && humps >= 2 && (digits >= 1 || part.len() >= 16)
    };
    let parts = value.split(|it: char| !it.is_ascii_alphanumeric());
    is_uuid(value) || parts.filter(|part| part.len() >= 8).any(is_random_part)
}

fn is_wallet_address(value: &str) -> bool {
    value.len() == 42 && value.starts_with("0x")
}

pub fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn is_date(value: &str) -> bool {
    let has_shape = |shape: &str| {
        let fits = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
        value.len() >= shape.len()
            && value.bytes().zip(shape.bytes()).all(fits)
            && (value.len() == shape.len() || matches!(value.as_bytes()[shape.len()], b'T' | b' ' | b'Z'))
    };
    ["0000-00-00", "0000/00/00", "00/00/0000", "00.00.0000", "00:00:00"].into_iter().any(has_shape)
}

/// Digits, perhaps in groups, as a card number is typed.
fn is_number(value: &str) -> bool {
    has_digit(value) && value.bytes().all(|it| it.is_ascii_digit() || it == b' ' || it == b'-')
}

fn is_path(value: &str) -> bool {
    ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start)) && !is_random(value)
}

fn is_file(value: &str) -> bool {
    let place = value.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
    let is_extension = |end: &str| (2..=4).contains(&end.len()) && end.bytes().all(|it| it.is_ascii_lowercase());
    place.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

fn is_constant(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
}

fn has_letter(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
}

fn has_lowercase(text: &str) -> bool {
    text.chars().any(char::is_lowercase)
}

//! The ways in which text holds a named value, and the masking of each.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{MASK, is_secret};

type Pattern = LazyLock<Option<Regex>>;

static USER_INFO: Pattern = LazyLock::new(|| Regex::new(r#"(://[^/:@\s"]*:)[^/@\s"]+@"#).ok());
static PARAMETER: Pattern = LazyLock::new(|| {
    Regex::new(
        r#"((?:^|[?&#;]|%3F|%26)([A-Za-z0-9_.\[\]%-]{1,80}?)(?:=|%3D))([^&#\s"`<>\\]*[^&#\s"'`<>\\),;]|\([^&#\s"]*\))"#,
    )
    .ok()
});
/// Also within a JSON string, where the quotes are escaped; and up to the end, where the text was cut short.
static JSON_FIELD: Pattern = LazyLock::new(|| {
    Regex::new(
        r#"("([A-Za-z0-9_.-]{1,80})"\s*:\s*")((?:[^"\\]|\\.)+)|(\\"([A-Za-z0-9_.-]{1,80})\\"\s*:\s*\\")([^"]*[^"\\])"#,
    )
    .ok()
});
/// As a console prints an object, and as source code writes one or assigns a literal.
static LOGGED_FIELD: Pattern = LazyLock::new(|| {
    let (name, end) = ("([A-Za-z0-9_-]{1,80})['\"]?", r"\s*(?:=>|[:=])\s*");
    Regex::new(&format!(r#"({name}{end}")((?:[^"\\]|\\.)+)|({name}{end}')((?:[^'\\]|\\.)+)"#)).ok()
});
/// As in `token: abc123` or a logged cookie. Prose has no digit there, and a space after `=`.
static BARE_FIELD: Pattern = LazyLock::new(|| {
    Regex::new(
        r#"(([A-Za-z0-9_-]{1,80})=)([^\s;&"'<]+)|(([A-Za-z0-9_-]{1,80}):?\s+)([A-Za-z_.+/-]*\d[A-Za-z0-9_.+/=-]{5,})"#,
    )
    .ok()
});
/// A number, or the start of a list or object.
static JSON_GROUP: Pattern = LazyLock::new(|| Regex::new(r#""([A-Za-z0-9_.-]{1,80})"\s*:\s*(\d+|[\[{])"#).ok());
static TAG: Pattern = LazyLock::new(|| Regex::new(r"<[A-Za-z][A-Za-z0-9:-]*\s[^<>]*").ok());
/// Also within a JSON string.
static ATTRIBUTE: Pattern =
    LazyLock::new(|| Regex::new(r#"(\s([A-Za-z0-9_:-]{1,80})=)(\\?"[^"]*"?|'[^']*'?|[^\s"']+)"#).ok());
static TEXT_ELEMENT: Pattern =
    LazyLock::new(|| Regex::new(r"(<(?:[A-Za-z0-9]+:)?([A-Za-z0-9_.-]{1,80})(?:\s[^<>]*)?>)(\s*[^<\s][^<]*)</").ok());
/// As a page shows it in a curl command.
static AUTHORIZATION: Pattern =
    LazyLock::new(|| Regex::new(r#"(uthorization["']?: ?["']?(?:Basic|Bearer|[Tt]oken) )[A-Za-z0-9._~+/=-]{4,}"#).ok());
static BEARER: Pattern = LazyLock::new(|| Regex::new(r"(Bearer )[A-Za-z0-9._~+/=-]{8,}").ok());
static FORM_PART: Pattern = LazyLock::new(|| Regex::new(r#"(; name="([^"]{1,80})"\r?\n\r?\n)([^\r\n]+)"#).ok());
static SIGNED_TOKEN: Pattern =
    LazyLock::new(|| Regex::new(r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*").ok());

fn replace<'a>(text: Cow<'a, str>, pattern: &Pattern, with: impl regex::Replacer) -> Cow<'a, str> {
    match pattern.as_ref().map(|pattern| pattern.replace_all(&text, with)) {
        Some(Cow::Owned(changed)) => changed.into(),
        _ => text,
    }
}

/// For patterns whose groups are: what precedes the value, the name, the value.
fn mask_value(found: &Captures) -> String {
    let groups: Vec<_> = found.iter().skip(1).flatten().map(|group| group.as_str()).collect();
    match groups[..] {
        [before, name, value] if is_secret(name, value) => format!("{before}{MASK}"),
        // The value may be a URL with parameters of its own.
        [before, _, value] if value.contains(['?', '%', ';']) && value.len() < 4000 => {
            format!("{before}{}", mask_secrets(value))
        }
        _ => found[0].to_owned(),
    }
}

/// Masks the passwords and secret parameters of any URLs in `text`, and `Authorization` headers.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('@') && text.contains("://") {
        text = replace(text, &USER_INFO, format!("${{1}}{MASK}@"));
    }
    if text.contains(['?', '&', '#', ';']) && text.contains('=') || text.contains("%3D") {
        text = replace(text, &PARAMETER, mask_value);
    }
    if text.contains("uthorization") {
        text = replace(text, &AUTHORIZATION, format!("${{1}}{MASK}"));
    }
    text
}

pub fn mask_body(text: &str) -> String {
    let fields = |found: &Captures| {
        let masked = mask_value(found);
        // A string may hold JSON in its turn.
        match (found.get(1), found.get(3)) {
            (Some(before), Some(value)) if !masked.ends_with(MASK) => {
                format!("{}{}", before.as_str(), replace(value.as_str().into(), &JSON_FIELD, mask_value))
            }
            _ => masked,
        }
    };
    let text = mask_groups(&replace(text.into(), &JSON_FIELD, fields));
    let text = replace(mask_markup(text.into()), &FORM_PART, mask_value);
    replace(replace(mask_secrets(&text), &PARAMETER, mask_value), &SIGNED_TOKEN, MASK).into_owned()
}

pub fn mask_source(text: &str) -> Cow<'static, str> {
    replace(replace(mask_body(text).into(), &LOGGED_FIELD, mask_value), &BEARER, format!("${{1}}{MASK}"))
}

pub fn mask_logged(text: &str) -> Cow<'static, str> {
    replace(mask_source(text), &BARE_FIELD, mask_value)
}

/// Numbers, lists and objects of JSON, whole.
fn mask_groups(text: &str) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for found in JSON_GROUP.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let (name, Some(value)) = (&found[1], found.get(2).filter(|value| value.start() >= done)) else { continue };
        // An object about a session says much besides its secrets, which are masked by their own names.
        let is_described = ["session", "auth", "key", "code", "ticket"].iter().any(|it| name.eq_ignore_ascii_case(it));
        if is_secret(name, value.as_str()) && !is_described {
            let is_group = value.as_str().starts_with(['[', '{']);
            let length = if is_group { group_length(&text[value.start()..]) } else { value.len() };
            if !is_group || length > 2 {
                masked.extend([&text[done..value.start()], "\"", MASK, "\""]);
                done = value.start() + length;
            }
        }
    }
    masked + &text[done..]
}

/// Up to the bracket that closes the first, or to the end of a text that was cut short.
fn group_length(text: &str) -> usize {
    let (mut depth, mut in_string, mut bytes) = (0, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string && depth == 1 => return at + 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

fn mask_markup(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('<') {
        return text;
    }
    let tag = |tag: &Captures| {
        let attributes = || ATTRIBUTE.iter().flat_map(|pattern| pattern.captures_iter(&tag[0]));
        let unquoted = |found: &Captures| found[3].trim_matches(['"', '\'', '\\']).to_owned();
        let is = |found: &Captures, names: &[&str]| names.iter().any(|name| found[2].eq_ignore_ascii_case(name));
        let names: Vec<_> = attributes().filter(|it| is(it, &["name", "id", "type"])).map(|it| unquoted(&it)).collect();
        let attribute = |found: &Captures| {
            let value = unquoted(found);
            let is_payload = is(found, &["value", "content"]) && names.iter().any(|name| is_secret(name, &value));
            let is_masked = !value.is_empty() && (is_payload || is_secret(&found[2], &value));
            if is_masked { found[1].to_owned() + &found[3].replacen(&value, MASK, 1) } else { found[0].to_owned() }
        };
        replace(tag[0].into(), &ATTRIBUTE, attribute).into_owned()
    };
    // Without its value, so that a long `<code>` or `<Key>` does not count.
    let element = |found: &Captures| match is_secret(&found[2], "") {
        true => format!("{}{MASK}</", &found[1]),
        false => found[0].to_owned(),
    };
    replace(replace(text, &TEXT_ELEMENT, element), &TAG, tag)
}

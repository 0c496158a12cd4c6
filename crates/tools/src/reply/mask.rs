//! Credentials are masked; their names, and a cookie's attributes, stay.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::options::{Flag, FlagKind, Options};

pub static REDACT: Flag = Flag::new(
    "redactNetworkHeaders",
    "Guards",
    FlagKind::ON,
    "Mask credentials in headers, cookies, URLs, bodies and storage",
);

pub const MASK: &str = "<redacted>";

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
/// A number, or a flat list or object.
static JSON_GROUP: Pattern =
    LazyLock::new(|| Regex::new(r#"("([A-Za-z0-9_.-]{1,80})"\s*:\s*)(\d+|\[[^\[\]{}]+\]|\{[^\[\]{}]+\})"#).ok());
static BEARER: Pattern = LazyLock::new(|| Regex::new(r"(Bearer )[A-Za-z0-9._~+/=-]{8,}").ok());
static FORM_PART: Pattern = LazyLock::new(|| Regex::new(r#"(; name="([^"]{1,80})"\r?\n\r?\n)([^\r\n]+)"#).ok());
static SIGNED_TOKEN: Pattern =
    LazyLock::new(|| Regex::new(r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*").ok());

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
fn may_hold_secret(text: &str) -> bool {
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

/// Masks the passwords and secret parameters of any URLs in `text`.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('@') && text.contains("://") {
        text = replace(text, &USER_INFO, format!("${{1}}{MASK}@"));
    }
    if text.contains(['?', '&', '#', ';']) && text.contains('=') || text.contains("%3D") {
        text = replace(text, &PARAMETER, mask_value);
    }
    text
}

/// Masks, unless `--no-redact-network-headers` says not to. Every reply passes through [`Self::urls`]; the other
/// methods are for data whose kind is known.
#[derive(Clone, Copy)]
pub struct Masker(bool);

impl Masker {
    pub(super) const OFF: Self = Self(false);
    pub(super) const ON: Self = Self(true);

    pub fn new(options: &Options) -> Self {
        Self(options.on(&REDACT))
    }

    pub fn urls(self, text: &str) -> Cow<'_, str> {
        if self.0 { mask_secrets(text) } else { text.into() }
    }

    pub fn urls_in_json(self, json: &mut Value) {
        match json {
            Value::String(text) => *text = self.urls(text).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.urls_in_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.urls_in_json(field)),
            _ => {}
        }
    }

    /// A value that is a credential whatever its name, such as a cookie's.
    pub fn value(self, value: &str) -> &str {
        if self.0 && !value.is_empty() { MASK } else { value }
    }

    /// A stored value, which is a credential by its name or holds one.
    pub fn named(self, name: &str, value: &str) -> String {
        if self.0 && is_secret(name, value) { MASK.into() } else { self.body(value).into_owned() }
    }

    /// One value of one header.
    pub fn header(self, name: &str, value: &str) -> String {
        let pair = |pair: &str| {
            pair.split_once('=').map_or(MASK.into(), |(name, value)| format!("{name}={}", self.value(value)))
        };
        match name.to_lowercase().as_str() {
            _ if !self.0 => value.into(),
            "cookie" => value.split(';').map(pair).collect::<Vec<_>>().join(";"),
            "set-cookie" => {
                value.split_once(';').map_or_else(|| pair(value), |(first, rest)| format!("{};{rest}", pair(first)))
            }
            "authorization" | "proxy-authorization" => {
                let is_scheme = |word: &&str| word.len() <= 20 && value.len() > word.len();
                value.split(' ').next().filter(is_scheme).map_or(MASK.into(), |scheme| format!("{scheme} {MASK}"))
            }
            // Browsers let a socket carry a token nowhere else.
            "sec-websocket-protocol" => {
                value.split(',').map(|it| if it.len() > 24 { MASK } else { it }).collect::<Vec<_>>().join(",")
            }
            name if name.starts_with("access-control-") || name.starts_with("sec-") => value.into(),
            name if name.starts_with("x-") && name.ends_with("-key") => MASK.into(),
            name => self.named(name, value),
        }
    }

    /// A line of source, in which only a literal is a secret.
    pub fn source(self, text: &str) -> Cow<'_, str> {
        if !self.0 {
            return text.into();
        }
        replace(replace(self.body(text), &LOGGED_FIELD, mask_value), &BEARER, format!("${{1}}{MASK}"))
    }

    /// Console text, where apps log their tokens and whole requests.
    pub fn logged(self, text: &str) -> Cow<'_, str> {
        if self.0 && may_hold_secret(text) { replace(self.source(text), &BARE_FIELD, mask_value) } else { text.into() }
    }

    /// Secret fields of JSON and of forms, and signed tokens anywhere.
    pub fn body(self, text: &str) -> Cow<'_, str> {
        if !self.0 {
            return text.into();
        }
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
        let groups = |found: &Captures| {
            // An object about a session says much besides its secrets, which are masked by their own names.
            let is_described =
                ["session", "auth", "key", "code", "ticket"].iter().any(|it| found[2].eq_ignore_ascii_case(it));
            if is_secret(&found[2], &found[3]) && !is_described {
                format!("{}\"{MASK}\"", &found[1])
            } else {
                found[0].to_owned()
            }
        };
        let text = replace(replace(text.into(), &JSON_FIELD, fields), &JSON_GROUP, groups);
        let text = replace(text, &FORM_PART, mask_value);
        replace(replace(self.urls(&text).into_owned().into(), &PARAMETER, mask_value), &SIGNED_TOKEN, MASK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_whatever_their_shape_and_the_rest_stays() {
        for (text, masked) in [
            (r#"{"password":"$ecret1","pin":9876,"max_tokens":5}"#, r#"{"password":"*","pin":"*","max_tokens":5}"#),
            (r#"{"tokens":["a","b"],"auth":{"user":"ada"}}"#, r#"{"tokens":"*","auth":{"user":"ada"}}"#),
            ("Shop (http://a/?q=1&token=a,b(c)d) [selected]", "Shop (http://a/?q=1&token=*) [selected]"),
            ("http://ada:pw@a/?next=%2F%3Fapi_key%3Dabc", "http://ada:*@a/?next=%2F%3Fapi_key%3D*"),
            ("theme=dark; session=abc", "theme=dark; session=*"),
            ("token: abc123def", "token: *"),
            ("sent Bearer abcdefghij", "sent Bearer *"),
            ("got eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.", "got *"),
            ("ftp://ada:abc@host", "ftp://ada:*@host"),
            (r#"Map(1) {"password" => "hunter"}"#, r#"Map(1) {"password" => "*"}"#),
            ("Invalid token: expired at step 3", "Invalid token: expired at step 3"),
        ] {
            assert_eq!(Masker::ON.logged(text), masked.replace('*', MASK));
        }
    }
}

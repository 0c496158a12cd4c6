//! Credentials are masked; their names, and a cookie's attributes, stay.

mod names;
mod shapes;

use std::borrow::Cow;

pub use names::is_secret;
use serde_json::Value;
pub use shapes::mask_secrets;

use crate::options::{Flag, FlagKind, Options};

pub static REDACT: Flag = Flag::new(
    "redactNetworkHeaders",
    "Guards",
    FlagKind::ON,
    "Mask credentials in headers, cookies, URLs, bodies and storage",
);

pub const MASK: &str = "<redacted>";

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
        if self.0 { shapes::mask_source(text) } else { text.into() }
    }

    /// Console text, where apps log their tokens and whole requests.
    pub fn logged(self, text: &str) -> Cow<'_, str> {
        if self.0 && names::may_hold_secret(text) { shapes::mask_logged(text) } else { text.into() }
    }

    /// Secret fields of JSON, forms and markup, and signed tokens anywhere.
    pub fn body(self, text: &str) -> Cow<'_, str> {
        if self.0 { shapes::mask_body(text).into() } else { text.into() }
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
            (r#"{"credentials":{"a":{"v":"x}"}},"tokens":[],"n":[1]}"#, r#"{"credentials":"*","tokens":[],"n":[1]}"#),
            (r#"{"tokens":[{"v":"cut sh"#, r#"{"tokens":"*""#),
            ("-H 'Authorization: Basic YWRhOnB3'", "-H 'Authorization: Basic *'"),
            ("sent Bearer abcdefghij", "sent Bearer *"),
            ("got eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.", "got *"),
            ("ftp://ada:abc@host", "ftp://ada:*@host"),
            (r#"Map(1) {"password" => "hunter"}"#, r#"Map(1) {"password" => "*"}"#),
            ("Invalid token: expired at step 3", "Invalid token: expired at step 3"),
        ] {
            assert_eq!(Masker::ON.logged(text), masked.replace('*', MASK));
        }
    }

    #[test]
    fn secrets_go_from_markup_and_the_rest_stays() {
        for (text, masked) in [
            (r#"<meta content="abc" name="csrf-token">"#, r#"<meta content="*" name="csrf-token">"#),
            (
                "<input type=password value='a b'><input name=q value=a>",
                "<input type=password value='*'><input name=q value=a>",
            ),
            (
                r#"<div id="password" data-api-key="abc">Password</div>"#,
                r#"<div id="password" data-api-key="*">Password</div>"#,
            ),
            (
                "<w:Password Type=x>abc</w:Password><user>ada</user>",
                "<w:Password Type=x>*</w:Password><user>ada</user>",
            ),
            (r#"{"html":"<input name=\"csrf\" value=\"abc\">"}"#, r#"{"html":"<input name=\"csrf\" value=\"*\">"}"#),
            ("<code>npm install tabscope</code>", "<code>npm install tabscope</code>"),
        ] {
            assert_eq!(Masker::ON.body(text), masked.replace('*', MASK));
        }
    }
}

//! The JSON envelope of a protocol message.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::Notification;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Envelope<'a> {
    pub id: Option<u64>,
    pub method: Option<&'a str>,
    pub session_id: Option<&'a str>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<Refusal>,
}

#[derive(Deserialize)]
pub(crate) struct Refusal {
    pub message: String,
    pub data: Option<String>,
}

/// A command's result: the JSON value that begins at `start`. A large one is neither copied nor read twice.
pub(crate) struct Answer {
    text: String,
    start: usize,
}

impl Answer {
    /// Takes a message that begins as Chrome's successes do, and gives its id too. Any other is given back.
    pub fn split(text: String) -> Result<(u64, Self), String> {
        let head = || {
            let rest = text.strip_prefix(r#"{"id":"#)?;
            let (id, rest) = rest.split_at(rest.find(',')?);
            Some((id.parse().ok()?, text.len() - rest.strip_prefix(r#","result":"#)?.len()))
        };
        match head() {
            Some((id, start)) => Ok((id, Self { text, start })),
            None => Err(text),
        }
    }

    pub fn of(result: Option<&RawValue>) -> Self {
        Self { text: result.map_or("{}", RawValue::get).to_owned(), start: 0 }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        const LARGE: usize = 1 << 20;
        let parse = || T::deserialize(&mut serde_json::Deserializer::from_str(&self.text[self.start..]));
        let has_threads = || Handle::try_current().is_ok_and(|it| it.runtime_flavor() == RuntimeFlavor::MultiThread);
        // The reader may be waiting for this thread, and the browser for the reader.
        if self.text.len() > LARGE && has_threads() { tokio::task::block_in_place(parse) } else { parse() }
    }
}

/// An event, borrowed from the reader's buffer. Its parameters are parsed only by whoever wants them.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub method: &'a str,
    /// `None` for events of the browser itself.
    pub session_id: Option<&'a str>,
    /// JSON text.
    pub params: &'a str,
}

impl<'a> Event<'a> {
    pub fn is<E: Notification>(&self) -> bool {
        self.method == E::METHOD
    }

    /// Such as `Network`, to compare with a module's `DOMAIN`.
    pub fn domain(&self) -> &'a str {
        self.method.split_once('.').map_or("", |(domain, _)| domain)
    }

    /// `None` for an event of another kind, and (logged) for one whose parameters do not fit.
    pub fn parse<E: Notification>(&self) -> Option<E> {
        if !self.is::<E>() {
            return None;
        }
        // The error's own words would quote the page's data.
        let warn = |error: &serde_json::Error| tracing::warn!(self.method, column = error.column(), "odd event");
        serde_json::from_str(self.params).inspect_err(warn).ok()
    }
}

/// Chrome writes half a surrogate pair as an escape, which strict parsers refuse. Each becomes U+FFFD, in place.
pub(crate) fn mend_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match unit_at(json, at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(json, at + 6), Some(0xDC00..=0xDFFF)) => at += 12,
            Some(0xD800..=0xDFFF) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                at += 6;
            }
            _ => at += 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_utf16_text_reads_as_its_lossy_form() {
        let mut random = fastrand::Rng::with_seed(1);
        let units = [0xD83D, 0xDE42, 0xD800, 0xDFFF, b'\\'.into(), b'u'.into(), b'd'.into(), b'8'.into(), 0x6771];
        for _ in 0..5000 {
            let text: Vec<u16> = (0..random.usize(..9)).map(|_| units[random.usize(..units.len())]).collect();
            let escape = |&unit: &u16| match unit {
                0x5C => "\\\\".to_owned(),
                0..0x80 => char::from(unit as u8).to_string(),
                _ => format!("\\u{unit:04x}"),
            };
            let mut json = format!("\"{}\"", text.iter().map(escape).collect::<String>()).into_bytes();
            mend_surrogates(&mut json);
            assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), String::from_utf16_lossy(&text));
        }
    }
}

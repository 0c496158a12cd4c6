//! Splits an answer into its rows. A row is `ID:`, a tag, and either a line or `LENGTH,` and that many bytes.

use std::cell::OnceCell;
use std::collections::HashMap;

use memchr::memchr;
use serde_json::Value;

/// The tags of typed arrays and of the chunks of a byte stream.
const BINARY_TAGS: &[u8] = b"AOobUSsLlGgMmV";

pub type Rows<'a> = HashMap<u64, Row<'a>>;

pub enum Row<'a> {
    Model(Json<'a>),
    /// Names a client component.
    Import(Json<'a>),
    Error(Json<'a>),
    Text(&'a str),
    Binary(usize),
    /// The rows of a stream or an iterator, which all have its id.
    Stream(Vec<Row<'a>>),
    /// Only in a request, as is the next: the fields of a `FormData`.
    Form(Vec<(&'a str, Row<'a>)>),
    /// With its name.
    File(&'a str),
}

/// Parsed at its first use, since most of a development server's rows are for debugging and are never reached.
pub struct Json<'a> {
    text: &'a [u8],
    value: OnceCell<Option<Value>>,
}

impl<'a> Json<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, value: OnceCell::new() }
    }

    pub fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| serde_json::from_slice(self.text).ok()).as_ref()
    }
}

pub fn hex(digits: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// A last row that is cut short is left out, as it is in a stream that is still open.
pub fn read(mut body: &[u8]) -> Option<Rows<'_>> {
    let mut rows = Rows::new();
    while let Some(colon) = memchr(b':', body) {
        // Hints and timings have no id.
        let id = if colon == 0 { None } else { Some(hex(&body[..colon])?) };
        let (tag, rest) = match &body[colon + 1..] {
            [tag, rest @ ..] if tag.is_ascii_uppercase() || b"#rx".contains(tag) || BINARY_TAGS.contains(tag) => {
                (*tag, rest)
            }
            rest => (0, rest),
        };
        let has_length = tag == b'T' || BINARY_TAGS.contains(&tag);
        let Some(end) = memchr(if has_length { b',' } else { b'\n' }, rest) else { break };
        let (mut content, mut after) = (&rest[..end], &rest[end + 1..]);
        if has_length {
            let Some(split) = after.split_at_checked(usize::try_from(hex(content)?).ok()?) else { break };
            (content, after) = split;
        }
        body = after;
        let row = match tag {
            0 => Row::Model(Json::new(content)),
            b'I' => Row::Import(Json::new(content)),
            b'E' => Row::Error(Json::new(content)),
            b'T' => Row::Text(str::from_utf8(content).ok()?),
            b'R' | b'r' | b'X' | b'x' => Row::Stream(Vec::new()),
            _ if has_length => Row::Binary(content.len()),
            // Hints, the end of a stream, and what is for debugging.
            _ => continue,
        };
        match id.map(|id| (id, rows.get_mut(&id))) {
            Some((_, Some(Row::Stream(items)))) => items.push(row),
            Some((id, _)) => drop(rows.insert(id, row)),
            None => {}
        }
    }
    Some(rows)
}

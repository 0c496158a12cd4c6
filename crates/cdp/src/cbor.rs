//! The protocol's binary form, which a pipe can carry. Chrome takes several times as long to write JSON as we take to
//! make it from this.
//!
//! It is a dialect of CBOR: each map and list has no length and sits in an envelope, a byte string holds UTF-16 unless
//! it is tagged as binary, and a number is a 32-bit integer or a double.

use base64::prelude::*;
use serde_json::Value;

/// Tag 24 and the head of a byte string, whose length follows in four bytes.
pub(crate) const ENVELOPE: [u8; 3] = [0xD8, 0x18, 0x5A];

const UNSIGNED: u8 = 0;
const NEGATIVE: u8 = 1;
const BYTES: u8 = 2;
const TEXT: u8 = 3;
const LIST: u8 = 0x9F;
const MAP: u8 = 0xBF;
const BINARY: u8 = 0xD6;
const FALSE: u8 = 0xF4;
const TRUE: u8 = 0xF5;
const NULL: u8 = 0xF6;
const DOUBLE: u8 = 0xFB;
const END: u8 = 0xFF;

pub(crate) fn encode(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.push(NULL),
        Value::Bool(state) => out.push(if *state { TRUE } else { FALSE }),
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            number if f64::from(number as i32) != number => {
                out.push(DOUBLE);
                out.extend(number.to_be_bytes());
            }
            number if number < 0.0 => write_head(NEGATIVE, (-1.0 - number) as usize, out),
            number => write_head(UNSIGNED, number as usize, out),
        },
        Value::String(text) => write_text(text, out),
        Value::Array(items) => write_group(LIST, out, |out| items.iter().for_each(|item| encode(item, out))),
        Value::Object(fields) => write_group(MAP, out, |out| {
            for (name, value) in fields {
                write_text(name, out);
                encode(value, out);
            }
        }),
    }
}

fn write_head(kind: u8, number: usize, out: &mut Vec<u8>) {
    out.push(kind << 5 | 26);
    out.extend((number as u32).to_be_bytes());
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    if text.is_ascii() {
        write_head(TEXT, text.len(), out);
        out.extend(text.as_bytes());
    } else {
        write_head(BYTES, text.encode_utf16().count() * 2, out);
        out.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    }
}

fn write_group(opening: u8, out: &mut Vec<u8>, write_items: impl FnOnce(&mut Vec<u8>)) {
    out.extend(ENVELOPE.into_iter().chain([0; 4]));
    let start = out.len();
    out.push(opening);
    write_items(out);
    out.push(END);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
}

/// The JSON of the first value, with binary data in base64. `None` if it is malformed.
pub(crate) fn to_json(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut json = Vec::with_capacity(rest.len() + rest.len() / 2);
    // For each open group: whether it is a map, and how many names and values it has had.
    let mut open: Vec<(bool, usize)> = Vec::new();
    loop {
        if rest.starts_with(&ENVELOPE) {
            rest.split_off(..ENVELOPE.len() + 4)?;
        }
        let first = *rest.split_off_first()?;
        if first != END
            && let Some((is_map, count)) = open.last_mut()
        {
            json.extend((*count > 0).then_some(if *is_map && *count % 2 == 1 { b':' } else { b',' }));
            *count += 1;
        }
        match first {
            LIST | MAP => {
                json.push(if first == MAP { b'{' } else { b'[' });
                open.push((first == MAP, 0));
            }
            END => json.push(if open.pop()?.0 { b'}' } else { b']' }),
            _ => copy_scalar(first, &mut rest, &mut json)?,
        }
        if open.is_empty() {
            return Some(json);
        }
    }
}

fn copy_scalar(first: u8, rest: &mut &[u8], json: &mut Vec<u8>) -> Option<()> {
    match (first, first >> 5) {
        (FALSE, _) => json.extend(b"false"),
        (TRUE, _) => json.extend(b"true"),
        (NULL, _) => json.extend(b"null"),
        (DOUBLE, _) => match f64::from_be_bytes(rest.split_off(..8)?.try_into().ok()?) {
            whole if whole.fract() == 0.0 && whole.abs() < 9e18 => serde_json::to_writer(json, &(whole as i64)).ok()?,
            number => serde_json::to_writer(json, &number).ok()?,
        },
        (BINARY, _) => {
            let bytes = read_string(*rest.split_off_first()?, rest)?;
            copy_plain(BASE64_STANDARD.encode(bytes).as_bytes(), json);
        }
        (_, UNSIGNED) => serde_json::to_writer(json, &read_head(first, rest)?).ok()?,
        (_, NEGATIVE) => serde_json::to_writer(json, &(-1 - i128::from(read_head(first, rest)?))).ok()?,
        (_, TEXT) => match read_string(first, rest)? {
            text if text.iter().all(|&byte| byte >= b' ' && byte != b'"' && byte != b'\\') => copy_plain(text, json),
            text => serde_json::to_writer(json, &String::from_utf8_lossy(text)).ok()?,
        },
        (_, BYTES) => {
            let units: Vec<_> =
                read_string(first, rest)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            serde_json::to_writer(json, &String::from_utf16_lossy(&units)).ok()?;
        }
        _ => return None,
    }
    Some(())
}

fn copy_plain(text: &[u8], json: &mut Vec<u8>) {
    json.push(b'"');
    json.extend_from_slice(text);
    json.push(b'"');
}

/// An integer, or a string's length.
fn read_head(first: u8, rest: &mut &[u8]) -> Option<u64> {
    match first & 31 {
        small @ ..24 => Some(small.into()),
        size @ 24..28 => {
            Some(rest.split_off(..1 << (size - 24))?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
        }
        _ => None,
    }
}

fn read_string<'a>(first: u8, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(read_head(first, rest)?).ok()?;
    rest.split_off(..length)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn chromes_short_heads_binary_data_and_half_pairs_are_read() {
        let list = b"\x9F\x05\x38\x63\x62a\"\xD6\x42\xFF\x00\x44a\0\x3D\xD8\xFB\x7F\xF0\0\0\0\0\0\0\xFF";
        assert_eq!(to_json(list).unwrap(), "[5,-100,\"a\\\"\",\"/wA=\",\"a\u{fffd}\",null]".as_bytes());
    }

    /// `scripts/fuzz` makes a long run of this.
    #[test]
    fn damaged_frames_are_refused_or_read_without_a_panic() {
        let rounds = std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
        let numbers = json!([0, -1, i32::MIN, i32::MAX, 1u64 << 31, -0.5, 1e300]);
        let value = json!({"id": 7, "é": [[], {}, null, true, false, numbers], "text": ["", "a\"\\\n", "東🙂"]});
        let (mut whole, mut random) = (Vec::new(), fastrand::Rng::with_seed(4));
        encode(&value, &mut whole);
        assert_eq!(serde_json::from_slice::<Value>(&to_json(&whole).unwrap()).unwrap(), value);
        for _ in 0..rounds {
            assert_eq!(to_json(&whole[..random.usize(..whole.len())]), None);
            let mut frame = whole.clone();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..frame.len());
                frame.splice(at..at + random.usize(..2), [random.u8(..)]);
            }
            assert!(to_json(&frame).is_none_or(|json| json.len() <= frame.len() * 6));
        }
    }
}

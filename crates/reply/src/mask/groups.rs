//! Secrets that are written in groups for a person to copy: `JBSW Y3DP EHPK 3PXP`, `4f9c2-a71be`, a card number.

use std::ops::Range;

use super::bytes::{has_digit, run_end};

const KEY_LENGTHS: std::ops::RangeInclusive<usize> = 16..=64;

/// Whether it has groups of one length and one case, but for a shorter last one, that make no words.
pub fn is_grouped(value: &str) -> bool {
    let separator = if value.contains(' ') { ' ' } else { '-' };
    let Some((most, last)) = value.rsplit_once(separator) else { return false };
    let size = most.find(separator).unwrap_or(most.len());
    let is_plain = |group: &str| group.bytes().all(|it| it.is_ascii_alphanumeric());
    let is_even = most.split(separator).all(|group| group.len() == size && is_plain(group)) && is_plain(last);
    let is_whole = last.len() == size || most.len() > 3 * size && (1..size).contains(&last.len());
    let is_one_case = !value.contains(char::is_lowercase) || !value.contains(char::is_uppercase);
    (4..=6).contains(&size) && is_even && is_whole && is_one_case && value.split(separator).any(is_unpronounceable)
}

/// Neither a word, nor a number, nor a word with a number after it, such as `html5`.
fn is_unpronounceable(group: &str) -> bool {
    let stem = group.trim_end_matches(|it: char| it.is_ascii_digit());
    has_digit(stem) || stem.len() >= 4 && !stem.contains(|it: char| "aeiouy".contains(it.to_ascii_lowercase()))
}

fn is_base32(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || (b'2'..=b'7').contains(&byte)
}

/// The other ways in which a page writes a code, a card number or an authenticator's key.
pub fn spellings(value: &str) -> Vec<String> {
    if value.len() > 2 * KEY_LENGTHS.end() || !value.is_ascii() {
        return Vec::new();
    }
    let bare = value.replace([' ', '-'], "");
    let is_one_case = !bare.contains(char::is_lowercase) || !bare.contains(char::is_uppercase);
    let is_key = KEY_LENGTHS.contains(&bare.len()) && is_one_case && bare.bytes().all(is_base32);
    let starts: Vec<_> = match (bare.bytes().all(|it| it.is_ascii_digit()), bare.len()) {
        (true, 6) => vec![3],
        (true, 15) => vec![4, 10],
        (true, 8 | 16) => (4..bare.len()).step_by(4).collect(),
        _ if is_key => (4..bare.len()).step_by(4).collect(),
        _ if is_grouped(value) => value.match_indices([' ', '-']).zip(0..).map(|((at, _), gaps)| at - gaps).collect(),
        _ => return Vec::new(),
    };
    let parted = |separator: &&str| {
        let mut text = bare.clone();
        starts.iter().rev().for_each(|start| text.insert_str(*start, separator));
        [text.to_ascii_lowercase(), text.to_ascii_uppercase()]
    };
    ["", " ", "-"].iter().flat_map(parted).collect()
}

/// An authenticator's key from `start` on: four or more groups of four in base32. It needs no name, as a page shows it
/// under any words.
pub fn key_at(text: &str, start: usize) -> Option<Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), start);
    let is_lower = |group: &[u8]| group.iter().any(u8::is_ascii_lowercase);
    let mut case = None;
    while end - start <= KEY_LENGTHS.end() / 4 * 5 {
        let Some(group) = bytes.get(end..end + 4) else { break };
        if bytes.get(end + 4).is_some_and(u8::is_ascii_alphanumeric) || !group.iter().all(|it| is_base32(*it)) {
            break;
        }
        if group.iter().any(u8::is_ascii_alphabetic) && *case.get_or_insert(is_lower(group)) != is_lower(group) {
            break;
        }
        end += 5;
        if bytes.get(end - 1) != Some(&b' ') {
            break;
        }
    }
    let key = text.get(start..end.checked_sub(1)?).filter(|key| key.len() >= 19)?;
    // A dump of bytes has such groups too, and so has the middle of an account number.
    let is_hex = key.bytes().all(|it| it.is_ascii_hexdigit() || it == b' ');
    let goes_on = run_end(&bytes[..bytes.len().min(end + 5)], end, |it| it.is_ascii_digit()) == end + 4;
    let has_inner_digit = key.split(' ').any(|group| has_digit(group.trim_end_matches(|it: char| it.is_ascii_digit())));
    (is_grouped(key) && has_inner_digit && !is_hex && !goes_on).then_some(start..end - 1)
}

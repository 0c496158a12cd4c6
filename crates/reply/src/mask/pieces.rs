//! What code makes of a remembered secret: a slice of it, or a list of its characters or bytes.

use std::ops::Range;

use super::bytes::run_end;
use super::find::Find;
use super::known::Known;

const MIN_SPREAD_ITEMS: usize = 4;
/// Each is searched for in every secret.
const MAX_SEARCHES: usize = 200;

/// In the value of a variable, which is a string itself or shows its strings in quotes.
pub fn find_slices(known: &Known, value: &str, found: &mut Vec<Find>) {
    found.extend(known.has_slice(value).then(|| Find::unremembered(0..value.len())));
    let mut at = 0;
    for _ in 0..MAX_SEARCHES {
        let Some(start) = value[at..].find('"').map(|offset| at + offset) else { break };
        let mut strings = serde_json::Deserializer::from_str(&value[start..]).into_iter::<String>();
        let Some(Ok(string)) = strings.next() else { break };
        at = start + strings.byte_offset();
        found.extend(known.has_slice(string.trim_end_matches('…')).then(|| Find::unremembered(start + 1..at - 1)));
    }
    find_runs(known, value, memchr::memchr_iter(b'[', value.as_bytes()).map(|at| at + 1), byte_at, found);
}

/// `["h", "u", "n", "t"]`, wherever it is.
pub fn find_spreads(known: &Known, text: &str, found: &mut Vec<Find>) {
    find_runs(known, text, memchr::memchr2_iter(b'"', b'\'', text.as_bytes()), character_at, found);
}

/// One item of a list.
struct Item {
    character: char,
    /// Without its quotes.
    content: Range<usize>,
    end: usize,
}

fn character_at(text: &str, at: usize) -> Option<Item> {
    let quote = *text.as_bytes().get(at).filter(|it| matches!(it, b'"' | b'\''))?;
    let start = at + 1 + usize::from(text.as_bytes().get(at + 1) == Some(&b'\\'));
    let character = text[start..].chars().next()?;
    let end = start + character.len_utf8();
    (text.as_bytes().get(end) == Some(&quote)).then_some(Item { character, content: at + 1..end, end: end + 1 })
}

fn byte_at(text: &str, at: usize) -> Option<Item> {
    let end = run_end(text.as_bytes(), at, |it| it.is_ascii_digit());
    Some(Item { character: text[at..end].parse::<u8>().ok()?.into(), content: at..end, end })
}

/// Where the next item starts, after a comma and perhaps its index.
fn next_item(bytes: &[u8], end: usize) -> Option<usize> {
    let after_spaces = |at: usize| run_end(bytes, at, |it| it.is_ascii_whitespace());
    let next = (bytes.get(end) == Some(&b',')).then(|| after_spaces(end + 1))?;
    let index_end = run_end(&bytes[..bytes.len().min(next + 6)], next, |it| it.is_ascii_digit() || it == b'"');
    Some(if bytes.get(index_end) == Some(&b':') && index_end > next + usize::from(bytes[next] == b'"') {
        after_spaces(index_end + 1)
    } else {
        next
    })
}

fn find_runs(
    known: &Known,
    text: &str,
    starts: impl Iterator<Item = usize>,
    item_at: fn(&str, usize) -> Option<Item>,
    found: &mut Vec<Find>,
) {
    let (mut done, mut searches) = (0, 0..MAX_SEARCHES);
    for start in starts {
        let Some(first) = (start >= done).then(|| item_at(text, start)).flatten() else { continue };
        let (begin, mut joined, mut last) = (first.content.start, String::from(first.character), first);
        while let Some(item) = next_item(text.as_bytes(), last.end).and_then(|at| item_at(text, at)) {
            joined.push(item.character);
            last = item;
        }
        if joined.chars().count() >= MIN_SPREAD_ITEMS {
            done = last.end;
            let is_secret = searches.next().is_some() && (known.has_slice(&joined) || known.has_common(&joined));
            found.extend(is_secret.then(|| Find::unremembered(begin..last.content.end)));
        }
    }
}

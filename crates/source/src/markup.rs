//! The templates of single-file components: their tags, and the scripts among them.

use std::ops::Range;

use crate::words::is_word;

/// The offset of the first tag for a component, written as `<PriceTag` or as `<price-tag`.
pub fn find_component_tag(text: &str, component: &str) -> Option<usize> {
    let mut hyphenated = String::new();
    for (at, letter) in component.chars().enumerate() {
        if at > 0 && letter.is_uppercase() {
            hyphenated.push('-');
        }
        hyphenated.extend(letter.to_lowercase());
    }
    [component, &hyphenated].into_iter().filter_map(|name| tags(text, name).next()).min()
}

/// The offset of the tag that has more of `marks` in its attributes and its first text than any other of its name.
pub fn find_element_tag(text: &str, name: &str, marks: &[String]) -> Option<usize> {
    let score = |start: usize| {
        let own = text[start + 1..].split('<').next().unwrap_or_default();
        marks.iter().filter(|mark| has_word(own, mark)).count()
    };
    let mut scored: Vec<_> = tags(text, name).map(|start| (score(start), start)).collect();
    scored.sort_unstable();
    match scored[..] {
        [.., (second, _), (best, _)] if second == best => None,
        _ => scored.last().map(|(_, start)| *start),
    }
}

/// Where the tags with this name begin.
fn tags<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_named = move |start: &usize| {
        let rest = text[start + 1..].strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(|it: char| it.is_whitespace() || "/>".contains(it)))
    };
    text.match_indices('<').map(|(start, _)| start).filter(is_named)
}

fn has_word(text: &str, word: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        let is_joined = word.starts_with(is_word) && text[..at].ends_with(is_word);
        !is_joined && !text[at + word.len()..].starts_with(|it| is_word(it) || it == '-')
    };
    !word.is_empty() && text.match_indices(word).any(is_whole)
}

/// The text with spaces in place of all that is outside its `<script>` elements, so that each offset stays.
pub(crate) fn scripts_only(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for script in scripts(text) {
        kept.extend(std::iter::repeat_n(' ', script.start - kept.len() - 1));
        kept.push('\n');
        kept.push_str(&text[script]);
    }
    kept
}

fn scripts(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut done = 0;
    for tag in tags(text, "script") {
        if tag < done {
            continue;
        }
        let Some(start) = end_of_tag(text, tag) else { break };
        let end = text[start..].find("</script").map_or(text.len(), |length| start + length);
        if !text[tag..start].contains("json") {
            found.push(start..end);
        }
        done = end;
    }
    found
}

/// An attribute's value may hold a `>`, as in `generic="T extends Map<K, V>"`.
fn end_of_tag(text: &str, start: usize) -> Option<usize> {
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match (quote, byte) {
            (None, b'>') => return Some(at + 1),
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    None
}

//! The words that replies have shown. Masking one of those later would hide nothing, and would tell what it is.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use super::bytes::has_digit;
use super::values::is_random;

const MAX_WORDS: usize = 50_000;
/// No shorter password is searched for.
const MIN_WORD_BYTES: usize = super::known::HEAD_BYTES;

/// How likely a reply is to show a secret of which nothing is known yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    #[default]
    None,
    /// It has a word that could be a token.
    Slight,
    /// It has a word that looks like a token or a code, and that no earlier reply had.
    Strong,
}

/// Digests only, in any case.
#[derive(Default)]
pub struct Shown(HashSet<u64>);

impl Shown {
    pub fn add(&mut self, text: &str) {
        if self.0.len() > MAX_WORDS {
            self.0.clear();
        }
        let long = words(text).filter(|word| word.len() >= MIN_WORD_BYTES).map(|word| digest(&[word]));
        self.0.extend(long.chain(group_pairs(text)).take(MAX_WORDS));
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&digest(&[word]))
    }

    pub fn suspicion_of(&self, text: &str) -> Suspicion {
        let of_word = |word: &str| {
            let is_mixed =
                word.len() >= 6 && has_digit(word) && (word.contains(char::is_alphabetic) || !word.contains('_'));
            let is_in_capitals = word.len() >= 10 && word.bytes().all(|it| it.is_ascii_uppercase());
            match is_mixed || is_in_capitals || word.len() >= 20 {
                true if word.len() >= 8 && (is_mixed || is_in_capitals || is_random(word)) && !self.has(word) => {
                    Suspicion::Strong
                }
                true => Suspicion::Slight,
                false => Suspicion::None,
            }
        };
        let of_pair = |pair| if self.0.contains(&pair) { Suspicion::Slight } else { Suspicion::Strong };
        words(text).map(of_word).chain(group_pairs(text).map(of_pair)).max().unwrap_or_default()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !"_-!$*@^~".contains(it))
}

/// The digest of each two words in a row that could be groups of a key or of a card number.
fn group_pairs(text: &str) -> impl Iterator<Item = u64> {
    let is_group = |word: &str| word.len() == 4 && (has_digit(word) || !word.contains(char::is_lowercase));
    let (mut before, mut run) = ("", 0);
    words(text).flat_map(|word| word.split('-')).filter_map(move |word| {
        let first = std::mem::replace(&mut before, word);
        run = if word.len() == 4 { run + 1 } else { 0 };
        (run >= 4 || is_group(first) && is_group(word)).then(|| digest(&[first, word]))
    })
}

fn digest(words: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    words.iter().flat_map(|word| word.bytes()).for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

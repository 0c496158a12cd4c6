//! A bounded set of secrets, in which a flood of one sort pushes out only its own.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::bytes::has_digit;

const MAX_BYTES: usize = 1 << 20;
/// How far before a secret its name is looked for.
const MAX_LEAD_BYTES: usize = 40;

#[derive(Default)]
pub struct Pool {
    values: HashMap<Arc<str>, Sighting>,
    bytes: usize,
    tick: u64,
}

#[derive(Clone, Copy)]
struct Sighting {
    /// When it was last seen.
    tick: u64,
    sort: Sort,
}

/// What the secrets have in common that came under one name, such as each request's own `csrf`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sort(u64);

impl Sort {
    /// By the last word of the text before the secret or, without one, by its length.
    pub fn of(secret: &str, before: &str) -> Self {
        let lead = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_LEAD_BYTES))..];
        let mut words = lead.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        // In a list, the word before a secret is another secret.
        let name = words.find(|word| !word.is_empty()).filter(|word| !has_digit(word));
        let mut hasher = DefaultHasher::new();
        name.ok_or(secret.len()).hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Pool {
    /// Whether the value is new.
    pub fn add(&mut self, value: &str, sort: Sort, capacity: usize) -> bool {
        self.tick += 1;
        if let Some(seen) = self.values.get_mut(value) {
            seen.tick = self.tick;
            return false;
        }
        self.bytes += value.len();
        self.values.insert(value.into(), Sighting { tick: self.tick, sort });
        if self.values.len() > capacity || self.bytes > MAX_BYTES {
            self.make_room();
        }
        true
    }

    /// Drops those that have the most later ones of their sort: a quarter at once, so that a flood costs little.
    fn make_room(&mut self) {
        let mut all: Vec<_> = self.values.drain().collect();
        all.sort_unstable_by_key(|(_, seen)| std::cmp::Reverse(seen.tick));
        let mut counts = HashMap::<Sort, usize>::new();
        let rank =
            |entry: (Arc<str>, Sighting)| (*counts.entry(entry.1.sort).and_modify(|it| *it += 1).or_default(), entry);
        let mut ranked: Vec<_> = all.into_iter().map(rank).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.truncate(ranked.len() - ranked.len() / 4);
        self.values.extend(ranked.into_iter().map(|(_, entry)| entry));
        self.bytes = self.values.keys().map(|value| value.len()).sum();
    }

    pub fn remove(&mut self, value: &str) {
        self.bytes -= self.values.remove(value).map_or(0, |_| value.len());
    }

    pub fn has(&self, value: &str) -> bool {
        self.values.contains_key(value)
    }

    pub fn values(&self) -> impl Iterator<Item = Arc<str>> {
        self.values.keys().cloned()
    }
}

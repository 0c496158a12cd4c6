//! Untrusted text in serde. It is read as any string is, and never written: only a placeholder is.

use std::cell::RefCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Untrusted;

const PLACEHOLDER: &str = "\0untrusted:";

thread_local! {
    /// Serde gives a serialiser no context, so the texts that stand behind the placeholders are handed over here.
    static COLLECTED: RefCell<Option<Vec<Untrusted>>> = const { RefCell::new(None) };
}

/// Runs `serialize`, and also gives the texts that it met. See [`placeholder_index`].
pub fn collect_texts<T>(serialize: impl FnOnce() -> T) -> (T, Vec<Untrusted>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    let serialized = serialize();
    (serialized, COLLECTED.replace(outer).unwrap_or_default())
}

/// Which of the collected texts a serialised string stands for.
pub fn placeholder_index(serialized: &str) -> Option<usize> {
    serialized.strip_prefix(PLACEHOLDER)?.parse().ok()
}

impl Serialize for Untrusted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let index = COLLECTED.with_borrow_mut(|texts| {
            let texts = texts.as_mut()?;
            texts.push(self.clone());
            Some(texts.len() - 1)
        });
        match index {
            Some(index) => serializer.collect_str(&format_args!("{PLACEHOLDER}{index}")),
            None => serializer.collect_str(&format_args!("{self:?}")),
        }
    }
}

impl<'de> Deserialize<'de> for Untrusted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

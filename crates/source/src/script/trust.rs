//! Finds out whether a map is wrong, as one that is stale or was chained badly is.
//!
//! Every compiler keeps some words, such as the names of properties and of globals. A right map leads from such a word
//! to a line that has it. A wrong one mostly does not.

use super::Script;
use crate::{SourceFile, SourceMap, Text, words};

const MAX_SAMPLES: usize = 400;
/// A shorter word may be a minifier's, and be in the original by chance.
const MIN_WORD_BYTES: usize = 4;
const MIN_MISSES: usize = 2;
/// Compilers add and move these freely.
#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "async", "await", "break", "case", "catch", "class", "const", "default", "else", "export", "false", "from", "function",
    "import", "null", "return", "this", "throw", "true", "typeof", "undefined", "void",
];

impl Script {
    /// Whether the map agrees with the script about one of its files.
    pub(super) fn trusts(&self, file: &SourceFile) -> bool {
        let (Some(map), Some(original), Some(verdict)) = (&self.map, &file.text, self.trust.get(file.id)) else {
            return true;
        };
        *verdict.get_or_init(|| agrees(&self.text, map, file, original))
    }
}

fn agrees(generated: &Text, map: &SourceMap, file: &SourceFile, original: &Text) -> bool {
    let (vocabulary, mappings) = (original.vocabulary(), map.mappings_into(file).collect::<Vec<_>>());
    let (mut hits, mut misses) = (0, 0);
    for mapping in mappings.iter().step_by(mappings.len() / MAX_SAMPLES + 1) {
        let Some(word) = generated.word_at(mapping.generated) else { continue };
        if word.len() < MIN_WORD_BYTES || KEYWORDS.contains(&word) || !vocabulary.contains(word) {
            continue;
        }
        let line = original.line_at(mapping.original).unwrap_or_default();
        if original.is_minified_at(mapping.original) || words(line).any(|it| it == word) {
            hits += 1;
        } else {
            misses += 1;
        }
    }
    misses < MIN_MISSES || misses <= hits
}

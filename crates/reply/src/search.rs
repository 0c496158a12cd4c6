//! Searches see what a reply would show. Otherwise a query could spell a secret out letter by letter.

use tabscope_model::{Reveal, Untrusted};

use crate::Masker;
use crate::masker::Writer;

pub struct Search<'a> {
    writer: Writer<'a>,
    /// In lower case.
    query: String,
    /// The query could match what masking or quoting adds.
    is_about_marks: bool,
}

impl<'a> Search<'a> {
    /// For `query` in any case.
    pub fn new(masker: &'a Masker, query: &str) -> Self {
        let query = query.to_lowercase();
        let is_about_marks = query.contains(['<', '>', '"', '\\']) || crate::MASK.contains(&query);
        Self { writer: masker.writer(), query, is_about_marks }
    }

    pub fn matches(&self, text: &Untrusted) -> bool {
        let holds_query = |text: &str| text.to_lowercase().contains(&self.query);
        // Most texts do not match even unmasked, and are spared the masking.
        (self.is_about_marks || holds_query(&text.reveal())) && holds_query(&self.writer.show(text))
    }

    /// As [`Self::matches`], for Markdown, in which a sentence may run across links and code.
    pub fn matches_without_markup(&self, text: &Untrusted) -> bool {
        let holds_query = |text: &str| {
            let mut pieces = text.split("](");
            let first = pieces.next().into_iter();
            let words: String = first.chain(pieces.map(|rest| rest.split_once(')').map_or(rest, |it| it.1))).collect();
            words.replace(['[', '`', '\\'], "").to_lowercase().contains(&self.query)
        };
        self.matches(text) || holds_query(&text.reveal()) && holds_query(&self.writer.show(text))
    }
}

impl Masker {
    /// Whether a caller may learn that `wanted` occurs in `context`: it does so outside the secrets, or covers each
    /// that it touches, which the caller then knows already.
    pub fn may_confirm(&self, wanted: &str, context: &Untrusted) -> bool {
        let shown = self.show(context);
        shown.contains(wanted) || shown.contains(&self.show(&wanted.into()))
    }
}

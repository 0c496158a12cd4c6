//! `format!` for untrusted text.

use std::cell::{Cell, RefCell};
use std::fmt;

use crate::Untrusted;

/// As `format!`, but gives an [`Untrusted`], and takes one for each `{}`. Names in braces are formatted as usual.
#[macro_export]
macro_rules! phrase {
    ($template:literal $(, $part:expr)* $(,)?) => {{
        let builder = $crate::PhraseBuilder::default();
        builder.write(format_args!($template $(, builder.slot($part))*));
        builder.finish()
    }};
}

#[derive(Default)]
pub struct PhraseBuilder {
    parts: RefCell<Vec<Untrusted>>,
    /// What has been formatted since the last part.
    words: RefCell<String>,
}

impl PhraseBuilder {
    /// Takes its place among the parts when the formatter reaches it.
    pub fn slot(&self, part: impl Into<Untrusted>) -> impl fmt::Display {
        let part = Cell::new(Some(part.into()));
        fmt::from_fn(move |_| {
            self.end_words();
            self.parts.borrow_mut().extend(part.take());
            Ok(())
        })
    }

    pub fn write(&self, arguments: fmt::Arguments<'_>) {
        // Writing to memory cannot fail.
        let _ = fmt::write(&mut { self }, arguments);
    }

    pub fn finish(self) -> Untrusted {
        self.end_words();
        self.parts.into_inner().into_iter().collect()
    }

    fn end_words(&self) {
        let words = self.words.take();
        self.parts.borrow_mut().extend((!words.is_empty()).then(|| words.into()));
    }
}

impl fmt::Write for &PhraseBuilder {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.words.borrow_mut().push_str(words);
        Ok(())
    }
}

//! Regular expressions that are compiled at their first use.

use std::sync::OnceLock;

use regex::{Captures, Regex};

pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    pub fn captures<'a>(&self, text: &'a str) -> Option<Captures<'a>> {
        // Most lines do not match, and finding that out needs no room for groups.
        self.regex().filter(|regex| regex.is_match(text))?.captures(text)
    }

    /// The first group that took part in the match.
    pub fn group<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.captures(text)?.iter().skip(1).flatten().next().map(|group| group.as_str())
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            // The Unicode forms of these take long to compile, and `\b` leaves the fast engine on other text than ASCII.
            let ascii = self.source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
            let regex = Regex::new(&ascii);
            debug_assert!(regex.is_ok(), "{regex:?}");
            regex.ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

//! Where some code is, for people.

use serde::Serialize;
use tabscope_model::{Untrusted, phrase};

use crate::Position;
use crate::text::MAX_WRITTEN_LINE;

/// In the original file if a map covers the code, and otherwise in its script.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// Relative to the project, or to the page's origin.
    pub path: Untrusted,
    /// `None` for the file as a whole.
    #[serde(flatten)]
    pub position: Option<Position>,
    /// The original name of the function, if it has one.
    pub function: Untrusted,
    pub source_line: Option<Untrusted>,
    #[serde(rename = "ignored")]
    pub is_library: bool,
    #[serde(rename = "mapped")]
    pub is_mapped: bool,
    /// A map covers the code, but disagrees with the script and was not used.
    #[serde(rename = "wrongMap", skip_serializing_if = "std::ops::Not::not")]
    pub has_wrong_map: bool,
}

impl Location {
    /// From 1, and 0 for the file as a whole.
    pub fn line(&self) -> u32 {
        self.position.map_or(0, |position| position.one_based().0)
    }

    /// From 1, and 0 for the file as a whole.
    pub fn column(&self) -> u32 {
        self.position.map_or(0, |position| position.one_based().1)
    }

    /// Whether it is so far along its line that the line alone would not tell where it is.
    pub fn needs_column(&self) -> bool {
        self.column() as usize >= MAX_WRITTEN_LINE
    }

    /// Such as `src/cart.js:12:5`.
    pub fn place(&self) -> Untrusted {
        phrase!("{}:{}:{}{}", &self.path, self.line(), self.column(), self.caveat())
    }

    /// Such as `src/cart.js:12`.
    pub fn file_and_line(&self) -> Untrusted {
        match self.position {
            None => self.path.clone(),
            Some(_) if self.needs_column() => self.place(),
            Some(_) => phrase!("{}:{}{}", &self.path, self.line(), self.caveat()),
        }
    }

    fn caveat(&self) -> &'static str {
        if self.has_wrong_map { " [its source map is wrong]" } else { "" }
    }
}

//! A line and a column.

use serde::ser::{Serialize, SerializeMap, Serializer};
use tabscope_model::CallFrame;

/// A line and a column in some text. Columns count UTF-16 units.
///
/// The protocol and source maps count from 0. People, stack traces and Chrome's traces count from 1. So each way in
/// and each way out says which it means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl Position {
    pub const START: Self = Self { line: 0, column: 0 };
    /// After every other position.
    pub const END: Self = Self { line: u32::MAX, column: u32::MAX };

    pub fn from_zero_based(line: u32, column: u32) -> Self {
        Self { line, column }
    }

    /// `None` for line 0, which stands for an unknown one. An unknown column is the first.
    pub fn from_one_based(line: u32, column: u32) -> Option<Self> {
        Some(Self { line: line.checked_sub(1)?, column: column.saturating_sub(1) })
    }

    pub fn of_frame(frame: &CallFrame) -> Self {
        Self { line: frame.line.try_into().unwrap_or(0), column: frame.column.try_into().unwrap_or(0) }
    }

    pub fn zero_based(self) -> (u32, u32) {
        (self.line, self.column)
    }

    pub fn one_based(self) -> (u32, u32) {
        (self.line.saturating_add(1), self.column.saturating_add(1))
    }

    /// A frame at this position of a script.
    pub fn frame(self, function: &str, url: &str, script_id: &str) -> CallFrame {
        CallFrame { script_id: script_id.into(), ..CallFrame::of(function, url, self.line.into(), self.column.into()) }
    }

    /// From a position in a part that begins at `start`, to that in the whole.
    pub(crate) fn after(self, start: Self) -> Self {
        let column = if self.line == 0 { self.column.saturating_add(start.column) } else { self.column };
        Self { line: self.line.saturating_add(start.line), column }
    }

    /// From a position in the whole, to that in a part that begins at `start`.
    pub(crate) fn since(self, start: Self) -> Self {
        let line = self.line.saturating_sub(start.line);
        Self { line, column: if line == 0 { self.column.saturating_sub(start.column) } else { self.column } }
    }
}

/// Replies count from 1.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.one_based();
        let mut fields = serializer.serialize_map(Some(2))?;
        fields.serialize_entry("line", &line)?;
        fields.serialize_entry("column", &column)?;
        fields.end()
    }
}

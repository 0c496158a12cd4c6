//! What a comparison is given, and what it finds.

use crate::rect::Rect;

#[derive(Default)]
pub struct Options {
    /// By how much a colour channel may differ.
    pub tolerance: u8,
    /// Pixels to a CSS pixel, rounded up.
    pub density: u32,
    /// The pictures end where the viewport does, so content moves in and out at their bottom.
    pub is_cut_off: bool,
    pub ignored: Vec<Rect>,
    /// Compared although they lie within what is ignored.
    pub steady: Vec<Rect>,
    /// Text fields, each with the least height of its caret.
    pub fields: Vec<(Rect, u32)>,
}

/// Content that has only moved.
#[derive(Debug, PartialEq)]
pub struct Shift {
    pub area: Rect,
    /// Positive for down.
    pub by: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Changed,
    /// New content, which has pushed what follows down.
    Added,
    /// Content of this height has gone from where the region's line is.
    Removed(u32),
}

pub struct Region {
    pub area: Rect,
    pub change: Change,
    /// Stretches of differing pixels, each one row high.
    pub(crate) runs: Vec<Rect>,
}

impl Region {
    pub fn pixels(&self) -> u64 {
        let height = if let Change::Removed(height) = self.change { height } else { 1 };
        self.runs.iter().map(|run| u64::from(run.width()) * u64::from(height)).sum()
    }
}

#[derive(Default)]
pub struct Comparison {
    pub shifts: Vec<Shift>,
    /// From top to bottom.
    pub regions: Vec<Region>,
    /// How many rows have come into view at the bottom, and have nothing to be compared with.
    pub new_rows: u32,
}

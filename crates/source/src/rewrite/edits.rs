//! The insertions that make a text record itself. They are kept apart from the text until its sites have numbers.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use crate::insertions::{MARK, RECORDER};

/// Stands around the index of a site.
const NUMBER_MARK: char = '\u{1}';

#[derive(Default)]
pub(super) struct Edits {
    /// An offset in the text, and a span of `code`.
    all: Vec<(u32, Range<usize>)>,
    code: String,
}

/// Writes the index of a site so that it can become a number later.
#[derive(Clone, Copy)]
pub(super) struct Number(pub u32);

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{NUMBER_MARK}{}{NUMBER_MARK}", self.0)
    }
}

/// The variable that holds the running call, by how deeply its function is nested. The top level has the recorder.
#[derive(Clone, Copy)]
pub(super) struct Frame(pub u32);

impl Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 { out.write_str(RECORDER) } else { write!(out, "{RECORDER}{}", self.0) }
    }
}

impl Edits {
    /// Insertions at one offset keep the order in which they were made. `code` must have no quote but the backtick, as
    /// it may go into a string that is evaluated.
    pub fn insert(&mut self, offset: u32, code: impl Display) {
        let start = self.code.len();
        // Writing to memory cannot fail.
        let _ = write!(self.code, "{code}");
        self.all.push((offset, start..self.code.len()));
    }

    /// As [`Self::insert`], but before all others at that offset.
    pub fn insert_first(&mut self, offset: u32, code: impl Display) {
        self.insert(offset, code);
        self.all.rotate_right(1);
    }

    pub fn last_offset(&self) -> Option<u32> {
        self.all.last().map(|(offset, _)| *offset)
    }

    /// Takes in those of a script within this text. `place` is asked for its offsets in rising order.
    pub fn append(&mut self, inner: &Self, first_site: u32, mut place: impl FnMut(u32) -> u32, is_in_string: bool) {
        for (offset, code) in inner.sorted() {
            let mut moved = String::new();
            write_numbered(&mut moved, code, |index| Number(first_site + index));
            self.insert(place(offset), if is_in_string { moved.replace('\\', "\\\\") } else { moved });
        }
    }

    pub fn apply(&self, text: &str, first_site: u32) -> String {
        let (mut out, mut done) = (String::with_capacity(text.len() + 2 * self.code.len()), 0);
        for same_place in self.sorted().chunk_by(|a, b| a.0 == b.0) {
            let offset = same_place[0].0 as usize;
            out.push_str(text.get(done..offset).unwrap_or_default());
            out.push(MARK);
            same_place.iter().for_each(|(_, code)| write_numbered(&mut out, code, |index| first_site + index));
            out.push(MARK);
            done = offset;
        }
        out + text.get(done..).unwrap_or_default()
    }

    fn sorted(&self) -> Vec<(u32, &str)> {
        let mut all: Vec<_> = self.all.iter().map(|(offset, code)| (*offset, &self.code[code.clone()])).collect();
        all.sort_by_key(|(offset, _)| *offset);
        all
    }
}

fn write_numbered<T: Display>(out: &mut String, code: &str, number: impl Fn(u32) -> T) {
    for (at, piece) in code.split(NUMBER_MARK).enumerate() {
        match piece.parse() {
            Ok(index) if at % 2 == 1 => _ = write!(out, "{}", number(index)),
            _ => out.push_str(piece),
        }
    }
}

//! The text of a script or of an original file. Its index and its syntax are made when first needed.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use tabscope_model::{Reveal, Role, Untrusted};

use crate::expressions::Expressions;
use crate::words::{is_word, words};
use crate::{Language, Position, Syntax};

/// In bytes. A longer line is a minifier's.
pub(crate) const MAX_WRITTEN_LINE: usize = 300;
const MARK_BYTES: usize = 512;

/// An offset counts bytes, unless it is said to count UTF-16 units, as V8 does.
pub struct Text {
    text: Arc<str>,
    language: Option<Language>,
    index: OnceLock<Index>,
    syntax: OnceLock<Option<Syntax>>,
    expressions: OnceLock<Option<Expressions>>,
}

struct Index {
    line_starts: Vec<usize>,
    /// Pairs of an offset and its UTF-16 units, so that a column on a very long line is found quickly.
    marks: Vec<(usize, usize)>,
}

impl Text {
    /// Without a language, it has no syntax.
    pub fn new(text: impl Into<Arc<str>>, language: Option<Language>) -> Self {
        let (index, syntax, expressions) = Default::default();
        Self { text: text.into(), language, index, syntax, expressions }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `None` if it cannot be parsed.
    pub fn syntax(&self) -> Option<&Syntax> {
        self.syntax.get_or_init(|| Syntax::parse(self.text.clone(), self.language?)).as_ref()
    }

    pub(crate) fn expressions(&self) -> Option<&Expressions> {
        self.expressions.get_or_init(|| Expressions::parse(self.text.clone(), self.language?)).as_ref()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let text = self.as_str();
            let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
            let (mut marks, mut start, mut units) = (vec![(0, 0)], 0, 0);
            while start < text.len() {
                let end = text.floor_char_boundary(start + MARK_BYTES);
                units += utf16_length(&text[start..end]);
                marks.push((end, units));
                start = end;
            }
            Index { line_starts, marks }
        })
    }

    /// An empty line after the last line break does not count.
    pub fn line_count(&self) -> u32 {
        let has_open_line = !self.text.is_empty() && !self.text.ends_with('\n');
        (self.index().line_starts.len() - usize::from(!has_open_line)) as u32
    }

    fn line_span(&self, line: u32) -> Option<Range<usize>> {
        let starts = &self.index().line_starts;
        let start = *starts.get(line as usize)?;
        let end = starts.get(line as usize + 1).copied().unwrap_or(self.text.len());
        Some(start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    /// The line that a position is on, without its line break.
    pub fn line_at(&self, position: Position) -> Option<&str> {
        Some(&self.text[self.line_span(position.line)?])
    }

    pub(crate) fn is_minified_at(&self, position: Position) -> bool {
        self.line_at(position).is_some_and(|line| line.len() >= MAX_WRITTEN_LINE)
    }

    /// A column past the end of its line is at that end.
    pub fn offset_of(&self, position: Position) -> Option<usize> {
        let line = self.line_span(position.line)?;
        let units = self.units_before(line.start).saturating_add(position.column as usize);
        Some(self.offset_after_units(units).min(line.end))
    }

    pub fn position_at(&self, offset: usize) -> Position {
        let (starts, offset) = (&self.index().line_starts, self.text.floor_char_boundary(offset));
        let line = starts.partition_point(|start| *start <= offset) - 1;
        Position::from_zero_based(line as u32, (self.units_before(offset) - self.units_before(starts[line])) as u32)
    }

    fn units_before(&self, offset: usize) -> usize {
        let marks = &self.index().marks;
        let (from, units) = marks[marks.partition_point(|(at, _)| *at <= offset) - 1];
        units + utf16_length(&self.text[from..offset])
    }

    /// The offset that so many UTF-16 units lead to.
    pub fn offset_after_units(&self, wanted: usize) -> usize {
        let marks = &self.index().marks;
        let (from, mut units) = marks[marks.partition_point(|(_, units)| *units <= wanted) - 1];
        for (at, character) in self.text[from..].char_indices() {
            units += character.len_utf16();
            if units > wanted {
                return from + at;
            }
        }
        self.text.len()
    }

    /// Empty if the span is not of this text.
    pub fn slice(&self, span: &Range<usize>) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// The word that begins at a position.
    pub(crate) fn word_at(&self, position: Position) -> Option<&str> {
        let (before, rest) = self.text.split_at(self.offset_of(position)?);
        if before.ends_with(is_word) || rest.starts_with(|it: char| it.is_ascii_digit()) {
            return None;
        }
        rest.split(|it| !is_word(it)).next().filter(|word| !word.is_empty())
    }

    pub(crate) fn vocabulary(&self) -> HashSet<&str> {
        words(&self.text).collect()
    }

    /// The line, or of a very long one the part around the position.
    pub fn excerpt_at(&self, position: Position) -> Option<Untrusted> {
        let line = self.line_span(position.line)?;
        Some(excerpt(&self.text[line.clone()], self.offset_of(position)? - line.start))
    }
}

fn excerpt(line: &str, offset: usize) -> Untrusted {
    const WIDTH: usize = 160;
    // Enough to see a secret whole that lies across the cut.
    const KEPT_BYTES: usize = 2000;
    let source = |text: &str| Untrusted::with_role(&text[..text.floor_char_boundary(KEPT_BYTES)], Role::Source);
    if line.trim().len() <= WIDTH {
        return source(line.trim());
    }
    let earliest = line[..offset].char_indices().nth_back(WIDTH / 3 - 1).map_or(0, |(at, _)| at);
    // A cut between a name and its value, or within the value, would lay a secret bare.
    let boundary = line[earliest..offset].find([';', ',', '{', '}', '(']).map(|found| earliest + found + 1);
    let start = if earliest == 0 { 0 } else { boundary.unwrap_or(offset) };
    let before = Untrusted::from(if start == 0 { "" } else { "…" });
    [before, source(&line[start..]).clip_characters(WIDTH, "…")].into_iter().collect()
}

fn utf16_length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

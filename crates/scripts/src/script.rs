//! One script that the browser runs, and where its code came from.

use std::sync::Arc;

use serde::Serialize;
use tabscope_model::{CallFrame, Reveal, Untrusted, phrase};

use crate::map::{SourceMap, excerpt};
use crate::names::plain_name;
use crate::paths::{is_evaluated_module, is_library, project_path};

const MARK_BYTES: usize = 512;

/// Where some code is, for people: in the original file if a map covers it. Lines and columns count from 1.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    /// Relative to the project, or to the page's origin.
    pub path: Untrusted,
    pub line: u32,
    pub column: u32,
    /// The original name of the function, if it has one.
    pub function: Untrusted,
    pub source_line: Option<Untrusted>,
    /// In a library or on the map's ignore list.
    pub ignored: bool,
    pub mapped: bool,
}

impl Position {
    /// Such as `src/cart.js:12:5`.
    pub fn place(&self) -> Untrusted {
        phrase!("{}:{}:{}", &self.path, self.line, self.column)
    }

    /// Such as `src/cart.js:12`. The column stays where the line alone would not tell, and a line of 0 is left out.
    pub fn file_and_line(&self) -> Untrusted {
        match (self.line, self.column) {
            (0, _) => self.path.clone(),
            (line, ..300) => phrase!("{}:{line}", &self.path),
            _ => self.place(),
        }
    }
}

/// Lines and columns count from 0. Those of a frame are in the document that the script may be a part of.
pub struct Script {
    pub(crate) start: (u32, u32),
    text: String,
    /// Where each line begins, in bytes and in UTF-16 units.
    line_starts: Vec<(usize, u32)>,
    /// More such pairs, so that a place on a very long line is found quickly.
    marks: Vec<(usize, u32)>,
    pub(crate) map: Option<Arc<SourceMap>>,
    /// It is webpack's loader, and has the modules only as texts to evaluate.
    is_loader: bool,
}

impl Script {
    pub(crate) fn new(start: (u32, u32), mut text: String, map: Option<Arc<SourceMap>>) -> Self {
        // A map that is written into the script is most of its text.
        if let Some(at) = text.rfind("\n//# sourceMappingURL=data:").filter(|at| text[*at..].lines().count() <= 4) {
            text.truncate(at);
            text.shrink_to_fit();
        }
        let next_start = |end: &mut (usize, u32), line: &str| {
            let units = if line.is_ascii() { line.len() } else { line.encode_utf16().count() };
            Some(std::mem::replace(end, (end.0 + line.len(), end.1.saturating_add(units as u32))))
        };
        let line_starts = text.split_inclusive('\n').scan((0, 0), next_start).collect();
        let bounds = |at: usize| text.floor_char_boundary(at)..text.floor_char_boundary(at + MARK_BYTES);
        let marks = (0..text.len()).step_by(MARK_BYTES).map(|at| &text[bounds(at)]).scan((0, 0), next_start).collect();
        let is_loader = map.is_none() && text.contains("//# sourceURL=webpack");
        Self { start, line_starts, marks, is_loader: is_loader && text.contains("eval("), text, map }
    }

    pub(crate) fn line(&self, number: u32) -> Option<&str> {
        let (start, _) = *self.line_starts.get(number as usize)?;
        let end = self.line_starts.get(number as usize + 1).map_or(self.text.len(), |(end, _)| *end);
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    pub(crate) fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The text before and from a position of the script's own.
    pub(crate) fn split_at(&self, (line, column): (u32, u32)) -> Option<(&str, &str)> {
        let (text, start) = (self.line(line)?, self.line_starts[line as usize]);
        let wanted = start.1.saturating_add(column);
        let mark = self.marks.get(self.marks.partition_point(|(_, units)| *units <= wanted).checked_sub(1)?)?;
        let ((from, units), end) = (start.max(*mark), start.0 + text.len());
        let rest = self.text.get(from..end).unwrap_or_default();
        let mut starts = rest.char_indices().flat_map(|(at, letter)| std::iter::repeat_n(at, letter.len_utf16()));
        self.text.split_at_checked(starts.nth((wanted - units) as usize).map_or(end, |at| from + at))
    }

    /// `at` must be where a character begins.
    pub(crate) fn split_at_byte(&self, at: usize) -> (&str, &str) {
        self.text.split_at_checked(at).unwrap_or((&self.text, ""))
    }

    pub(crate) fn place_at_byte(&self, at: usize) -> Option<(u32, u32)> {
        let (from, units) = *self.marks.get(self.marks.partition_point(|(byte, _)| *byte <= at).checked_sub(1)?)?;
        Some(self.place_at(units.saturating_add(self.text.get(from..at)?.encode_utf16().count() as u32)))
    }

    /// The line, or of a very long one the part around the position.
    fn excerpt_at(&self, place: (u32, u32)) -> Option<Untrusted> {
        let (line, at) = (self.line(place.0)?, self.split_at(place)?.0.len() - self.line_starts[place.0 as usize].0);
        let start = line.floor_char_boundary(at.saturating_sub(MARK_BYTES));
        let column = line.get(start..at)?.chars().count() as u32;
        Some(excerpt(&line[start..line.floor_char_boundary(at + 5 * MARK_BYTES)], column))
    }

    pub(crate) fn in_document(&self, (line, column): (u32, u32)) -> (u32, u32) {
        (line.saturating_add(self.start.0), if line == 0 { column.saturating_add(self.start.1) } else { column })
    }

    pub(crate) fn in_script(&self, (line, column): (u32, u32)) -> (u32, u32) {
        let line = line.saturating_sub(self.start.0);
        (line, if line == 0 { column.saturating_sub(self.start.1) } else { column })
    }

    pub(crate) fn place_of(&self, frame: &CallFrame) -> (u32, u32) {
        self.in_script(line_and_column(frame))
    }

    fn place_at(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|(_, start)| *start <= offset).saturating_sub(1);
        (line as u32, offset - self.line_starts.get(line).map_or(0, |(_, start)| *start))
    }

    /// The line and column of the first code at or after an offset, in UTF-16 units, that is not among `skipped`.
    pub fn code_at(&self, offset: u32, skipped: impl Fn(char) -> bool) -> (u32, u32) {
        let rest = self.split_at(self.place_at(offset)).map_or("", |(_, rest)| rest);
        let passed: usize = rest.chars().take(200).take_while(|it| skipped(*it)).map(char::len_utf16).sum();
        self.in_document(self.place_at(offset.saturating_add(passed as u32)))
    }

    /// The original line, from the frame's column on.
    pub fn source_from(&self, frame: &CallFrame) -> Option<Untrusted> {
        let place = self.place_of(frame);
        let (text, column) = match &self.map {
            Some(map) => {
                map.origin(place).and_then(|(file, (line, column))| Some((map.line_of(file, line)?, column)))?
            }
            None if self.is_minified_at(place.0) => return self.excerpt_at(place),
            None => (self.line(place.0)?, place.1),
        };
        let (before, rest) = text.split_at(text.char_indices().nth(column as usize).map_or(0, |(at, _)| at));
        // A value that is cut off from its name could not be told to be a secret.
        let is_cut_value = rest.starts_with(['"', '\'', '`']) && !before.trim().is_empty();
        Some(if is_cut_value { phrase!("a part of {}", excerpt(text, column)) } else { excerpt(rest, 0) })
    }

    /// Whether its map has only the files of libraries.
    pub fn is_library(&self) -> bool {
        self.map.as_ref().is_some_and(|map| map.files().iter().all(|file| file.is_library))
    }

    /// Whether the code at an offset is the app's own, as far as the script's map can tell.
    pub fn is_own_at(&self, offset: u32) -> bool {
        self.map.as_ref().is_none_or(|map| map.origin(self.place_at(offset)).is_some_and(|(file, _)| !file.is_library))
    }

    /// Whether the code between two offsets seems to choose between ways.
    pub fn has_branches(&self, start: u32, end: u32) -> bool {
        let rest = self.split_at(self.place_at(start)).map_or("", |(_, rest)| rest);
        let code = &rest[..rest.floor_char_boundary(end.saturating_sub(start) as usize)];
        ["if (", "if(", " ? ", "&&", "||", "case "].iter().any(|mark| code.contains(mark))
    }

    /// Whether the frame is within a `try` block. Braces in strings can mislead this.
    pub fn is_trying(&self, frame: &CallFrame) -> bool {
        const MAX_BYTES: usize = 5000;
        let before = self.split_at(self.place_of(frame)).map_or("", |(before, _)| before);
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_BYTES))..];
        let mut depth = 0;
        before.rmatch_indices(['{', '}']).any(|(at, brace)| {
            let is_open = brace == "{" && depth == 0;
            depth = if brace == "}" { depth + 1 } else { 0.max(depth - 1) };
            is_open && before[..at].trim_end().ends_with("try")
        })
    }
}

pub(crate) fn line_and_column(frame: &CallFrame) -> (u32, u32) {
    (frame.line.try_into().unwrap_or(0), frame.column.try_into().unwrap_or(0))
}

/// `origin` is that of the page, with a slash at its end.
pub(crate) fn position(frame: &CallFrame, script: Option<&Script>, origin: &str) -> Position {
    let mapped = script.and_then(|script| {
        let (line, column) = script.place_of(frame);
        let map = script.map.as_ref()?;
        // A compiled template is mapped only where its expressions are.
        let is_short = !script.is_minified_at(line);
        let original = map.original(line, column).or_else(|| map.original(line, u32::MAX).filter(|_| is_short))?;
        let generated = frame.function.reveal();
        let function = script.original_name(&generated, (line, column));
        Some(Position { function: plain_name(function.as_deref().unwrap_or(&generated)).into(), ..original })
    });
    mapped.unwrap_or_else(|| {
        let (url, (line, column)) = (frame.url.reveal(), line_and_column(frame));
        let address = url.split(['?', '#']).next().unwrap_or_default();
        let path = address.strip_prefix(origin).filter(|path| !path.is_empty()).unwrap_or(address);
        // The lines of a module that webpack evaluates without a map are not those of its file.
        let path = if is_evaluated_module(address) {
            format!("{} (compiled)", project_path(address, None, false))
        } else {
            path.into()
        };
        Position {
            path: if path.is_empty() { "<anonymous>".into() } else { Untrusted::from(path).clip(200) },
            line: line.saturating_add(1),
            column: column.saturating_add(1),
            function: frame.function.clone(),
            source_line: script.and_then(|script| script.excerpt_at(script.place_of(frame))),
            // What a map does not cover, the bundler has added.
            ignored: is_library(address)
                || script.is_some_and(|script| script.map.is_some() || script.is_loader)
                || address.starts_with("chrome-extension:") && !origin.starts_with("null"),
            mapped: false,
        }
    })
}

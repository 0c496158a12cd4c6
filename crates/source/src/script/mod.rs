//! One script that V8 runs, with its map. A position that comes in or goes out is V8's, and so is one in the document
//! that the script may be a part of. Of a script that was rewritten, the text is kept as it was served.

mod breakpoints;
mod functions;
mod locate;
mod logging;
mod trust;
mod variables;
mod written;

use std::sync::{Arc, OnceLock};

pub use breakpoints::{Candidate, CodeRange, LineError, ScriptAt, candidates};
pub use functions::PromiseUse;
pub use locate::locate;
pub use variables::{Reach, Variable};

use crate::insertions::Shifts;
use crate::{Language, Position, SourceFile, SourceMap, Text, as_served};

pub struct Script {
    /// Where it begins in its document.
    start: Position,
    text: Text,
    shifts: Shifts,
    map: Option<Arc<SourceMap>>,
    /// By file id: whether the map agrees with the script about that file.
    trust: Vec<OnceLock<bool>>,
    /// It is webpack's loader, and has the modules only as texts to evaluate.
    is_loader: bool,
}

impl Script {
    pub fn new(start: Position, text: &str, map: Option<Arc<SourceMap>>) -> Self {
        let (shifts, text) = (Shifts::of(text), as_served(text));
        // A map that is written into the script is most of its text.
        let code = match text.rsplit_once("\n//# sourceMappingURL=data:") {
            // The closing brace of a `new Function` comes after the comment.
            Some((before, map)) if map.lines().count() <= 4 => {
                [before, "\n", map.find('\n').map_or("", |end| &map[end..])].concat()
            }
            _ => text.into_owned(),
        };
        let is_loader = map.is_none() && code.contains("//# sourceURL=webpack") && code.contains("eval(");
        let trust = map.iter().flat_map(|map| map.files()).map(|_| OnceLock::new()).collect();
        Self { start, text: Text::new(code, Some(Language::JavaScript)), shifts, map, trust, is_loader }
    }

    pub fn start(&self) -> Position {
        self.start
    }

    /// The app's own files that went into it.
    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.map.iter().flat_map(|map| map.files()).filter(|file| !file.owner.is_library())
    }

    /// Whether the app's own source has this text anywhere.
    pub fn mentions(&self, text: &str) -> bool {
        let originals = self.own_files().filter_map(|file| file.text.as_ref());
        [&self.text].into_iter().chain(originals).any(|it| it.as_str().contains(text))
    }

    /// Whether its map has only the files of libraries.
    pub fn is_library(&self) -> bool {
        self.map.is_some() && self.own_files().next().is_none()
    }

    /// Whether the code at a position is the app's own, as far as the script's map can tell.
    pub fn is_own_at(&self, position: Position) -> bool {
        let Some(map) = &self.map else { return true };
        map.original(self.within(position)).is_some_and(|(file, _)| !file.owner.is_library())
    }

    /// The position that so many UTF-16 units of the script lead to, which is how coverage counts.
    pub fn position_after_units(&self, units: u32) -> Position {
        self.position_at(self.text.offset_after_units(self.shifts.units_to_served(units) as usize))
    }

    pub(crate) fn file_at(&self, position: Position) -> Option<&SourceFile> {
        Some(self.map.as_ref()?.original(self.within(position))?.0)
    }

    /// `None` unless a map that is to be trusted covers the position.
    fn original(&self, position: Position) -> Option<(&SourceMap, &SourceFile, Position)> {
        let map = self.map.as_deref()?;
        let (file, original) = map.original(self.within(position))?;
        if self.trusts(file) { Some((map, file, original)) } else { None }
    }

    pub(crate) fn text(&self) -> &Text {
        &self.text
    }

    /// From V8's position to that in the text.
    fn within(&self, position: Position) -> Position {
        self.shifts.to_served(position.since(self.start))
    }

    /// From a position in the text to V8's.
    fn outside(&self, within: Position) -> Position {
        self.shifts.to_running(within).after(self.start)
    }

    fn offset_of(&self, position: Position) -> Option<usize> {
        self.text.offset_of(self.within(position))
    }

    fn position_at(&self, offset: usize) -> Position {
        self.outside(self.text.position_at(offset))
    }
}

//! What the rewriter has inserted into a script, and how that moves the script's positions.
//!
//! Each insertion stands between two vertical tabs, which are white space to JavaScript, and holds no line break. So a
//! rewritten text alone tells how it was served, whether it comes from the network log or from the debugger.

use std::borrow::Cow;

use crate::Position;

pub(crate) const MARK: char = '\u{b}';
/// The global through which rewritten code reaches the recorder. `js/calls/` knows it too.
pub const RECORDER: &str = "$t$";

fn is_rewritten(text: &str) -> bool {
    text.contains(MARK) && text.contains(RECORDER)
}

/// The text as its server sent it.
pub fn as_served(text: &str) -> Cow<'_, str> {
    if is_rewritten(text) { text.split(MARK).step_by(2).collect::<String>().into() } else { text.into() }
}

/// In the order of the text. Lengths count UTF-16 units.
#[derive(Default)]
pub(crate) struct Shifts(Vec<Shift>);

struct Shift {
    /// Where the insertion is in the text as it was served, as a position and as a count of units.
    served: Position,
    served_units: u32,
    length: u32,
    /// How much was inserted before it on its line, and before it in all.
    on_line: u32,
    in_all: u32,
}

impl Shifts {
    pub fn of(text: &str) -> Self {
        if !is_rewritten(text) {
            return Self::default();
        }
        let units = |text: &str| text.encode_utf16().count() as u32;
        let (mut all, mut pieces) = (Vec::new(), text.split(MARK));
        let (mut served, mut served_units, mut on_line, mut in_all) = (Position::START, 0, 0, 0);
        while let (Some(kept), Some(inserted)) = (pieces.next(), pieces.next()) {
            served_units += units(kept);
            match kept.rsplit_once('\n') {
                Some((before, last)) => {
                    let line = served.line + 1 + before.matches('\n').count() as u32;
                    (served, on_line) = (Position { line, column: units(last) }, 0);
                }
                None => served.column += units(kept),
            }
            let length = units(inserted) + 2;
            all.push(Shift { served, served_units, length, on_line, in_all });
            on_line += length;
            in_all += length;
        }
        Self(all)
    }

    /// From a position in the running text. One within an insertion leads to where that was made.
    pub fn to_served(&self, running: Position) -> Position {
        let start = |it: &Shift| Position { column: it.served.column + it.on_line, ..it.served };
        match self.0[..self.0.partition_point(|it| start(it) <= running)].last() {
            Some(last) if last.served.line == running.line => {
                let column = running.column.saturating_sub(last.on_line + last.length).max(last.served.column);
                Position { column, ..running }
            }
            _ => running,
        }
    }

    /// To the position in the running text. It lies before what was inserted just there, where its statement begins.
    pub fn to_running(&self, served: Position) -> Position {
        match self.0[..self.0.partition_point(|it| it.served < served)].last() {
            Some(last) if last.served.line == served.line => {
                Position { column: served.column.saturating_add(last.on_line + last.length), ..served }
            }
            _ => served,
        }
    }

    /// As [`Self::to_served`], for a count of units from the start.
    pub fn units_to_served(&self, running: u32) -> u32 {
        let last = self.0[..self.0.partition_point(|it| it.served_units + it.in_all <= running)].last();
        last.map_or(running, |last| running.saturating_sub(last.in_all + last.length).max(last.served_units))
    }
}

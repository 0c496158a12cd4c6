//! Cuts bytes into lines as a terminal would show them.

use anstyle_parse::{Params, Parser, Perform};

/// A JSON logger puts a whole traceback on one line.
const LINE_BYTES: usize = 32 * 1024;

#[derive(Default)]
pub struct Lines {
    parser: Parser,
    row: Row,
}

#[derive(Default)]
struct Row {
    text: String,
    time: f64,
    now: f64,
    /// The cursor is back at the start, so the next character begins the line anew.
    has_returned: bool,
    /// A flush has given a part of this line.
    was_given: bool,
    /// It has been drawn anew since, as a progress bar is.
    is_redrawn: bool,
}

impl Lines {
    /// Takes a byte, and gives the line that it ends, with the time of its start.
    pub fn push(&mut self, byte: u8, time: f64) -> Option<(String, f64)> {
        self.row.now = time;
        if byte != b'\n' {
            self.parser.advance(&mut self.row, byte);
            return None;
        }
        // A broken sequence or character must not swallow the lines after it.
        self.parser = Parser::default();
        let row = std::mem::take(&mut self.row);
        (!row.was_given || !row.text.is_empty()).then_some((row.text, row.time))
    }

    /// Gives a line that has no end yet, such as a prompt. A progress bar is given once, and again when it ends.
    pub fn flush(&mut self) -> Option<(String, f64)> {
        if self.row.text.trim().is_empty() || self.row.is_redrawn {
            return None;
        }
        self.row.was_given = true;
        Some((std::mem::take(&mut self.row.text), self.row.time))
    }
}

impl Perform for Row {
    fn print(&mut self, character: char) {
        if std::mem::take(&mut self.has_returned) {
            self.text.clear();
            self.is_redrawn = self.was_given;
        }
        if self.text.is_empty() {
            self.time = self.now;
        }
        if self.text.len() < LINE_BYTES && (character == '\t' || !character.is_control()) {
            self.text.push(character);
            if self.text.len() >= LINE_BYTES {
                self.text.push('…');
            }
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.has_returned = true,
            b'\t' => self.print('\t'),
            b'\x08' => drop(self.text.pop()),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: u8) {
        let first = params.iter().flatten().next().copied().unwrap_or(0);
        match action {
            b'G' if first <= 1 => self.has_returned = true,
            b'K' if first > 0 || self.has_returned => self.text.clear(),
            _ => {}
        }
    }
}

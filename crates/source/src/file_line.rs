//! A line of a file, as a caller names it.

use crate::Position;

#[derive(Clone, Debug, PartialEq)]
pub struct FileLine {
    /// A script's URL or an original file's path, or the end of either.
    pub file: String,
    /// At the start of the line, unless a column was named.
    pub position: Position,
}

impl FileLine {
    /// `file:line` or `file:line:column`, counted from 1. The file may hold colons.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<u32>().ok().filter(|number| *number > 0);
        let (rest, last) = text.trim().rsplit_once(':')?;
        let last = number(last)?;
        let (file, line, column) = match rest.rsplit_once(':').and_then(|(file, line)| Some((file, number(line)?))) {
            Some((file, line)) => (file, line, last),
            None => (rest, last, 1),
        };
        Some(Self { file: file.replace('\\', "/"), position: Position::from_one_based(line, column)? })
    }

    /// From 1.
    pub fn line(&self) -> u32 {
        self.position.one_based().0
    }
}

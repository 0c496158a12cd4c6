//! What the languages' tracebacks have in common.

use regex::Captures;

use crate::entry::Frame;
use crate::pattern::Pattern;

/// Whether a line belongs to the message before it.
pub enum Fit {
    Yes,
    /// Only if a later line does.
    Perhaps,
    No,
}

impl Fit {
    pub fn yes_if(condition: bool) -> Self {
        if condition { Self::Yes } else { Self::No }
    }

    pub fn perhaps_if(condition: bool) -> Self {
        if condition { Self::Perhaps } else { Self::No }
    }
}

/// Where a line stands.
pub struct Place<'a> {
    /// The last line that surely belongs to the message.
    pub last: &'a str,
    /// No line lies between that and this one.
    pub is_adjacent: bool,
    /// None but blank ones do.
    pub follows_blanks: bool,
    /// This line has a level, a time or another mark of a message's first line.
    pub is_new_message: bool,
}

pub struct Traceback {
    pub summary: Option<String>,
    pub frames: Vec<Frame>,
}

/// One exception of a chain.
#[derive(Default)]
pub struct Link {
    pub summary: Option<String>,
    pub frames: Vec<Frame>,
}

impl Traceback {
    /// `chain` starts with the root cause.
    pub fn of(chain: impl Iterator<Item = Link>) -> Self {
        let mut traceback = Self { summary: None, frames: Vec::new() };
        for link in chain {
            traceback.summary = traceback.summary.or(link.summary);
            traceback.frames.extend(link.frames);
        }
        traceback
    }
}

/// Makes a frame of the groups `function`, `file`, `line` and `column`. `is_library` gets the first two.
pub fn frame(found: &Captures, is_library: impl Fn(&str, &str) -> bool) -> Option<Frame> {
    let text = |name| found.name(name).map(|group| group.as_str());
    let (function, file) = (text("function").unwrap_or_default(), text("file")?);
    Some(Frame {
        function: function.into(),
        file: file.into(),
        line: text("line")?.parse().ok()?,
        column: text("column").and_then(|column| column.parse().ok()),
        is_library: is_library(function, &file.replace('\\', "/")),
    })
}

/// One space does not count, since Next and Flask start their own messages with one.
pub fn is_indented(line: &str) -> bool {
    line.starts_with("  ") || line.starts_with('\t') || line.starts_with(" \t")
}

pub fn is_underline(line: &str) -> bool {
    line.contains('^') && line.chars().all(|it| matches!(it, ' ' | '\t' | '^' | '~'))
}

static EXCEPTION: Pattern = Pattern::new(
    r"(?x)(?:^|[\s\[<])(
        (?:[\w$]+(?:\.|::))*(?:[A-Z][\w$]*)?(?:Error|Exception)(?:\ \[[\w\ ]+\])?(?::\ .*|:$|\ \(.*\):$|\ -\ .*:$)
    ) | ^(
        (?:[a-z]\w*\.)+[\w$]+(?:Error|Exception|Throwable) | (?:[A-Z]\w*)?Error
      | (?:[A-Z]\w*::)+[A-Z]\w*(?:\ \(.*\):|:\ .*)
    )$ | \d\ -\ ([A-Z][\w:]*\ -\ .*:)$",
);

/// The part of a line from an exception's name on.
pub fn exception_in(line: &str) -> Option<&str> {
    EXCEPTION.group(line)
}

pub fn names_exception(line: &str) -> bool {
    EXCEPTION.matches(line)
}

/// As `starts_with_exception`, or after a few words and a colon: "Could not save: TypeError: …".
pub fn states_exception(line: &str) -> bool {
    let before = exception_in(line).and_then(|exception| line.strip_suffix(exception));
    before.is_some_and(|before| before.is_empty() || before.ends_with(": ") && !is_indented(line))
}

pub fn starts_with_exception(line: &str) -> bool {
    exception_in(line) == Some(line)
}

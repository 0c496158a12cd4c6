//! The tracebacks of each language: which lines belong to one, and what they say.

mod common;
mod go;
mod java;
mod node;
mod python;
mod ruby;

pub use common::{
    Fit, Place, Traceback, is_indented, is_underline, names_exception, starts_with_exception, states_exception,
};
pub use node::{is_excerpt_start, is_heading};

use crate::entry::{Frame, Level};
use crate::pattern::Pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Node,
    Python,
    Ruby,
    Go,
    Java,
}

impl Language {
    /// The language in which a traceback opens with this line.
    pub fn starting_with(line: &str) -> Option<Self> {
        let starts = [(Self::Python, &python::START), (Self::Ruby, &ruby::START), (Self::Go, &go::START)];
        starts.into_iter().find(|(_, start)| start.matches(line)).map(|(language, _)| language)
    }

    pub fn of_frame(line: &str) -> Option<Self> {
        let frames = [
            (Self::Java, &java::FRAME),
            (Self::Node, &node::FRAME),
            (Self::Python, &python::FRAME),
            (Self::Ruby, &ruby::FRAME),
            (Self::Ruby, &ruby::TEMPLATE),
            (Self::Go, &go::POSITION),
        ];
        frames.into_iter().find(|(_, frame)| frame.matches(line)).map(|(language, _)| language)
    }

    /// Whether a line that is not blank goes on with a traceback.
    pub fn fit(self, line: &str, place: &Place) -> Fit {
        match self {
            Self::Node => node::fit(line, place),
            Self::Python => python::fit(line, place),
            Self::Ruby => ruby::fit(line, place),
            Self::Go => go::fit(line, place),
            Self::Java => java::fit(line, place),
        }
    }

    pub fn read(self, lines: &[&str]) -> Traceback {
        match self {
            Self::Node => node::read(lines),
            Self::Python => python::read(lines),
            Self::Ruby => ruby::read(lines),
            Self::Go => go::read(lines),
            Self::Java => java::read(lines),
        }
    }
}

/// A traceback is an error, unless it only shows where a warning or a `console.trace` came from.
pub fn level(lines: &[&str]) -> Level {
    static WARNING: Pattern = Pattern::new(r"^(?:\(node:\d+\) (?:\[\w+\] )?)?\w*Warning: |^DEPRECATION WARNING");
    match lines.first() {
        Some(first) if WARNING.matches(first) => Level::Warning,
        Some(first) if *first == "Trace" || first.starts_with("Trace: ") => Level::Log,
        _ => Level::Error,
    }
}

/// Whether a line is a server's report of an exception, which does not name its class.
pub fn is_report(line: &str) -> bool {
    static REPORT: Pattern = Pattern::new(
        r"\[vite\] .*(?:[Ee]rror:|Error when )| Rack app .*: #<[A-Z]|^\s*⨯ |Error reached top of thread-pool",
    );
    REPORT.matches(line)
}

/// Whether a line that is not indented still belongs to the error or the warning before it.
pub fn is_detail(line: &str) -> bool {
    static DETAIL: Pattern = Pattern::new(r"^(?:\(Use `node |future: <|handle: <|> *\d+ \||\d+ +\|)");
    DETAIL.matches(line)
}

/// The place that a warning or a compiler's error names, without a traceback.
pub fn position_in(lines: &[&str]) -> Option<Frame> {
    static POSITION: Pattern = Pattern::new(
        r"^(?:  File: | ?⨯ | *╭─\[ ?)?(?<file>(?:[A-Z]:)?[^\s:]+\.(?<type>py|rb|go|java|[cm]?[jt]sx?|vue|svelte)):(?<line>\d+)(?::(?<column>\d+))?(?:: | - | ?\]|$)",
    );
    let found = lines.iter().find_map(|line| POSITION.captures(line))?;
    common::frame(&found, |_, file| python::is_library(file) || ruby::is_library(file) || node::is_library(file))
}

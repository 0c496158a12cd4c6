//! V8's stacks, as Node, Next and Vite print them.

use super::common::{self, Fit, Link, Place, Traceback, exception_in, is_indented, is_underline};
use crate::entry::Frame;
use crate::pattern::Pattern;

pub static FRAME: Pattern = Pattern::new(
    r"^\s+at (?:.*[A-Za-z].*:\d+:\d+\)?|.* \((?:.*:\d+|<anonymous>|native|index \d+)\)|<anonymous>|ignore-listed frames)(?: \{|,)?$",
);
static POSITION: Pattern = Pattern::new(
    r"^\s+at (?:async )?(?:(?<function>[^(/]*?) \()?(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?\)?(?: \{|,)?$",
);
/// The first line of an uncaught error, before the line of source.
static EXCERPT: Pattern =
    Pattern::new(r"^(?<file>(?:/|file:|node:|[A-Z]:\\|\[eval\]|\[stdin\]|<anonymous).*?):(?<line>\d+)$");
/// Next names the file before an error of its compiler.
static HEADING: Pattern = Pattern::new(r"^ ?⨯ \.{0,2}/\S+$");
static CAUSE: Pattern = Pattern::new(r"^\s*(?:\[cause\]:|cause:|[Cc]aused by:?) (.*)");
static CODE: Pattern = Pattern::new(r"^>? *\d* +\|");
static LIBRARY: Pattern = Pattern::new(
    r"^(?:node:|internal/|wasm:|<anonymous|eval at |native$)|node_modules[/_]|/\.yarn/|/\.pnp\.|webpack-runtime|\[turbopack\]",
);
/// What bundlers put around the path of a module.
static BUNDLED: Pattern = Pattern::new(r"^webpack(?:-internal)?://[^/]*/(?:\([\w-]+\)/)?(?:\./)?(.*)");

pub fn is_excerpt_start(line: &str) -> bool {
    EXCERPT.matches(line)
}

pub fn is_heading(line: &str) -> bool {
    HEADING.matches(line)
}

pub fn is_library(file: &str) -> bool {
    LIBRARY.matches(file)
}

pub fn fit(line: &str, place: &Place) -> Fit {
    let after_excerpt = is_underline(place.last) && place.follows_blanks;
    let is_last = line.starts_with("Node.js v") || line.starts_with("(Use `node ");
    let is_inner = is_indented(line) && !place.is_new_message || line.starts_with(['}', ']']) || CODE.matches(line);
    if place.last.starts_with("Node.js v") {
        Fit::No
    } else if FRAME.matches(line)
        || after_excerpt
        || is_last
        || CAUSE.matches(line)
        || is_inner && place.is_adjacent
        || line.starts_with('>') && CODE.matches(line)
    {
        Fit::Yes
    } else {
        // A message may have several lines, but none follows the frames.
        let is_in_message =
            !FRAME.matches(place.last) && !place.last.ends_with(['}', ']']) && !CODE.matches(place.last);
        let is_other = place.is_new_message || common::names_exception(line) && !is_indented(line);
        Fit::perhaps_if(is_in_message && !is_other)
    }
}

pub fn read(lines: &[&str]) -> Traceback {
    let excerpt = lines.first().and_then(|line| EXCERPT.captures(line));
    let underline = excerpt.as_ref().and(lines.iter().position(|line| is_underline(line)));
    let skipped = underline.map_or(usize::from(lines.first().is_some_and(|line| is_heading(line))), |at| at + 1);
    let lines = &lines[skipped..];
    let mut chain = Vec::new();
    let mut link = Link { summary: summary(lines, skipped > 0), frames: Vec::new() };
    for (at, line) in lines.iter().enumerate() {
        if FRAME.matches(line) {
            link.frames.extend(frame(line));
        } else if let Some(cause) = CAUSE.group(line)
            && (exception_in(cause).is_some() || lines.get(at + 1).is_some_and(|next| FRAME.matches(next)))
        {
            chain.push(std::mem::replace(&mut link, Link { summary: Some(tidy(cause)), frames: Vec::new() }));
        }
    }
    chain.push(link);
    let mut traceback = Traceback::of(chain.into_iter().rev());
    // For a syntax error or a thrown string, only the excerpt names the app's file.
    if traceback.frames.iter().all(|frame| frame.is_library)
        && let Some(frame) = excerpt.and_then(|found| common::frame(&found, |_, file| is_library(file)))
        && !frame.is_library
    {
        traceback.frames.insert(0, with_path(frame));
    }
    traceback
}

fn summary(lines: &[&str], follows_excerpt: bool) -> Option<String> {
    let lines: Vec<_> = lines.iter().take_while(|line| !FRAME.matches(line)).filter(|line| !line.is_empty()).collect();
    // A logger's line before the exception may name another one.
    let named = lines.iter().position(|line| common::starts_with_exception(line));
    let named = named.or_else(|| lines.iter().position(|line| common::names_exception(line)));
    let (at, line) = match named {
        Some(at) => (at, exception_in(lines[at])?),
        None => (0, **lines.first().filter(|first| follows_excerpt || first.ends_with(':'))?),
    };
    // Prisma and Vite start the message on the next line.
    let next = lines.get(at + 1).filter(|_| line.ends_with(':'));
    Some(next.map_or_else(|| tidy(line), |next| format!("{line} {}", next.trim())))
}

/// An error without a stack is printed in brackets, and its properties follow in braces.
fn tidy(line: &str) -> String {
    let line = line.trim().trim_end_matches(" {");
    let bare = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
    bare.unwrap_or(line).into()
}

fn frame(line: &str) -> Option<Frame> {
    common::frame(&POSITION.captures(line)?, |_, file| is_library(file)).map(with_path)
}

fn with_path(mut frame: Frame) -> Frame {
    if let Some(url) = frame.file.strip_prefix("file://") {
        let path = url.split('?').next().unwrap_or(url);
        let has_drive = path.as_bytes().get(2) == Some(&b':');
        let path = path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path);
        frame.file = percent_encoding::percent_decode_str(path).decode_utf8_lossy().into();
    } else if let Some(path) = BUNDLED.group(&frame.file) {
        frame.file = path.into();
    }
    frame
}

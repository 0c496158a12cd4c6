//! Python's tracebacks, with chains, groups, syntax errors and faulthandler's dumps.

use super::common::{self, Fit, Link, Place, Traceback, is_indented};
use crate::pattern::Pattern;

pub static START: Pattern =
    Pattern::new(r"^(?:\w+: +| +\+ Exception Group )?Traceback \(most recent call last\):$|^Fatal Python error: ");
pub static FRAME: Pattern = Pattern::new(r#"^[ |]+File "(?<file>.+)", line (?<line>\d+)(?:,? in (?<function>.+))?$"#);
static CHAIN: Pattern =
    Pattern::new(r"^(?:During handling of the above exception|The above exception was the direct cause)");
/// The lines of faulthandler, which lists the innermost frame first.
static DUMP: Pattern =
    Pattern::new(r"^(?:(?:Current thread|Thread) 0x|Stack \(most recent call first|Extension modules:)");
static EXCEPTION: Pattern = Pattern::new(r"^[A-Za-z_][\w.<>]*(?::|$)");
/// What database drivers add to a message.
static DETAIL: Pattern =
    Pattern::new(r"^(?:\[SQL: |\[parameters: |\(Background on this|LINE \d+: |DETAIL: |HINT: | *\^$)");
/// The margin of a group's members.
static MARGIN: Pattern = Pattern::new(r"^ +[|+](?: |$)(.*)");
static MEMBER: Pattern = Pattern::new(r"^ +(?:\+-)?\+-+ (\d+) -+$");
static LIBRARY: Pattern =
    Pattern::new(r"^<|/(?:site|dist)-packages/|/lib(?:64)?/(?:python|pypy)\d|(?i:/c?python[^/]*/lib/)|/\.?venv/bin/");

pub fn is_library(file: &str) -> bool {
    LIBRARY.matches(file)
}

pub fn fit(line: &str, place: &Place) -> Fit {
    let is_group = place.last.trim_start().starts_with(['|', '+']);
    let is_in_frames = is_indented(place.last) && !DETAIL.matches(place.last) || place.last.ends_with("call last):");
    let is_in_frames = is_in_frames || is_indented(place.last) && place.last.ends_with('^') || DUMP.matches(place.last);
    if START.matches(line) {
        return Fit::yes_if(CHAIN.matches(place.last));
    }
    if CHAIN.matches(line) || DUMP.matches(line) || DETAIL.matches(line) {
        return Fit::Yes;
    }
    if is_indented(line) && is_in_frames && place.is_adjacent || CHAIN.matches(place.last) {
        return Fit::Yes;
    }
    if is_in_frames && !is_group && place.is_adjacent && EXCEPTION.matches(line) && !is_logged(line, place) {
        return Fit::Yes;
    }
    Fit::perhaps_if(!place.is_new_message)
}

fn is_logged(line: &str, place: &Place) -> bool {
    place.is_new_message && !common::starts_with_exception(line)
}

pub fn read(lines: &[&str]) -> Traceback {
    if let Some(fatal) = lines.iter().find(|line| line.starts_with("Fatal Python error: ")) {
        return read_dump(fatal, lines);
    }
    let (mut chain, mut link) = (Vec::new(), Link::default());
    // A group stands for its first member, which is printed after it.
    let mut place = 0;
    let mut is_open = false;
    for line in lines {
        let member = MEMBER.group(line);
        let inner = MARGIN.group(line).unwrap_or(line);
        if member.is_some() || CHAIN.matches(inner) {
            chain.insert(place, std::mem::take(&mut link));
            place += usize::from(member != Some("1"));
            is_open = true;
        } else if let Some(found) = FRAME.captures(line) {
            link.frames.extend(common::frame(&found, |_, file| is_library(file)));
            is_open = true;
        } else if is_open && link.summary.is_none() && EXCEPTION.matches(inner) {
            link.summary = Some(inner.into());
        }
    }
    chain.insert(place, link);
    chain.iter_mut().for_each(|link| link.frames.reverse());
    Traceback::of(chain.into_iter())
}

fn read_dump(fatal: &str, lines: &[&str]) -> Traceback {
    let current = lines.iter().position(|line| line.starts_with("Current thread")).unwrap_or(0);
    let frames = lines[current..].iter().skip_while(|line| !FRAME.matches(line)).map_while(|line| FRAME.captures(line));
    let frames = frames.filter_map(|found| common::frame(&found, |_, file| is_library(file))).collect();
    Traceback { summary: Some(fatal.into()), frames }
}

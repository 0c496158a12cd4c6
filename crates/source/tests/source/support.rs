use std::sync::Arc;

use serde_json::{Value, json};
use tabscope_model::{Reveal, Untrusted};
use tabscope_source::{Location, Position, Script, SourceMap, Text, locate};

pub const ORIGIN: &str = "http://shop.test/";
pub const URL: &str = "http://shop.test/app.js";

/// The text without its mark, and where that was.
pub fn marked(text: &str) -> (String, Position) {
    let plain = text.replace('¦', "");
    let position = Text::new(&*plain, None).position_at(text.find('¦').unwrap());
    (plain, position)
}

/// A script without a map.
pub fn script_at(text: &str) -> (Script, Position) {
    let (text, position) = marked(text);
    (Script::new(Position::START, &text, None), position)
}

pub fn position_of(text: &str, part: &str) -> Position {
    Text::new(text, None).position_at(text.find(part).unwrap())
}

pub fn parse_map(map: &Value) -> SourceMap {
    SourceMap::parse(map.to_string().as_bytes(), None, |_| None).unwrap()
}

pub fn mapped(code: &str, map: &Value) -> Script {
    Script::new(Position::START, code, Some(Arc::new(parse_map(map))))
}

/// A map of one file, from pairs of a generated and an original position in their order.
pub fn map_of(path: &str, original: &str, pairs: &[(Position, Position)]) -> Value {
    let (mut mappings, mut last) = (String::new(), [0_i64; 4]);
    for (generated, original) in pairs {
        let ((line, column), (to_line, to_column)) = (generated.zero_based(), original.zero_based());
        let now = [line, column, to_line, to_column].map(i64::from);
        if now[0] > last[0] {
            mappings += &";".repeat((now[0] - last[0]) as usize);
            last[1] = 0;
        }
        mappings.extend([now[1] - last[1], 0, now[2] - last[2], now[3] - last[3]].map(vlq));
        mappings.push(',');
        last = now;
    }
    json!({"version": 3, "sources": [path], "sourcesContent": [original], "mappings": mappings})
}

/// Each line of `code` is led to the start of the code on the original line with the number, from 1, that `lines` has.
pub fn map_by_lines(code: &str, path: &str, original: &str, lines: &[u32]) -> Value {
    let start = |text: &str, line: u32| {
        let text = text.lines().nth(line as usize).unwrap_or_default();
        Position::from_zero_based(line, (text.len() - text.trim_start().len()) as u32)
    };
    let pairs: Vec<_> = (0..).zip(lines).map(|(at, line)| (start(code, at), start(original, line - 1))).collect();
    map_of(path, original, &pairs)
}

fn vlq(number: i64) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let (mut rest, mut text) = (number.unsigned_abs() << 1 | u64::from(number < 0), String::new());
    loop {
        text.push(DIGITS[(rest & 31) as usize | if rest > 31 { 32 } else { 0 }] as char);
        rest >>= 5;
        if rest == 0 {
            return text;
        }
    }
}

pub fn location(script: &Script, running: &str, position: Position) -> Location {
    locate(&position.frame(running, URL, ""), Some(script), ORIGIN)
}

/// Such as `save app.js:3`.
pub fn told(location: &Location) -> String {
    format!("{} {}", plain(&location.function), plain(&location.file_and_line())).trim().into()
}

pub fn plain(text: &Untrusted) -> String {
    text.reveal().into_owned()
}

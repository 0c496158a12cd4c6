//! From a line that a caller names, to the stretches of scripts in which a breakpoint for it could go.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Script;
use crate::paths::is_evaluated_module;
use crate::{FileLine, Function, Position, SourceFile, Text, ends_with_path, without_query};

/// How far into a block its first code is looked for.
const MAX_LINES_INTO_BLOCK: u32 = 20;
/// The code of one line may be spread over several of a script's.
const MAX_GENERATED_LINES: usize = 8;
/// How far the last mapping of a line is taken to reach.
const LAST_MAPPING_COLUMNS: u32 = 80;
/// What routers take out of a module before they serve it.
#[rustfmt::skip]
const SERVER_EXPORTS: [&str; 9] = [
    "loader", "action", "headers", "middleware", "getServerSideProps", "getStaticProps", "getStaticPaths",
    "generateMetadata", "generateStaticParams",
];

/// Why a line has no place for a breakpoint. Each names the file by its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LineError {
    /// The caller's name fits both.
    Ambiguous(String, String),
    /// webpack evaluates the module without a map.
    Compiled,
    /// With the URL of the script, whose own lines can be named.
    WrongMap {
        path: String,
        url: String,
    },
    OnServer(String),
    /// The function that the line is in is not in the script at all.
    LeftOut {
        path: String,
        line: u32,
    },
    TooShort {
        path: String,
        lines: u32,
    },
    NoCode {
        path: String,
        line: u32,
    },
}

/// A script with its URL.
#[derive(Clone, Copy)]
pub struct ScriptAt<'a> {
    pub url: &'a str,
    pub script: &'a Script,
}

/// A script that holds the file that a caller means.
pub struct Candidate<'a> {
    /// Its index among the scripts that were given.
    pub index: usize,
    url: &'a str,
    script: &'a Script,
    /// Without this, the script is itself the file.
    file: Option<&'a SourceFile>,
}

/// A stretch of a script, in which the code of one line of the file begins.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeRange {
    pub range: Range<Position>,
    line: u32,
}

/// The scripts that hold the newest version of the file, and run in this target. `scripts` come oldest first. Empty if
/// none holds the file.
pub fn candidates<'a>(scripts: &[ScriptAt<'a>], wanted: &FileLine) -> Result<Vec<Candidate<'a>>, LineError> {
    let mut found: Vec<_> =
        scripts.iter().enumerate().flat_map(|(index, it)| candidates_in(index, *it, wanted)).collect();
    if found.iter().any(|it| it.file.is_some()) && !wanted.file.contains("://") {
        found.retain(|it| it.file.is_some());
    }
    if found.iter().any(|it| it.path() == wanted.file) {
        found.retain(|it| it.path() == wanted.file);
    }
    let Some(newest) = found.last() else { return Ok(found) };
    let (path, url, text) = (newest.path().to_owned(), newest.url, newest.original_text());
    if let Some(other) = found.iter().find(|other| other.path() != path) {
        return Err(LineError::Ambiguous(other.path().into(), path));
    }
    if newest.file.is_none() && is_evaluated_module(url) {
        return Err(LineError::Compiled);
    }
    // React makes scripts that only stand for a server's, to have their frames in its stacks.
    found.retain(|it| !it.url.contains("://React/"));
    if found.is_empty() {
        return Err(LineError::OnServer(path));
    }
    // An older version of the file has other lines.
    found.retain(|it| it.original_text() == text);
    if found.is_empty() {
        return Err(LineError::NoCode { path, line: wanted.line() });
    }
    found.retain(|it| it.file.is_none_or(|file| it.script.trusts(file)));
    if found.is_empty() {
        return Err(LineError::WrongMap { path, url: without_query(url).into() });
    }
    Ok(found)
}

fn candidates_in<'a>(index: usize, ScriptAt { url, script }: ScriptAt<'a>, wanted: &FileLine) -> Vec<Candidate<'a>> {
    let is_meant = |it: &&SourceFile| ends_with_path(&it.path, &wanted.file) || ends_with_path(&wanted.file, &it.path);
    let files = script.map.iter().flat_map(|map| map.files()).filter(is_meant);
    let mut found: Vec<_> = files.map(|file| Candidate { index, url, script, file: Some(file) }).collect();
    // A document may hold several scripts.
    let lines = script.start.line..=script.position_at(usize::MAX).line;
    let is_inside = script.start == Position::START || lines.contains(&wanted.position.line);
    // Where the map is wrong, a whole URL still leads to the script's own lines.
    let is_mapped = found.iter().filter_map(|it| it.file).any(|it| !wanted.file.contains("://") || script.trusts(it));
    if !is_mapped && wanted.names(url) && is_inside {
        found = vec![Candidate { index, url, script, file: None }];
    }
    found
}

impl FileLine {
    /// Whether the caller's file is the script at this URL itself.
    pub fn names(&self, url: &str) -> bool {
        url == self.file || ends_with_path(without_query(url), &self.file)
    }
}

impl<'a> Candidate<'a> {
    /// All of the file's path, or the script's URL.
    pub fn path(&self) -> &'a str {
        self.file.map_or(without_query(self.url), |file| &file.path)
    }

    fn original_text(&self) -> Option<&'a str> {
        self.file?.text.as_ref().map(Text::as_str)
    }

    /// The file's text, and where that begins.
    fn text(&self) -> Option<(&'a Text, Position)> {
        match self.file {
            Some(file) => Some((file.text.as_ref()?, Position::START)),
            None => Some((&self.script.text, self.script.start)),
        }
    }

    /// Where to look for the first code from a position of the file on, in order. A line that opens a block also stands
    /// for the lines of that block.
    pub fn ranges(&self, from: Position) -> Vec<CodeRange> {
        let following = self.lines_of_block(from).unwrap_or_default().map(|line| Position { line, column: 0 });
        [from].into_iter().chain(following).flat_map(|start| self.ranges_of_line(start)).collect()
    }

    fn lines_of_block(&self, from: Position) -> Option<Range<u32>> {
        let (text, start) = self.text()?;
        let offset = |column| text.offset_of(Position { column, ..from.since(start) });
        let block = text.syntax()?.block_opened_in(&(offset(0)?..offset(u32::MAX)?))?;
        let last_code = text.slice(&(0..block.end - 1)).trim_end().len();
        let end = text.position_at(last_code).after(start).line + 1;
        Some(from.line + 1..end.min(from.line + 1 + MAX_LINES_INTO_BLOCK))
    }

    fn ranges_of_line(&self, from: Position) -> Vec<CodeRange> {
        let (script, line) = (self.script, from.line);
        let Some((map, file)) = script.map.as_ref().zip(self.file) else {
            let end = Position { line: line.saturating_add(1), column: 0 };
            return vec![CodeRange { range: script.outside(from.max(script.start).since(script.start))..end, line }];
        };
        let mappings = map.mappings_into(file).filter(|it| it.original.line == line && it.original >= from);
        let starts: Vec<_> = mappings.map(|mapping| mapping.generated).collect();
        let range = |starts: &[Position]| {
            let (first, last) = (starts.first()?, starts.last()?);
            let end = Position { column: last.column.saturating_add(LAST_MAPPING_COLUMNS), ..*last };
            Some(CodeRange { range: script.outside(*first)..script.outside(end), line })
        };
        starts.chunk_by(|a, b| a.line == b.line).take(MAX_GENERATED_LINES).filter_map(range).collect()
    }

    /// Whether a place at which V8 can stop is on the line of the file that the range is for.
    pub fn is_on_line(&self, range: &CodeRange, stop: Position) -> bool {
        self.position_in_file(stop).is_some_and(|at| at.line == range.line)
    }

    /// Where in the file the code at a position of the script is, if it is from that file.
    pub fn position_in_file(&self, position: Position) -> Option<Position> {
        let Some(file) = self.file else { return Some(position) };
        self.script.original(position).filter(|(_, of, _)| of.id == file.id).map(|(_, _, at)| at)
    }

    /// Why V8 can stop in none of the ranges.
    pub fn error(&self, wanted: &FileLine) -> LineError {
        let (path, line) = (self.path().to_owned(), wanted.line());
        let lines = self.text().map_or(u32::MAX, |(text, start)| start.line.saturating_add(text.line_count()));
        if line > lines {
            return LineError::TooShort { path, lines };
        }
        match self.is_left_out_for_server(wanted.position) {
            Some(true) => LineError::OnServer(path),
            Some(false) => LineError::LeftOut { path, line },
            None => LineError::NoCode { path, line },
        }
    }

    /// `None` unless the line is in a function of whose body the script has nothing.
    fn is_left_out_for_server(&self, position: Position) -> Option<bool> {
        let (map, file) = self.script.map.as_ref().zip(self.file)?;
        let text = file.text.as_ref()?;
        let (syntax, line) = (text.syntax()?, text.line_at(position)?);
        let start = text.offset_of(Position { column: 0, ..position })?;
        let ends = [start + line.len() - line.trim_start().len(), (start + line.trim_end().len()).saturating_sub(1)];
        let originals: Vec<_> = map.mappings_into(file).map(|mapping| mapping.original).collect();
        let mut left_out = ends.into_iter().flat_map(|offset| syntax.functions_around(offset)).filter(|function| {
            let body = text.position_at(function.parameters)..text.position_at(function.span.end - 1);
            !originals.iter().any(|original| body.contains(original))
        });
        let is_for_server =
            |it: &Function| it.uses_server || it.name.as_deref().is_some_and(|name| SERVER_EXPORTS.contains(&name));
        let first = left_out.next()?;
        Some(is_for_server(first) || left_out.any(is_for_server))
    }
}

//! From a file and a line that a caller names to the code that runs there.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_cdp::Session;
use tabscope_cdp::debugger::{Bound, GetPossibleBreakpoints, ScriptParsed, SetBreakpointByUrl};
use tabscope_model::{CallFrame, Untrusted, phrase};
use tokio::time::timeout;

use crate::map::{File, SourceMap};
use crate::paths::{is_evaluated_module, is_library};
use crate::script::{Position, Script, position};
use crate::scripts::{Sources, TIMEOUT};

/// How far into a block its first code is looked for.
const MAX_LINES_INTO_BLOCK: u32 = 20;
/// The code of one line may be spread over several of a script's.
const MAX_GENERATED_LINES: usize = 8;

/// Lines and columns count from 1.
#[derive(Clone, Default)]
pub struct Place {
    /// A script's URL or an original file's path, or the end of either.
    pub file: String,
    pub line: u32,
    pub column: Option<u32>,
}

impl Place {
    /// `file:line` or `file:line:column`. The file may hold colons.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<u32>().ok().filter(|number| *number > 0);
        let (rest, last) = text.trim().rsplit_once(':')?;
        let with_column =
            rest.rsplit_once(':').and_then(|(file, line)| Some((file, number(line)?, Some(number(last)?))));
        let (file, line, column) = with_column.or(number(last).map(|line| (rest, line, None)))?;
        Some(Self { file: file.replace('\\', "/"), line, column })
    }
}

/// Where a breakpoint can be.
pub struct Spot {
    hash: String,
    pub script: Arc<Script>,
    pub frame: CallFrame,
    pub position: Position,
    /// As [`Place::file`], with all of the path.
    pub file: String,
}

impl Spot {
    /// A breakpoint on a hash outlasts a reload.
    pub fn breakpoint(&self, condition: String) -> SetBreakpointByUrl {
        let (line_number, column_number) = (self.frame.line as u32, self.frame.column as u32);
        SetBreakpointByUrl { script_hash: self.hash.clone(), line_number, column_number, condition }
    }
}

/// A script, with one of the files that went into it. Without a map, it is its own file.
struct Holder<'a> {
    parsed: &'a ScriptParsed,
    script: &'a Arc<Script>,
    source: Option<(&'a SourceMap, &'a File)>,
}

impl Holder<'_> {
    fn path(&self) -> &str {
        self.source.map_or_else(|| self.parsed.url.split(['?', '#']).next().unwrap_or_default(), |(_, file)| &file.path)
    }

    fn text(&self) -> Option<&str> {
        self.source.and_then(|(map, file)| map.text_of(file))
    }

    fn line(&self, line: u32) -> Option<&str> {
        match self.source {
            Some((map, file)) => map.line_of(file, line),
            None => self.script.line(line.checked_sub(self.script.start.0)?),
        }
    }

    /// React makes scripts that only stand for a server's, to have their frames in its stacks.
    fn is_on_server(&self) -> bool {
        self.parsed.url.contains("://React/")
    }
}

impl Sources<'_> {
    /// The spots in these scripts for a place, or why it has none. Empty if none of them holds the file. Needs the
    /// debugger on.
    pub async fn spots(
        self,
        session: &Session,
        scripts: &[Arc<ScriptParsed>],
        place: &Place,
    ) -> Result<Vec<Spot>, Untrusted> {
        let may_hold =
            |it: &&Arc<ScriptParsed>| !is_library(&it.url) || is_library(&place.file) || names(&it.url, &place.file);
        let parsed: Vec<_> = scripts.iter().filter(may_hold).collect();
        let loaded = join_all(parsed.iter().map(|script| timeout(TIMEOUT * 2, self.load(session, script)))).await;
        let scripts = parsed.iter().zip(&loaded).filter_map(|(parsed, script)| Some((*parsed, script.as_ref().ok()?)));
        let mut holders: Vec<_> = scripts.flat_map(|(parsed, script)| holders_in(parsed, script, place)).collect();
        if holders.iter().any(|it| it.source.is_some()) && !place.file.contains("://") {
            holders.retain(|it| it.source.is_some());
        }
        if holders.iter().any(|it| it.path() == place.file) {
            holders.retain(|it| it.path() == place.file);
        }
        let Some(newest) = holders.last() else { return Ok(Vec::new()) };
        if let Some(other) = holders.iter().find(|other| other.path() != newest.path()) {
            return Err(phrase!("it could be any of {}, {}; give more of the path", other.path(), newest.path()));
        }
        if newest.source.is_none() && is_evaluated_module(&newest.parsed.url) {
            return Err(
                "that module is compiled and has no source map; set webpack's devtool to eval-source-map".into()
            );
        }
        let mut spots = Vec::new();
        // An older version of the file has other lines.
        for holder in holders.iter().filter(|it| !it.is_on_server() && it.text() == newest.text()) {
            spots.extend(self.spot_in(session, holder, place).await);
        }
        match newest {
            _ if !spots.is_empty() => Ok(spots),
            _ if holders.iter().all(Holder::is_on_server) => Err(phrase!("{} runs on the server", newest.path())),
            Holder { source: None, script, .. } if newest.line(place.line - 1).is_none() => {
                Err(phrase!("{} has only {} lines", newest.path(), script.start.0 + script.line_count()))
            }
            _ => Err(phrase!("line {} of {} has no code that runs", place.line, newest.path())),
        }
    }

    /// A line that only opens a block stands for the first code in that block.
    async fn spot_in(self, session: &Session, holder: &Holder<'_>, place: &Place) -> Option<Spot> {
        let first = place.line - 1;
        let opens_block = holder.line(first).is_some_and(|line| line.trim_end().ends_with('{'));
        let is_inside =
            |line: &u32| opens_block && holder.line(*line).is_some_and(|it| !it.trim_start().starts_with('}'));
        let following = (place.line..place.line.saturating_add(MAX_LINES_INTO_BLOCK)).take_while(is_inside);
        let starts: Vec<_> =
            [(first, place.column.unwrap_or(1) - 1)].into_iter().chain(following.map(|line| (line, 0))).collect();
        for start in starts {
            let Some((line, column)) = first_stop(session, holder, start).await else { continue };
            let ScriptParsed { url, script_id, hash, .. } = holder.parsed;
            let frame =
                CallFrame { script_id: script_id.clone(), ..CallFrame::of("", url, line.into(), column.into()) };
            let position = position(&frame, Some(holder.script), &self.origin());
            return Some(Spot {
                hash: hash.clone(),
                script: holder.script.clone(),
                frame,
                position,
                file: holder.path().into(),
            });
        }
        None
    }
}

fn holders_in<'a>(parsed: &'a ScriptParsed, script: &'a Arc<Script>, place: &Place) -> Vec<Holder<'a>> {
    let is_meant = |file: &File| ends_with_path(&file.path, &place.file) || ends_with_path(&place.file, &file.path);
    let sources = script.map.iter().flat_map(|map| map.files().iter().map(move |file| (&**map, file)));
    let mapped: Vec<_> =
        sources.filter(|(_, file)| is_meant(file)).map(|it| Holder { parsed, script, source: Some(it) }).collect();
    // A document may hold several scripts.
    let is_inside = script.start == (0, 0) || (parsed.start_line..=parsed.end_line).contains(&(place.line - 1));
    if mapped.is_empty() && names(&parsed.url, &place.file) && is_inside {
        vec![Holder { parsed, script, source: None }]
    } else {
        mapped
    }
}

/// The first place on a line of the file, from a column on, at which the debugger can stop.
async fn first_stop(session: &Session, holder: &Holder<'_>, (line, column): (u32, u32)) -> Option<(u32, u32)> {
    let script = holder.script;
    let spans: Vec<_> = match holder.source {
        None => vec![((line, column).max(script.start), (line.saturating_add(1), 0))],
        Some((map, file)) => {
            let mut tokens = map.tokens_in(file, line..=line);
            tokens.retain(|token| token.get_src_col() >= column);
            let lines = tokens.chunk_by(|a, b| a.get_dst_line() == b.get_dst_line()).take(MAX_GENERATED_LINES);
            let ends = lines.filter_map(|tokens| Some((tokens.first()?.get_dst(), tokens.last()?.get_dst())));
            ends.map(|(first, (line, last))| {
                (script.in_document(first), script.in_document((line, last.saturating_add(80))))
            })
            .collect()
        }
    };
    for (start, end) in spans {
        let bound = |(line_number, column_number)| Bound {
            script_id: holder.parsed.script_id.clone(),
            line_number,
            column_number,
        };
        // A script whose top level has been collected may refuse. The start of the span is the best guess then.
        let found = session.call(GetPossibleBreakpoints { start: bound(start), end: bound(end) }).await;
        let stops =
            found.map_or(vec![start], |it| it.locations.iter().map(|it| (it.line_number, it.column_number)).collect());
        let is_on_line = |stop: &(u32, u32)| match holder.source {
            Some((map, file)) => {
                map.origin(script.in_script(*stop)).is_some_and(|(of, at)| (of.id, at.0) == (file.id, line))
            }
            None => stop.0 == line,
        };
        if let Some(stop) = stops.into_iter().find(is_on_line) {
            return Some(stop);
        }
    }
    None
}

fn names(url: &str, file: &str) -> bool {
    url == file || ends_with_path(url.split(['?', '#']).next().unwrap_or_default(), file)
}

pub(crate) fn ends_with_path(path: &str, end: &str) -> bool {
    let end = end.trim_start_matches("./").trim_start_matches('/');
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

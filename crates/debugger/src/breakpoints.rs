//! From a file and a line that a caller names, to breakpoints in the code that runs there.

use std::sync::Arc;

use tabscope_cdp::debugger::{Bound, GetPossibleBreakpoints, RemoveBreakpoint, ScriptParsed, SetBreakpointByUrl};
use tabscope_cdp::{Error, Session};
use tabscope_model::CallFrame;
use tabscope_source::{Candidate, FileLine, LineError, Position, Script, ScriptAt, candidates};

use crate::Debugger;

/// A script that V8 has announced, with its text and its map.
#[derive(Clone)]
pub struct LoadedScript {
    pub parsed: Arc<ScriptParsed>,
    pub script: Arc<Script>,
}

/// Where a breakpoint can be.
pub struct BreakSite {
    pub loaded: LoadedScript,
    pub position: Position,
    /// As [`FileLine::file`], with all of the path.
    pub file: String,
}

/// Dropping it removes it.
pub struct Breakpoint {
    session: Session,
    id: String,
}

impl BreakSite {
    pub fn frame(&self) -> CallFrame {
        self.position.frame("", &self.loaded.parsed.url, &self.loaded.parsed.script_id)
    }
}

impl Debugger {
    /// The sites for a line in these scripts, which come oldest first. Empty if none of them holds the file. Needs the
    /// debugger on.
    pub async fn break_sites(&self, scripts: &[LoadedScript], wanted: &FileLine) -> Result<Vec<BreakSite>, LineError> {
        let with_urls: Vec<_> = scripts.iter().map(|it| ScriptAt { url: &it.parsed.url, script: &it.script }).collect();
        let (candidates, mut sites) = (candidates(&with_urls, wanted)?, Vec::new());
        for candidate in &candidates {
            let loaded = &scripts[candidate.index];
            if let Some(position) = self.first_stop(&loaded.parsed.script_id, candidate, wanted.position).await {
                sites.push(BreakSite { loaded: loaded.clone(), position, file: candidate.path().into() });
            }
        }
        match candidates.last() {
            Some(newest) if sites.is_empty() => Err(newest.error(wanted)),
            _ => Ok(sites),
        }
    }

    /// The first place at which V8 can stop, from a position of the candidate's file on.
    async fn first_stop(&self, script_id: &str, candidate: &Candidate<'_>, from: Position) -> Option<Position> {
        let bound = |position: Position| {
            let (line_number, column_number) = position.zero_based();
            Bound { script_id: script_id.into(), line_number, column_number }
        };
        for code in candidate.ranges(from) {
            let ask = GetPossibleBreakpoints { start: bound(code.range.start), end: bound(code.range.end) };
            let stops = match self.session().call(ask).await {
                Ok(it) => {
                    it.locations.iter().map(|at| Position::from_zero_based(at.line_number, at.column_number)).collect()
                }
                // A script whose top level has been collected may refuse. The start of the range is the best guess then.
                Err(_) => vec![code.range.start],
            };
            if let Some(stop) = stops.into_iter().find(|stop| candidate.is_on_line(&code, *stop)) {
                return Some(stop);
            }
        }
        None
    }

    /// An empty condition always holds. The breakpoint is on the script's hash, and so outlasts a reload. `None` if the
    /// site has one already.
    pub async fn set_breakpoint(&self, site: &BreakSite, condition: String) -> Result<Option<Breakpoint>, Error> {
        let (line_number, column_number) = site.position.zero_based();
        let script_hash = site.loaded.parsed.hash.clone();
        match self.session().call(SetBreakpointByUrl { script_hash, line_number, column_number, condition }).await {
            Ok(set) => Ok(Some(Breakpoint { session: self.session().clone(), id: set.breakpoint_id })),
            Err(error) if error.says("already exists") => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Breakpoint {
    /// As a pause names it.
    pub fn id(&self) -> &str {
        &self.id
    }
}

impl Drop for Breakpoint {
    fn drop(&mut self) {
        self.session.call(RemoveBreakpoint { breakpoint_id: std::mem::take(&mut self.id) }).ignore();
    }
}

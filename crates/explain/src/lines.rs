//! The breakpoints for the lines of `at`, and the runs that they have caught.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::debugger::{Bound, GetPossibleBreakpoints};
use tabscope_debugger::{BreakSite, Breakpoint, LoadedScript};
use tabscope_model::{CallFrame, Reveal, Time};
use tabscope_scripts::Sources;
use tabscope_source::{FileLine, LineError, Position, ScriptAt, candidates, is_library};

use crate::notes::Observation;
use crate::operand::{Operand, operands_at};
use crate::remote::Remote;
use crate::runs::{self, Caught, Reading};

/// How many lines away a variable may be used, to be shown.
pub(crate) const REACH: u32 = 6;
/// Of one line in one step.
const MAX_RUNS: usize = 200;
/// A line gets so many runs even after its pauses have held the step up for `MAX_TIME`.
const MIN_RUNS: usize = 30;
const MAX_TIME: Duration = Duration::from_millis(1500);

/// A line of `at` that cannot be stopped at.
pub struct UnboundLine {
    pub line: FileLine,
    pub why: Unbound,
}

pub enum Unbound {
    /// No script that has loaded holds its file.
    NotLoaded,
    HasLogpoint,
    Line(LineError),
}

/// What a pause at one place means for one line.
#[derive(Clone)]
pub(crate) struct Hit {
    /// Its index among the lines.
    line: usize,
    /// Where the line is in the script.
    position: Position,
    /// Otherwise the place is where its statement begins, which may skip the line.
    is_certain: bool,
    pub operands: Arc<[Operand]>,
}

struct Stop {
    frame: CallFrame,
    breakpoint: Breakpoint,
    hits: Vec<Hit>,
}

#[derive(Default)]
pub(crate) struct Lines {
    stops: Vec<Stop>,
    /// For each line.
    runs: Vec<Vec<Caught>>,
    time: Duration,
    has_stopped: bool,
}

impl Lines {
    pub async fn bind(remote: &Remote, wanted: &[FileLine]) -> (Self, Vec<UnboundLine>) {
        let (mut lines, mut unbound) = (Self::default(), Vec::new());
        for (index, line) in wanted.iter().enumerate() {
            lines.runs.push(Vec::new());
            if let Err(why) = lines.bind_line(remote, index, line).await {
                unbound.push(UnboundLine { line: line.clone(), why });
            }
        }
        (lines, unbound)
    }

    /// V8 stops only at statements and calls. So a line within a statement may have no stop, or one that is skipped.
    async fn bind_line(&mut self, remote: &Remote, line: usize, wanted: &FileLine) -> Result<(), Unbound> {
        let sites = Sources::of(&remote.page).break_sites(&remote.debugger, &remote.debugger.scripts(), wanted).await;
        let (mut sites, error) = match sites {
            Ok(sites) => (sites, Unbound::NotLoaded),
            Err(error @ LineError::NoCode { .. }) => (Vec::new(), Unbound::Line(error)),
            Err(error) => return Err(Unbound::Line(error)),
        };
        let mut places = Vec::new();
        for (site, position, is_certain) in statement_sites(remote, wanted).await {
            let is_in_script = |own: &BreakSite| own.loaded.parsed.script_id == site.loaded.parsed.script_id;
            let function_of = |site: &BreakSite| site.loaded.script.parameters_at(site.position);
            // A line that opens a function stands for that, and not for the statement that makes it.
            if sites.iter().any(|own| is_in_script(own) && function_of(own) != function_of(&site)) {
                continue;
            }
            // A statement that begins on the line tells of each of its runs.
            sites.retain(|own| !is_in_script(own) || !is_certain && own.position != site.position);
            places.push((site, position, is_certain));
        }
        places
            .extend(sites.into_iter().map(|site| (site.position, site)).map(|(position, site)| (site, position, true)));
        if places.is_empty() {
            return Err(error);
        }
        for (site, position, is_certain) in places {
            let hit =
                Hit { line, position, is_certain, operands: operands_at(&site.loaded.script, position, REACH).into() };
            if let Some(stop) = self.stops.iter_mut().find(|stop| stop.frame == site.frame()) {
                stop.hits.push(hit);
                continue;
            }
            let breakpoint = remote.debugger.set_breakpoint(&site, String::new()).await.ok().flatten();
            self.stops.push(Stop {
                frame: site.frame(),
                breakpoint: breakpoint.ok_or(Unbound::HasLogpoint)?,
                hits: vec![hit],
            });
        }
        Ok(())
    }

    /// For a pause at these breakpoints.
    pub fn hits(&self, ids: &[String]) -> Vec<Hit> {
        let stops = self.stops.iter().filter(|stop| ids.iter().any(|id| id == stop.breakpoint.id()));
        stops.flat_map(|stop| stop.hits.clone()).collect()
    }

    pub fn add(&mut self, hit: &Hit, time: Time, mut frames: Vec<CallFrame>, readings: Vec<Reading>) {
        let (Some(runs), Some(top)) = (self.runs.get_mut(hit.line), frames.first_mut()) else { return };
        *top = hit.position.frame(&top.function.reveal(), &top.url.reveal(), &top.script_id);
        // The statement that has just begun has now come to the line.
        runs.pop_if(|last| hit.is_certain && !last.is_certain);
        runs.push(Caught { time, frames, is_certain: hit.is_certain, readings });
    }

    /// Counts the time of a pause, and stops no more at the lines that have had their share.
    pub fn spend(&mut self, time: Duration) {
        self.time += time;
        let limit = if self.time > MAX_TIME { MIN_RUNS } else { MAX_RUNS };
        for stop in &mut self.stops {
            let before = stop.hits.len();
            stop.hits.retain(|hit| self.runs.get(hit.line).is_some_and(|runs| runs.len() < limit));
            self.has_stopped |= stop.hits.len() < before;
        }
        self.stops.retain(|stop| !stop.hits.is_empty());
    }

    /// The runs since the last call that are worth telling, and whether later ones may have been missed.
    pub fn take_runs(&mut self) -> (Vec<Observation>, bool) {
        let told = self.runs.iter_mut().flat_map(|caught| runs::telling(std::mem::take(caught))).collect();
        (told, std::mem::take(&mut self.has_stopped))
    }
}

/// In each script that has the line within a statement: the stop before that statement, the line's position, and
/// whether the statement begins on it.
async fn statement_sites(remote: &Remote, wanted: &FileLine) -> Vec<(BreakSite, Position, bool)> {
    // A column names one place, and the stop that V8 has there.
    if wanted.position.zero_based().1 > 0 {
        return Vec::new();
    }
    let mut parsed = remote.debugger.scripts();
    parsed.retain(|it| !is_library(&it.url) || is_library(&wanted.file) || wanted.names(&it.url));
    let ends: Vec<_> = parsed.iter().map(|it| Position::END.frame("", &it.url, &it.script_id)).collect();
    let scripts = parsed.into_iter().zip(remote.scripts_of(&ends).await);
    let loaded: Vec<_> =
        scripts.filter_map(|(parsed, script)| Some(LoadedScript { parsed, script: script? })).collect();
    let with_urls: Vec<_> = loaded.iter().map(|it| ScriptAt { url: &it.parsed.url, script: &it.script }).collect();
    let mut sites = Vec::new();
    for candidate in candidates(&with_urls, wanted).unwrap_or_default() {
        let find = async {
            let (loaded, code) = (loaded.get(candidate.index)?, candidate.ranges(wanted.position).into_iter().next()?);
            let position = code.range.start;
            let (statement, begins_on_line) = loaded.script.statement_at(position)?;
            let bound = |position: Position| {
                let (line_number, column_number) = position.zero_based();
                Bound { script_id: loaded.parsed.script_id.clone(), line_number, column_number }
            };
            let ask = GetPossibleBreakpoints { start: bound(statement.start), end: bound(statement.end) };
            let stops = remote.session.call(ask).await.ok()?.locations;
            let stops: Vec<_> =
                stops.iter().map(|at| Position::from_zero_based(at.line_number, at.column_number)).collect();
            let stop = loaded.script.opening_stop(statement.start, &stops)?;
            let site = BreakSite { loaded: loaded.clone(), position: stop, file: candidate.path().into() };
            Some((site, position, begins_on_line))
        };
        sites.extend(find.await);
    }
    sites
}

//! Which of the app's functions ran, and which of their branches did not.

use std::ops::Range;
use std::sync::Arc;

use tabscope_cdp::profiler::{CoverageRange, FunctionCoverage, ScriptCoverage};
use tabscope_model::{CallFrame, Reveal};
use tabscope_source::{Location, Position, Script, is_hook, is_library};

use crate::remote::Remote;

/// More would take long to name, and are not shown.
const MAX_LOCATED: usize = 150;

#[derive(Default)]
pub struct Coverage {
    /// But for components and the nameless callbacks in them. Those with a name come first.
    pub ran: Vec<CalledFunction>,
    /// The start of each branch that was reached and not taken. Its source line begins there.
    pub not_run: Vec<Location>,
    /// Whether any of the app's code ran at all.
    pub has_run: bool,
}

pub struct CalledFunction {
    pub position: Location,
    pub count: u64,
    /// It has branches, and was compiled before they were counted.
    pub hides_branches: bool,
}

/// A function that ran, or the start of a branch that did not.
struct Found {
    frame: CallFrame,
    script: Arc<Script>,
    count: u64,
    hides_branches: bool,
}

pub(crate) async fn read(remote: &Remote, mut scripts: Vec<ScriptCoverage>) -> Coverage {
    scripts.retain(|script| script.functions.iter().any(|function| runs(function) > 0));
    let own_url = |script: &ScriptCoverage| remote.url_of(&script.script_id).filter(|url| !is_library(url));
    let own: Vec<_> = scripts.iter().filter_map(|script| Some((script, own_url(script)?))).collect();
    let ends: Vec<_> = own.iter().map(|(script, url)| Position::END.frame("", url, &script.script_id)).collect();
    let (mut functions, mut branches) = (Vec::new(), Vec::new());
    for ((covered, url), script) in own.iter().zip(remote.scripts_of(&ends).await) {
        let Some(script) = script else { continue };
        for (function, start) in own_functions(covered, &script) {
            let found = |position: Position, hides_branches| Found {
                frame: position.frame(&function.function_name, url, &covered.script_id),
                script: script.clone(),
                count: runs(function),
                hides_branches,
            };
            functions.push(found(start, !function.is_block_coverage && script.has_branches(start)));
            let untaken = function.ranges.iter().filter(|range| range.count == 0);
            let starts = untaken.filter_map(|range| script.first_code_in(span_of(&script, range)));
            branches.extend(starts.map(|start| found(start, false)));
        }
    }
    let mut coverage = Coverage::default();
    for (position, found) in locate(remote, functions).await {
        coverage.has_run = true;
        let name = position.function.reveal();
        if is_readable(&position) && !is_part_of_render(&name, &found.script, Position::of_frame(&found.frame)) {
            coverage.ran.push(CalledFunction { position, count: found.count, hides_branches: found.hides_branches });
        }
    }
    coverage.ran.sort_by_key(|function| function.position.function.is_empty());
    let mut branches = locate(remote, branches).await;
    branches.retain(|(location, _)| is_readable(location));
    branches.dedup_by_key(|(location, _)| (location.path.clone(), location.line()));
    branches.sort_by_cached_key(|(location, found)| {
        is_part_of_render(&location.function.reveal(), &found.script, Position::of_frame(&found.frame))
    });
    for (location, Found { frame, script, .. }) in branches {
        coverage.not_run.push(Location { source_line: script.excerpt_from(Position::of_frame(&frame)), ..location });
    }
    coverage
}

/// Those of the app that ran, each with the position of its parameters. The top level of the script and the nameless
/// callbacks of a render are left out.
fn own_functions<'a>(covered: &'a ScriptCoverage, script: &Script) -> Vec<(&'a FunctionCoverage, Position)> {
    let ran = covered.functions.iter().filter(|function| runs(function) > 0);
    let spans = ran.filter_map(|function| Some((function, span_of(script, function.ranges.first()?))));
    let own: Vec<_> = spans.filter(|(_, span)| script.is_own_at(span.start)).take(MAX_LOCATED).collect();
    let is_in_render = |position: Position| {
        let mut around = own.iter().filter(|(_, span)| span.contains(&position));
        around.any(|(function, span)| is_part_of_render(&function.function_name, script, span.start))
    };
    let told = own.iter().filter(|(function, span)| {
        !function.function_name.is_empty() || span.start != script.start() && !is_in_render(span.start)
    });
    told.map(|(function, span)| (*function, script.parameters_at(span.start).unwrap_or(span.start))).collect()
}

/// Those that are in the app's own code.
async fn locate(remote: &Remote, mut found: Vec<Found>) -> Vec<(Location, Found)> {
    found.truncate(MAX_LOCATED);
    let frames: Vec<_> = found.iter().map(|it| it.frame.clone()).collect();
    remote.locate(&frames).await.into_iter().zip(found).filter_map(|(at, found)| Some((at?, found))).collect()
}

fn span_of(script: &Script, range: &CoverageRange) -> Range<Position> {
    script.position_after_units(range.start_offset)..script.position_after_units(range.end_offset)
}

/// In a minified bundle without a map, the app's code cannot be told from that of its libraries.
fn is_readable(location: &Location) -> bool {
    location.is_mapped || location.column() < 1000
}

fn runs(function: &FunctionCoverage) -> u64 {
    function.ranges.first().map_or(0, |whole| whole.count)
}

/// A component, a hook, a compiled template or a bundler's wrapper. Renders are told by themselves.
fn is_part_of_render(name: &str, script: &Script, position: Position) -> bool {
    if name.contains('/') || name == "the template" {
        return true;
    }
    let name = name.rsplit('.').next().unwrap_or_default();
    is_hook(name)
        || name.starts_with(char::is_uppercase) && !name.ends_with("_listener")
        || name.starts_with("get ")
        || script.has_made_up(name, position)
}

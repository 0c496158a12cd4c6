//! All that a page's servers have printed.

use std::collections::HashMap;

use tabscope_channel::Level;
use tabscope_model::Untrusted;
use tabscope_page::Page;
use tabscope_source::Location;

use crate::follower::{connect, links_of, local_requests, sync};
use crate::notes::{Note, location_of};
use crate::record::Line;
use crate::secrets::teach_queries;

#[derive(Default)]
pub struct ServerOutput {
    /// The command of each server, with its ports and whether it still runs.
    pub servers: Vec<(Untrusted, Vec<u16>, bool)>,
    pub lines: Vec<OutputLine>,
    pub dropped: usize,
    /// A runner is of another version of tabscope.
    pub has_foreign_runner: bool,
}

pub struct OutputLine {
    pub level: Level,
    pub summary: Untrusted,
    /// With its traceback.
    pub text: Untrusted,
    pub stack: Vec<Location>,
    /// Seconds since 1970.
    pub wall_time: f64,
    /// The reqid of the page's request that wrote it, and whether that is only a match by time.
    pub request: Option<(u32, bool)>,
}

/// Of the servers that the page has used or, if it has used none, of all.
pub async fn output_of(page: &Page) -> ServerOutput {
    /// Older lines are not matched to requests.
    const MAX_MATCHED: usize = 300;
    connect(page).await;
    let Some(links) = links_of(page) else { return ServerOutput::default() };
    sync(page, &links, true).await;
    let (requests, record) = (local_requests(page), links.record.borrow());
    teach_queries(page, &record.traces.values().collect::<Vec<_>>());
    let mut used: Vec<_> = requests.iter().flat_map(|request| record.runners_of(request)).collect();
    // One that listens nowhere may be the page's server, started anew and failing.
    let is_alone = used.is_empty();
    let unknown = record.runners.iter().filter(|(_, it)| is_alone || !it.has_gone && it.ports.is_empty());
    used.extend(unknown.map(|(id, _)| *id));
    used.sort_unstable();
    used.dedup();
    let by_trace: HashMap<_, _> =
        requests.iter().flat_map(|it| record.traces_of(it).into_iter().map(|trace| (&trace.id, it.id))).collect();
    let lines: Vec<_> = record.lines.iter().filter(|line| used.contains(&line.runner)).collect();
    let first_matched = lines.len().saturating_sub(MAX_MATCHED);
    let line = |(at, line): (usize, &&Line)| {
        let (note, entry) = (Note::of_output(&line.output, line.number), &line.output.entry);
        let claim = if at < first_matched { None } else { record.claim_of(line) };
        let request = match claim {
            Some(claim) => claim.trace.as_ref().and_then(|id| by_trace.get(id)).map(|id| (*id, false)),
            None if entry.level > Level::Log && at >= first_matched => {
                record.request_at(line, &requests).map(|it| (it.id, true))
            }
            None => None,
        };
        let stack = match claim {
            Some(claim) if note.stack.is_empty() => claim.stack.iter().map(location_of).collect(),
            _ => note.stack,
        };
        let (level, wall_time) = (claim.map_or(entry.level, |it| it.level.max(entry.level)), entry.time / 1000.0);
        OutputLine { level, summary: note.summary, text: entry.text.as_str().into(), stack, wall_time, request }
    };
    let runners = || used.iter().filter_map(|id| record.runners.get(id)).filter(|it| !it.is_foreign);
    ServerOutput {
        servers: runners()
            .map(|it| (it.about.command.as_str().into(), it.ports.iter().copied().collect(), !it.has_gone))
            .collect(),
        lines: lines.iter().enumerate().map(line).collect(),
        dropped: runners().map(|runner| runner.dropped_lines).sum(),
        has_foreign_runner: record.runners.values().any(|runner| runner.is_foreign),
    }
}

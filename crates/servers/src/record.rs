//! All that the runners have told. Each item has a number in the order of arrival, by which a page knows what is new.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use tabscope_channel::{About, Event, EventKind, Level, News, Notes, Output, Place, Stop};

use crate::rewritten::RewrittenScripts;

const MAX_TRACES: usize = 3000;
const MAX_TRACE_BYTES: usize = 32 << 20;
const MAX_NOTE_BYTES: usize = 48 << 20;
const NOTES_OVERHEAD_BYTES: usize = 100;
const MAX_LINES: usize = 5000;
const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_CLAIMS: usize = MAX_LINES;
const MAX_CLAIM_BYTES: usize = 2000;
const MAX_HINTS: usize = 50;
/// The runner reads a line within so many milliseconds of its writing.
const MAX_DELAY_MS: f64 = 1000.0;
const MAX_LIFE_EVENTS: usize = 500;
const MAX_RUNNERS: usize = 50;

pub(crate) type RunnerId = u32;

#[derive(Default)]
pub(crate) struct Runner {
    pub about: About,
    /// Those on which it has ever listened.
    pub ports: BTreeSet<u16>,
    pub open_ports: BTreeSet<u16>,
    pub has_gone: bool,
    /// It is of a tabscope with other messages.
    pub is_foreign: bool,
    pub environment: Vec<(String, String)>,
    pub dropped_lines: usize,
    pub rewritten: Arc<RewrittenScripts>,
}

/// What one request did in one Node process.
pub(crate) struct Trace {
    pub id: String,
    pub runner: RunnerId,
    pub events: Vec<(u64, Event)>,
    /// Those of recorded calls, each with its time. Those that had to make room are empty.
    pub notes: Vec<(f64, Arc<str>)>,
    bytes: usize,
}

pub(crate) struct Line {
    pub number: u64,
    pub runner: RunnerId,
    pub output: Output,
    bytes: usize,
}

/// A text that a request is known to have written.
pub(crate) struct Claim {
    time: f64,
    text: String,
    first_line_bytes: usize,
    pub level: Level,
    /// `None` for a request that nobody follows.
    pub trace: Option<String>,
    pub stack: Vec<Place>,
}

impl Claim {
    fn new(time: f64, text: &str) -> Self {
        let text = text.trim();
        let text = text[..text.floor_char_boundary(MAX_CLAIM_BYTES)].to_owned();
        let first_line_bytes = text.find('\n').unwrap_or(text.len());
        Self { time, text, first_line_bytes, level: Level::Log, trace: None, stack: Vec::new() }
    }

    /// A program between the server and the runner may have put a prefix before the line.
    fn is_of(&self, line: &Line) -> bool {
        let (summary, (first, rest)) = (line.output.entry.summary.trim(), self.text.split_at(self.first_line_bytes));
        !first.is_empty() && summary.ends_with(first)
            || !rest.is_empty() && !summary.is_empty() && self.text.contains(summary)
    }

    /// Gives its line its level and its place, and whether this was that line.
    fn level_up(&self, line: &mut Line) -> bool {
        let is_own = (self.time - line.output.entry.time).abs() < MAX_DELAY_MS && self.is_of(line);
        if is_own {
            line.output.entry.level = line.output.entry.level.max(self.level);
            if line.output.stack.is_empty() {
                line.output.stack.clone_from(&self.stack);
            }
        }
        is_own
    }
}

pub(crate) enum Life {
    Listening { time: f64, port: u16 },
    Stopped(Stop),
    Exited { time: f64, how: String, is_failure: bool },
}

#[derive(Default)]
pub(crate) struct Record {
    pub runners: BTreeMap<RunnerId, Runner>,
    pub traces: HashMap<String, Trace>,
    pub lines: VecDeque<Line>,
    pub claims: VecDeque<Claim>,
    pub lives: VecDeque<(u64, RunnerId, Life)>,
    pub last_number: u64,
    /// The levels and places of the last lines that Node's console wrote in no request.
    hints: VecDeque<Claim>,
    trace_order: VecDeque<String>,
    trace_bytes: usize,
    /// A trace, the index of some of its notes, and their size.
    note_order: VecDeque<(String, usize, usize)>,
    note_bytes: usize,
    line_bytes: usize,
}

impl Record {
    pub fn add_runner(&mut self) -> RunnerId {
        let id = self.runners.keys().next_back().map_or(1, |last| last + 1);
        if self.runners.len() >= MAX_RUNNERS {
            self.runners.extract_if(.., |_, runner| runner.has_gone).next();
        }
        self.runners.insert(id, Runner::default());
        id
    }

    /// `bytes` is the size of the message.
    pub fn add(&mut self, id: RunnerId, news: News, bytes: usize) {
        let Some(runner) = self.runners.get_mut(&id) else { return };
        self.last_number += 1;
        match news {
            News::About(about) => runner.about = about,
            News::OtherProtocol => runner.is_foreign = true,
            News::Done { .. } => {}
            News::Environment(variables) => runner.environment.extend(variables),
            News::Output(output) => self.add_line(Line { number: self.last_number, runner: id, output, bytes }),
            News::Claimed { time, text } => self.add_claim(Claim::new(time, &text)),
            News::Leveled { time, text, level, stack } => {
                let hint = Claim { level, stack, ..Claim::new(time, &text) };
                self.lines.iter_mut().rev().take(MAX_HINTS).any(|line| hint.level_up(line));
                self.hints.push_back(hint);
                self.hints.drain(..self.hints.len().saturating_sub(MAX_HINTS));
            }
            News::Listening { time, port } => {
                runner.ports.insert(port);
                runner.open_ports.insert(port);
                self.add_life(id, Life::Listening { time, port });
            }
            News::Stopped(stop) => {
                runner.open_ports.retain(|port| stop.is_shared || !stop.ports.contains(port));
                self.add_life(id, Life::Stopped(stop));
            }
            News::Exited { time, how, is_failure } => self.add_life(id, Life::Exited { time, how, is_failure }),
            News::Event { request, event } => self.add_event(id, request, event, bytes),
            News::Rewritten(script) => Arc::make_mut(&mut runner.rewritten).add(script),
            News::Notes(notes) => self.add_notes(notes),
        }
    }

    fn add_line(&mut self, mut line: Line) {
        self.hints.iter().rev().any(|hint| hint.level_up(&mut line));
        self.line_bytes += line.bytes;
        self.lines.push_back(line);
        while (self.lines.len() > MAX_LINES || self.line_bytes > MAX_LINE_BYTES)
            && let Some(dropped) = self.lines.pop_front()
        {
            self.line_bytes -= dropped.bytes;
            self.runners.entry(dropped.runner).and_modify(|runner| runner.dropped_lines += 1);
        }
    }

    fn add_claim(&mut self, claim: Claim) {
        self.claims.push_back(claim);
        self.claims.drain(..self.claims.len().saturating_sub(MAX_CLAIMS));
    }

    fn add_life(&mut self, runner: RunnerId, life: Life) {
        self.lives.push_back((self.last_number, runner, life));
        self.lives.drain(..self.lives.len().saturating_sub(MAX_LIFE_EVENTS));
    }

    fn add_event(&mut self, runner: RunnerId, id: String, event: Event, bytes: usize) {
        if let EventKind::Logged { text, level, message } = &event.kind {
            let text = &message.iter().chain([text]).cloned().collect::<Vec<_>>().join("\n");
            let stack = event.stack.clone();
            self.add_claim(Claim { level: *level, trace: Some(id.clone()), stack, ..Claim::new(event.time, text) });
        }
        if matches!(event.kind, EventKind::Began { .. }) {
            self.trace_order.push_back(id.clone());
            self.traces
                .insert(id.clone(), Trace { id: id.clone(), runner, events: Vec::new(), notes: Vec::new(), bytes: 0 });
        }
        let Some(trace) = self.traces.get_mut(&id) else { return };
        trace.events.push((self.last_number, event));
        trace.bytes += bytes;
        self.trace_bytes += bytes;
        while (self.traces.len() > MAX_TRACES || self.trace_bytes > MAX_TRACE_BYTES)
            && let Some(oldest) = self.trace_order.pop_front()
        {
            self.trace_bytes -= self.traces.remove(&oldest).map_or(0, |trace| trace.bytes);
        }
    }

    fn add_notes(&mut self, Notes { request, time, notes }: Notes) {
        let Some(trace) = self.traces.get_mut(&request) else { return };
        let bytes = notes.len() + NOTES_OVERHEAD_BYTES;
        self.note_order.push_back((request, trace.notes.len(), bytes));
        trace.notes.push((time, notes.into()));
        self.note_bytes += bytes;
        while self.note_bytes > MAX_NOTE_BYTES
            && let Some((id, at, bytes)) = self.note_order.pop_front()
        {
            self.note_bytes -= bytes;
            self.traces.entry(id).and_modify(|trace| trace.notes[at].1 = "".into());
        }
    }

    pub fn is_open(&self, port: u16) -> bool {
        self.runners.values().any(|runner| !runner.has_gone && runner.open_ports.contains(&port))
    }

    /// The request that is known to have written a line.
    pub fn claim_of(&self, line: &Line) -> Option<&Claim> {
        let entry = &line.output.entry;
        let distance = |claim: &Claim| (claim.time - entry.time).abs();
        // They come nearly in the order of their times, and before the line is read.
        let start = self.claims.partition_point(|claim| claim.time < entry.time - MAX_DELAY_MS);
        let near = self.claims.range(start..).take_while(|claim| claim.time < entry.time + MAX_DELAY_MS / 2.0);
        near.filter(|claim| claim.is_of(line)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Trace {
    pub fn start(&self) -> f64 {
        self.events.first().map_or(0.0, |(_, event)| event.time)
    }

    pub fn end(&self) -> Option<f64> {
        self.events
            .iter()
            .rfind(|(_, event)| matches!(event.kind, EventKind::Ended { .. }))
            .map(|(_, event)| event.time)
    }

    pub fn last_number(&self) -> u64 {
        self.events.last().map_or(0, |(number, _)| *number)
    }
}

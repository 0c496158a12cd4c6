//! Sums up what a server did for one request.

use std::collections::{BTreeMap, HashMap};

use tabscope_channel::{Event, EventKind, Query, QueryValue};
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_source::Location;

use crate::notes::{Note, add_note, location_of};
use crate::record::{Line, Trace};

/// So many runs of one statement suggest a query for each row.
const MANY_RUNS: usize = 5;
const SLOW_MS: f64 = 100.0;
const MAX_EXAMPLES: usize = 3;

#[derive(Default)]
pub struct Work {
    /// A Node process has followed the request itself.
    pub is_exact: bool,
    /// As the framework names it.
    pub route: Option<Untrusted>,
    /// The app's code that ended the response.
    pub handler: Option<Location>,
    /// Where neither is known: the outermost of the app's functions that was seen.
    pub outermost: Option<Location>,
    /// From its arrival to the end of its response.
    pub ms: Option<f64>,
    /// While any query ran, and while any request but no query was under way.
    pub query_ms: f64,
    pub request_ms: f64,
    /// In the order of their first runs.
    pub queries: Vec<QueryGroup>,
    pub requests: Vec<SentRequest>,
    pub notes: Vec<Note>,
    /// How many events came after the limit.
    pub left_out: u32,
    /// That of the last query or request.
    pub(crate) last_number: u64,
}

/// The runs of one statement from one line.
pub struct QueryGroup {
    pub sql: Untrusted,
    pub stack: Vec<Location>,
    pub count: usize,
    pub ms: f64,
    pub rows: Option<u64>,
    pub failures: usize,
    /// The values of its first runs.
    pub examples: Vec<Vec<Untrusted>>,
}

pub struct SentRequest {
    pub method: String,
    pub url: Untrusted,
    pub stack: Vec<Location>,
    pub status: Option<u16>,
    pub ms: Option<f64>,
    pub error: Option<Untrusted>,
    start: f64,
}

impl SentRequest {
    /// Whether it is `other` again, as in a loop or a retry.
    pub fn repeats(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (it.method.clone(), it.url.clone(), it.status, it.error.clone(), it.stack.first().map(Location::place))
        };
        key(self) == key(other)
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.status.is_some_and(|status| status >= 400)
    }
}

impl Work {
    /// `traces` begin with the outermost.
    pub(crate) fn of(traces: &[&Trace], problems: &[&Line]) -> Self {
        let mut work = Self { is_exact: !traces.is_empty(), ..Self::default() };
        let mut events: Vec<_> =
            traces.iter().flat_map(|trace| trace.events.iter().map(move |it| (&trace.id, it))).collect();
        events.sort_by(|(_, (_, a)), (_, (_, b))| a.time.total_cmp(&b.time));
        let (mut groups, mut sent, mut query_spans) = (HashMap::new(), BTreeMap::new(), Vec::new());
        let is_outermost = |id: &str| traces.first().is_some_and(|it| it.id == id);
        for (trace, (number, event)) in &events {
            Note::of_event(trace, event, *number).into_iter().for_each(|note| add_note(&mut work.notes, note));
            match &event.kind {
                EventKind::Routed { route } => work.add_handler(route.as_deref(), event, is_outermost(trace)),
                EventKind::Ended { left_out, .. } => work.left_out += left_out,
                EventKind::Query(query) => {
                    let place = event.stack.first().map(|it| (&it.path, it.line));
                    let at = *groups.entry((&query.sql, place)).or_insert(work.queries.len());
                    work.add_query(at, query, event);
                    query_spans.push((event.time, event.time + query.ms));
                }
                EventKind::Sent(request) => {
                    let at = *sent.entry((*trace, request.number)).or_insert(work.requests.len());
                    if at == work.requests.len() {
                        let (method, url) = (tabscope_model::clip(&request.method, 30), request.url.as_str().into());
                        let stack = event.stack.iter().map(location_of).collect();
                        work.requests.push(SentRequest {
                            method,
                            url,
                            stack,
                            status: None,
                            ms: None,
                            error: None,
                            start: event.time,
                        });
                    }
                    let known = &mut work.requests[at];
                    (known.status, known.ms, known.error) =
                        (request.status, request.ms, request.error.as_ref().map(Untrusted::from));
                }
                _ => {}
            }
            if matches!(event.kind, EventKind::Query(_) | EventKind::Sent(_)) {
                work.last_number = work.last_number.max(*number);
            }
        }
        problems.iter().for_each(|line| add_note(&mut work.notes, Note::of_output(&line.output, line.number)));
        if let Some(outermost) = traces.first() {
            work.add_times(outermost, query_spans);
            work.outermost = outermost_frame(outermost).filter(|_| work.route.is_none() && work.handler.is_none());
        }
        work
    }

    /// That of an inner trace counts only if the outermost has none, as with a proxy.
    fn add_handler(&mut self, route: Option<&str>, event: &Event, is_outermost: bool) {
        let is_known = route.is_some() || !event.stack.is_empty();
        if is_known && (is_outermost || self.handler.is_none() && self.route.is_none()) {
            (self.route, self.handler) = (route.map(Untrusted::from), event.stack.first().map(location_of));
        }
    }

    fn add_query(&mut self, at: usize, query: &Query, event: &Event) {
        if at == self.queries.len() {
            let (sql, stack) = (shortened(&query.sql).into(), event.stack.iter().map(location_of).collect());
            self.queries.push(QueryGroup {
                sql,
                stack,
                count: 0,
                ms: 0.0,
                rows: None,
                failures: 0,
                examples: Vec::new(),
            });
        }
        let group = &mut self.queries[at];
        group.count += 1;
        group.ms += query.ms;
        group.failures += usize::from(query.error.is_some());
        group.rows = query.rows.map(|rows| rows + group.rows.unwrap_or(0)).or(group.rows);
        if group.examples.len() < MAX_EXAMPLES && !query.values.is_empty() {
            group.examples.push(query.values.iter().map(shown_value).collect());
        }
    }

    fn add_times(&mut self, trace: &Trace, queries: Vec<(f64, f64)>) {
        self.ms = trace.end().map(|end| end - trace.start());
        let end = trace.end().unwrap_or(f64::INFINITY);
        let requests = self.requests.iter().filter_map(|it| Some((it.start, it.start + it.ms?)));
        let both = requests.chain(queries.iter().copied()).collect();
        self.query_ms = covered(queries, end);
        self.request_ms = covered(both, end) - self.query_ms;
    }

    pub fn query_count(&self) -> usize {
        self.queries.iter().map(|group| group.count).sum()
    }

    /// The statement that ran most often, if that was often. Or else the slowest, if it was slow.
    pub fn notable_query(&self) -> Option<&QueryGroup> {
        let repeated = self.queries.iter().filter(|it| it.count >= MANY_RUNS).max_by_key(|it| it.count);
        repeated.or_else(|| self.queries.iter().filter(|it| it.ms >= SLOW_MS).max_by(|a, b| a.ms.total_cmp(&b.ms)))
    }

    /// One that failed, or else one that is slow or has no answer.
    pub fn notable_request(&self) -> Option<&SentRequest> {
        let time = |it: &SentRequest| it.ms.unwrap_or(f64::INFINITY);
        let slowest =
            || self.requests.iter().filter(|it| time(it) >= SLOW_MS).max_by(|a, b| time(a).total_cmp(&time(b)));
        self.requests.iter().find(|it| it.has_failed()).or_else(slowest)
    }

    /// Whether it is worth a line for a request that would have none.
    pub fn is_notable(&self) -> bool {
        self.notes.iter().any(Note::is_worth_telling)
            || self.notable_query().is_some()
            || self.notable_request().is_some()
    }
}

/// That of the last query, request or exception. A log is often a middleware's.
fn outermost_frame(trace: &Trace) -> Option<Location> {
    let with_stacks = || trace.events.iter().map(|(_, event)| event).filter(|event| !event.stack.is_empty());
    let event = with_stacks()
        .rfind(|event| !matches!(event.kind, EventKind::Logged { .. }))
        .or_else(|| with_stacks().next_back());
    event?.stack.last().map(location_of)
}

/// How long any of the spans lasted before `limit`.
fn covered(mut spans: Vec<(f64, f64)>, limit: f64) -> f64 {
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let add = |(sum, reached): (f64, f64), (start, end): &(f64, f64)| {
        (sum + (end.min(limit) - start.max(reached)).max(0.0), reached.max(*end))
    };
    spans.iter().fold((0.0, f64::NEG_INFINITY), add).0
}

/// An ORM lists every column, which pushes the table and the condition out of sight.
fn shortened(sql: &str) -> String {
    const MAX_COLUMNS_BYTES: usize = 60;
    let lower = sql.to_ascii_lowercase();
    match lower.find(" from ").filter(|end| lower.starts_with("select ") && *end > MAX_COLUMNS_BYTES) {
        Some(end) if !lower[1..end].contains("select ") => format!("{} …{}", &sql[.."select".len()], &sql[end..]),
        _ => sql.into(),
    }
}

pub(crate) fn value_of(value: &QueryValue) -> Untrusted {
    Untrusted::with_role(&value.text, Role::Field(value.names.join("\n").into()))
}

fn shown_value(value: &QueryValue) -> Untrusted {
    let text = value_of(value).clip_with(60, "…");
    if value.is_text { text.quoted() } else { text }
}

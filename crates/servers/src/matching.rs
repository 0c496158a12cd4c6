//! Which of a server's doings belong to a page's request: exactly, by the id in its response, or else by time.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;

use tabscope_channel::{Event, EventKind, Level};
use tabscope_model::{Request, Reveal};
use tabscope_scripts::paths::is_loopback;
use url::{Position, Url};

use crate::record::{Line, Record, RunnerId, Trace};

/// `injected/js/node/requests.js` adds it.
const ID_HEADER: &str = "x-tabscope-request";
/// How far the clocks of the browser and of a server may be apart.
const CLOCK_SLACK_MS: f64 = 250.0;
/// Some servers log a request just after they have answered it.
const LATE_OUTPUT_MS: f64 = 40.0;
/// On a busy machine, the output that explains a failure may be read that much later.
const LATE_FAILURE_MS: f64 = 300.0;
const MAX_TRACES: usize = 50;

/// When a request was open, in milliseconds since 1970.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: f64,
    pub end: f64,
}

impl Span {
    pub fn of(request: &Request) -> Self {
        let start = request.wall_time * 1000.0;
        Self { start, end: request.ended.map_or(f64::INFINITY, |ended| start + (ended - request.started) * 1000.0) }
    }

    fn holds(self, time: f64, [before, after]: [f64; 2]) -> bool {
        (self.start - before..=self.end + after).contains(&time)
    }
}

fn has_broken(request: &Request) -> bool {
    request.status().map_or(request.failure.is_some(), |status| status >= 500)
}

/// Whether output of this time can be the request's.
fn could_print_at(request: &Request, time: f64) -> bool {
    let is_unexplained = has_broken(request) && !request.response.as_ref().is_some_and(|it| it.headers.has(ID_HEADER));
    Span::of(request).holds(time, [2.0, if is_unexplained { LATE_FAILURE_MS } else { LATE_OUTPUT_MS }])
}

/// Its URL, if it went to this machine.
fn local_url(request: &Request) -> Option<Url> {
    let url = Url::parse(&request.url().reveal()).ok().filter(|url| url.scheme().starts_with("http"))?;
    let address = request.response.as_ref().and_then(|it| Some(it.remote_address.rsplit_once(':')?.0));
    let is_near =
        address.and_then(|it| it.trim_matches(['[', ']']).parse::<IpAddr>().ok()).is_some_and(|it| it.is_loopback());
    (is_near || is_loopback(&url) || url.host_str() == Some("0.0.0.0")).then_some(url)
}

pub(crate) fn local_port(request: &Request) -> Option<u16> {
    local_url(request)?.port_or_known_default()
}

/// Whether a server under a runner could have answered it.
pub(crate) fn may_be_served(request: &Request) -> bool {
    request.response.as_ref().is_some_and(|it| it.headers.has(ID_HEADER)) || local_url(request).is_some()
}

impl Record {
    /// Those of the request itself, the outermost first, and then those of the requests that they sent.
    pub fn traces_of(&self, request: &Request) -> Vec<&Trace> {
        let span = Span::of(request);
        let mut traces: Vec<_> = match &request.response {
            Some(response) => {
                let ids = response.headers.iter().filter(|(name, _)| name == ID_HEADER);
                ids.flat_map(|(_, ids)| self.traces_named(&ids.reveal())).collect()
            }
            None => self.unanswered_trace(request).into_iter().collect(),
        };
        // A cache keeps the header of an earlier request.
        let is_cached = request.response.as_ref().is_some_and(|it| it.from_disk_cache);
        traces.retain(|trace| !is_cached && span.holds(trace.start(), [CLOCK_SLACK_MS; 2]));
        traces.sort_by(|a, b| a.start().total_cmp(&b.start()));
        let mut at = 0;
        while let Some(trace) = traces.get(at).copied().filter(|_| traces.len() < MAX_TRACES) {
            for (_, event) in &trace.events {
                let EventKind::Sent(sent) = &event.kind else { continue };
                let mut inner = self.traces_named(sent.ids.as_deref().unwrap_or_default());
                inner.retain(|it| {
                    it.start() + CLOCK_SLACK_MS > trace.start() && traces.iter().all(|known| known.id != it.id)
                });
                traces.extend(inner);
            }
            at += 1;
        }
        traces
    }

    /// Whether its response names a trace whose end has yet to be heard, from a server that is still there.
    pub fn is_awaited(&self, request: &Request) -> bool {
        let Some(response) = request.response.as_ref().filter(|it| !it.from_disk_cache && !it.from_service_worker)
        else {
            return false;
        };
        let is_heard = |id: &str| self.traces.get(id.trim()).is_some_and(|trace| trace.end().is_some());
        let is_whole =
            request.ended.is_some() && request.failure.is_none() && (request.is_fetch() || request.kind == "document");
        // Behind a proxy, the id may be an old one, or that of a server whose runner is not ours.
        is_whole
            && local_port(request).is_some_and(|port| self.is_open(port))
            && response
                .headers
                .iter()
                .filter(|(name, _)| name == ID_HEADER)
                .any(|(_, ids)| !ids.reveal().split(',').any(is_heard))
    }

    fn traces_named(&self, ids: &str) -> Vec<&Trace> {
        ids.split(',').filter_map(|id| self.traces.get(id.trim())).collect()
    }

    /// For a request that is pending, or whose server has died: the one like it that began nearest in time.
    fn unanswered_trace(&self, request: &Request) -> Option<&Trace> {
        let (url, span) = (local_url(request)?, Span::of(request));
        let wanted =
            (request.method.as_str(), &url[Position::BeforePath..Position::AfterQuery], url.port_or_known_default());
        let is_like = |trace: &&Trace| match trace.events.first().map(|(_, event)| &event.kind) {
            Some(EventKind::Began { method, path, port }) => (method.as_str(), path.as_str(), *port) == wanted,
            _ => false,
        };
        let is_answered = |trace: &Trace| {
            trace.events.iter().any(|(_, it)| matches!(it.kind, EventKind::Ended { status: Some(_), .. }))
        };
        let distance = |trace: &Trace| (trace.start() - span.start).abs();
        let like = self.traces.values().filter(is_like).filter(|trace| !is_answered(trace));
        like.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn runners_on(&self, port: u16) -> impl Iterator<Item = RunnerId> {
        self.runners.iter().rfind(|(_, runner)| runner.ports.contains(&port)).map(|(id, _)| *id).into_iter()
    }

    /// Its own local port, and those that its traces listen on or sent requests to.
    fn known_ports_of(&self, request: &Request) -> BTreeSet<u16> {
        let port_of = |event: &Event| match &event.kind {
            EventKind::Began { port, .. } => *port,
            EventKind::Sent(sent) => Url::parse(&sent.url).ok().filter(is_loopback)?.port_or_known_default(),
            _ => None,
        };
        let events = self.traces_of(request).into_iter().flat_map(|trace| &trace.events);
        events.filter_map(|(_, event)| port_of(event)).chain(local_port(request)).collect()
    }

    /// Those that it is known to have reached. Of a runner that it has reached by some other way, all.
    pub fn ports_of(&self, request: &Request) -> BTreeSet<u16> {
        let known = self.known_ports_of(request);
        let runners = self.runners_of(request).into_iter().filter_map(|id| self.runners.get(&id));
        runners.filter(|it| it.ports.is_disjoint(&known)).flat_map(|it| &it.ports).chain(&known).copied().collect()
    }

    /// Those that listen on its port, that it is known to have reached, or whose access log names it behind a proxy.
    pub fn runners_of(&self, request: &Request) -> BTreeSet<RunnerId> {
        let mut runners: BTreeSet<_> = self.traces_of(request).iter().map(|trace| trace.runner).collect();
        runners.extend(self.known_ports_of(request).into_iter().flat_map(|port| self.runners_on(port)));
        let Some(url) = local_url(request) else { return runners };
        if request.is_fetch() || request.kind == "document" {
            let names_it = |line: &&Line| {
                let logged = line.output.entry.request.as_ref();
                logged.is_some_and(|it| it.method == request.method && it.path.split('?').next() == Some(url.path()))
            };
            runners.extend(self.lines_during(request).filter(names_it).map(|line| line.runner));
        }
        runners
    }

    fn lines_during(&self, request: &Request) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| could_print_at(request, line.output.entry.time))
    }

    /// The errors and warnings among the first of these lines that no request is known to have written.
    pub fn loose_problems<'a>(&self, lines: impl Iterator<Item = &'a Line>) -> Vec<&'a Line> {
        const MAX_PROBLEMS: usize = 200;
        let is_problem =
            |line: &&Line| line.output.entry.level >= Level::Warning && line.output.entry.lifecycle.is_none();
        lines.filter(is_problem).take(MAX_PROBLEMS).filter(|line| self.claim_of(line).is_none()).collect()
    }

    /// Of those that were open on its server, one that failed there, or else the latest of the app's own.
    pub fn request_at<'a>(&self, line: &Line, requests: &'a [Arc<Request>]) -> Option<&'a Arc<Request>> {
        let time = line.output.entry.time;
        let was_open = |request: &&Arc<Request>| {
            !matches!(request.kind.as_str(), "websocket" | "eventsource")
                && could_print_at(request, time)
                && !request.is_for_dev_server()
                && self.runners_of(request).contains(&line.runner)
        };
        let likelihood = |request: &&Arc<Request>| {
            let is_error = line.output.entry.level == Level::Error;
            (
                has_broken(request) && is_error,
                Span::of(request).end >= time,
                request.is_fetch() || request.kind == "document",
                request.id,
            )
        };
        requests.iter().filter(was_open).max_by_key(likelihood)
    }

    /// The errors and warnings that are matched to it by time, and not to another of the page's `requests`.
    pub fn problems_of(&self, request: &Request, requests: &[Arc<Request>]) -> Vec<&Line> {
        let mut problems = self.loose_problems(self.lines_during(request));
        problems.retain(|line| self.request_at(line, requests).is_some_and(|it| it.id == request.id));
        problems
    }
}

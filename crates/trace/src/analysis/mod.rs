//! Measures one period of a recording. Each module adds to [`Scope`] the measurements of its subject.

mod causes;
pub(crate) mod delay;
pub(crate) mod frames;
mod interactions;
mod loading;
pub(crate) mod periods;
pub(crate) mod renders;
mod shifts;
pub(crate) mod sources;
pub(crate) mod spans;
mod threads;
mod tooling;
pub(crate) mod work;

use std::collections::HashSet;

use crate::event::{Micros, Span, Thread};
use crate::recording::Recording;
use crate::recording::network::Request;
use crate::recording::tables::{Text, Timed, Timeline};
use crate::{Element, Start};
pub(crate) use loading::Paints;
use periods::Period;
use sources::Sources;

/// One period of a recording, and what every measurement of it starts from.
pub(crate) struct Scope<'a> {
    pub recording: &'a Recording,
    pub sources: &'a Sources<'a>,
    pub period: &'a Period,
    pub main_frame: &'a str,
    /// Tabs can share a process, so events of other pages have to be told apart.
    frames: &'a HashSet<&'a str>,
    pub requests: Vec<&'a Request>,
    pub document: Option<&'a Request>,
}

impl<'a> Scope<'a> {
    pub fn new(
        recording: &'a Recording,
        sources: &'a Sources<'a>,
        frames: &'a periods::Frames<'a>,
        period: &'a Period,
    ) -> Self {
        let started = &recording.network.requests;
        let started = &started[started.partition_point(|request| request.start < period.from)..];
        let requests: Vec<_> = (started.iter().take_while(|request| request.start <= period.to))
            .filter(|request| request.start >= period.committed || request.sent.request_id == period.loader_id)
            .filter(|request| match &*request.sent.frame {
                "" => recording.processes.may_contain(request.pid),
                frame => frames.all.contains(frame),
            })
            .collect();
        let document =
            started.iter().find(|request| period.start == Start::Load && request.sent.request_id == period.loader_id);
        Self { recording, sources, period, main_frame: frames.main, frames: &frames.all, requests, document }
    }

    /// The time in which the main thread ran this period's document.
    pub fn span(&self) -> Span {
        (self.period.committed, self.period.to)
    }

    pub fn is_last_load(&self) -> bool {
        let later = self.recording.page.document_commits.between(self.period.committed + 1.0, f64::INFINITY);
        self.period.start == Start::Load && later.iter().all(|commit| commit.value != self.main_frame)
    }

    pub fn url(&self) -> &str {
        self.document.map_or(&self.period.url, Request::url)
    }

    /// Throttling holds a response back after its real first byte, and shows only in the end of its headers.
    pub fn first_byte(&self, request: &Request) -> Option<Micros> {
        let throttling = self.recording.metadata.network_throttling.as_deref();
        let is_throttled = throttling.is_some_and(|name| !matches!(name, "none" | "No throttling"));
        if is_throttled { request.headers_end().or_else(|| request.first_byte()) } else { request.first_byte() }
    }

    pub fn since_start(&self, ts: Micros) -> f64 {
        (ts - self.period.from) / 1e3
    }

    pub fn within<T>(&self, timeline: &'a Timeline<T>) -> &'a [Timed<T>] {
        timeline.between(self.period.committed, self.period.to)
    }

    pub fn text(&self, id: Text) -> &'a str {
        self.recording.texts.get(id)
    }

    pub fn owns(&self, frame: &str) -> bool {
        self.frames.contains(frame)
    }

    pub fn element(&self, thread: Thread, frame: &str, node: u64) -> Option<Element> {
        let label = self.recording.texts.node_name(thread.pid, node).map(Into::into);
        (node != 0).then(|| Element { backend_node_id: node, frame_id: frame.into(), label })
    }
}

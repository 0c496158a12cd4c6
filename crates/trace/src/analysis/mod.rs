//! Splits a recording at its navigations and measures each part.

mod causes;
mod interactions;
mod loading;
mod periods;
mod shifts;
pub(crate) mod sources;
mod tooling;

use std::collections::HashSet;

use crate::event::{Micros, Thread};
use crate::recording::Recording;
use crate::recording::network::Request;
use crate::recording::tables::{Text, Timed, Timeline};
use crate::{Element, Error, InsightSet, Metrics, Report, Start, State, insights};
pub(crate) use loading::Paints;
use periods::Period;
use sources::Sources;

/// A shorter stretch before the first navigation is left out if nothing happened in it.
const TRIVIAL_PERIOD: Micros = 5e6;
/// A stretch this short is only the old page waiting to be reloaded.
const LEAD_IN: Micros = 5e5;

impl Recording {
    pub fn analyze(&self) -> Result<Report, Error> {
        let frames = periods::Frames::of(self).ok_or(Error::NoPage)?;
        let periods = periods::split(self, &frames);
        let sources = Sources::new(self);
        let mut sets = Vec::new();
        for period in &periods {
            let scope = Scope::new(self, &sources, &frames, period);
            let id = if period.start == Start::TraceStart {
                "NO_NAVIGATION".into()
            } else {
                format!("NAVIGATION_{}", sets.len())
            };
            let set = scope.measure(id);
            if periods.len() == 1 || !is_trivial(&set) {
                sets.push(set);
            }
        }
        let (first, last) = (sets.first().ok_or(Error::NoPage)?, sets.last().ok_or(Error::NoPage)?);
        Ok(Report {
            url: sets
                .iter()
                .find(|set| set.start == Start::Load && set.url != "about:blank")
                .unwrap_or(first)
                .url
                .clone(),
            bounds: (periods.first().map_or(first.bounds.0, |period| period.from), last.bounds.1),
            cpu_throttling: self.metadata.cpu_throttling,
            network_throttling: self.metadata.network_throttling.clone(),
            emulated_viewport: self.metadata.emulated_viewport.clone(),
            cache_ignored: self.metadata.cache_ignored,
            data_lost: self.metadata.data_loss_occurred,
            sets,
        })
    }
}

fn is_trivial(set: &InsightSet) -> bool {
    let uneventful = set.insights.iter().all(|insight| matches!(insight.state, State::Passed | State::Unmeasured));
    let brief = set.bounds.1 - set.bounds.0 < TRIVIAL_PERIOD;
    let lead_in = set.bounds.1 - set.bounds.0 < LEAD_IN && set.metrics.inp.is_none();
    set.start == Start::TraceStart
        && (lead_in || uneventful && set.long_task_count == 0 && (brief || set.url == "about:blank"))
}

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
    fn new(
        recording: &'a Recording,
        sources: &'a Sources<'a>,
        frames: &'a periods::Frames<'a>,
        period: &'a Period,
    ) -> Self {
        let started = &recording.network.requests;
        let started = &started[started.partition_point(|request| request.start < period.from)..];
        let requests: Vec<_> = (started.iter().take_while(|request| request.start <= period.to))
            .filter(|request| match &*request.sent.frame {
                "" => recording.processes.may_contain(request.pid),
                frame => frames.all.contains(frame),
            })
            .collect();
        let document =
            started.iter().find(|request| period.start == Start::Load && request.sent.request_id == period.loader_id);
        Self { recording, sources, period, main_frame: frames.main, frames: &frames.all, requests, document }
    }

    fn measure(&self, id: String) -> InsightSet {
        let paints = self.paints();
        let interactions = self.interactions();
        let metrics = Metrics {
            lcp: self.lcp(&paints),
            inp: interactions.iter().max_by(|a, b| a.dur.total_cmp(&b.dur)).map(|slowest| self.explain(slowest)),
            cls: self.cls(),
            fcp_ms: paints.contentful.map(|ts| self.since_start(ts)),
            ttfb_ms: self.document.and_then(|document| self.first_byte(document)).map(|ts| self.since_start(ts)),
            tbt_ms: self.blocking_time(&paints),
        };
        let (long_tasks, long_task_count) = self.long_tasks(&interactions);
        let loading = |request: &&&Request| {
            request.sent.resource_type == "Image" && request.finish.is_none_or(|finish| finish > self.period.to)
        };
        InsightSet {
            id,
            url: self.url().into(),
            start: self.period.start,
            loader_id: Some(self.period.loader_id.clone()).filter(|id| !id.is_empty()),
            bounds: (self.period.from, self.period.to),
            insights: insights::all(&insights::Context { scope: self, paints: &paints, metrics: &metrics }),
            metrics,
            long_tasks,
            long_task_count,
            unfinished_images: self.requests.iter().filter(loading).map(|request| request.url().into()).collect(),
        }
    }

    pub fn url(&self) -> &str {
        self.document.map_or(&self.period.url, Request::url)
    }

    /// Throttling holds a response back after its real first byte, and shows only in the end of its headers.
    pub fn first_byte(&self, request: &Request) -> Option<Micros> {
        let throttling = self.recording.metadata.network_throttling.as_deref();
        let is_throttled = throttling.is_some_and(|name| !matches!(name, "none" | "No throttling"));
        request.headers_end().filter(|_| is_throttled).or_else(|| request.first_byte())
    }

    pub fn since_start(&self, ts: Micros) -> f64 {
        (ts - self.period.from) / 1e3
    }

    pub fn within<T>(&self, timeline: &'a Timeline<T>) -> &'a [Timed<T>] {
        timeline.between(self.period.from, self.period.to)
    }

    pub fn text(&self, id: Text) -> &'a str {
        self.recording.texts.get(id)
    }

    pub fn owns(&self, frame: &str) -> bool {
        self.frames.contains(frame)
    }

    pub fn element(&self, thread: Thread, frame: &str, node: u64) -> Option<Element> {
        let label = self.recording.page.node_names.get(&(thread.pid, node)).map(|&name| self.text(name).into());
        (node != 0).then(|| Element { backend_node_id: node, frame_id: frame.into(), label })
    }
}

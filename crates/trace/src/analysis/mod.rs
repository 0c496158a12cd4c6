//! Splits a recording at its navigations and measures each part.

mod causes;
pub(crate) mod delay;
pub(crate) mod frames;
mod interactions;
mod loading;
mod periods;
pub(crate) mod renders;
mod shifts;
pub(crate) mod sources;
pub(crate) mod spans;
mod threads;
mod tooling;
pub(crate) mod work;

use std::collections::HashSet;
use std::sync::Arc;

use crate::event::{Micros, Span, Thread};
use crate::recording::Recording;
use crate::recording::network::Request;
use crate::recording::tables::{Text, Timed, Timeline};
use crate::{
    CpuProfile, Element, Error, InsightSet, Metrics, Report, Run, Start, Totals, baseline, cpu_profile, insights,
};
pub(crate) use loading::Paints;
use periods::Period;
use sources::Sources;

/// A shorter stretch before the first navigation is left out if nothing happened in it.
const TRIVIAL_PERIOD: Micros = 5e6;
/// A stretch this short is only the old page waiting to be reloaded.
const LEAD_IN: Micros = 5e5;

impl Recording {
    pub fn analyze(&self) -> Result<Report, Error> {
        let (frames, periods) = match periods::Frames::of(self) {
            Some(frames) => {
                let periods = periods::split(self, &frames);
                (frames, periods)
            }
            None => (periods::Frames::default(), vec![Period::of_samples(self).ok_or(Error::NoPage)?]),
        };
        let sources = Sources::new(self);
        let functions = Arc::new(cpu_profile::functions(self, &sources));
        let is_reloaded = self.metadata.starts_with_reload && periods.iter().any(|it| it.start == Start::Load);
        let mut sets = Vec::new();
        for period in periods.iter().filter(|period| !is_reloaded || period.start != Start::TraceStart) {
            let scope = Scope::new(self, &sources, &frames, period);
            let id = if matches!(period.start, Start::TraceStart | Start::NoPage) {
                "NO_NAVIGATION".into()
            } else {
                format!("NAVIGATION_{}", sets.len())
            };
            let set = scope.measure(id, &functions);
            if periods.len() == 1 || !is_trivial(&set) {
                sets.push(set);
            }
        }
        let script_work = baseline::add_runs(self.metadata.baseline.as_deref(), &mut sets)?;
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
            script_work,
            sets,
        })
    }
}

fn is_trivial(set: &InsightSet) -> bool {
    let uneventful = set.found().next().is_none() && set.other_threads.is_empty();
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

    fn measure(&self, id: String, functions: &Arc<cpu_profile::Functions>) -> InsightSet {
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
        let profile = CpuProfile::new(self, functions);
        let (other_threads, components, frames) =
            (self.other_threads(), self.components(&[self.span()]), self.frames());
        let context = insights::Context {
            scope: self,
            paints: &paints,
            metrics: &metrics,
            profile: &profile,
            components: components.as_deref(),
            frames: &frames,
        };
        let is_sampled = self.recording.samples.threads().contains_key(&self.period.main_thread);
        let (cpu_ms, contention) = self.cpu_use();
        let totals = Totals {
            script_ms: is_sampled.then(|| self.script_time(self.period.main_thread, &[self.span()]) / 1e3),
            dropped_frames: frames.dropped,
            renders: components.as_ref().map(|all| all.iter().map(|component| component.count).sum()),
            requests: self.requests.len(),
            transferred_bytes: (self.requests.iter().all(|request| request.transferred > 0.0 && !request.was_spared()))
                .then(|| self.requests.iter().fold(0.0, |sum, request| sum + request.transferred)),
            script_bytes: insights::script_bytes(&context),
            cpu_ms,
            contention,
        };
        let mut set = InsightSet {
            id,
            url: self.url().into(),
            start: self.period.start,
            loader_id: Some(self.period.loader_id.clone()).filter(|id| !id.is_empty()),
            bounds: (self.period.from, self.period.to),
            insights: insights::all(&context),
            other_threads,
            unmapped_scripts: insights::unmapped_scripts(&context),
            totals,
            profile,
            runs: Vec::new(),
            metrics,
            long_tasks,
            long_task_count,
            unfinished_images: self.requests.iter().filter(loading).map(|request| request.url().into()).collect(),
        };
        set.runs = vec![Run::of(&set)];
        set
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
        request.headers_end().filter(|_| is_throttled).or_else(|| request.first_byte())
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
        let label = self.recording.page.node_names.get(&(thread.pid, node)).map(|&name| self.text(name).into());
        (node != 0).then(|| Element { backend_node_id: node, frame_id: frame.into(), label })
    }
}

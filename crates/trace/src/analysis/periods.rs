//! Finds the traced page and the stretches between its navigations.

use std::collections::HashSet;

use crate::Start;
use crate::args::Frame;
use crate::event::{Micros, Span, Thread};
use crate::recording::Recording;

#[derive(Default)]
pub struct Frames<'a> {
    pub main: &'a str,
    pub all: HashSet<&'a str>,
    /// The main frame as it was when tracing started.
    first: Option<&'a Frame>,
}

impl<'a> Frames<'a> {
    pub fn of(recording: &'a Recording) -> Option<Self> {
        let page = &recording.page;
        let is_main = |frame: &&Frame| frame.parent.is_none() && frame.is_in_primary_main_frame != Some(false);
        let first = page.first_frames.iter().find(is_main);
        // A trace of the whole browser lists no frames; there the first web page to load is the one meant.
        let loaded = page.navigations.iter().find(|start| {
            start.data.is_outermost_main_frame.unwrap_or(start.data.is_loading_main_frame)
                && ["http", "file:"].iter().any(|scheme| start.data.url.starts_with(scheme))
        });
        let main = first.map(|frame| &*frame.frame).or(loaded.map(|start| &*start.value.frame))?;
        let mut all = HashSet::from([main]);
        for frame in page.first_frames.iter().chain(page.committed_frames.iter().map(|commit| &commit.value)) {
            if frame.parent.as_deref().is_some_and(|parent| all.contains(parent)) {
                all.insert(&frame.frame);
            }
        }
        Some(Self { main, all, first })
    }
}

pub struct Period {
    pub start: Start,
    pub from: Micros,
    /// Until then, the main thread may still run the page that was left.
    pub committed: Micros,
    pub to: Micros,
    /// When the document on show committed, which a soft navigation does not change.
    pub document_since: Micros,
    pub url: String,
    /// Of the document on show; empty if it loaded before the trace.
    pub loader_id: String,
    /// For a soft navigation: the id that its paints carry, and the time of the first.
    pub soft: Option<(u64, Micros)>,
    pub main_thread: Thread,
}

impl Period {
    fn new(start: Start, (from, to): Span, url: &str, main_thread: Thread) -> Self {
        let (url, loader_id) = (url.into(), String::new());
        Self { start, from, committed: from, to, document_since: from, url, loader_id, soft: None, main_thread }
    }

    /// For a recording that has CPU samples and no page.
    pub fn of_samples(recording: &Recording) -> Option<Self> {
        let threads = recording.samples.threads();
        let whole = threads.values().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self::new(Start::NoPage, whole, "", *threads.keys().next()?))
    }
}

pub fn split(recording: &Recording, frames: &Frames<'_>) -> Vec<Period> {
    let page = &recording.page;
    let (min, max) = recording.bounds.unwrap_or_default();
    let pid = frames.first.and_then(|frame| frame.process_id).unwrap_or(0);
    let thread = Thread { pid, tid: page.main_threads.get(&pid).copied().unwrap_or(pid) };
    let url = frames.first.map_or("about:blank", |frame| &frame.url);
    let mut periods = vec![Period::new(Start::TraceStart, (page.tracing_started.unwrap_or(min), max), url, thread)];
    let mut seen = HashSet::new();
    for load in page.navigations.iter().filter(|load| load.frame == frames.main && !load.data.url.is_empty()) {
        if seen.insert(&load.data.navigation_id) {
            let mut commits = page.document_commits.between(load.ts, max).iter();
            let commit = commits.find(|commit| commit.value == frames.main && commit.thread == load.thread);
            let committed = commit.map_or(load.ts, |commit| commit.ts);
            periods.push(Period {
                loader_id: load.data.navigation_id.clone(),
                committed,
                document_since: committed,
                ..Period::new(Start::Load, (load.ts, max), &load.data.url, load.thread)
            });
        }
    }
    for soft in page.soft_navigations.iter().filter(|soft| soft.frame == frames.main) {
        periods.push(Period {
            soft: Some((soft.data.performance_timeline_navigation_id, soft.data.first_contentful_paint)),
            ..Period::new(Start::SoftNavigation, (soft.ts, max), &soft.data.url, soft.thread)
        });
    }
    periods[1..].sort_by(|a, b| a.from.total_cmp(&b.from));
    for index in 1..periods.len() {
        let [previous, period] = &mut periods[index - 1..=index] else { continue };
        previous.to = period.from - 1.0;
        if period.start == Start::SoftNavigation {
            (period.loader_id, period.main_thread) = (previous.loader_id.clone(), previous.main_thread);
            period.document_since = previous.document_since;
        }
    }
    periods
}

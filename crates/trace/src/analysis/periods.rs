//! Finds the traced page and the stretches between its navigations.

use std::collections::HashSet;

use crate::Start;
use crate::event::{Micros, Thread};
use crate::recording::Recording;
use crate::recording::args::Frame;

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
    pub to: Micros,
    pub url: String,
    /// Of the document on show; empty if it loaded before the trace.
    pub loader_id: String,
    /// For a soft navigation: the id that its paints carry, and the time of the first.
    pub soft: Option<(u64, Micros)>,
    pub main_thread: Thread,
}

pub fn split(recording: &Recording, frames: &Frames<'_>) -> Vec<Period> {
    let page = &recording.page;
    let (min, max) = recording.bounds.unwrap_or_default();
    let pid = frames.first.and_then(|frame| frame.process_id).unwrap_or(0);
    let mut periods = vec![Period {
        start: Start::TraceStart,
        from: page.tracing_started.unwrap_or(min),
        to: max,
        url: frames.first.map_or("about:blank", |frame| &frame.url).into(),
        loader_id: String::new(),
        soft: None,
        main_thread: Thread { pid, tid: page.main_threads.get(&pid).copied().unwrap_or(pid) },
    }];
    let mut seen = HashSet::new();
    for load in page.navigations.iter().filter(|load| load.frame == frames.main && !load.data.url.is_empty()) {
        if seen.insert(&load.data.navigation_id) {
            let (url, loader_id) = (load.data.url.clone(), load.data.navigation_id.clone());
            periods.push(Period {
                start: Start::Load,
                from: load.ts,
                to: max,
                url,
                loader_id,
                soft: None,
                main_thread: load.thread,
            });
        }
    }
    for soft in page.soft_navigations.iter().filter(|soft| soft.frame == frames.main) {
        periods.push(Period {
            start: Start::SoftNavigation,
            from: soft.ts,
            to: max,
            url: soft.data.url.clone(),
            loader_id: String::new(),
            soft: Some((soft.data.performance_timeline_navigation_id, soft.data.first_contentful_paint)),
            main_thread: soft.thread,
        });
    }
    periods[1..].sort_by(|a, b| a.from.total_cmp(&b.from));
    for index in 1..periods.len() {
        let [previous, period] = &mut periods[index - 1..=index] else { continue };
        previous.to = period.from - 1.0;
        if period.start == Start::SoftNavigation {
            (period.loader_id, period.main_thread) = (previous.loader_id.clone(), previous.main_thread);
        }
    }
    periods
}

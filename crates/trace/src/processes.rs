//! Which renderers show the traced page. Chrome also records every one that starts during the trace, whoever's it is.

use std::collections::HashSet;

use crate::args::{Frame, TracingStarted, data};
use crate::event::Event;

#[derive(Default)]
pub struct PageProcesses(HashSet<u32>);

impl PageProcesses {
    /// The browser announces the frames of the traced page, and of no other.
    pub fn observe(&mut self, event: &Event<'_>) {
        let frames = match event.name {
            _ if !event.category.contains("devtools.timeline") => None,
            "TracingStartedInBrowser" => data::<TracingStarted>(event).and_then(|started| started.frames),
            "FrameCommittedInBrowser" | "ProcessReadyInBrowser" => data::<Frame>(event).map(|frame| vec![frame]),
            _ => None,
        };
        self.0.extend(frames.into_iter().flatten().filter_map(|frame| frame.process_id));
    }

    pub fn contains(&self, pid: u32) -> bool {
        self.0.contains(&pid)
    }

    /// As [`Self::contains`], but true of all in a trace of the whole browser, which announces no page.
    pub fn may_contain(&self, pid: u32) -> bool {
        self.0.is_empty() || self.contains(pid)
    }
}

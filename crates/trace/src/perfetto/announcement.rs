//! Makes sure that a recording says which page it is of.
//!
//! The browser says so in its first event, but holds that back until it has a chunk's worth. When a renderer fills the
//! buffer first, the event is lost.

use std::io;

use serde_json::json;
use tabscope_model::{Reveal, Untrusted};

use crate::event::{Event, Id, Micros, Sink, Thread};

const STARTED: &str = "TracingStartedInBrowser";

/// The main frame as it was when the trace started.
#[derive(Clone, Debug)]
pub struct TracedPage {
    pub frame_id: String,
    pub url: Untrusted,
}

pub struct Announcer<'a, S> {
    sink: &'a mut S,
    page: &'a TracedPage,
    announced: bool,
    start: Option<Micros>,
    /// The processes whose events name the frame, in the order seen.
    hosts: Vec<u32>,
}

impl<'a, S: Sink> Announcer<'a, S> {
    pub fn new(sink: &'a mut S, page: &'a TracedPage) -> Self {
        Self { sink, page, announced: false, start: None, hosts: Vec::new() }
    }

    pub fn finish(self) -> io::Result<()> {
        if self.announced {
            return Ok(());
        }
        let TracedPage { frame_id, url } = self.page;
        let frame = |pid: u32| json!({"frame": frame_id, "url": url.reveal(), "name": "", "processId": pid});
        let pid = self.hosts.first().copied().unwrap_or(0);
        let later = self.hosts.iter().skip(1).map(|&pid| ("ProcessReadyInBrowser", frame(pid)));
        for (name, data) in [(STARTED, json!({"frames": [frame(pid)]}))].into_iter().chain(later) {
            self.sink.accept(Event {
                name,
                category: "disabled-by-default-devtools.timeline",
                phase: 'I',
                thread: Thread { pid, tid: 0 },
                ts: self.start.unwrap_or(0.0),
                dur: 0.0,
                cpu: None,
                id: Id::None,
                args: &json!({ "data": data }).to_string(),
            })?;
        }
        Ok(())
    }
}

impl<S: Sink> Sink for Announcer<'_, S> {
    fn reads_args(&self, name: &str) -> bool {
        self.sink.reads_args(name)
    }

    fn accept(&mut self, event: Event<'_>) -> io::Result<()> {
        self.announced |= event.name == STARTED && event.category.contains("devtools.timeline");
        if !self.announced && matches!(event.phase, 'X' | 'I' | 'R') {
            self.start = Some(self.start.map_or(event.ts, |start| start.min(event.ts)));
            let from_renderer =
                matches!(event.name, "navigationStart" | "CommitLoad" | "FunctionCall" | "Layout" | "UpdateLayoutTree");
            if from_renderer && !self.hosts.contains(&event.thread.pid) && event.args.contains(&self.page.frame_id) {
                self.hosts.push(event.thread.pid);
            }
        }
        self.sink.accept(event)
    }
}

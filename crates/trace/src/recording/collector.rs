//! Reads a trace, and hands each event to the part of the recording that it concerns.

use std::collections::HashMap;
use std::io;
use std::io::Read;
use std::sync::Arc;

use super::{Recording, activity, frames, network, page, renders, samples, scripts};
use crate::event::{Event, Id, Micros, Sink, Thread, join_args};
use crate::{Error, TracedPage, json, perfetto};

impl Recording {
    /// Reads a trace or a `.cpuprofile`, gzipped or not, whichever its first bytes say it is.
    pub fn from_json(input: impl Read) -> Result<Self, Error> {
        let mut collector = Collector::default();
        let metadata = json::read_json(input, &mut collector)?;
        Ok(collector.finish().with_metadata(metadata))
    }

    /// Reads what Chrome streams for `streamFormat: "proto"`.
    pub fn from_perfetto(input: impl Read, page: &TracedPage) -> Result<Self, Error> {
        let mut collector = Collector::default();
        perfetto::read_perfetto(input, page, &perfetto::Extensions::default(), &mut collector)?;
        Ok(collector.finish())
    }
}

fn is_handled(name: &str) -> bool {
    activity::handler(name).is_some()
        || page::handler(name).is_some()
        || network::handler(name).is_some()
        || samples::handler(name).is_some()
        || scripts::handler(name).is_some()
        || frames::handler(name).is_some()
        || renders::handler(name).is_some()
}

#[derive(Default)]
struct Collector {
    recording: Recording,
    /// Slices given as a `B` and an `E` event: the name, start and arguments of those not yet ended.
    open: HashMap<Thread, Vec<(String, Micros, String)>>,
    /// The last sign of life of each process.
    latest: HashMap<u32, Micros>,
}

impl Sink for Collector {
    fn reads_args(&self, name: &str) -> bool {
        is_handled(name) || name == "ProcessReadyInBrowser" || renders::is_measure(name)
    }

    fn accept(&mut self, event: Event<'_>) -> io::Result<()> {
        if event.ts > 0.0 && matches!(event.phase, 'X' | 'B' | 'E' | 'I' | 'R') && !event.name.ends_with("::UMA") {
            let (min, max) = self.recording.bounds.get_or_insert((event.ts, event.ts));
            (*min, *max) = (min.min(event.ts), max.max(event.ts + event.dur));
        }
        self.recording.processes.observe(&event);
        let latest = self.latest.entry(event.thread.pid).or_default();
        *latest = latest.max(event.ts);
        match event.phase {
            'B' => {
                let args = if self.reads_args(event.name) { event.args } else { "" };
                self.open.entry(event.thread).or_default().push((event.name.into(), event.ts, args.into()));
            }
            'E' => {
                if let Some((name, ts, args)) = self.open.get_mut(&event.thread).and_then(Vec::pop) {
                    let (args, dur) = (join_args(args, event.args), (event.ts - ts).max(0.0));
                    self.handle(&Event { name: &name, phase: 'X', ts, dur, id: Id::None, args: &args, ..event });
                }
            }
            // Flow arrows repeat the name of the event that they start from.
            's' | 't' | 'f' => {}
            _ => self.handle(&event),
        }
        Ok(())
    }
}

impl Collector {
    fn handle(&mut self, event: &Event<'_>) {
        let (recording, name) = (&mut self.recording, event.name);
        let texts = &mut recording.texts;
        // A page names its own marks and timers, and must not be able to pass one off as the browser's event.
        let named_by_page = matches!(event.category, "blink.user_timing" | "blink.console");
        if named_by_page && !(name == "navigationStart" && event.phase == 'R') {
            if event.phase == 'b' && renders::is_measure(name) {
                renders::measure(&mut recording.renders, texts, event);
            }
        } else if let Some(handle) = activity::handler(name) {
            handle(&mut recording.activity, texts, event);
        } else if let Some(handle) = page::handler(name) {
            handle(&mut recording.page, texts, event);
        } else if let Some(handle) = network::handler(name) {
            handle(&mut recording.network, texts, event);
        } else if let Some(handle) = samples::handler(name) {
            handle(Arc::make_mut(&mut recording.samples), texts, event);
        } else if let Some(handle) = scripts::handler(name) {
            handle(&mut recording.scripts, texts, event);
        } else if let Some(handle) = frames::handler(name) {
            handle(&mut recording.frames, texts, event);
        } else if let Some(handle) = renders::handler(name) {
            handle(&mut recording.renders, texts, event);
        }
    }

    fn finish(mut self) -> Recording {
        // A task that outlasts the trace may be the worst of all, so it counts for as long as it was seen to run.
        for (thread, slices) in std::mem::take(&mut self.open) {
            let end = self.latest.get(&thread.pid).copied().unwrap_or_default();
            for (name, ts, args) in &slices {
                let (ts, dur) = (*ts, (end - ts).max(0.0));
                self.handle(&Event { name, category: "", phase: 'X', thread, ts, dur, cpu: None, id: Id::None, args });
            }
        }
        let recording = &mut self.recording;
        recording.scripts.0.retain(|(thread, _), _| recording.processes.may_contain(thread.pid));
        recording.page.finish();
        recording.activity.finish();
        recording.network.finish();
        recording.frames.finish();
        recording.renders.finish();
        Arc::make_mut(&mut recording.samples).finish();
        self.recording
    }
}

//! What analysis needs of a trace, gathered in one pass over events that may come in any order.

pub(crate) mod activity;
pub(crate) mod args;
pub(crate) mod frames;
mod legacy;
pub(crate) mod network;
pub(crate) mod page;
pub(crate) mod processes;
pub(crate) mod renders;
pub(crate) mod samples;
pub(crate) mod scripts;
pub(crate) mod tables;

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::event::{Event, Id, Micros, Sink, Thread, join_args};
use crate::json::{self, Metadata};
use crate::{Error, TracedPage, perfetto};
pub use scripts::MapRequest;

/// A trace that has been read and can be analysed.
#[derive(Default)]
pub struct Recording {
    /// Read from a JSON file; for a fresh recording, the caller fills it in.
    pub metadata: Metadata,
    pub(crate) texts: tables::Texts,
    pub(crate) bounds: Option<(Micros, Micros)>,
    pub(crate) page: page::Page,
    pub(crate) processes: processes::PageProcesses,
    pub(crate) activity: activity::Activity,
    pub(crate) network: network::Network,
    pub(crate) frames: frames::Frames,
    pub(crate) renders: renders::Renders,
    /// Shared with the report, which answers questions about them.
    pub(crate) samples: Arc<samples::Samples>,
    pub(crate) scripts: scripts::Scripts,
}

impl Recording {
    /// Reads a trace or a `.cpuprofile`, gzipped or not, whichever its first bytes say it is.
    pub fn from_json(input: impl Read) -> Result<Self, Error> {
        let mut collector = Collector::default();
        let metadata = json::read_json(input, &mut collector)?;
        Ok(collector.finish().with_metadata(metadata))
    }

    pub fn with_metadata(mut self, mut metadata: Metadata) -> Self {
        let components = std::mem::take(&mut metadata.components);
        self.metadata = metadata;
        self.add_components(components);
        self
    }

    /// Reads what Chrome streams for `streamFormat: "proto"`.
    pub fn from_perfetto(input: impl Read, page: &TracedPage) -> Result<Self, Error> {
        let mut collector = Collector::default();
        perfetto::read_perfetto(input, page, &perfetto::Extensions::default(), &mut collector)?;
        Ok(collector.finish())
    }
}

/// Takes in one event. `None` means that its arguments were unusable, and the event is left out.
type Handler = fn(&mut Recording, &Event<'_>) -> Option<()>;

fn handler(name: &str) -> Option<Handler> {
    [
        activity::handler,
        page::handler,
        network::handler,
        samples::handler,
        scripts::handler,
        frames::handler,
        renders::handler,
    ]
    .iter()
    .find_map(|handler| handler(name))
}

fn data<T: DeserializeOwned + Default>(event: &Event<'_>) -> Option<T> {
    json::parse::<args::Wrapped<T>>(event.args).map(|wrapped| wrapped.data)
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
        handler(name).is_some() || name == "ProcessReadyInBrowser" || renders::is_measure(name)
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
        // A page names its own marks and timers, and must not be able to pass one off as the browser's event.
        let named_by_page = matches!(event.category, "blink.user_timing" | "blink.console");
        if (!named_by_page || (event.name == "navigationStart" && event.phase == 'R'))
            && let Some(handler) = handler(event.name)
        {
            handler(&mut self.recording, event);
        } else if named_by_page && event.phase == 'b' && renders::is_measure(event.name) {
            renders::measure(&mut self.recording, event);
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

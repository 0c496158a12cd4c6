//! A `.cpuprofile`, as Node and DevTools save it. It holds what the two events of a profile in a trace do.

use std::io;

use serde_json::value::RawValue;

use crate::event::{Event, Id, Sink, Thread};

/// Its keys come in any order, so they are gathered first.
#[derive(Default)]
pub struct ProfileFile {
    nodes: Option<String>,
    samples: Option<String>,
    time_deltas: Option<String>,
    start: f64,
}

impl ProfileFile {
    pub fn take(&mut self, key: &str, value: &RawValue) {
        match key {
            "nodes" => self.nodes = Some(value.get().into()),
            "samples" => self.samples = Some(value.get().into()),
            "timeDeltas" => self.time_deltas = Some(value.get().into()),
            "startTime" => self.start = value.get().parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(0.0),
            _ => {}
        }
    }

    /// False if the file was no profile.
    pub fn emit(self, sink: &mut impl Sink) -> io::Result<bool> {
        let Self { nodes: Some(nodes), samples: Some(samples), time_deltas: Some(deltas), start } = self else {
            return Ok(false);
        };
        let chunk =
            format!(r#"{{"data":{{"cpuProfile":{{"nodes":{nodes},"samples":{samples}}},"timeDeltas":{deltas}}}}}"#);
        for (name, args) in [("Profile", "{}"), ("ProfileChunk", &chunk)] {
            let thread = Thread::default();
            sink.accept(Event {
                name,
                category: "",
                phase: 'P',
                thread,
                ts: start,
                dur: 0.0,
                cpu: None,
                id: Id::None,
                args,
            })?;
        }
        Ok(true)
    }
}

//! A `.cpuprofile`, as Node and DevTools save it. It holds what the two events of a profile in a trace do.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Error;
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
    pub fn emit(self, sink: &mut impl Sink) -> Result<bool, Error> {
        let Self { nodes: Some(nodes), samples: Some(samples), time_deltas: Some(deltas), start } = self else {
            return Ok(false);
        };
        is_whole(&nodes, &samples, &deltas).ok_or(Error::DamagedProfile)?;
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

/// Whether each sample has a function and a time.
fn is_whole(nodes: &str, samples: &str, deltas: &str) -> Option<()> {
    const LONGEST_DELTA_MICROS: f64 = 1e12;
    #[derive(Deserialize)]
    struct Node {
        id: u64,
    }
    let ids: HashSet<_> = serde_json::from_str::<Vec<Node>>(nodes).ok()?.iter().map(|node| node.id).collect();
    let (samples, deltas): (Vec<u64>, Vec<f64>) =
        (serde_json::from_str(samples).ok()?, serde_json::from_str(deltas).ok()?);
    let are_timed = samples.len() == deltas.len() && deltas.iter().all(|delta| delta.abs() < LONGEST_DELTA_MICROS);
    (are_timed && samples.iter().all(|id| ids.contains(id))).then_some(())
}

//! Several runs of one measurement. A baseline file is the trace of the median run, with every run's values in its
//! metadata.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::measure::{MEASURES, run_of};
use crate::run::{Run, Spread};
use crate::{Error, InsightSet, Report, Start};

const VERSION: u64 = 1;
/// Bounds the test's work on a file that was not written here.
const MAX_RUNS: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u64,
    /// The insight sets of each run.
    runs: Vec<Vec<StoredSet>>,
    /// The calls and loop iterations of each run that was counted in place of being timed.
    #[serde(default, rename = "scriptWork")]
    script_work: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct StoredSet {
    start: Start,
    #[serde(flatten)]
    run: Run,
}

impl Default for Baseline {
    fn default() -> Self {
        Self { version: VERSION, runs: Vec::new(), script_work: Vec::new() }
    }
}

impl Baseline {
    pub fn add(&mut self, report: &Report, pace: Option<f64>) {
        let run = |set| Run { pace, ..run_of(set) };
        self.runs.push(report.sets.iter().map(|set| StoredSet { start: set.start, run: run(set) }).collect());
    }

    pub fn add_script_work(&mut self, counts: impl IntoIterator<Item = u64>) {
        self.script_work.extend(counts);
    }

    /// The index of the run whose times, all together, are in the middle.
    pub fn median_run(&self) -> usize {
        let total = |sets: &[StoredSet]| -> f64 {
            let times = MEASURES.iter().filter(|measure| measure.is_time());
            times.flat_map(|measure| sets.iter().filter_map(|set| set.run.values.get(measure.name))).sum()
        };
        let mut order: Vec<_> = (0..self.runs.len()).collect();
        order.sort_by(|&a, &b| total(&self.runs[a]).total_cmp(&total(&self.runs[b])));
        order.get(order.len() / 2).copied().unwrap_or(0)
    }

    /// For [`crate::Metadata::baseline`].
    pub fn to_json(&self) -> Option<Box<RawValue>> {
        serde_json::value::to_raw_value(self).ok()
    }
}

/// Gives each set the runs of a stored baseline. The second load of one run goes with the second load of another.
/// Returns the baseline's script work, which is of whole runs.
pub(crate) fn add_runs(stored: Option<&RawValue>, sets: &mut [InsightSet]) -> Result<Option<Spread>, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Some(json) = stored.map(RawValue::get) else { return Ok(None) };
    let Versioned { version } = serde_json::from_str(json).map_err(|_| Error::DamagedBaseline)?;
    if version > VERSION {
        return Err(Error::LaterBaseline(version));
    }
    let baseline = serde_json::from_str(json).ok().filter(|it: &Baseline| it.runs.len() <= MAX_RUNS);
    let Baseline { runs, script_work, .. } = baseline.ok_or(Error::DamagedBaseline)?;
    for index in 0..sets.len() {
        let start = sets[index].start;
        let nth = sets[..index].iter().filter(|set| set.start == start).count();
        let found = runs.iter().filter_map(|run| run.iter().filter(|set| set.start == start).nth(nth));
        let found: Vec<_> = found.map(|set| set.run.clone()).collect();
        if !found.is_empty() {
            sets[index].runs = found;
        }
    }
    Ok(Spread::of(script_work.into_iter().map(|count| count as f64).collect()))
}

//! Several runs of one measurement. A baseline file is the trace of the median run, with every run's values in its
//! metadata.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use statrs::statistics::{Data, Median};

use crate::compare::SMALLEST_TIME;
use crate::{Error, InsightSet, Metric, Report, Start, State, format_bytes, format_ms};

const VERSION: u64 = 1;
const CPU_TIME: &str = "Main thread CPU time";
/// Bounds the test's work on a file that was not written here.
const MAX_RUNS: usize = 100;

/// Something that each run measures, of which less is better.
#[derive(Debug, Serialize)]
pub struct Measure {
    /// Also its key in a baseline file.
    pub name: &'static str,
    pub(crate) kind: Kind,
    /// A smaller change is not worth a verdict.
    pub(crate) smallest_change: f64,
    #[serde(skip)]
    pub format: fn(f64) -> String,
    #[serde(skip)]
    value: fn(&InsightSet) -> Option<f64>,
}

/// Says what, beside a change to the page, can change a measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Kind {
    Time,
    /// It counts from 50 ms of a task, so it grows faster than the task does.
    BlockingTime,
    CpuTime,
    /// It keeps growing on a page that ticks.
    Accruing,
    /// The same, unless it is of a load, which ends when the requests do.
    Fetched,
    Fixed,
}

const fn time(name: &'static str, value: fn(&InsightSet) -> Option<f64>) -> Measure {
    Measure { name, kind: Kind::Time, smallest_change: SMALLEST_TIME, format: format_ms, value }
}

const fn amount(
    name: &'static str,
    kind: Kind,
    smallest_change: f64,
    format: fn(f64) -> String,
    value: fn(&InsightSet) -> Option<f64>,
) -> Measure {
    Measure { name, kind, smallest_change, format, value }
}

fn whole(number: f64) -> String {
    format!("{number:.0}")
}

/// The most telling first, since few runs can settle only so many.
pub static MEASURES: [Measure; 14] = [
    time("LCP", |set| set.value(Metric::Lcp)),
    time("INP", |set| set.value(Metric::Inp)),
    Measure { kind: Kind::CpuTime, ..time(CPU_TIME, |set| set.totals.cpu_ms) },
    amount("CLS", Kind::Fixed, 0.05, |score| Metric::Cls.format(score), |set| set.value(Metric::Cls)),
    time("Script time", |set| set.totals.script_ms),
    Measure { kind: Kind::BlockingTime, ..time("TBT", |set| set.value(Metric::Tbt)) },
    time("FCP", |set| set.value(Metric::Fcp)),
    time("TTFB", |set| set.value(Metric::Ttfb)),
    time("Script time of workers and frames", |set| {
        Some(set.other_threads.iter().fold(0.0, |sum, it| sum + it.work.script_ms))
    }),
    Measure { format: whole, ..time("Dropped frames", |set| Some(set.totals.dropped_frames as f64)) },
    amount("Renders", Kind::Accruing, 10.0, whole, |set| set.totals.renders.map(|count| count as f64)),
    amount("Requests", Kind::Fetched, 3.0, whole, |set| Some(set.totals.requests as f64)),
    amount("Transferred", Kind::Fetched, 5000.0, format_bytes, |set| set.totals.transferred_bytes),
    amount("JavaScript", Kind::Fixed, 1000.0, format_bytes, |set| set.totals.script_bytes),
];

impl Measure {
    pub fn is_time(&self) -> bool {
        matches!(self.kind, Kind::Time | Kind::BlockingTime | Kind::CpuTime)
    }

    pub fn is_vital(&self) -> bool {
        Metric::ALL.iter().any(|metric| metric.name() == self.name)
    }

    /// Of the runs that measured it.
    pub(crate) fn values(&self, runs: &[Run]) -> Vec<f64> {
        runs.iter().filter_map(|run| run.values.get(self.name).copied()).filter(|value| value.is_finite()).collect()
    }

    pub fn spread(&self, runs: &[Run]) -> Option<Spread> {
        Spread::of(self.values(runs))
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
    pub runs: usize,
}

impl Spread {
    pub(crate) fn of(values: Vec<f64>) -> Option<Self> {
        let (least, most) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
        Some(Self { least, most, runs: values.len(), median: Data::new(values).median() })
    }
}

/// What one run measured of one insight set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    values: BTreeMap<String, f64>,
    /// Whether each insight that was measured failed.
    #[serde(default)]
    pub(crate) failed: BTreeMap<String, bool>,
    pub(crate) contention: Option<f64>,
    /// The milliseconds that a fixed piece of work took just after the run.
    pub(crate) pace: Option<f64>,
    /// Of the set.
    pub(crate) seconds: Option<f64>,
}

impl Run {
    pub(crate) fn cpu_ms(&self) -> Option<f64> {
        self.values.get(CPU_TIME).copied()
    }

    pub(crate) fn of(set: &InsightSet) -> Self {
        let measured = set.insights.iter().filter(|insight| insight.state != State::Unmeasured);
        Self {
            values: MEASURES.iter().filter_map(|it| Some((it.name.into(), (it.value)(set)?))).collect(),
            failed: measured.map(|insight| (insight.name.as_str().into(), insight.state == State::Failed)).collect(),
            contention: set.totals.contention,
            pace: None,
            seconds: Some((set.bounds.1 - set.bounds.0) / 1e6),
        }
    }
}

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
        let run = |set| Run { pace, ..Run::of(set) };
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

//! The measures by which runs are compared.

use serde::Serialize;

use crate::run::{CPU_TIME, Run, Spread};
use crate::{InsightSet, Metric, State, format_bytes, format_ms};

/// In milliseconds.
pub(crate) const SMALLEST_TIME: f64 = 10.0;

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

/// Takes every measure of the set.
pub(crate) fn run_of(set: &InsightSet) -> Run {
    let measured = set.insights.iter().filter(|insight| insight.state != State::Unmeasured);
    Run {
        values: MEASURES.iter().filter_map(|it| Some((it.name.into(), (it.value)(set)?))).collect(),
        failed: measured.map(|insight| (insight.name.as_str().into(), insight.state == State::Failed)).collect(),
        contention: set.totals.contention,
        pace: None,
        seconds: Some((set.bounds.1 - set.bounds.0) / 1e6),
    }
}

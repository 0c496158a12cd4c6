//! What analysis finds, as a whole. Times are milliseconds.

use serde::Serialize;
use tabscope_model::Untrusted;

use crate::metrics::{Metric, Metrics, Start};
use crate::work::{LongTask, OtherThread};
use crate::{CpuProfile, Insight, InsightName, Run, Spread, State};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub url: Untrusted,
    /// Microseconds on the trace's clock.
    pub bounds: (f64, f64),
    pub cpu_throttling: Option<f64>,
    pub network_throttling: Option<String>,
    pub emulated_viewport: Option<String>,
    pub cache_ignored: Option<bool>,
    /// Chrome's buffer filled, so events are missing.
    pub data_lost: bool,
    /// The calls and loop iterations of a baseline's counted runs.
    pub script_work: Option<Spread>,
    /// In time order, and never empty.
    pub sets: Vec<InsightSet>,
}

/// One navigation of the main frame, or the time before the first.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InsightSet {
    /// `NAVIGATION_0`, `NAVIGATION_1` and so on, or `NO_NAVIGATION`.
    pub id: String,
    pub url: Untrusted,
    pub start: Start,
    /// The loader id of the document that this set shows, if the trace saw it load.
    pub loader_id: Option<String>,
    pub bounds: (f64, f64),
    pub metrics: Metrics,
    /// The longest main-thread tasks, longest first.
    pub long_tasks: Vec<LongTask>,
    pub long_task_count: usize,
    /// Images that were still loading when the set ended, any of which could yet become the largest paint.
    pub unfinished_images: Vec<Untrusted>,
    /// All of them, the worst first.
    pub insights: Vec<Insight>,
    /// The workers, and frames in other processes, that ran scripts for long. The busiest first.
    pub other_threads: Vec<OtherThread>,
    /// The minified scripts that ran and have no source map, in which the app cannot be told from its libraries.
    pub unmapped_scripts: usize,
    pub totals: Totals,
    #[serde(skip)]
    pub profile: CpuProfile,
    /// What each run of a baseline measured. A single trace has one.
    pub runs: Vec<Run>,
}

/// Sums over a whole set, for comparisons. `None` where the trace cannot tell.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    /// On the main thread.
    pub script_ms: Option<f64>,
    pub dropped_frames: usize,
    pub renders: Option<u64>,
    pub requests: usize,
    /// Unknown if the cache spared any.
    pub transferred_bytes: Option<f64>,
    pub script_bytes: Option<f64>,
    /// The processor time of the main thread's tasks, which a busy machine changes far less than their length.
    pub cpu_ms: Option<f64>,
    /// How much longer the main thread's tasks took than the processor time that they had. 1 on an idle machine.
    pub contention: Option<f64>,
}

impl InsightSet {
    /// The insights that found something. The samples always hold something, so they count only where they are all.
    pub fn found(&self) -> impl Iterator<Item = &Insight> {
        let is_news = |insight: &&Insight| insight.name != InsightName::CpuProfile || self.start == Start::NoPage;
        self.insights.iter().filter(|insight| insight.state <= State::Informative).filter(is_news)
    }

    pub fn value(&self, metric: Metric) -> Option<f64> {
        if self.start == Start::NoPage { None } else { self.metrics.value(metric) }
    }

    pub fn insight(&self, name: InsightName) -> Option<&Insight> {
        self.insights.iter().find(|insight| insight.name == name)
    }
}

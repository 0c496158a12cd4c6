//! What analysis finds. Times are milliseconds; `at_ms` counts from the start of the insight set.

use serde::{Deserialize, Serialize};
use tabscope_model::Untrusted;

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

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OtherThread {
    pub is_worker: bool,
    pub url: Untrusted,
    pub work: Work,
}

impl InsightSet {
    /// The insights that found something. The samples always hold something, so they count only where they are all.
    pub fn found(&self) -> impl Iterator<Item = &Insight> {
        let is_news = |insight: &&Insight| insight.name != InsightName::CpuProfile || self.start == Start::NoPage;
        self.insights.iter().filter(|insight| insight.state <= State::Informative).filter(is_news)
    }

    pub fn value(&self, metric: Metric) -> Option<f64> {
        self.metrics.value(metric).filter(|_| self.start != Start::NoPage)
    }

    pub fn insight(&self, name: InsightName) -> Option<&Insight> {
        self.insights.iter().find(|insight| insight.name == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Start {
    /// The page was already there.
    TraceStart,
    Load,
    /// A script changed the URL and the content in answer to an interaction.
    SoftNavigation,
    /// There are only CPU samples.
    NoPage,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub lcp: Option<Lcp>,
    pub inp: Option<Interaction>,
    pub cls: Cls,
    pub fcp_ms: Option<f64>,
    pub ttfb_ms: Option<f64>,
    pub tbt_ms: f64,
}

impl Metrics {
    pub fn value(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Lcp => self.lcp.as_ref().map(|lcp| lcp.ms),
            Metric::Inp => self.inp.as_ref().map(|inp| inp.ms),
            Metric::Cls => Some(self.cls.score),
            Metric::Fcp => self.fcp_ms,
            Metric::Ttfb => self.ttfb_ms,
            Metric::Tbt => Some(self.tbt_ms),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Metric {
    Lcp,
    Inp,
    Cls,
    Fcp,
    Ttfb,
    Tbt,
}

impl Metric {
    pub const ALL: [Self; 6] = [Self::Lcp, Self::Inp, Self::Cls, Self::Fcp, Self::Ttfb, Self::Tbt];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lcp => "LCP",
            Self::Inp => "INP",
            Self::Cls => "CLS",
            Self::Fcp => "FCP",
            Self::Ttfb => "TTFB",
            Self::Tbt => "TBT",
        }
    }

    /// The Web Vitals limit of a good value.
    pub fn good(self) -> f64 {
        match self {
            Self::Lcp => 2500.0,
            Self::Inp | Self::Tbt => 200.0,
            Self::Cls => 0.1,
            Self::Fcp => 1800.0,
            Self::Ttfb => 800.0,
        }
    }

    /// A value with its unit.
    pub fn format(self, value: f64) -> String {
        if self == Self::Cls { format!("{value:.3}") } else { format_ms(value) }
    }
}

pub fn format_ms(ms: f64) -> String {
    if (0.05..9.95).contains(&ms) { format!("{ms:.1} ms") } else { format!("{:.0} ms", ms + 0.0) }
}

pub fn format_count(count: f64) -> String {
    match count {
        ..1e4 => format!("{count:.0}"),
        ..1e6 => format!("{:.1} thousand", count / 1e3),
        _ => format!("{:.2} million", count / 1e6),
    }
}

pub fn format_bytes(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{:.0} B", bytes + 0.0),
        ..1e6 => format!("{:.1} kB", bytes / 1e3),
        _ => format!("{:.1} MB", bytes / 1e6),
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lcp {
    pub ms: f64,
    pub element: Option<Element>,
    pub image_url: Option<Untrusted>,
    pub phases: Option<LcpPhases>,
}

/// They add up to the LCP. Text has nothing to load.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LcpPhases {
    pub ttfb_ms: f64,
    pub load_delay_ms: Option<f64>,
    pub load_duration_ms: Option<f64>,
    pub render_delay_ms: f64,
}

impl LcpPhases {
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        [
            ("TTFB", Some(self.ttfb_ms)),
            ("Load delay", self.load_delay_ms),
            ("Load duration", self.load_duration_ms),
            ("Render delay", Some(self.render_delay_ms)),
        ]
        .into_iter()
        .filter_map(|(name, ms)| Some((name, ms?)))
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Interaction {
    pub ms: f64,
    pub at_ms: f64,
    /// The DOM event whose handlers ran longest.
    pub event: Untrusted,
    pub element: Option<Element>,
    pub input_delay_ms: f64,
    pub processing_ms: f64,
    pub presentation_delay_ms: f64,
    /// Of style and layout, in all three phases.
    pub layout_ms: f64,
    pub work: Work,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cls {
    pub score: f64,
    pub shift_count: usize,
    /// The largest shifts of the worst burst, largest first.
    pub shifts: Vec<Shift>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shift {
    pub score: f64,
    pub at_ms: f64,
    pub moved: Vec<Moved>,
    /// What changed in the frame that shifted, likeliest first.
    pub causes: Vec<ShiftCause>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    pub element: Element,
    pub right_px: f64,
    pub down_px: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShiftCause {
    pub change: Change,
    pub element: Option<Element>,
    /// The image or font that arrived.
    pub url: Option<Untrusted>,
    /// The line of script that made the change.
    pub code: Option<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    UnsizedImage,
    WebFont,
    Animated,
    Restyled,
    Inserted,
    Removed,
    Content,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LongTask {
    pub ms: f64,
    pub at_ms: f64,
    /// The part spent on style and layout.
    pub layout_ms: f64,
    /// The target of the interaction that the task handled.
    pub element: Option<Element>,
    pub work: Work,
}

/// Whose scripts ran during some time. Each list has the largest first.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub script_ms: f64,
    /// The app's own.
    pub functions: Vec<HotFunction>,
    /// What ran with none of the app's functions on the stack, as when a framework renders a library's components.
    pub libraries: Vec<Share>,
    /// Where none of the app's functions took long: its component that rendered most often.
    pub rendered: Option<Rendered>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rendered {
    pub code: Code,
    pub count: u64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HotFunction {
    pub code: Code,
    /// With all that it calls.
    pub ms: f64,
    /// The app's own, nearest first.
    pub callers: Vec<Code>,
    pub callees: Vec<Share>,
}

/// The time of one of the app's functions, or that of a package with the function that had most of it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Share {
    pub code: Code,
    pub ms: f64,
}

/// A place in a script: in the original source if a source map covers it. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub function: Untrusted,
    pub url: Untrusted,
    pub line: u32,
    pub column: u32,
    /// The library, or the other site, whose code it is. `None` for the app's own.
    pub package: Option<Untrusted>,
}

impl Code {
    /// Stands for the function of code that is in none.
    pub const TOP_LEVEL: &str = "(top level)";
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    pub backend_node_id: u64,
    pub frame_id: String,
    /// Such as `IMG id='hero'`, where the trace names the node.
    pub label: Option<Untrusted>,
}

//! A trace in under 3,000 bytes, and one insight in full.

use tabscope_trace::{
    Insight, InsightName, InsightSet, Interaction, MEASURES, Metric, Report, Savings, Spread, Start, State,
    format_bytes, format_count, format_ms,
};

use super::names::{Names, address};
use crate::prelude::*;

/// Leaves room in 3,000 bytes for the reply's message, with the path of a saved file.
const MAX_BYTES: usize = 2700;
const SETS_SHOWN: usize = 3;
const SETS_NAMED: usize = 6;
const THREADS_SHOWN: usize = 2;
/// Beside the first.
const KEY_FINDINGS_SHOWN: usize = 3;
pub const SCRIPT_WORK: &str = "Script work of a whole run, in calls and loop iterations";
pub const DATA_LOST: &str = "The trace buffer filled, so data was lost and later events are missing.";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    trace_summary: Text,
    /// Those that found something.
    trace_insights: Vec<Listed>,
    trace_metrics: Vec<serde_json::Map<String, serde_json::Value>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    insight_name: &'static str,
    insight_key: &'static str,
    insight_set_id: String,
    state: State,
}

impl Section for Summary {
    fn render(&self, out: &mut Text) {
        out.append(self.trace_summary.clone());
    }
}

pub fn worst_first(report: &Report) -> Vec<&InsightSet> {
    let badness = |set: &InsightSet| {
        let failed = set.insights.first().filter(|insight| insight.state == State::Failed);
        failed.map_or(0.0, |insight| insight.impact).max(set.metrics.tbt_ms / Metric::Tbt.good())
    };
    let mut sets: Vec<_> = report.sets.iter().collect();
    sets.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
    sets
}

impl Summary {
    /// `field` is the line on real users, for a fresh trace.
    pub fn new(report: &Report, names: &Names<'_>, notes: &[&str], field: Option<&str>) -> Self {
        let sets = worst_first(report);
        let layout = Layout { report, sets: &sets, names, notes, field };
        // The fullest form that fits: fewer insights in detail first, then fewer sets.
        let max_insights = InsightName::ALL.len();
        let with_detail =
            (1..=SETS_SHOWN).rev().flat_map(|shown| (2..=max_insights).rev().map(move |detailed| (shown, detailed)));
        let fitting = with_detail.chain([(1, 1)]).map(|(shown, detailed)| layout.text(shown, detailed));
        let text = { fitting }.find(|text| text.size() <= MAX_BYTES).unwrap_or_else(|| layout.text(1, 0));

        let listed = |set: &InsightSet, insight: &Insight| {
            let name = insight.name.as_str();
            Listed { insight_name: name, insight_key: name, insight_set_id: set.id.clone(), state: insight.state }
        };
        let metrics = |set: &InsightSet| {
            let values = Metric::ALL.into_iter().map(|metric| (metric.name().into(), set.value(metric).into()));
            [("insightSetId".into(), set.id.as_str().into())].into_iter().chain(values).collect()
        };
        Self {
            trace_summary: text,
            trace_insights: report
                .sets
                .iter()
                .flat_map(|set| set.found().map(move |insight| listed(set, insight)))
                .collect(),
            trace_metrics: report.sets.iter().map(metrics).collect(),
        }
    }
}

struct Layout<'a> {
    report: &'a Report,
    sets: &'a [&'a InsightSet],
    names: &'a Names<'a>,
    notes: &'a [&'a str],
    field: Option<&'a str>,
}

impl Layout<'_> {
    fn text(&self, shown: usize, detailed: usize) -> Text {
        let (report, mut out) = (self.report, Text::default());
        out.line("## Summary of Performance trace findings:");
        if let [set] = self.sets
            && set.start == Start::NoPage
        {
            out.line("The file has CPU samples and no page, so it has no Web Vitals and no other insight.");
            self.notes.iter().for_each(|note| out.line(format_args!("Note: {note}")));
            set.found().for_each(|insight| self.listed(&mut out, insight, true));
            return out;
        }
        out.line(phrase!("URL: {}", address(&report.url)));
        out.line(format_args!("Trace bounds: {{min: {:.0}µs, max: {:.0}µs}}", report.bounds.0, report.bounds.1));
        let (cpu, network) = throttling(report);
        out.line(format_args!("CPU throttling: {cpu}"));
        out.line(format_args!("Network throttling: {network}"));
        if report.data_lost {
            out.line(format_args!("Warning: {DATA_LOST} Record for less time, or with a larger bufferMb."));
        }
        if let Some(work) = report.script_work {
            out.line(format_args!("{SCRIPT_WORK}: {}", spread(format_count, work)));
        }
        self.notes.iter().for_each(|note| out.line(format_args!("Note: {note}")));
        out.line("# Available insight sets");
        for (rank, set) in self.sets.iter().take(shown).enumerate() {
            self.set(&mut out, set, rank == 0, if rank == 0 { detailed } else { detailed / 2 });
        }
        let others: Vec<_> = self.sets.iter().skip(shown).take(SETS_NAMED).map(|set| set.id.as_str()).collect();
        if !others.is_empty() {
            let more = if self.sets.len() > shown + SETS_NAMED { ", …" } else { "" };
            out.line(format_args!(
                "{} more insight sets, less bad: {}{more}",
                self.sets.len() - shown,
                others.join(", ")
            ));
        }
        out
    }

    fn set(&self, out: &mut Text, set: &InsightSet, is_first: bool, detailed: usize) {
        out.line(format_args!("## insight set id: {}", set.id));
        let kind = if set.start == Start::SoftNavigation { " (soft navigation)" } else { "" };
        out.line(phrase!("URL: {}{kind}", address(&set.url)));
        if set.runs.len() > 1 {
            let spreads = MEASURES.iter().filter_map(|measure| Some((measure, measure.spread(&set.runs)?)));
            let spreads = spreads.filter(|(_, spread)| spread.most > 0.0);
            let spreads: Vec<_> =
                spreads.map(|(measure, it)| format!("{} {}", measure.name, spread(measure.format, it))).collect();
            out.line(format_args!("Medians (and ranges) of {} runs: {}", set.runs.len(), spreads.join(", ")));
            out.line("What follows is of the median run.");
        }
        self.metrics(out, set);
        if is_first && let Some(field) = self.field {
            out.line(format_args!("Metrics (field / real users): {field}"));
        }
        if let Some(task) = set.long_tasks.first() {
            let longest = self.names.brief(&task.describe());
            out.line(phrase!("Long tasks: {}; the longest took {}", set.long_task_count, longest));
        }
        for thread in set.other_threads.iter().take(if is_first { THREADS_SHOWN } else { 1 }) {
            out.line(self.names.brief(&thread.describe()));
        }
        out.line(if set.found().next().is_some() {
            "Available insights:"
        } else {
            "Available insights: none found anything"
        });
        for (rank, insight) in set.found().enumerate() {
            self.listed(out, insight, rank < detailed);
        }
        if is_first {
            out.line(unmeasured(set));
        }
    }

    fn metrics(&self, out: &mut Text, set: &InsightSet) {
        let (metrics, names) = (&set.metrics, self.names);
        let on =
            |element: &Option<_>| element.as_ref().map(|it| phrase!(", {}", names.element(it))).unwrap_or_default();
        out.line("Metrics (lab / observed):");
        if let Some(lcp) = &metrics.lcp {
            out.line(phrase!("  - LCP: {} ms{}", format!("{:.0}", lcp.ms), on(&lcp.element)));
        }
        if set.start != Start::TraceStart
            && let Some(url) = set.unfinished_images.first()
        {
            out.line(phrase!("  - LCP may be later: the image {} was still loading", names.url(url)));
        }
        let phases = metrics.lcp.as_ref().and_then(|lcp| lcp.phases);
        if let Some(phases) = phases {
            out.line("  - LCP breakdown:");
            phases.named().for_each(|(name, ms)| out.line(format_args!("    - {name}: {ms:.0} ms")));
        }
        if let Some(inp) = &metrics.inp {
            let Interaction { ms, input_delay_ms, processing_ms, presentation_delay_ms, element, .. } = inp;
            out.line(phrase!(
                "  - INP: {ms:.0} ms{} (input delay {input_delay_ms:.0}, processing {processing_ms:.0}, presentation \
                 {presentation_delay_ms:.0})",
                on(element)
            ));
        }
        out.line(format_args!("  - CLS: {}", Metric::Cls.format(metrics.cls.score)));
        for metric in
            [Metric::Fcp, Metric::Ttfb, Metric::Tbt].into_iter().filter(|it| *it != Metric::Ttfb || phases.is_none())
        {
            metrics
                .value(metric)
                .into_iter()
                .for_each(|ms| out.line(format_args!("  - {}: {ms:.0} ms", metric.name())));
        }
    }

    fn listed(&self, out: &mut Text, insight: &Insight, is_detailed: bool) {
        out.line(format_args!("  - insight name: {}", insight.name.as_str()));
        if !is_detailed {
            return;
        }
        let is_minor = insight.state == State::Informative;
        out.line(format_args!("    description: {}{}", insight.headline, if is_minor { " (informative)" } else { "" }));
        let key = insight.findings.iter().skip(1).filter(|finding| finding.is_key).take(KEY_FINDINGS_SHOWN);
        for finding in insight.findings.first().into_iter().chain(key) {
            out.line(phrase!("    cause: {}", self.names.brief(finding)));
        }
        time_saved(&insight.savings)
            .into_iter()
            .for_each(|time| out.line(format_args!("    estimated metric savings: {time}")));
        bytes_saved(&insight.savings)
            .into_iter()
            .for_each(|bytes| out.line(format_args!("    estimated wasted bytes: {bytes}")));
    }
}

/// What the summary has not looked at, so that its silence is not taken for an all-clear.
fn unmeasured(set: &InsightSet) -> String {
    let names = set.insights.iter().filter(|it| it.state == State::Unmeasured).map(|it| it.name.as_str());
    let names: Vec<_> = if set.start == Start::Load {
        names.collect()
    } else {
        let others = set.insights.iter().filter(|it| it.state == State::Unmeasured && !it.name.concerns_loading());
        std::iter::once("the page's load").chain(others.map(|it| it.name.as_str())).collect()
    };
    let unmapped = format!("the originals of minified scripts without a source map ({})", set.unmapped_scripts);
    let rest = ["service and shared workers"].into_iter().chain((set.unmapped_scripts > 0).then_some(&*unmapped));
    let all: Vec<_> = names.into_iter().chain(rest).collect();
    format!("Not measured: {}. An insight's detail says why; CpuProfile has the samples.", all.join(", "))
}

/// A median, with the range of its runs if they differ.
pub fn spread(format: fn(f64) -> String, spread: Spread) -> String {
    let [median, least, most] = [spread.median, spread.least, spread.most].map(format);
    let unit = most.rfind(' ').map_or("", |at| &most[at..]);
    let is_steady = least == most;
    match least.strip_suffix(unit).filter(|_| median.ends_with(unit)).zip(most.strip_suffix(unit)) {
        _ if is_steady => median,
        Some((least, most)) => format!("{median} ({least}–{most})"),
        None => format!("{median} ({least}–{most})"),
    }
}

/// Of the CPU and of the network.
pub fn throttling(report: &Report) -> (String, String) {
    let cpu = report.cpu_throttling.map(|rate| clip(&format!("{rate}x"), 10));
    let network = report.network_throttling.as_ref().map(|name| clip(name, 40));
    [cpu, network].map(|value| value.unwrap_or_else(|| "not recorded".into())).into()
}

fn time_saved(savings: &Savings) -> Option<String> {
    let times = [("FCP", savings.fcp_ms), ("LCP", savings.lcp_ms), ("INP", savings.inp_ms)];
    let times: Vec<_> = times
        .iter()
        .filter(|(_, ms)| *ms >= 1.0)
        .map(|(name, ms)| format!("{name} {}", format_ms(ms.round())))
        .collect();
    (!times.is_empty()).then(|| times.join(", "))
}

fn bytes_saved(savings: &Savings) -> Option<String> {
    (savings.bytes >= 1.0).then(|| format_bytes(savings.bytes))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InsightDetail {
    trace_insight: Text,
}

impl InsightDetail {
    pub fn new(report: &Report, set: &InsightSet, insight: &Insight, names: &Names<'_>) -> Self {
        let mut out = Text::default();
        let state = match insight.state {
            State::Failed => "Failed",
            State::Informative => "Informative",
            State::Passed => "Passed",
            State::Unmeasured => "Not measured",
        };
        out.line(format_args!("## Insight Title: {}", insight.name.title()));
        out.line("## Insight Summary:");
        out.line(phrase!("{state} in {} ({}). {}", &set.id, address(&set.url).or("no page"), &insight.headline));
        if report.data_lost {
            out.line(format_args!("Warning: {DATA_LOST}"));
        }
        out.line("## Detailed analysis:");
        for finding in &insight.findings {
            out.line(phrase!("{}- {}", "  ".repeat(finding.depth), names.finding(finding)));
        }
        if insight.findings_left_out > 0 {
            out.line(format_args!("- and {} more", insight.findings_left_out));
        }
        if insight.name == InsightName::INPBreakdown {
            // They are what delays input, whether or not any came while the trace ran.
            set.long_tasks
                .iter()
                .for_each(|task| out.line(phrase!("- Long task of {}", names.finding(&task.describe()))));
        }
        let savings: Vec<_> = time_saved(&insight.savings).into_iter().chain(bytes_saved(&insight.savings)).collect();
        out.line(format_args!(
            "## Estimated savings: {}",
            if savings.is_empty() { "none".into() } else { savings.join(", ") }
        ));
        if insight.state <= State::Informative {
            out.line("## How to fix it:");
            out.line(insight.advice);
        }
        Self { trace_insight: out }
    }
}

impl Section for InsightDetail {
    fn render(&self, out: &mut Text) {
        out.append(self.trace_insight.clone());
    }
}

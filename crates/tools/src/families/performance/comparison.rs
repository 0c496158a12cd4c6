//! Two traces, metric by metric and insight by insight.

use std::collections::BTreeSet;

use tabscope_trace::{
    Doubt, InsightSet, MetricChange, Report, Spread, Start, State, Verdict, WorkChange, compare, compare_work,
    format_count, function_changes,
};

use super::common::START_TRACE;
use super::names::{Names, address, shorten};
use super::summary::{DATA_LOST, SCRIPT_WORK, spread, throttling, worst_first};
use crate::prelude::*;

const PAIRS_SHOWN: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    trace_comparison: Text,
}

impl Section for Comparison {
    fn render(&self, out: &mut Text) {
        out.append(self.trace_comparison.clone());
    }
}

impl Comparison {
    /// Compares `only` of the later trace, or else its worst few sets.
    pub fn new(before: &Report, after: &Report, only: Option<&InsightSet>) -> Self {
        let mut out = Text::default();
        out.line("## Comparison of Performance traces (base → new)");
        if throttling(before) != throttling(after) {
            let [before, after] =
                [before, after].map(throttling).map(|(cpu, network)| format!("CPU {cpu}, network {network}"));
            out.line(format_args!("Warning: the throttling differs: {before} → {after}."));
        }
        if let Some((was, is)) = before.cache_ignored.zip(after.cache_ignored).filter(|(was, is)| was != is) {
            out.line(format_args!("Warning: ignoreCache differs: {was} → {is}."));
        }
        if let (Some(was), Some(is)) = (&before.emulated_viewport, &after.emulated_viewport)
            && was != is
        {
            out.line(phrase!(
                "Warning: the emulated viewport differs: {} → {}.",
                shorten(&was.into(), 40),
                shorten(&is.into(), 40)
            ));
        }
        for (_, name) in [(before, "base"), (after, "new")].iter().filter(|(report, _)| report.data_lost) {
            out.line(format_args!("Warning, in the {name} trace: {DATA_LOST}"));
        }
        let work = compare_work(before, after);
        work.iter().for_each(|change| out.line(work_line(change)));
        let works_more = work.is_some_and(|change| change.verdict == Verdict::Worse);
        let names = Names::new(after, Default::default());
        let sets = only.map_or_else(|| worst_first(after), |set| vec![set]);
        let pairs: Vec<_> =
            sets.iter().take(PAIRS_SHOWN).filter_map(|&set| Some((counterpart(before, set)?, set))).collect();
        let comparisons = compare(&pairs);
        for (&(base, set), comparison) in pairs.iter().zip(&comparisons) {
            pair(&mut out, base, set, comparison, works_more, &names);
            let is_judged = |change: &MetricChange| change.measure.is_time() && is_judged(change.verdict);
            if set.start == Start::NoPage || comparison.metrics.iter().any(is_judged) {
                for change in function_changes(base, set) {
                    out.line(phrase!("Changed, in one run a side: {}", names.brief(&change)));
                }
            }
        }
        let metrics = || comparisons.iter().flat_map(|comparison| &comparison.metrics);
        if metrics().any(|change| change.p_value.is_some()) {
            out.line(
                "Medians (and ranges). Verdicts are by the Mann-Whitney U test, with Holm's correction for all metrics.",
            );
        }
        if sets.iter().all(|set| set.start == Start::NoPage) {
            out.line("Times differ by chance, so one profile a side gives no verdict. Profile each side again to see by how much.");
        } else if let Some(line) = lack_of_runs(metrics()) {
            out.line(line);
        }
        if sets.len() > PAIRS_SHOWN {
            out.line(format_args!("{} more insight sets; insightSetId compares one.", sets.len() - PAIRS_SHOWN));
        }
        Self { trace_comparison: out }
    }
}

/// The likeliest same step of the earlier trace: the site may have moved to another port or host in between.
fn counterpart<'a>(before: &'a Report, set: &InsightSet) -> Option<&'a InsightSet> {
    before.sets.iter().max_by_key(|base| (base.start == set.start, base.has_path_of(set), base.id == set.id))
}

/// Names the metrics that have no verdict, so that the sentence casts no doubt on the others.
fn lack_of_runs<'a>(metrics: impl Iterator<Item = &'a MetricChange>) -> Option<String> {
    let untested = metrics.filter(|change| change.verdict == Verdict::Untested).map(|change| change.measure.name);
    let names = Vec::from_iter(untested.collect::<BTreeSet<_>>()).join(", ");
    let advice = format!("Record both sides with {START_TRACE} and runs: 10.");
    (!names.is_empty()).then(|| format!("A verdict on {names} needs more runs, as times differ by chance. {advice}"))
}

fn is_judged(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Better | Verdict::Worse)
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::New => "new",
        Verdict::Worse => "worse",
        Verdict::Fixed => "fixed",
        Verdict::Better => "better",
        Verdict::Same => "about the same",
        Verdict::Unclear => "no clear difference",
        Verdict::Untested => "no verdict",
        Verdict::Unknown => "measured in one trace only",
    }
}

fn sides(format: fn(f64) -> String, spreads: [Option<Spread>; 2]) -> String {
    spreads.map(|side| side.map_or("none".into(), |it| spread(format, it))).join(" → ")
}

fn work_line(change: &WorkChange) -> String {
    let caveat = match change.doubt {
        Some(Doubt::Unsteady) => " The page's count differs from run to run.",
        Some(Doubt::TimeDisagrees) => " The main thread's CPU time did not follow it.",
        Some(Doubt::UnlikeRuns) => " Only one side was recorded with the reload.",
        None if is_judged(change.verdict) => {
            " The machine's load does not change this count, and CPU time followed it."
        }
        None => "",
    };
    format!("{SCRIPT_WORK}: {}, {}.{caveat}", sides(format_count, [change.before, change.after]), word(change.verdict))
}

fn metric_line(change: &MetricChange) -> String {
    let values = sides(change.measure.format, [change.before, change.after]);
    let evidence = change
        .p_value
        .filter(|_| is_judged(change.verdict))
        .map(|p| if p < 0.001 { " (p < 0.001)".into() } else { format!(" (p = {p:.3})") });
    format!("  - {}: {values}, {}{}", change.measure.name, word(change.verdict), evidence.unwrap_or_default())
}

fn pair(
    out: &mut Text,
    before: &InsightSet,
    after: &InsightSet,
    comparison: &tabscope_trace::Comparison<'_>,
    works_more: bool,
    names: &Names<'_>,
) {
    out.line(phrase!("### {} {} → {} {}", &before.id, address(&before.url), &after.id, address(&after.url)));
    if let Some(slowdown) = comparison.machine_slowdown {
        let side = if slowdown > 1.0 { "new" } else { "base" };
        out.line(format_args!(
            "Warning: the machine ran scripts {:.0}% slower for the {side} trace, by its load or by throttling. Verdicts allow for that.",
            (slowdown.max(1.0 / slowdown) - 1.0) * 100.0
        ));
    }
    match (before.runs.len(), after.runs.len()) {
        (1, 1) => out.line("Metrics:"),
        (was, is) => out.line(format_args!("Metrics, of {was} → {is} runs:")),
    }
    comparison.metrics.iter().for_each(|change| out.line(metric_line(change)));
    let is_slower = works_more
        || comparison.metrics.iter().any(|change| change.measure.is_time() && change.verdict == Verdict::Worse);
    out.line(if comparison.insights.is_empty() { "Insights: none found anything in either" } else { "Insights:" });
    for change in &comparison.insights {
        let verdict =
            if change.verdict == Verdict::Untested { String::new() } else { format!(" {}.", word(change.verdict)) };
        let start = format!("  - {}:{verdict}", change.name.as_str());
        match change.verdict {
            Verdict::Fixed => out.line(format_args!("{start} Was: {}", change.before.headline)),
            Verdict::New => out.line(format_args!("{start} {}", change.after.headline)),
            _ if change.before.headline == change.after.headline => {
                out.line(format_args!("{start} In both: {}", change.after.headline))
            }
            _ => out.line(format_args!("{start} Was: {} Now: {}", change.before.headline, change.after.headline)),
        }
        let has_slowed = is_slower && change.after.state == State::Failed && change.verdict == Verdict::Untested;
        if (change.verdict <= Verdict::Worse || has_slowed)
            && let Some(finding) = change.after.findings.first()
        {
            out.line(phrase!("    cause: {}", names.brief(finding)));
        }
    }
}

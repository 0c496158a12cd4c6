//! Two traces, metric by metric and insight by insight.

use tabscope_trace::{InsightSet, Metric, Report, Verdict, compare};

use super::names::{Names, address, shorten};
use super::summary::{DATA_LOST, throttling, worst_first};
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
        let names = Names::new(after, Default::default());
        let sets = only.map_or_else(|| worst_first(after), |set| vec![set]);
        for set in sets.iter().take(PAIRS_SHOWN) {
            counterpart(before, set).into_iter().for_each(|base| pair(&mut out, base, set, &names));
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

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::New => "new",
        Verdict::Worse => "worse",
        Verdict::Fixed => "fixed",
        Verdict::Better => "better",
        Verdict::Same => "about the same",
        Verdict::Unknown => "measured in one trace only",
    }
}

fn pair(out: &mut Text, before: &InsightSet, after: &InsightSet, names: &Names<'_>) {
    let comparison = compare(before, after);
    out.line(phrase!("### {} {} → {} {}", &before.id, address(&before.url), &after.id, address(&after.url)));
    out.line("Metrics:");
    for change in &comparison.metrics {
        let metric: Metric = change.metric;
        let [before, after] =
            [change.before, change.after].map(|value| value.map_or("none".into(), |it| metric.format(it)));
        out.line(format_args!("  - {}: {before} → {after}, {}", metric.name(), word(change.verdict)));
    }
    out.line(if comparison.insights.is_empty() { "Insights: none found anything in either" } else { "Insights:" });
    for change in &comparison.insights {
        let start = format!("  - {}: {}.", change.name.as_str(), word(change.verdict));
        match change.verdict {
            Verdict::Fixed => out.line(format_args!("{start} Was: {}", change.before.headline)),
            Verdict::New | Verdict::Same => out.line(format_args!("{start} {}", change.after.headline)),
            _ => out.line(format_args!("{start} Was: {} Now: {}", change.before.headline, change.after.headline)),
        }
        if let Some(finding) = change.after.findings.first().filter(|_| change.verdict <= Verdict::Worse) {
            out.line(phrase!("    cause: {}", names.brief(finding)));
        }
    }
}

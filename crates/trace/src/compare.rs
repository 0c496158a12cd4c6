//! Two measurements of a page side by side.

use serde::Serialize;

use crate::{Insight, InsightName, InsightSet, Metric, State};

/// Two runs of the same page differ by about this much anyway.
const NOISE_SHARE: f64 = 0.1;
const NOISE_MS: f64 = 20.0;
const NOISE_CLS: f64 = 0.01;
const NOISE_IMPACT: f64 = 0.02;

#[derive(Clone, Debug, Serialize)]
pub struct Comparison<'a> {
    pub metrics: Vec<MetricChange>,
    /// Those that found something in either trace: what got worse first, what cannot be told last.
    pub insights: Vec<InsightChange<'a>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MetricChange {
    pub metric: Metric,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize)]
pub struct InsightChange<'a> {
    pub name: InsightName,
    pub before: &'a Insight,
    pub after: &'a Insight,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// It fails now and did not before.
    New,
    Worse,
    Fixed,
    Better,
    /// Within the noise between runs.
    Same,
    /// Only one of the traces measured it.
    Unknown,
}

pub fn compare<'a>(before: &'a InsightSet, after: &'a InsightSet) -> Comparison<'a> {
    let metrics = Metric::ALL.into_iter().filter_map(|metric| {
        let (before, after) = (before.metrics.value(metric), after.metrics.value(metric));
        let verdict = match (before, after) {
            (None, None) => return None,
            (Some(before), Some(after)) => {
                direction(before, after, if metric == Metric::Cls { NOISE_CLS } else { NOISE_MS })
            }
            _ => Verdict::Unknown,
        };
        Some(MetricChange { metric, before, after, verdict })
    });
    let mut insights: Vec<_> = (after.insights.iter())
        .filter_map(|after| {
            let before = before.insight(after.name)?;
            let verdict = match (before.state, after.state) {
                (State::Passed | State::Unmeasured, State::Passed | State::Unmeasured) => return None,
                (State::Unmeasured, _) | (_, State::Unmeasured) => Verdict::Unknown,
                (State::Informative | State::Passed, State::Failed) => Verdict::New,
                (State::Failed, State::Informative | State::Passed) => Verdict::Fixed,
                _ => match direction(before.impact, after.impact, NOISE_IMPACT) {
                    Verdict::Better if after.is_partial => Verdict::Unknown,
                    Verdict::Worse if before.is_partial => Verdict::Unknown,
                    verdict => verdict,
                },
            };
            Some(InsightChange { name: after.name, before, after, verdict })
        })
        .collect();
    insights.sort_by_key(|change| change.verdict);
    Comparison { metrics: metrics.collect(), insights }
}

fn direction(before: f64, after: f64, noise: f64) -> Verdict {
    match after - before {
        change if change.abs() <= noise.max(before * NOISE_SHARE) => Verdict::Same,
        ..0.0 => Verdict::Better,
        _ => Verdict::Worse,
    }
}

//! Two measurements of a page side by side, with a verdict only where chance does not explain the difference.

use serde::Serialize;
use statrs::stats_tests::Alternative;
use statrs::stats_tests::mannwhitneyu::{MannWhitneyUMethod, mannwhitneyu};

use crate::measure::Kind;
use crate::{Insight, InsightName, InsightSet, MEASURES, Measure, Run, Spread, Start, State};

/// The chance of any false verdict in a whole comparison.
const MAX_FALSE_VERDICT_RATE: f64 = 0.05;
/// The same, where there are enough runs to reach it.
const FALSE_VERDICT_RATE: f64 = 0.01;
/// Two batches of runs drift apart by a few percent with no change to the page, which no test of ranks can know.
pub(crate) const SMALLEST_SHARE: f64 = 0.08;
/// The same on a machine that is busy, where tasks take this many times their processor time.
const SMALLEST_SHARE_WHEN_BUSY: f64 = 0.12;
const BUSY_CONTENTION: f64 = 1.5;
/// Between two sides, a machine that was this much slower is worth a warning.
const UNLIKE_MACHINE: f64 = 1.15;

#[derive(Clone, Debug, Serialize)]
pub struct Comparison<'a> {
    pub metrics: Vec<MetricChange>,
    /// Those that found something in either trace: what got worse first, what cannot be told last.
    pub insights: Vec<InsightChange<'a>>,
    /// How many times longer the same work took on the later side because of the machine, if that is far from 1.
    pub machine_slowdown: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MetricChange {
    pub measure: &'static Measure,
    pub before: Option<Spread>,
    pub after: Option<Spread>,
    pub verdict: Verdict,
    /// Of the Mann-Whitney U test, where one was made.
    pub p_value: Option<f64>,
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
    /// Too small a change to matter.
    Same,
    /// The runs overlap too much, or the machine or the length of the recording may explain it.
    Unclear,
    /// There are too few runs to tell a change from chance.
    Untested,
    /// Only one of the traces measured it.
    Unknown,
}

/// Compares each earlier set with a later one. All the pairs share one allowance of false verdicts.
pub fn compare<'a>(pairs: &[(&'a InsightSet, &'a InsightSet)]) -> Vec<Comparison<'a>> {
    let (mut comparisons, mut tests) = (Vec::new(), Vec::new());
    for (pair, (before, after)) in pairs.iter().enumerate() {
        let conditions = Conditions::of(before, after);
        let mut metrics = Vec::new();
        for (rank, measure) in MEASURES.iter().enumerate() {
            let (was, is) = (measure.spread(&before.runs), measure.spread(&after.runs));
            if was.iter().chain(&is).all(|spread| spread.most == 0.0 && !measure.is_vital()) {
                continue;
            }
            let allowance = conditions.allowance(measure);
            let verdict = was.zip(is).map_or(Verdict::Unknown, |(was, is)| without_test(measure, was, is, allowance));
            if verdict == Verdict::Untested
                && let Some((was, is)) = was.zip(is)
            {
                let direction = direction(measure, was.median, is.median, allowance);
                let values = [measure.values(&before.runs), measure.values(&after.runs)];
                tests.push(Test { rank, place: (pair, metrics.len()), values, direction });
            }
            metrics.push(MetricChange { measure, before: was, after: is, verdict, p_value: None });
        }
        let machine_slowdown = Some(conditions.slowdown()).filter(|it| it.max(1.0 / it) >= UNLIKE_MACHINE);
        comparisons.push(Comparison { metrics, insights: insights(before, after), machine_slowdown });
    }
    for (test, p_value, is_significant) in holm(tests) {
        let change = &mut comparisons[test.place.0].metrics[test.place.1];
        change.verdict = if is_significant { test.direction.unwrap_or(Verdict::Unclear) } else { Verdict::Unclear };
        change.p_value = Some(p_value);
    }
    comparisons
}

/// How the later runs' conditions differed from the earlier runs', as ratios of medians. 1 where that is not known.
struct Conditions {
    contention: f64,
    pace: f64,
    length: f64,
    is_load: bool,
    /// On either side.
    is_busy: bool,
    /// The page may work until a set time is over, and not until its work is done.
    follows_clock: bool,
}

impl Conditions {
    fn of(before: &InsightSet, after: &InsightSet) -> Self {
        let ratio = |value: fn(&Run) -> Option<f64>| {
            let median =
                |set: &InsightSet| Spread::of(set.runs.iter().filter_map(value).filter(|it| *it > 0.0).collect());
            median(before).zip(median(after)).map_or(1.0, |(was, is)| is.median / was.median)
        };
        let (contention, pace, length) = (ratio(|run| run.contention), ratio(|run| run.pace), ratio(|run| run.seconds));
        let is_busy = |set: &InsightSet| {
            Spread::of(set.runs.iter().filter_map(|run| run.contention).collect())
                .is_some_and(|it| it.median > BUSY_CONTENTION)
        };
        Self {
            contention,
            pace,
            length,
            is_load: after.start == Start::Load,
            follows_clock: follows_clock(if contention > 1.0 { &after.runs } else { &before.runs }),
            is_busy: is_busy(before) || is_busy(after),
        }
    }

    fn slowdown(&self) -> f64 {
        self.contention * self.pace
    }

    /// On a busier machine, work needs somewhat more of the processor, whose caches it has to share.
    fn cpu_factor(&self) -> f64 {
        self.pace * self.contention.cbrt()
    }

    fn allowance(&self, measure: &Measure) -> Allowance {
        let factors = match measure.kind {
            // Code that works until a set time is over gets less of a busier processor.
            Kind::CpuTime => [self.cpu_factor(), if self.follows_clock { 1.0 / self.contention } else { 1.0 }],
            Kind::Time | Kind::BlockingTime => [self.slowdown() * self.contention.cbrt(), self.contention],
            Kind::Fetched if self.is_load => [1.0; 2],
            Kind::Accruing | Kind::Fetched => [self.length; 2],
            Kind::Fixed => [1.0; 2],
        };
        let share = if self.is_busy && measure.is_time() { SMALLEST_SHARE_WHEN_BUSY } else { SMALLEST_SHARE };
        Allowance { factors, share }
    }
}

/// How many times more processor time the same work would take on the later side.
pub(crate) fn cpu_factor(before: &InsightSet, after: &InsightSet) -> f64 {
    Conditions::of(before, after).cpu_factor()
}

/// True unless the length of the runs' tasks varies clearly more than their processor time.
fn follows_clock(runs: &[Run]) -> bool {
    let variation = |value: fn(&Run) -> Option<f64>| {
        Spread::of(runs.iter().filter_map(value).collect()).map_or(0.0, |it| (it.most - it.least) / it.median)
    };
    variation(|run| Some(run.cpu_ms()? * run.contention?)) <= variation(Run::cpu_ms) * 1.25
}

/// How far a measure may move with no change to the page.
#[derive(Clone, Copy)]
struct Allowance {
    /// By which the conditions may have multiplied it.
    factors: [f64; 2],
    /// Of its value, beyond those.
    share: f64,
}

/// `Untested` where it takes a test.
fn without_test(measure: &Measure, was: Spread, is: Spread, allowance: Allowance) -> Verdict {
    let is_steady = !measure.is_time() && was.least == was.most && is.least == is.most;
    // This looks at both sides as one, so leaving such a measure out of the tests does not bias the others.
    let is_flat = was.most.max(is.most) - was.least.min(is.least) < measure.smallest_change;
    match () {
        () if is_steady
            && direction(measure, was.median, is.median, Allowance { factors: [1.0; 2], ..allowance }).is_none() =>
        {
            Verdict::Same
        }
        () if is_steady => direction(measure, was.median, is.median, allowance).unwrap_or(Verdict::Unclear),
        () if is_flat && was.runs.min(is.runs) > 1 => Verdict::Same,
        () => Verdict::Untested,
    }
}

/// `None` for a change that is small, or that the conditions would bring by themselves.
fn direction(measure: &Measure, was: f64, is: f64, Allowance { factors, share }: Allowance) -> Option<Verdict> {
    let offset = if measure.kind == Kind::BlockingTime { 50.0 } else { 0.0 };
    let extremes = [f64::min, f64::max].map(|pick| factors.into_iter().fold(1.0, pick));
    let [low, high] = extremes.map(|factor| (was + offset) * factor - offset);
    let margin = measure.smallest_change.max((was + offset) * share);
    (is <= low - margin).then_some(Verdict::Better).or((is >= high + margin).then_some(Verdict::Worse))
}

struct Test {
    /// Of its measure.
    rank: usize,
    /// The indices of its comparison and of its metric there.
    place: (usize, usize),
    values: [Vec<f64>; 2],
    direction: Option<Verdict>,
}

impl Test {
    /// That of two sides that do not overlap at all.
    fn least_p_value(&self) -> f64 {
        let [before, after] = self.values.each_ref().map(Vec::len);
        let ranks: Vec<_> = (0..before + after).map(|rank| rank as f64).collect();
        if before.min(after) < 2 { 1.0 } else { p_value(&ranks[..before], &ranks[before..]) }
    }
}

/// By the normal approximation, which allows for ties, and overstates the small values of few runs.
fn p_value(before: &[f64], after: &[f64]) -> f64 {
    let tested =
        mannwhitneyu(before, after, MannWhitneyUMethod::AsymptoticInclContinuityCorrection, Alternative::TwoSided);
    tested.ok().map(|(_, p_value)| p_value).filter(|p_value| p_value.is_finite()).unwrap_or(1.0)
}

/// Holm's correction, over as many of the most telling tests as the runs could settle. Gives each with its p-value,
/// and whether that is significant.
fn holm(mut tests: Vec<Test>) -> Vec<(Test, f64, bool)> {
    tests.retain(|test| test.least_p_value() <= MAX_FALSE_VERDICT_RATE);
    tests.sort_by_key(|test| (test.rank, test.place));
    let affordable = (1..)
        .zip(&tests)
        .take_while(|(count, test)| test.least_p_value() * f64::from(*count) <= MAX_FALSE_VERDICT_RATE);
    tests.truncate(affordable.count());
    let reachable = tests.iter().map(Test::least_p_value).fold(0.0, f64::max) * tests.len() as f64;
    let rate = reachable.clamp(FALSE_VERDICT_RATE, MAX_FALSE_VERDICT_RATE);
    let mut tested: Vec<_> = tests.into_iter().map(|test| (p_value(&test.values[0], &test.values[1]), test)).collect();
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, mut holds) = (tested.len(), true);
    let judge = |(index, (p_value, test)): (usize, (f64, Test))| {
        holds &= p_value * (count - index) as f64 <= rate;
        (test, p_value, holds)
    };
    tested.into_iter().enumerate().map(judge).collect()
}

fn insights<'a>(earlier: &'a InsightSet, later: &'a InsightSet) -> Vec<InsightChange<'a>> {
    let mut changes = Vec::new();
    for after in later.insights.iter().filter(|insight| insight.name != InsightName::CpuProfile) {
        let (name, Some(before)) = (after.name, earlier.insight(after.name)) else { continue };
        let is_steady = |runs: &[Run], insight: &Insight| {
            runs.iter()
                .filter_map(|run| run.failed.get(name.as_str()))
                .all(|&it| it == (insight.state == State::Failed))
        };
        let (was, is) = (before.savings.bytes, after.savings.bytes);
        let verdict = match (before.state, after.state) {
            (State::Passed | State::Unmeasured, State::Passed | State::Unmeasured) => continue,
            (State::Unmeasured, _) | (_, State::Unmeasured) => Verdict::Unknown,
            // The metrics have the verdict on times.
            _ if name.is_timed() || !is_steady(&earlier.runs, before) || !is_steady(&later.runs, after) => {
                Verdict::Untested
            }
            (State::Informative | State::Passed, State::Failed) => Verdict::New,
            (State::Failed, State::Informative | State::Passed) => Verdict::Fixed,
            _ if (is - was).abs() < (was * SMALLEST_SHARE).max(1000.0) => Verdict::Untested,
            _ if is < was && after.is_partial || is > was && before.is_partial => Verdict::Unknown,
            _ if is < was => Verdict::Better,
            _ => Verdict::Worse,
        };
        changes.push(InsightChange { name, before, after, verdict });
    }
    changes.sort_by_key(|change| change.verdict);
    changes
}

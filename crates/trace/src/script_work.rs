//! The calls and loop iterations of whole runs, which show a change in a page's scripts however busy the machine is.

use serde::Serialize;

use crate::compare::{SMALLEST_SHARE, cpu_factor};
use crate::measure::SMALLEST_TIME;
use crate::{Report, Run, Spread, Start, Verdict};

/// So many counts of a page that takes one of two ways by chance all agree, and differ from as many others, once in 32
/// times at most.
pub const COUNTED_RUNS: usize = 3;
/// A count that follows the clock differs between its own runs, and then a change must be so many times as large.
const SPREADS_APART: f64 = 20.0;
const SMALLEST_COUNT: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorkChange {
    pub before: Option<Spread>,
    pub after: Option<Spread>,
    pub verdict: Verdict,
    /// Why a large change has no verdict.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Doubt {
    /// The page counts differently each time.
    Unsteady,
    /// More calls can take less time, as when a loop replaces a slow function of the browser's.
    TimeDisagrees,
    /// Only one side holds the page's load.
    UnlikeRuns,
}

/// `None` if neither was counted.
pub fn compare_work(earlier: &Report, later: &Report) -> Option<WorkChange> {
    let (before, after) = (earlier.script_work, later.script_work);
    before.or(after)?;
    let judged = before.zip(after).map_or(Ok(Verdict::Unknown), |counts| judge(counts, earlier, later));
    Some(WorkChange { before, after, verdict: judged.unwrap_or(Verdict::Unclear), doubt: judged.err() })
}

fn judge((was, is): (Spread, Spread), earlier: &Report, later: &Report) -> Result<Verdict, Doubt> {
    let has_load = |report: &Report| report.sets.iter().any(|set| set.start == Start::Load);
    let change = is.median - was.median;
    let spread = (was.most - was.least).max(is.most - is.least);
    let [was_ms, is_ms] = [earlier, later].map(cpu_ms);
    let stands_for_ms = was_ms.max(is_ms) * change.abs() / was.median.max(is.median).max(1.0);
    // The time need not pass a test, but it must have moved the same way, as it is or for what the machine explains.
    let machine = earlier.sets.first().zip(later.sets.first()).map_or(1.0, |(was, is)| cpu_factor(was, is));
    let time_agrees = [1.0, machine].iter().any(|factor| (is_ms - was_ms * factor) * change.signum() >= SMALLEST_TIME);
    match () {
        () if has_load(earlier) != has_load(later) => Err(Doubt::UnlikeRuns),
        () if change.abs() < SMALLEST_COUNT.max(was.median * SMALLEST_SHARE) => Ok(Verdict::Same),
        () if was.runs.min(is.runs) < COUNTED_RUNS || change.abs() < spread * SPREADS_APART => Err(Doubt::Unsteady),
        () if !time_agrees => Err(Doubt::TimeDisagrees),
        () if stands_for_ms < SMALLEST_TIME => Ok(Verdict::Same),
        () if change < 0.0 => Ok(Verdict::Better),
        () => Ok(Verdict::Worse),
    }
}

/// Of a whole timed run.
fn cpu_ms(report: &Report) -> f64 {
    let medians = report.sets.iter().filter_map(|set| Spread::of(set.runs.iter().filter_map(Run::cpu_ms).collect()));
    medians.fold(0.0, |sum, spread| sum + spread.median)
}

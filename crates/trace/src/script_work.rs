//! The calls and loop iterations of whole runs, which show a change in a page's scripts however busy the machine is.

use serde::Serialize;

use crate::compare::{SMALLEST_SHARE, SMALLEST_TIME};
use crate::{Report, Spread, Verdict};

/// A count that follows the clock differs between its own runs, and then a change must be so many times as large.
const SPREADS_APART: f64 = 20.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorkChange {
    pub before: Option<Spread>,
    pub after: Option<Spread>,
    pub verdict: Verdict,
}

/// `None` if neither was counted.
pub fn compare_work(earlier: &Report, later: &Report) -> Option<WorkChange> {
    let (before, after) = (earlier.script_work, later.script_work);
    before.or(after)?;
    let script_ms = |report: &Report| report.sets.iter().filter_map(|set| set.totals.script_ms).sum::<f64>();
    let verdict = before
        .zip(after)
        .map_or(Verdict::Unknown, |(was, is)| judge(was, is, script_ms(earlier).max(script_ms(later))));
    Some(WorkChange { before, after, verdict })
}

fn judge(was: Spread, is: Spread, script_ms: f64) -> Verdict {
    let change = (is.median - was.median).abs();
    let stands_for_ms = script_ms * change / was.median.max(is.median).max(1.0);
    let spread = (was.most - was.least).max(is.most - is.least);
    match () {
        () if change < was.median * SMALLEST_SHARE || stands_for_ms < SMALLEST_TIME => Verdict::Same,
        () if was.runs.min(is.runs) < 2 || change < spread * SPREADS_APART => Verdict::Unclear,
        () if is.median < was.median => Verdict::Better,
        () => Verdict::Worse,
    }
}

//! Counts what a document's scripts do. Unlike a time, the count is the same on a fast machine and on a busy one.

use std::collections::HashSet;
use std::sync::Arc;

use tabscope_cdp::profiler::{CoverageRange, FunctionCoverage};
use tabscope_debugger::{Debugger, Lease};
use tabscope_model::is_our_script;
use tabscope_page::{Page, Result};
use tabscope_scripts::debuggers;

use crate::counters::Counters;

/// Of the functions that ran, at most one in so many may lack counters.
const MAX_UNCOUNTED: usize = 20;

/// Start it before the document loads. It slows scripts, until it is dropped.
pub struct WorkCounter {
    debugger: Debugger,
    counters: Counters,
    /// It lists the scripts, and keeps V8 from taking them out of its cache.
    _enabled: Lease,
}

impl WorkCounter {
    /// `None` if the page's loops cannot be counted.
    pub async fn start(page: &Arc<Page>) -> Option<Self> {
        let debugger = debuggers::of(page, &page.session().ok()?);
        let _enabled = debugger.enable().await;
        let counters = Counters::start(page, true).await.ok().filter(|it| it.counts_blocks())?;
        Some(Self { debugger, counters, _enabled })
    }

    /// Forgets what was counted so far.
    pub async fn reset(&self) -> Result<()> {
        Ok(self.counters.take().await.map(drop)?)
    }

    /// The calls and loop iterations so far. `None` if scripts came compiled, or a count is past V8's 31 bits.
    pub async fn finish(self) -> Option<u64> {
        let covered = self.counters.take().await.ok()?;
        // V8 counts for the whole process, which also runs our scripts, extensions and other tabs.
        let is_foreign = |url: &str| url.is_empty() || is_our_script(url) || url.starts_with("chrome-extension:");
        let scripts = self.debugger.scripts();
        let own: HashSet<_> = scripts.iter().filter(|it| !is_foreign(&it.url)).map(|it| &it.script_id).collect();
        let functions = covered.iter().filter(|it| own.contains(&it.script_id)).flat_map(|it| &it.functions);
        let ran: Vec<_> = functions.filter(|function| work_of(function) > 0).collect();
        let uncounted = ran.iter().filter(|function| !function.is_block_coverage).count();
        (uncounted * MAX_UNCOUNTED <= ran.len()).then(|| ran.into_iter().map(work_of).fold(0, u64::saturating_add))
    }
}

/// Its calls, and how much more often each block ran than the one around it, as a loop's body does. A plain sum would
/// leap when a rare branch is first taken, since V8 leaves out a block that ran as often as the one around it.
fn work_of(function: &FunctionCoverage) -> u64 {
    let (mut around, mut work) = (Vec::<&CoverageRange>::new(), 0_u64);
    for range in &function.ranges {
        while around.pop_if(|outer| outer.end_offset <= range.start_offset).is_some() {}
        work = work.saturating_add(range.count.saturating_sub(around.last().map_or(0, |outer| outer.count)));
        around.push(range);
    }
    work
}

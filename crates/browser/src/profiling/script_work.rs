//! Counts what a document's scripts do. Unlike a time, the count is the same on a fast machine and on a busy one.

use std::collections::HashSet;
use std::sync::Arc;

use crate::cdp::Session;
use crate::cdp::profiler::{self, FunctionCoverage, StartPreciseCoverage};
use crate::page::cache::CacheBypass;
use crate::sources::DebuggerLease;
use crate::{Page, Result};

/// Of the functions that ran, at most one in so many may lack counters.
const MAX_UNCOUNTED: usize = 20;
const COUNT_BLOCKS: StartPreciseCoverage = StartPreciseCoverage { call_count: true, detailed: true };

/// Start it before the document loads: V8 puts counters only into functions that it compiles later. It slows scripts,
/// until it is dropped.
pub struct WorkCounter {
    session: Session,
    /// It lists the scripts, and keeps V8 from taking them out of its cache.
    _debugger: DebuggerLease,
    /// A cached script comes with its compiled code, which has no counters.
    _cache_bypass: CacheBypass,
}

impl WorkCounter {
    pub async fn start(page: &Arc<Page>) -> Result<Self> {
        let session = page.session()?;
        let counter = Self { _debugger: page.debug(&session).await, _cache_bypass: page.bypass_cache(), session };
        counter.session.call(profiler::Enable {}).ignore();
        counter.session.call(COUNT_BLOCKS).await?;
        Ok(counter)
    }

    /// Forgets what was counted so far.
    pub async fn reset(&self) -> Result<()> {
        self.session.call(profiler::TakePreciseCoverage {}).await?;
        // This drops optimized code. V8 would not report a function that from now on ran only inlined in it.
        self.session.call(COUNT_BLOCKS).await?;
        Ok(())
    }

    /// The calls and loop iterations so far. `None` if scripts came compiled all the same, as those from a
    /// service worker can.
    pub async fn finish(self, page: &Page) -> Option<u64> {
        let covered = self.session.call(profiler::TakePreciseCoverage {}).await.ok()?.result;
        // V8 counts for the whole process, which also runs our scripts, extensions and other tabs.
        let is_foreign =
            |url: &str| url.is_empty() || url.starts_with("tabscope:") || url.starts_with("chrome-extension:");
        let scripts = page.scripts_in(&self.session);
        let own: HashSet<_> = scripts.iter().filter(|it| !is_foreign(&it.url)).map(|it| &it.script_id).collect();
        let functions = covered.iter().filter(|it| own.contains(&it.script_id)).flat_map(|it| &it.functions);
        let ran: Vec<_> = functions.filter(|function| work_of(function) > 0).collect();
        let uncounted = ran.iter().filter(|function| !function.is_block_coverage).count();
        (uncounted * MAX_UNCOUNTED <= ran.len()).then(|| ran.into_iter().map(work_of).fold(0, u64::saturating_add))
    }
}

/// Its calls, or the iterations of its busiest loop. A sum over its blocks would leap when a rare branch is first
/// taken, since V8 leaves out a block that ran as often as the one around it.
fn work_of(function: &FunctionCoverage) -> u64 {
    function.ranges.iter().map(|range| range.count).max().unwrap_or(0)
}

impl Drop for WorkCounter {
    fn drop(&mut self) {
        self.session.call(profiler::StopPreciseCoverage {}).ignore();
        self.session.call(profiler::Disable {}).ignore();
    }
}

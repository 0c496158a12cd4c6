//! Counts how often a page's functions and their blocks run.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::profiler::StartPreciseCoverage;
use tabscope_cdp::runtime::Evaluate;
use tabscope_injected as js;
use tabscope_page::cache::{self, CacheBypass};
use tabscope_page::{Page, Result};
use tokio::time::timeout;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// V8 counts blocks only in functions that it compiles later. Dropping this ends the counting.
///
/// A cached script comes with compiled code. That has no counters, and if it is loaded while blocks are counted, the
/// page can crash when a later trace starts. So the HTTP cache is bypassed. A service worker cannot be, since the app
/// may need it, and so a page whose worker has a cache gets counts of whole functions only.
pub struct Counters {
    counters: tabscope_debugger::Counters,
    _cache_bypass: Option<CacheBypass>,
}

impl Counters {
    /// Without `call_count`, a count only says whether the code ran.
    pub async fn start(page: &Arc<Page>, call_count: bool) -> Result<Self> {
        let session = page.session()?;
        let expression = js::has_worker_cache().expression();
        let ask = Evaluate { await_promise: true, return_by_value: true, silent: true, ..Evaluate::new(expression) };
        let answer = timeout(page.stretch(ANSWER_TIMEOUT), session.call(ask)).await;
        let detailed = !matches!(answer, Ok(Ok(answer)) if answer.result.value == true);
        let _cache_bypass = Some(cache::bypass(page));
        let counters =
            tabscope_debugger::Counters::start(&session, StartPreciseCoverage { call_count, detailed }).await?;
        Ok(Self { counters, _cache_bypass })
    }

    /// Counts only the calls of functions. That holds for code that is compiled already, and leaves the cache in use.
    pub async fn of_calls(page: &Arc<Page>) -> Result<Self> {
        let mode = StartPreciseCoverage { call_count: true, detailed: false };
        Ok(Self { counters: tabscope_debugger::Counters::start(&page.session()?, mode).await?, _cache_bypass: None })
    }
}

impl Deref for Counters {
    type Target = tabscope_debugger::Counters;

    fn deref(&self) -> &Self::Target {
        &self.counters
    }
}

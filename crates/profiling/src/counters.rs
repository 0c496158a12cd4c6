//! The one owner of V8's precise coverage, which counts how often functions and their blocks run.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_cdp::profiler::{self, ScriptCoverage, StartPreciseCoverage};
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
    session: Session,
    mode: StartPreciseCoverage,
    _cache_bypass: CacheBypass,
}

impl Counters {
    /// Without `call_count`, a count only says whether the code ran.
    pub async fn start(page: &Arc<Page>, call_count: bool) -> Result<Self> {
        let session = page.session()?;
        let ask = Evaluate {
            await_promise: true,
            return_by_value: true,
            silent: true,
            ..Evaluate::new(js::has_worker_cache().expression())
        };
        let answer = timeout(page.stretch(ANSWER_TIMEOUT), session.call(ask)).await;
        let detailed = !matches!(answer, Ok(Ok(answer)) if answer.result.value == true);
        let counters =
            Self { session, mode: StartPreciseCoverage { call_count, detailed }, _cache_bypass: cache::bypass(page) };
        counters.session.call(profiler::Enable {}).ignore();
        counters.session.call(counters.mode.clone()).await?;
        Ok(counters)
    }

    pub fn counts_blocks(&self) -> bool {
        self.mode.detailed
    }

    /// The counts since they were last taken. The command is sent at once, whether or not it is awaited.
    pub fn take(&self) -> impl Future<Output = Result<Vec<ScriptCoverage>>> + use<> {
        let taken = self.session.call(profiler::TakePreciseCoverage {});
        // This drops optimized code. V8 would not report a function that from now on ran only as such.
        self.session.call(self.mode.clone()).ignore();
        async { Ok(taken.await?.result) }
    }
}

impl Drop for Counters {
    fn drop(&mut self) {
        self.session.call(profiler::StopPreciseCoverage {}).ignore();
        self.session.call(profiler::Disable {}).ignore();
    }
}

//! The one owner of V8's precise coverage, which counts how often functions and their blocks run.

use tabscope_cdp::profiler::{self, ScriptCoverage, StartPreciseCoverage};
use tabscope_cdp::{Error, Session};

/// V8 counts blocks only in functions that it compiles later. Dropping this ends the counting.
pub struct Counters {
    session: Session,
    mode: StartPreciseCoverage,
}

impl Counters {
    /// Without the mode's `call_count`, a count only says whether the code ran.
    pub async fn start(session: &Session, mode: StartPreciseCoverage) -> Result<Self, Error> {
        let counters = Self { session: session.clone(), mode };
        session.call(profiler::Enable {}).ignore();
        session.call(counters.mode.clone()).await?;
        Ok(counters)
    }

    pub fn counts_blocks(&self) -> bool {
        self.mode.detailed
    }

    /// The counts since they were last taken. The command is sent at once, whether or not it is awaited.
    pub fn take(&self) -> impl Future<Output = Result<Vec<ScriptCoverage>, Error>> + use<> {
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

//! What the tools for traces have in common: their names, their deadline and their failures.

use crate::prelude::*;

pub const START_TRACE: &str = "performance_start_trace";
pub const STOP_TRACE: &str = "performance_stop_trace";
pub const ANALYZE_INSIGHT: &str = "performance_analyze_insight";
pub const ANALYZE_TRACE: &str = "performance_analyze_trace";

/// Seconds. A full buffer has to be read, and perhaps written as JSON.
pub const DEADLINE: u64 = 300;

pub fn browser_is_tracing() -> Failure {
    Failure::new("A performance trace or an audit is already running in this browser, which records one at a time.")
        .next_with(STOP_TRACE, format!("Call {STOP_TRACE} on the traced page first."))
        .next("If it is an audit or another client's, try again when it has ended.")
}

pub fn unreadable(error: tabscope_trace::Error) -> Failure {
    Failure::new(format!("The recording cannot be read: {error}.")).next("Record it again.")
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::new("The trace engine failed on this trace."))
}

//! Chrome's side of traces and heap snapshots. The crates `trace` and `heap` read what it gives.

mod activity;
mod heap;
mod nodes;
mod trace;

pub use activity::ActivityWatch;
pub use heap::{AllocationTracking, HeapProfiler};
pub use nodes::NodeDescription;
pub use trace::{FinishedTrace, Trace, TraceLease, TraceOptions, TraceStartError};

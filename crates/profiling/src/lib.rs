//! Chrome's side of traces and heap snapshots. The crates `trace` and `heap` read what it gives.

mod activity;
mod counters;
mod coverage;
mod heap;
mod nodes;
mod pace;
mod script_work;
mod starting_point;
mod trace;
mod workers;

pub use activity::ActivityWatch;
pub use counters::Counters;
pub use coverage::{Coverage, CoverageRecorder, CoveredFile};
pub use heap::{AllocationTracking, HeapProfiler, drop_cached_pages};
pub use nodes::{NodeDescription, describe_node};
pub use pace::pace;
pub use script_work::WorkCounter;
pub use starting_point::StartingPoint;
pub use trace::{FinishedTrace, Trace, TraceLease, TraceOptions, TraceStartError, host_pixel_ratio};
pub use workers::{Worker, worker_count, workers, workers_respond};

//! Reads Chrome performance traces and derives metrics, insights and their causes.
//!
//! Two readers, for Trace Event JSON and for Perfetto protobuf, produce the same stream of events. A [`Recording`]
//! keeps the few fields that analysis needs, so it is much smaller than the trace. [`Recording::analyze`] turns it
//! into a [`Report`], and [`compare`] sets two reports side by side.

mod addresses;
mod analysis;
mod analyze;
mod args;
mod baseline;
mod compare;
mod coverage;
mod cpu_profile;
mod describe;
mod error;
mod event;
mod finding;
mod format;
mod function_changes;
mod insight;
mod insights;
mod json;
mod location;
mod measure;
mod metadata;
mod metrics;
mod perfetto;
mod processes;
mod recording;
mod report;
mod run;
mod script_work;
mod sites;
mod work;

pub use addresses::Origin;
pub use baseline::Baseline;
pub use compare::{Comparison, InsightChange, MetricChange, Verdict, compare};
pub use coverage::{Coverage, FileUsage};
pub use cpu_profile::{CpuProfile, GroupBy, Question};
pub use error::Error;
pub use finding::{Finding, Part};
pub use format::{format_bytes, format_count, format_ms};
pub use function_changes::function_changes;
pub use insight::{Insight, InsightName, Savings, State};
pub use json::write_json;
pub use location::{Code, Element};
pub use measure::{MEASURES, Measure};
pub use metadata::{ComponentSite, EmbeddedMap, Metadata};
pub use metrics::{Change, Cls, Interaction, Lcp, LcpPhases, Metric, Metrics, Moved, Shift, ShiftCause, Start};
pub use perfetto::TracedPage;
pub use recording::{MapRequest, Recording};
pub use report::{InsightSet, Report, Totals};
pub use run::{Run, Spread};
pub use script_work::{COUNTED_RUNS, Doubt, WorkChange, compare_work};
pub use sites::has_public_name;
pub use work::{HotFunction, LongTask, OtherThread, Rendered, Share, Work};

//! Reads Chrome performance traces and derives metrics, insights and their causes.
//!
//! Two readers, for Trace Event JSON and for Perfetto protobuf, produce the same stream of events. A [`Recording`]
//! keeps the few fields that analysis needs, so it is much smaller than the trace. [`Recording::analyze`] turns it
//! into a [`Report`], and [`compare`] sets two reports side by side.

mod addresses;
mod analysis;
mod baseline;
mod compare;
mod coverage;
mod cpu_profile;
mod error;
mod event;
mod function_changes;
mod insights;
mod json;
mod perfetto;
mod recording;
mod report;
mod script_work;
mod sites;

pub use addresses::Origin;
pub use baseline::{Baseline, MEASURES, Measure, Run, Spread};
pub use compare::{Comparison, InsightChange, MetricChange, Verdict, compare};
pub use coverage::{Coverage, FileUsage};
pub use cpu_profile::{CpuProfile, GroupBy, Question};
pub use error::Error;
pub use function_changes::function_changes;
pub use insights::{Finding, Insight, InsightName, Part, Savings, State};
pub use json::{ComponentSite, EmbeddedMap, Metadata, write_json};
pub use perfetto::TracedPage;
pub use recording::{MapRequest, Recording};
pub use report::*;
pub use script_work::{COUNTED_RUNS, Doubt, WorkChange, compare_work};
pub use sites::has_public_name;

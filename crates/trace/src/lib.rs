//! Reads Chrome performance traces and derives metrics, insights and their causes.
//!
//! Two readers, for Trace Event JSON and for Perfetto protobuf, produce the same stream of events. A [`Recording`]
//! keeps the few fields that analysis needs, so it is much smaller than the trace. [`Recording::analyze`] turns it
//! into a [`Report`], and [`compare`] sets two reports side by side.

mod addresses;
mod analysis;
mod compare;
mod error;
mod event;
mod insights;
mod json;
mod perfetto;
mod recording;
mod report;
mod sites;

pub use addresses::Origin;
pub use compare::{Comparison, InsightChange, MetricChange, Verdict, compare};
pub use error::Error;
pub use insights::{Finding, Insight, InsightName, Part, Savings, State};
pub use json::{EmbeddedMap, Metadata, write_json};
pub use perfetto::TracedPage;
pub use recording::{MapRequest, Recording};
pub use report::*;
pub use sites::has_public_name;

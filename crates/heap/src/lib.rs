//! Reads and analyses V8 heap snapshots (`.heapsnapshot`), from Chrome or Node.
//!
//! `read` turns the file into checked columns, so that no later index can be out of range. `model` derives what
//! DevTools derives: sizes, dominators, distances and classes. `analysis` answers questions about one or two
//! snapshots, and `leaks` about a series. Long answers are lists of cheap handles ([`Node`], [`Edge`]), which the
//! caller pages and then describes. Everything is synchronous; a [`Watch`] gives progress and cancellation.

mod analysis;
mod cache;
mod error;
mod graph;
mod leaks;
mod model;
mod read;
mod size_range;
mod watch;

pub use analysis::aggregates::{Aggregate, Aggregates};
pub use analysis::dead_fields::{ContextInfo, DeadField, WastefulContext};
pub use analysis::diff::{Change, ChangedObject, ClassDiff, DiffTotals, compare};
pub use analysis::duplicates::{DuplicateString, Duplicates};
pub use analysis::filters::Filter;
pub use analysis::objects::{EdgeInfo, EdgeOrder, EdgeQuery, NodeInfo, NodeOrder, ObjectDetails, ObjectQuery};
pub use analysis::paths::{PathLimits, PathStep, RetainingPaths};
pub use analysis::summary::{NativeContext, NativeContextSizes, RetainedByContexts, Statistics, Summary};
pub use cache::Cache;
pub use error::{Error, Result};
pub use graph::{Edge, Node};
pub use leaks::{Census, Growth, Leak};
pub use model::Snapshot;
pub use model::sources::Source;
pub use size_range::SizeRange;
pub use watch::Watch;

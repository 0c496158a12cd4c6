//! The questions that one or two snapshots answer.

pub mod aggregates;
pub mod dead_fields;
pub mod diff;
pub mod duplicates;
pub mod filters;
pub mod objects;
pub mod paths;
pub mod realms;
pub mod secrets;
pub mod summary;

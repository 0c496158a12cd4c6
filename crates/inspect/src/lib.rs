//! Looks into a page: its styles, layout, storage, pictures and logged values.

mod cascade;
pub mod console;
pub mod edits;
mod error;
pub mod layout;
pub mod pictures;
pub mod regions;
pub mod sight;
pub mod storage;
pub mod styles;

pub use cascade::{Declaration, Rule, Status};
pub use error::{Error, Result};

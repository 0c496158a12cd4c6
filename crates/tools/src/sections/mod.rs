//! The sections that replies of many families share.

mod effects;
mod stack;
mod status;

pub use stack::Stack;
pub use status::add_status;

//! Isolated worlds, where a page can neither see nor change our scripts.

mod isolated;
mod ours;

pub use isolated::{Context, WORLD_NAME, World};
pub use ours::Report;
pub use ours::{call, context_id, enter, entered, own_context, tell};
pub(crate) use ours::{command_for, extend, prepare};

//! Isolated worlds, where a page can neither see nor change our scripts.

mod isolated;
mod ours;

pub use isolated::{Context, WORLD_NAME, World};
pub use ours::{Extension, call, call_source, context_id, enter, entered, extend, own_context, tell};
pub(crate) use ours::{Report, prepare};

//! From a position in a script or style sheet that the browser runs to the original file and line, and back.

mod async_stacks;
mod debugger;
mod fetch;
mod fetched;
mod map;
mod names;
pub(crate) mod paths;
mod places;
mod script;
mod scripts;
mod search;
mod sheets;
mod stack;

pub use async_stacks::AsyncStacks;
pub use debugger::{ActiveBreakpoints, DebuggerLease, Pauses};
pub use map::SourceMap;
pub use names::{Variable, is_word};
pub use paths::is_library;
pub use places::{Place, Spot};
pub use script::{Position, Script};
pub use scripts::Sources;
pub(crate) use sheets::SheetSources;
pub use stack::{frames_of, logged_frames};
pub use tabscope_model::{Blame, CallFrame};

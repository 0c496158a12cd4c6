//! A page's code: from a position in a script or style sheet to the original file and line, and back.

pub mod async_stacks;
pub mod debugger;
mod dev_server;
mod events;
mod fetch;
mod fetched;
pub mod hot_update;
pub mod logpoints;
mod map;
mod names;
pub mod paths;
mod places;
mod script;
mod scripts;
mod search;
mod sheets;

pub use async_stacks::AsyncStacks;
pub use debugger::{DebuggerLease, Pauses};
pub use events::on_event;
pub use map::SourceMap;
pub use names::{Variable, is_word};
pub use paths::is_library;
pub use places::{Place, Spot};
pub use script::{Position, Script};
pub use scripts::{Sources, locate, locate_outside_libraries, locate_within, scripts_of};
pub use sheets::SheetSources;

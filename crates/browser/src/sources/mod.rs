//! From a position in a script or style sheet that the browser runs to the original file and line.

mod debugger;
mod fetch;
mod map;
mod scripts;
mod stack;

pub(crate) use debugger::{ActiveBreakpoints, DebuggerLease};
pub use map::SourceMap;
pub(crate) use map::is_word;
pub use scripts::{Position, Sources};
pub(crate) use scripts::{from_document, to_document};
pub(crate) use stack::frames_of;
pub use tabscope_model::CallFrame;

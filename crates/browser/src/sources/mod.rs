//! From a position in a script or style sheet that the browser runs to the original file and line.

mod fetch;
mod map;
mod scripts;
mod stack;

pub use map::SourceMap;
pub(crate) use map::is_word;
pub use scripts::{ParsedScript, Position};
pub use stack::{CallFrame, StackTrace};

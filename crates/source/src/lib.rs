//! What a script's text and its source map tell: where code was written, what it was called there, and whose it is.
//! Also rewrites a script to record itself. Knows nothing of I/O or Chrome.

mod expressions;
mod file_line;
mod form;
mod hooks;
mod insertions;
mod location;
mod map;
mod markup;
mod owner;
mod paths;
mod position;
mod project;
pub mod rewrite;
mod script;
mod syntax;
mod text;
mod words;

pub use file_line::FileLine;
pub use hooks::{StateName, is_hook, path_in_state};
pub use insertions::{RECORDER, as_served};
pub use location::Location;
pub use map::{SourceFile, SourceMap, map_reference, with_shifted_map};
pub use markup::{find_component_tag, find_element_tag};
pub use owner::{Owner, is_library};
pub use paths::{ends_with_path, is_asset, without_query};
pub use position::Position;
pub use project::project_path;
pub use script::{Candidate, CodeRange, LineError, PromiseUse, Reach, Script, ScriptAt, Variable, candidates, locate};
pub use syntax::{Call, Function, Language, Syntax};
pub use text::Text;
pub use words::words;

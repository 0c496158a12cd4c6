//! What a script's text and its source map tell: where code was written, what it was called there, and whose it is.
//! Knows nothing of I/O or Chrome.

mod file_line;
mod hooks;
mod location;
mod map;
mod markup;
mod owner;
mod paths;
mod position;
mod project;
mod script;
mod syntax;
mod text;
mod words;

pub use file_line::FileLine;
pub use hooks::{StateName, is_hook, path_in_state};
pub use location::Location;
pub use map::{SourceFile, SourceMap, map_reference};
pub use markup::{find_component_tag, find_element_tag};
pub use owner::{Owner, is_library};
pub use paths::{ends_with_path, without_query};
pub use position::Position;
pub use project::project_path;
pub use script::{Candidate, CodeRange, LineError, Reach, Script, ScriptAt, Variable, candidates, locate};
pub use syntax::{Call, Function, Language, Syntax};
pub use text::Text;
pub use words::words;

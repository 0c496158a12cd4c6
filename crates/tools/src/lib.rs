//! The registry, the tools and their replies. Knows nothing of MCP or sockets.

mod acting;
mod action;
mod arguments;
mod call;
mod client;
mod context;
mod deadline;
mod devices;
mod dispatch;
pub mod documents;
mod engine;
mod failure;
mod families;
mod files;
mod masked_input;
mod names;
mod options;
mod output;
mod registry;
mod routing;
mod schema;
mod sections;
mod sentences;
mod sign_in;
mod spelling;
mod stack;
mod step;
mod tool;
mod toolbox;
mod unambiguous;

pub use call::{Call, Caller, Folders, Progress, Ticket};
pub use engine::{Diagnosis, Engine};
pub use failure::FailureKind;
pub use families::audit::install_lighthouse;
pub use families::guide::{DEFAULT_WAIT, GUIDE_MODE, MAX_LABEL, MAX_TIP, spelled_for_mode};
pub use families::is_guide_tool;
pub use files::MadeFile;
pub use options::{Flag, FlagKind, Options};
pub use output::{Image, Output};
pub use spelling::nearest;
pub use tabscope_chrome::run_helper_if_asked;
pub use tool::ToolInfo;
pub use toolbox::Toolbox;

/// Every tool, whatever the switches. Modes may use a name again.
pub fn catalogue() -> Vec<ToolInfo> {
    families::REGISTRY.catalogue()
}

pub fn flags() -> Vec<&'static Flag> {
    families::REGISTRY.flags()
}

/// Checks the values that were given for `flags`, each alone and all together.
pub fn settle_options(
    flags: &[&'static Flag],
    given: serde_json::Map<String, serde_json::Value>,
) -> Result<Options, String> {
    let options = Options::check(flags, given)?;
    families::REGISTRY.host(&options).map(|_| options)
}

/// Starts nothing: the first call that needs a browser does.
pub fn engine(options: Options) -> std::sync::Arc<Engine> {
    Engine::new(&families::REGISTRY, options)
}

/// What a file of tools needs.
mod prelude {
    pub use std::sync::Arc;
    pub use std::time::Duration;

    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use tabscope_page::Page;
    pub use tabscope_reply::{Pagination, Paging, Section, Text, Untrusted, clip, phrase, quoted};

    pub use crate::context::{Cx, Tool};
    pub use crate::failure::{Failure, Result};
    pub use crate::files::{FileKind, FilePath};
    pub use crate::names::*;
    pub use crate::options::switches::*;
    pub use crate::options::{Flag, FlagKind};
    pub use crate::tool::{Access, NoArguments};
}

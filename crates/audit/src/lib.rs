//! Installs Lighthouse and runs it on a page. Knows nothing of MCP or of reply text.

mod error;
mod install;
mod process;
mod relay;
mod report;
mod run;

pub use error::{Error, Result};
pub use install::{Lighthouse, Step};
pub use report::{FailedAudit, Node, Report, Score};
pub use run::{Device, Mode};

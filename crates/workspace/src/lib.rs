//! What one client has of a browser: its pages, the secrets that they hold, and its saved state.

mod error;
mod host;
pub mod saved_state;
mod secrets;
mod workspace;

pub use error::{Error, Result};
pub use host::Host;
pub use secrets::{Survey, Witness, survey_secrets};
pub use workspace::{Notice, Workspace};

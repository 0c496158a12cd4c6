//! Extensions, PWAs, the tools that pages offer, WebAuthn, recordings and DevTools windows. Knows nothing of MCP or of
//! reply text.

pub mod devtools;
mod error;
pub mod extensions;
pub mod page_tools;
pub mod pwa;
pub mod screencast;
mod tabs;
pub mod webauthn;

pub use error::{Attempt, Error, Result};

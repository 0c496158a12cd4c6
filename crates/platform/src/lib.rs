//! Extensions, PWAs, the tools that pages offer, WebAuthn, recordings and DevTools windows. Knows nothing of MCP or of
//! reply text.

pub mod devtools;
pub mod extensions;
pub mod page_tools;
pub mod pwa;
pub mod screencast;
mod tabs;
pub mod webauthn;

use tabscope_browser::{Error, cdp};

/// Puts Chrome's refusal between what was tried and what to do about it.
fn explain(error: cdp::Error, tried: &str, next: &str) -> Error {
    match error {
        cdp::Error::Refused { message, .. } => {
            Error::other(format!("Cannot {tried}: {}. {next}", message.trim_end_matches('.')))
        }
        other => other.into(),
    }
}

/// Whether the browser lacks the command, or keeps it from this connection.
fn is_unsupported(error: &cdp::Error) -> bool {
    ["wasn't found", "not available", "Not allowed"].iter().any(|words| error.says(words))
}

//! Getting a connection to a browser: by launching one, or by attaching to one that runs.

mod arguments;
pub mod attach;
mod find;
pub mod launch;
mod pipes;
mod profile;
pub mod watchdog;

fn failure(cause: impl Into<String>, fix: impl Into<String>) -> crate::Error {
    crate::Error::Start { cause: cause.into(), fix: fix.into() }
}

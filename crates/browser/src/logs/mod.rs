//! What a page logs and fetches: from the protocol's events to the model's, and back to the page for details.

mod bodies;
pub(crate) mod console;
mod dev_server;
mod hot_update;
mod issues;
pub(crate) mod network;
#[cfg(test)]
mod tests;

pub use bodies::Body;
pub use console::Logs;
pub use console::OWN_CONSOLE;
pub use tabscope_model::{
    Affected, Argument, BlockedCookie, Digest, Direction, Failure, Headers, Kept, Message, Request,
};

/// Seconds since 1970.
pub(crate) fn wall_time() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

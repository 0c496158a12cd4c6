//! The private sockets of a user's tabscope processes, and what a runner and its clients tell each other over one.
//!
//! A runner is the process of `tabscope run`. Each message is a line of JSON, and times are milliseconds since 1970.

mod messages;
mod places;

pub use messages::*;
pub use places::{MAX_NAME_LENGTH, address_of, own_runner_socket, path_of, private_folder, runner_sockets};
pub use tabscope_output::{Entry, Level, Lifecycle};

/// A message with its line break.
pub fn line_of(message: &impl serde::Serialize) -> String {
    // A message holds only texts, numbers and lists, which always have a JSON form.
    serde_json::to_string(message).unwrap_or_default() + "\n"
}

pub fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}

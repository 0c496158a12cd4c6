//! Lets commands reach a running process, the daemon or an MCP server, through a socket private to the user.

mod connection;
mod lifecycle;
mod listener;
mod places;
mod saved;
mod wire;

pub use connection::Connection;
pub use lifecycle::{connect_or_start, run, start, stop};
pub use listener::Listener;
pub use places::{DEFAULT_INSTANCE, Instance};
pub use saved::exists as has_saved_flags;
pub use wire::{Reply, Status, ToolCall};

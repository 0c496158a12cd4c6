//! Turns the protocol's events into the model's.

mod console;
mod issues;
mod network;
mod stack;
#[cfg(test)]
mod tests;

pub use console::{LOGPOINT_URL, OWN_CONSOLE, message_of};
pub use network::{change_of, session_id};
pub use stack::{frames_of, logged_frames};

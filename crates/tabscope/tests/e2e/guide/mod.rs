//! Live guidance. The person is played over a connection of their own, with real mouse and keyboard events.

mod mode;
mod overlay;
pub mod person;
mod picking;
mod processes;
mod recording;
mod waits;

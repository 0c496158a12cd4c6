//! Chrome DevTools Protocol: transports, sessions, and a type for each command and event that we use. Knows nothing of
//! pages or tools.

mod cbor;
mod connection;
mod domains;
mod error;
pub mod schema;
mod transport;
mod wire;

pub use connection::{Connection, Pending, Session};
pub use domains::*;
pub use error::Error;
pub use schema::{Command, Done, Notification};
pub use transport::Transport;
pub use wire::Event;

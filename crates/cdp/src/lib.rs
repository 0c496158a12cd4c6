//! Chrome DevTools Protocol: transports, sessions and the wire format. Knows nothing of pages or tools.

mod cbor;
mod connection;
mod error;
mod transport;
mod wire;

pub use connection::{Connection, Pending, Session};
pub use error::Error;
pub use transport::Transport;
pub use wire::Event;

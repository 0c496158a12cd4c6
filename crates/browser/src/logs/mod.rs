//! What a page logs and fetches, within fixed bounds.

mod bodies;
mod console;
mod headers;
mod issues;
mod network;
mod request;
mod store;
mod values;

pub use bodies::Body;
pub(crate) use console::ConsoleLog;
pub use console::{Argument, Message};
pub use headers::Headers;
pub use issues::{Affected, Issue};
pub(crate) use network::{NetworkLog, SOCKET_BINDING};
pub use request::{BlockedCookie, Direction, Failure, Initiator, Request, Response, StreamMessage, Timing};
pub use store::Kept;
pub use values::{Evaluated, RemoteObject};

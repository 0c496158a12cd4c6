//! A browser from a W3C WebDriver endpoint. WebDriver only starts and ends it; it is driven over its debugging socket.

mod endpoint;
pub mod keeper;
mod session;

pub use session::{QUEUE_TIMEOUT, Session, start};

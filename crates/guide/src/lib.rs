//! The overlay that points a person at an element, and waiting for what they do. Knows nothing of MCP or reply text.

mod banner;
mod error;
mod guide;
mod pick;
mod step;
mod wait;
mod world;

pub use error::{Error, Result};
pub use guide::{Guide, Obstacle};
pub use step::{Event, Tip};
pub use wait::{Outcome, Until};

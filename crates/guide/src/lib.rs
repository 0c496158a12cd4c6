//! The overlay that points a person at an element, and waiting for what they do. Knows nothing of MCP or reply text.

mod guide;
mod pick;
mod step;
mod wait;
mod world;

pub use guide::{Guide, Obstacle};
pub use step::{Event, Tip};
pub use wait::{Outcome, Until};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a cause. The caller adds the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Browser(#[from] tabscope_browser::Error),
    #[error("The element with uid {0} is not visible, so there is nothing to point at.")]
    Hidden(String),
    #[error("Nothing is highlighted on this page, so there is nothing to wait for.")]
    NothingToWaitFor,
    #[error("{0:?} is not a valid CSS selector.")]
    BadSelector(String),
    #[error("The element left the page before the person used it.")]
    Left,
    #[error("The element went before the person used it: the page navigated to {0}.")]
    Navigated(String),
}

impl From<tabscope_browser::cdp::Error> for Error {
    fn from(error: tabscope_browser::cdp::Error) -> Self {
        Self::Browser(error.into())
    }
}

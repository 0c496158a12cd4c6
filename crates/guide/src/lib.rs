//! The overlay that points a person at an element, and waiting for what they do. Knows nothing of MCP or reply text.

mod banner;
mod guide;
mod pick;
mod step;
mod wait;
mod world;

pub use guide::{Guide, Obstacle};
pub use step::{Event, Tip};
use tabscope_model::{Untrusted, phrase};
pub use wait::{Outcome, Until};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a cause. The caller adds the next step.
#[derive(Debug)]
pub enum Error {
    Browser(tabscope_browser::Error),
    /// With the element's uid.
    Hidden(String),
    NothingToWaitFor,
    BadSelector(String),
    Left,
    Navigated(Untrusted),
}

impl Error {
    pub fn cause(&self) -> Untrusted {
        match self {
            Self::Browser(error) => error.cause(),
            Self::Hidden(uid) => phrase!("The element with uid {uid} is not visible, so there is nothing to point at."),
            Self::NothingToWaitFor => "Nothing is highlighted on this page, so there is nothing to wait for.".into(),
            Self::BadSelector(selector) => phrase!("{selector:?} is not a valid CSS selector."),
            Self::Left => "The element left the page before the person used it.".into(),
            Self::Navigated(url) => {
                phrase!("The element went before the person used it: the page navigated to {}.", url.clip(300))
            }
        }
    }
}

impl From<tabscope_browser::Error> for Error {
    fn from(error: tabscope_browser::Error) -> Self {
        Self::Browser(error)
    }
}

impl From<tabscope_browser::cdp::Error> for Error {
    fn from(error: tabscope_browser::cdp::Error) -> Self {
        Self::Browser(error.into())
    }
}

//! What goes wrong with a page.

use std::time::Duration;

use tabscope_model::Untrusted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub enum Error {
    Chrome(tabscope_chrome::Error),
    Closed,
    Crashed,
    /// One is open, and the page answers nothing meanwhile.
    Dialog {
        kind: String,
        message: Untrusted,
    },
    NoDialog,
    /// The work on its mirror did not end.
    Unreadable,
    UnknownUid {
        uid: String,
        page: u32,
    },
    Stale {
        uid: String,
        why: Staleness,
    },
    /// A role and name, or a selector, that fits no element or several.
    NoSingleMatch {
        wanted: Untrusted,
        several: bool,
        candidates: Vec<Untrusted>,
    },
    UnknownRole(Untrusted),
    InvalidSelector(Untrusted),
    /// A node that the protocol named.
    NodeGone,
    NotVisible {
        uid: String,
    },
    FrameNotDisplayed {
        uid: String,
    },
    /// A wait is for the value of a password field.
    PasswordUnread,
    Navigation(NavigationError),
    /// The page asked to stay, and was let.
    Stayed,
    ElementsInSeveralFrames,
    NavigatedDuringScript,
    UnknownTimezone,
    /// Another tab of the process has a locale or a timezone.
    OverrideInUse,
    /// Clients that must not see each other would share the clipboard.
    SharedClipboard,
    NoOriginForPermissions,
}

#[derive(Debug, Clone)]
pub enum Staleness {
    Navigated,
    Removed,
    Relabelled { was: Untrusted, now: Untrusted },
}

#[derive(Debug, Clone)]
pub enum NavigationError {
    /// With Chrome's code, such as `net::ERR_ABORTED`, if the request was logged.
    Failed(Option<String>),
    TimedOut(Duration),
    NoEarlierEntry,
    NoLaterEntry,
    /// A client of a shared server asked for one of the browser's own pages.
    NotAWebPage,
}

impl<E: Into<tabscope_chrome::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Chrome(error.into())
    }
}

impl Error {
    /// The failure of a command, if that is what it is.
    pub fn of_command(&self) -> Option<&tabscope_cdp::Error> {
        match self {
            Self::Chrome(tabscope_chrome::Error::Cdp(error)) => Some(error),
            _ => None,
        }
    }
}

/// An error of a feature, behind which there may be one of the page.
pub trait Cause: From<Error> {
    fn of_page(&self) -> Option<&Error>;
}

impl Cause for Error {
    fn of_page(&self) -> Option<&Error> {
        Some(self)
    }
}

/// For a feature's error with a variant `Page`: lets `?` convert into it, and makes it a [`Cause`].
#[macro_export]
macro_rules! wraps_page_error {
    ($error:ty) => {
        impl<E: Into<$crate::Error>> From<E> for $error {
            fn from(error: E) -> Self {
                Self::Page(error.into())
            }
        }

        impl $crate::Cause for $error {
            fn of_page(&self) -> Option<&$crate::Error> {
                if let Self::Page(error) = self { Some(error) } else { None }
            }
        }
    };
}

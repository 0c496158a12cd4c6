use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tabscope_model::{Untrusted, phrase};

use crate::cdp;
use crate::sources::CallFrame;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a cause. The next step depends on the tools on offer, so the caller adds it.
#[derive(Debug, Clone)]
pub enum Error {
    Cdp(cdp::Error),
    Start {
        cause: String,
        fix: String,
    },
    Closed,
    Crashed,
    BrowserGone,
    Dialog {
        kind: String,
        message: Untrusted,
    },
    UnknownUid {
        uid: String,
        page: u32,
    },
    Stale {
        uid: String,
        why: Staleness,
    },
    /// A role and name that fit no element, or several.
    NoSingleMatch {
        wanted: Untrusted,
        several: bool,
        candidates: Vec<Untrusted>,
    },
    Interaction {
        uid: String,
        reason: Untrusted,
    },
    Navigation(String),
    Stayed,
    Forbidden {
        url: Untrusted,
        flag: &'static str,
    },
    Unguarded(GuardRefusal),
    /// A script threw.
    Script {
        text: Untrusted,
        stack: Vec<CallFrame>,
    },
    /// Anything else, as sentences that hold the next step too.
    Other(Untrusted),
}

/// The browser refused a command that a guard relies on.
#[derive(Debug, Clone)]
pub struct GuardRefusal {
    cause: cdp::Error,
    is_reported: Arc<AtomicBool>,
}

impl GuardRefusal {
    pub(crate) fn new(cause: cdp::Error) -> Self {
        Self { cause, is_reported: Arc::default() }
    }

    /// Notes that a call has failed with it, so that the next one need not.
    pub fn mark_reported(&self) {
        self.is_reported.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_reported(&self) -> bool {
        self.is_reported.load(Ordering::Relaxed)
    }
}

impl From<cdp::Error> for Error {
    fn from(error: cdp::Error) -> Self {
        Self::Cdp(error)
    }
}

impl Error {
    pub fn other(sentences: impl Into<Untrusted>) -> Self {
        Self::Other(sentences.into())
    }

    /// One or more whole sentences. They may quote the page, which is why there is no `Display`.
    pub fn cause(&self) -> Untrusted {
        match self {
            Self::Cdp(error) => phrase!("{error}."),
            Self::Start { cause, .. } => cause.into(),
            Self::Closed => "The page was closed.".into(),
            Self::Crashed => "The page crashed.".into(),
            Self::BrowserGone => "The browser exited or disconnected.".into(),
            Self::Dialog { kind, message } => phrase!("A dialog is open ({kind}: {}).", message.clip(300)),
            Self::UnknownUid { uid, page } => phrase!("Element uid {uid:?} not found on page {page}."),
            Self::Stale { uid, why } => phrase!("Element with uid {uid} {}", why.predicate()),
            Self::NoSingleMatch { wanted, several: true, .. } => phrase!("Several elements match {}.", wanted),
            Self::NoSingleMatch { wanted, .. } => phrase!("No element matches {}.", wanted),
            Self::Interaction { uid, reason } => {
                phrase!("Failed to interact with the element with uid {uid}. {}", reason)
            }
            Self::Navigation(why) => phrase!("Unable to navigate in the selected page: {why}."),
            Self::Stayed => {
                "The page asked to stay (beforeunload), perhaps over unsaved changes, so it was not left.".into()
            }
            Self::Forbidden { url, flag } => phrase!("{} is not allowed: the server runs with {flag}.", url.clip(200)),
            Self::Unguarded(GuardRefusal { cause, .. }) => phrase!(
                "{cause}. The URL guards rely on that command, so the page or worker that needed it was stopped."
            ),
            Self::Script { text, .. } => text.clip(2000),
            Self::Other(sentences) => sentences.clone(),
        }
    }

    /// For the failure of a command that a guard relies on.
    pub(crate) fn of_guard(error: cdp::Error) -> Self {
        match error {
            cdp::Error::Refused { .. } => Self::Unguarded(GuardRefusal::new(error)),
            other => other.into(),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Staleness {
    Navigated,
    Removed,
    Relabelled { was: Untrusted, now: Untrusted },
}

impl Staleness {
    fn predicate(&self) -> Untrusted {
        match self {
            Self::Navigated => {
                "no longer exists on the page. The page or its frame navigated since the snapshot.".into()
            }
            Self::Removed => {
                "no longer exists on the page. The node was removed or replaced since the snapshot.".into()
            }
            Self::Relabelled { was, now } => {
                phrase!("was relabelled since you saw it: {} is now {}. Nothing was done.", was, now)
            }
        }
    }
}

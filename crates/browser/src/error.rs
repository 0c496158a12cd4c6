use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cdp;
use crate::sources::CallFrame;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a cause. The next step depends on the tools on offer, so the caller adds it.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{0}.")]
    Cdp(#[from] cdp::Error),
    #[error("{cause}")]
    Start { cause: String, fix: String },
    #[error("The page was closed.")]
    Closed,
    #[error("The page crashed.")]
    Crashed,
    #[error("The browser exited or disconnected.")]
    BrowserGone,
    #[error("A dialog is open ({kind}: {message}).")]
    Dialog { kind: String, message: String },
    #[error("Element uid {uid:?} not found on page {page}.")]
    UnknownUid { uid: String, page: u32 },
    #[error("Element with uid {uid} {why}")]
    Stale { uid: String, why: Staleness },
    /// A role and name that fit no element, or several.
    #[error("{} {wanted}.", if *several { "Several elements match" } else { "No element matches" })]
    NoSingleMatch { wanted: String, several: bool, candidates: Vec<String> },
    #[error("Failed to interact with the element with uid {uid}. {reason}")]
    Interaction { uid: String, reason: String },
    #[error("Unable to navigate in the selected page: {0}.")]
    Navigation(String),
    #[error("The page asked to stay (beforeunload), perhaps over unsaved changes, so it was not left.")]
    Stayed,
    #[error("{url} is not allowed: the server runs with {flag}.")]
    Forbidden { url: String, flag: &'static str },
    #[error("{}. The URL guards rely on that command, so the page or worker that needed it was stopped.", .0.cause)]
    Unguarded(GuardRefusal),
    /// A script threw.
    #[error("{text}")]
    Script { text: String, stack: Vec<CallFrame> },
    /// Anything else, as sentences that hold the next step too.
    #[error("{0}")]
    Other(String),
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

impl Error {
    /// For the failure of a command that a guard relies on.
    pub(crate) fn of_guard(error: cdp::Error) -> Self {
        match error {
            cdp::Error::Refused { .. } => Self::Unguarded(GuardRefusal::new(error)),
            other => other.into(),
        }
    }
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum Staleness {
    #[error("no longer exists on the page. The page or its frame navigated since the snapshot.")]
    Navigated,
    #[error("no longer exists on the page. The node was removed or replaced since the snapshot.")]
    Removed,
    #[error("was relabelled since you saw it: {was} is now {now}. Nothing was done.")]
    Relabelled { was: String, now: String },
}

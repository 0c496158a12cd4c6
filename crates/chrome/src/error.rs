//! What goes wrong with a browser.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabscope_cdp as cdp;
use tabscope_model::{CallFrame, Untrusted};

use crate::StartError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub enum Error {
    Cdp(cdp::Error),
    Start(StartError),
    BrowserGone,
    /// An address without a scheme, or one that does not parse.
    NotAUrl(Untrusted),
    /// A `javascript:` URL, which runs in place.
    ScriptUrl,
    /// A guard rules out a URL, or something else that is named.
    Forbidden {
        subject: Untrusted,
        rule: Rule,
    },
    Unguarded(GuardRefusal),
    /// A script threw.
    Script {
        text: Untrusted,
        stack: Vec<CallFrame>,
    },
    /// A script's result has the wrong shape, in the parser's words.
    UnexpectedAnswer(String),
    BadBase64(String),
    /// A file did not reach the machine of a WebDriver's browser.
    Upload {
        path: PathBuf,
        why: String,
    },
}

/// A part of the [`crate::Policy`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    Blocked,
    NotAllowed,
    NoScripts,
    NoFiles,
    SecretsFile,
}

/// The browser refused a command that a guard relies on.
#[derive(Debug, Clone)]
pub struct GuardRefusal {
    pub cause: cdp::Error,
    is_reported: Arc<AtomicBool>,
}

impl GuardRefusal {
    pub fn new(cause: cdp::Error) -> Self {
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

impl From<StartError> for Error {
    fn from(error: StartError) -> Self {
        Self::Start(error)
    }
}

impl Error {
    /// For the failure of a command that a guard relies on.
    pub fn of_guard(error: cdp::Error) -> Self {
        match error {
            cdp::Error::Refused { .. } => Self::Unguarded(GuardRefusal::new(error)),
            other => other.into(),
        }
    }
}

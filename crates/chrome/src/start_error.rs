//! Why there is no browser to drive.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Channel;

/// A `why` is the system's or the peer's own reason. A `place` is an origin, as the rest of an address may be secret.
#[derive(Debug, Clone)]
pub enum StartError {
    NotExecutable(PathBuf),
    NotInstalled(Channel),
    NoHomeFolder,
    CannotMakeProfile {
        why: String,
    },
    CannotWriteProfile {
        why: String,
    },
    ProfileInUse(PathBuf),
    CannotRun {
        program: PathBuf,
        why: String,
    },
    /// It never answered. `status` is there if it ended by itself, and `said` is the end of its error output.
    Silent {
        program: PathBuf,
        status: Option<ExitStatus>,
        said: String,
    },
    SocketRefused {
        place: String,
        why: String,
    },
    SocketNotAccepted {
        place: String,
        waited: Duration,
    },
    NoDebuggingPort {
        address: String,
        why: String,
    },
    NotRunningOn(PathBuf),
    /// The other end takes a connection, but is no whole browser. `None` if it says nothing.
    NotDrivable(Option<tabscope_cdp::Error>),
    /// It lacks the network rules that URL patterns need.
    TooOldForPatterns {
        product: String,
    },
    CannotAskEndpoint {
        why: String,
    },
    NoSession {
        place: String,
        refusal: EndpointRefusal,
    },
    StillQueued {
        place: String,
    },
    SessionUnreachable {
        place: String,
        why: String,
    },
}

/// What a WebDriver endpoint gave in place of a result.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum EndpointRefusal {
    /// Nothing answered, for this reason.
    Unreachable(String),
    /// An answer that is not WebDriver's, with its HTTP status.
    Foreign(u16),
    Error {
        code: String,
        message: String,
    },
}

impl EndpointRefusal {
    pub fn is_about_a_lost_session(&self) -> bool {
        matches!(self, Self::Error { code, .. } if code == "invalid session id")
    }
}

impl std::fmt::Display for EndpointRefusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unreachable(why) => write!(out, "{why}"),
            Self::Foreign(status) => write!(out, "HTTP status {status}, and no WebDriver answer"),
            Self::Error { message, .. } => write!(out, "{}", message.trim_end_matches('.')),
        }
    }
}

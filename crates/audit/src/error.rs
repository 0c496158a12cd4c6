//! What keeps Lighthouse from being installed, or from giving a report.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use tabscope_model::Untrusted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    NotOnPath(&'static str),
    CannotRun {
        program: PathBuf,
        why: io::Error,
    },
    OldNode {
        program: PathBuf,
        version: String,
    },
    NoCacheFolder,
    CacheUnwritable {
        folder: PathBuf,
        why: io::Error,
    },
    NpmFailed {
        said: String,
    },
    NoPipes,
    TimedOut(Duration),
    /// In Lighthouse's own words.
    Failed(Untrusted),
    /// In the parser's words.
    UnexpectedAnswer(String),
    /// It ended without a report. `folder` is where it is installed.
    Ended {
        said: Untrusted,
        folder: PathBuf,
    },
}

tabscope_page::wraps_page_error!(Error);

//! What keeps the browser from doing it.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use tabscope_cdp as cdp;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    /// With Chrome's own words. `is_unsupported` if it lacks the command, or keeps it from this connection.
    Refused {
        attempt: Attempt,
        message: String,
        is_unsupported: bool,
    },
    NotATab {
        page: u32,
    },
    /// A window has opened, and its page has not begun to load.
    WindowStaysBlank,
    /// Web apps are managed only over the pipe of a launched browser.
    NotLaunched,
    UnknownApp {
        manifest_id: String,
    },
    ExtensionRemoved,
    /// Local files are ruled out, and an unpacked extension can read them.
    ExtensionReadsFiles,
    /// The URL guards need to check the manifest.
    ManifestUnreadable(io::Error),
    /// Permissions that lead past the URL guards.
    UnguardedPermissions(Vec<&'static str>),
    NoPicture,
    VideoUnwritable(io::Error),
    FfmpegDoesNotRun {
        program: PathBuf,
        why: String,
    },
    FfmpegLost(io::Error),
    FfmpegFailed {
        status: ExitStatus,
        said: String,
    },
    WebMcpOff,
    WebMcpInsecure,
    ToolFrameGone,
    /// In the parser's words.
    ToolsMisdescribed(String),
    ElementInInnerFrame {
        uid: String,
    },
    NavigatedDuringTool,
}

#[derive(Debug)]
pub enum Attempt {
    InstallApp,
    SetDisplayMode,
    ReadAppState,
    LaunchApp,
    UninstallApp,
    ListExtensions,
    LoadExtension(PathBuf),
    UninstallExtension,
    TriggerAction,
    AddAuthenticator,
    Record,
    UseWebMcp,
    RunTool,
}

impl Attempt {
    pub(crate) fn failed(self, error: cdp::Error) -> Error {
        let is_unsupported = ["wasn't found", "not available", "Not allowed"].iter().any(|words| error.says(words));
        match error {
            cdp::Error::Refused { message, .. } => Error::Refused { attempt: self, message, is_unsupported },
            other => other.into(),
        }
    }
}

tabscope_page::wraps_page_error!(Error);

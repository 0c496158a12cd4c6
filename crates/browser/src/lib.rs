//! A running Chrome and the state of its pages. Knows nothing of MCP or of reply text.

mod browser;
mod downloads;
mod error;
mod extend;
mod guest;
mod host;
pub mod input;
pub mod inspect;
pub mod isolated;
mod lane;
pub mod logs;
pub mod page;
mod policy;
pub mod profiling;
pub mod recording;
mod release;
pub mod saved_state;
pub mod script;
mod settings;
pub mod snapshot;
pub mod sources;
mod start;
mod stream;
mod targets;
pub mod transcript;
mod witness;
mod workspace;

pub use browser::Browser;
pub use error::{Error, Result, Staleness};
pub use extend::{Slots, Subscription};
pub use guest::Guest;
pub use host::Host;
pub use lane::{Lane, Turn};
pub use page::Page;
pub use policy::{Policy, UrlPattern};
pub use release::{Feature, Release};
pub use settings::{Channel, Launch, Listing, Profile, Settings, Source, Switches, WebDriver};
pub use start::watchdog::run_watchdog_if_asked;
pub use stream::Stream;
pub use tabscope_cdp as cdp;
use tabscope_cdp::target::TargetInfo;
pub use tabscope_model::DownloadState;
use tabscope_model::clip;
pub use witness::{Survey, Witness};
pub use workspace::{Notice, Workspace};

/// An HTTP client for what tabscope fetches itself. It follows no redirect, so that the caller can check each one.
pub fn http_client() -> reqwest::ClientBuilder {
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none())
}

/// A new folder that only this user can enter. Nothing removes it by itself.
pub fn private_folder(within: &std::path::Path, prefix: &str) -> std::io::Result<std::path::PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix(prefix).tempdir_in(within)?.keep())
}

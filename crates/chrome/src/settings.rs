//! What the flags say about the browser.

use std::path::PathBuf;

use crate::{Channel, Policy};

#[derive(Clone)]
pub struct Settings {
    pub source: Source,
    pub policy: Policy,
    pub listing: Listing,

    /// Width and height of every page's viewport.
    pub viewport: Option<(u32, u32)>,
    pub accept_insecure_certs: bool,
    pub source_maps: bool,
    /// Whether pages are followed into the servers that `tabscope run` has started.
    pub follows_servers: bool,
    /// How many navigations' worth of console messages and requests a page keeps.
    pub navigations_saved: u64,
}

/// Where the browser comes from.
#[derive(Clone)]
pub enum Source {
    Launch(Launch),
    WebDriver(WebDriver),
    /// The HTTP address of a debugging port.
    Url(String),
    WebSocket {
        url: String,
        headers: Vec<(String, String)>,
    },
    /// The browser that runs on this profile, by default the channel's usual one.
    Running {
        channel: Channel,
        profile: Option<PathBuf>,
    },
}

impl Source {
    /// `None` for a browser that was running before.
    pub fn switches(&self) -> Option<&Switches> {
        match self {
            Self::Launch(Launch { switches, .. }) | Self::WebDriver(WebDriver { switches, .. }) => Some(switches),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Launch {
    pub executable: Option<PathBuf>,
    pub channel: Channel,
    pub profile: Profile,
    pub switches: Switches,
}

#[derive(Clone)]
pub struct WebDriver {
    pub url: url::Url,
    pub capabilities: serde_json::Map<String, serde_json::Value>,
    pub switches: Switches,
}

impl WebDriver {
    /// The endpoint's origin. The rest of its address may hold credentials.
    pub fn place(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}

/// What shapes the command line of a browser that is started for us.
#[derive(Clone)]
pub struct Switches {
    pub headless: bool,
    pub proxy: Option<String>,
    pub extensions: bool,
    /// Names for `--enable-features`.
    pub features: Vec<String>,
    pub extra_args: Vec<String>,
    pub dropped_args: Vec<String>,
}

#[derive(Clone)]
pub enum Profile {
    Default,
    Temporary,
    At(PathBuf),
}

/// What counts as a page besides ordinary tabs.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    pub devtools: bool,
    pub extensions: bool,
    /// Web views and background pages.
    pub all: bool,
}

//! What lies beyond a page's content: extensions, web apps, the page's own tools, passkeys, recordings and DevTools.

mod extensions;
mod page_tools;
mod pwa;
mod screencast;
mod webauthn;
mod whole_browser;

use tabscope_chrome::{Launch, Listing, Settings, Source, WebDriver};

use crate::Options;
use crate::prelude::*;

pub use screencast::before_close;

static DEVTOOLS: Flag = Flag::new("experimentalDevtools", "Tools", FlagKind::OFF, "List DevTools windows as pages");
static ALL_PAGES: Flag = Flag::new(
    "experimentalIncludeAllPages",
    "Tools",
    FlagKind::OFF,
    "List web views, background pages and the pages of extensions too",
);

pub static FLAGS: &[&Flag] = &[
    &EXTENSIONS.switch,
    &pwa::CATEGORY.switch,
    &page_tools::WEBMCP.switch,
    &page_tools::THIRD_PARTY.switch,
    &webauthn::CATEGORY.switch,
    &DEVTOOLS,
    &ALL_PAGES,
    &screencast::WITH_FFMPEG,
    &screencast::FFMPEG_PATH,
    &screencast::FPS,
];

/// The flags that shape the browser, and therefore hold from start to exit.
pub static BROWSER_FLAGS: &[&Flag] = &[&EXTENSIONS.switch, &page_tools::WEBMCP.switch, &DEVTOOLS, &ALL_PAGES];

pub fn tools() -> Vec<Tool> {
    [screencast::tools(), extensions::tools(), pwa::tools(), page_tools::tools(), webauthn::tools()]
        .into_iter()
        .flatten()
        .collect()
}

/// Fits the browser's settings to the features that are switched on, or says why they cannot work.
pub fn adjust(options: &Options, settings: &mut Settings) -> Result<(), String> {
    let extensions = options.on(&EXTENSIONS.switch);
    settings.listing = Listing { devtools: options.on(&DEVTOOLS), extensions, all: options.on(&ALL_PAGES) };
    match &mut settings.source {
        Source::Launch(Launch { switches, .. }) | Source::WebDriver(WebDriver { switches, .. }) => {
            switches.extensions = extensions;
            switches.features.extend(options.on(&page_tools::WEBMCP.switch).then(|| "WebMCP".into()));
        }
        _ => {}
    }
    if options.on(&pwa::CATEGORY.switch) && !matches!(settings.source, Source::Launch(_)) {
        return Err(format!("--categoryPwa cannot work here. {}", crate::sentences::WEB_APPS_NEED_LAUNCH));
    }
    Ok(())
}

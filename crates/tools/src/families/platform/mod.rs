//! What lies beyond a page's content: extensions, web apps, the page's own tools, passkeys, recordings and DevTools.

mod extensions;
mod page_tools;
mod pwa;
mod screencast;
mod webauthn;

use tabscope_chrome::{Launch, Listing, Settings, Source, WebDriver};
use tabscope_platform::devtools;

use crate::Options;
use crate::prelude::*;

pub use extensions::after_pages;
pub use screencast::before_close;

static DEVTOOLS: Flag = Flag::new("experimentalDevtools", "Tools", FlagKind::OFF, "List DevTools windows as pages");
static ALL_PAGES: Flag = Flag::new(
    "experimentalIncludeAllPages",
    "Tools",
    FlagKind::OFF,
    "List web views, background pages and the pages of extensions too",
);

/// How long a page that is to be closed is kept for what it records.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

pub static FLAGS: &[&Flag] = &[
    &extensions::CATEGORY.switch,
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
pub static BROWSER_FLAGS: &[&Flag] = &[&extensions::CATEGORY.switch, &page_tools::WEBMCP.switch, &DEVTOOLS, &ALL_PAGES];

pub fn tools() -> Vec<Tool> {
    [screencast::tools(), extensions::tools(), pwa::tools(), page_tools::tools(), webauthn::tools()]
        .into_iter()
        .flatten()
        .collect()
}

/// Fits the browser's settings to the features that are switched on, or says why they cannot work.
pub fn adjust(options: &Options, settings: &mut Settings) -> Result<(), String> {
    let extensions = options.on(&extensions::CATEGORY.switch);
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

/// The uid of the element that a person has selected in this page's DevTools window.
pub async fn selected_element(_cx: &Cx, page: &Arc<Page>) -> Option<String> {
    devtools::selected_element(page).await
}

/// The reqid of the request that a person has selected in this page's DevTools window.
pub async fn selected_request(_cx: &Cx, page: &Arc<Page>) -> Option<u32> {
    devtools::selected_request(page).await
}

/// For a tool that affects every page of the browser, and so those of other clients.
async fn whole_browser(cx: &Cx) -> Result<Arc<tabscope_page::Browser>> {
    let workspace = cx.workspace().await?;
    if workspace.is_private() {
        return Err(Failure::new("This tool works on the whole browser, which other clients share.")
            .next("Run a server of your own, on standard input and output."));
    }
    Ok(workspace.browser().await?)
}

//! Which pages a client may see, and taking one in.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use crate::state::State;
use crate::{Browser, Page, Result};

/// A tab that opens at this address serves our own work.
pub const SCRATCH_URL: &str = "about:blank#tabscope-scratch";

/// What a client gives a page that it takes in.
pub struct Adoption {
    pub id: u32,
    /// Shared by the client's pages, so that a uid names its page.
    pub snapshot_numbers: Arc<AtomicU32>,
    pub is_first_tab: bool,
    pub is_private: bool,
}

pub fn adopt(page: &Page, Adoption { id, snapshot_numbers, is_first_tab, is_private }: Adoption) {
    let _ = page.adoption.set((id, snapshot_numbers));
    page.update(|state| (state.is_first_tab, state.is_private) = (is_first_tab, is_private));
}

/// Keeps a tab that has opened at [`SCRATCH_URL`] from every client, wherever it goes.
pub fn set_scratch(page: &Page) {
    page.state.lock().is_scratch = true;
}

pub fn is_listed(page: &Page) -> bool {
    let (listing, policy) = (page.chrome().settings().listing, page.chrome().policy());
    let State { info, is_scratch, sessions, .. } = &*page.state.lock();
    match info.kind.as_str() {
        _ if page.is_worker || *is_scratch || info.url == SCRATCH_URL => false,
        _ if sessions.main.is_none() && policy.check_shown(&info.url).is_err() => false,
        _ if info.url.starts_with("devtools:") => listing.devtools,
        "page" if info.url.starts_with("chrome-extension:") => listing.extensions || listing.all,
        "page" => true,
        _ => listing.all,
    }
}

/// Reads the titles anew, which change without an event.
pub async fn refresh(browser: &Browser) -> Result<()> {
    for info in browser.chrome().list_targets().await? {
        if let Some(page) = browser.page_of(&info.target_id) {
            page.update(|state| state.info = info);
        }
    }
    Ok(())
}

/// Asks the browser, as a tab that is closing is reported only once it has gone.
pub async fn is_open(page: &Page) -> Result<bool> {
    Ok(page.chrome().list_targets().await?.iter().any(|info| info.target_id == page.target_id) && !page.has_ended())
}

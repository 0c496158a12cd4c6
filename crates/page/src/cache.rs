//! The one owner of the HTTP cache setting of a page's sessions. The cache is off while anyone holds a lease.

use std::sync::{Arc, Weak};

use tabscope_cdp::Session;
use tabscope_cdp::network::SetCacheDisabled;

use crate::Page;

/// Keeps a page's HTTP cache off until it is dropped.
pub struct CacheBypass(Weak<Page>);

pub fn bypass(page: &Arc<Page>) -> CacheBypass {
    count_lease(page, 1);
    CacheBypass(Arc::downgrade(page))
}

impl Drop for CacheBypass {
    fn drop(&mut self) {
        if let Some(page) = self.0.upgrade() {
            count_lease(&page, -1);
        }
    }
}

/// The state stays locked while the setting is sent, so that the last command on the wire fits the count.
fn count_lease(page: &Page, change: isize) {
    let state = &mut *page.state.lock();
    state.cache_bypasses = state.cache_bypasses.saturating_add_signed(change);
    if change > 0 || state.cache_bypasses == 0 {
        for session in state.sessions.main.iter().chain(&state.sessions.frames) {
            disable_cache(session, change > 0);
        }
    }
}

/// Gives a new session the setting that the others have.
pub(crate) fn set_from_start(page: &Page, session: &Session) {
    let state = page.state.lock();
    if state.cache_bypasses > 0 {
        disable_cache(session, true);
    }
}

/// The answer is not awaited: it comes from the main thread, and a page that is stuck can still be traced or mocked.
fn disable_cache(session: &Session, cache_disabled: bool) {
    session.call(SetCacheDisabled { cache_disabled }).ignore();
}

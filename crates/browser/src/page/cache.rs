//! The one owner of the HTTP cache setting of a page's sessions. The cache is off while anyone holds a lease.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Page;
use crate::cdp::Session;
use crate::cdp::network::SetCacheDisabled;

/// Locked while the setting is sent, so that the last command on the wire is the one that fits the count.
#[derive(Default)]
struct LeaseCount(Mutex<usize>);

/// Keeps a page's HTTP cache off until it is dropped.
pub(crate) struct CacheBypass {
    page: Weak<Page>,
    leases: Arc<LeaseCount>,
}

impl Page {
    pub(crate) fn bypass_cache(self: &Arc<Self>) -> CacheBypass {
        let leases = self.slot::<LeaseCount>();
        let mut count = leases.0.lock();
        *count += 1;
        self.frame_sessions().iter().for_each(|session| disable_cache(session, true));
        CacheBypass { page: Arc::downgrade(self), leases: leases.clone() }
    }

    /// Gives a new session the setting that the others have.
    pub(super) fn set_cache_from_start(&self, session: &Session) {
        let leases = self.slot::<LeaseCount>();
        let count = leases.0.lock();
        if *count > 0 {
            disable_cache(session, true);
        }
    }
}

impl Drop for CacheBypass {
    fn drop(&mut self) {
        let mut count = self.leases.0.lock();
        *count -= 1;
        if let Some(page) = self.page.upgrade().filter(|_| *count == 0) {
            page.frame_sessions().iter().for_each(|session| disable_cache(session, false));
        }
    }
}

/// The answer is not awaited: it comes from the main thread, and a page that is stuck can still be traced or mocked.
fn disable_cache(session: &Session, cache_disabled: bool) {
    session.call(SetCacheDisabled { cache_disabled }).ignore();
}

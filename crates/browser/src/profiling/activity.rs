//! When a page last did something that belongs in the trace of its load.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::cdp::Session;
use crate::cdp::network::RequestWillBeSent;
use crate::cdp::performance_timeline::{Enable, TimelineEventAdded};
use crate::{Page, Result, Subscription};

/// Hears a page's requests, layout shifts and larger paints until it is dropped.
pub struct ActivityWatch {
    session: Session,
    last_activity: Arc<Mutex<Instant>>,
    _listener: Subscription,
}

impl ActivityWatch {
    pub fn start(page: &Page) -> Result<Self> {
        let session = page.session()?;
        let last_activity = Arc::new(Mutex::new(Instant::now()));
        let heard = last_activity.clone();
        let listener = page.listen(move |_, event| {
            if event.is::<TimelineEventAdded>() || event.is::<RequestWillBeSent>() {
                *heard.lock() = Instant::now();
            }
        });
        // A page that is busy answers late, and without these events its requests still tell of activity.
        session.call(Enable { event_types: vec!["largest-contentful-paint", "layout-shift"] }).ignore();
        Ok(Self { session, last_activity, _listener: listener })
    }

    /// Counts activity that no event tells of.
    pub fn note_activity(&self) {
        *self.last_activity.lock() = Instant::now();
    }

    pub fn quiet_for(&self) -> Duration {
        self.last_activity.lock().elapsed()
    }
}

impl Drop for ActivityWatch {
    fn drop(&mut self) {
        self.session.call(Enable { event_types: Vec::new() }).ignore();
    }
}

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
    activity: Arc<Mutex<Activity>>,
    _listener: Subscription,
}

struct Activity {
    last: Instant,
    longest_pause: Duration,
}

impl ActivityWatch {
    pub fn start(page: &Page) -> Result<Self> {
        let session = page.session()?;
        let activity = Arc::new(Mutex::new(Activity { last: Instant::now(), longest_pause: Duration::ZERO }));
        let heard = activity.clone();
        let listener = page.listen(move |_, event| {
            if event.is::<TimelineEventAdded>() || event.is::<RequestWillBeSent>() {
                let mut heard = heard.lock();
                *heard =
                    Activity { last: Instant::now(), longest_pause: heard.longest_pause.max(heard.last.elapsed()) };
            }
        });
        // A page that is busy answers late, and without these events its requests still tell of activity.
        session.call(Enable { event_types: vec!["largest-contentful-paint", "layout-shift"] }).ignore();
        Ok(Self { session, activity, _listener: listener })
    }

    /// Counts activity that no event tells of.
    pub fn note_activity(&self) {
        self.activity.lock().last = Instant::now();
    }

    pub fn quiet_for(&self) -> Duration {
        self.activity.lock().last.elapsed()
    }

    /// The longest silence that an event has ended.
    pub fn longest_pause(&self) -> Duration {
        self.activity.lock().longest_pause
    }
}

impl Drop for ActivityWatch {
    fn drop(&mut self) {
        self.session.call(Enable { event_types: Vec::new() }).ignore();
    }
}

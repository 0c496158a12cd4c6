//! When a page last did something that belongs in the trace of its load.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_cdp::network::RequestWillBeSent;
use tabscope_cdp::performance_timeline::{Enable, TimelineEventAdded};
use tabscope_cdp::{Session, performance};
use tabscope_chrome::Subscription;
use tabscope_page::{Page, Result};
use tokio::time::Instant;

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

impl Activity {
    fn note(&mut self) {
        *self = Self { last: Instant::now(), longest_pause: self.longest_pause.max(self.last.elapsed()) };
    }
}

impl ActivityWatch {
    pub fn start(page: &Page) -> Result<Self> {
        let session = page.session()?;
        let activity = Arc::new(Mutex::new(Activity { last: Instant::now(), longest_pause: Duration::ZERO }));
        let heard = activity.clone();
        let listener = page.listen(move |_, event| {
            if event.is::<TimelineEventAdded>() || event.is::<RequestWillBeSent>() {
                heard.lock().note();
            }
        });
        // A page that is busy answers late, and without these events its requests still tell of activity.
        session.call(Enable { event_types: vec!["largest-contentful-paint", "layout-shift"] }).ignore();
        session.call(performance::Enable { time_domain: "threadTicks" }).ignore();
        Ok(Self { session, activity, _listener: listener })
    }

    /// Counts activity that no event tells of.
    pub fn note_activity(&self) {
        self.activity.lock().note();
    }

    /// The processor time of the main thread's tasks so far. Unlike the time that they take, a busy machine adds little.
    pub async fn work_time(&self) -> Option<Duration> {
        let metrics = self.session.call(performance::GetMetrics {}).await.ok()?.metrics;
        Duration::try_from_secs_f64(metrics.iter().find(|metric| metric.name == "TaskDuration")?.value).ok()
    }

    pub fn quiet_for(&self) -> Duration {
        self.activity.lock().last.elapsed()
    }

    /// The longest silence that activity has ended.
    pub fn longest_pause(&self) -> Duration {
        self.activity.lock().longest_pause
    }
}

impl Drop for ActivityWatch {
    fn drop(&mut self) {
        self.session.call(Enable { event_types: Vec::new() }).ignore();
        self.session.call(performance::Disable {}).ignore();
    }
}

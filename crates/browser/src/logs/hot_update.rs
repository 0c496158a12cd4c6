//! Waits until the page shows an edit that its development server has announced.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_model::Request;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::Page;

/// From the announcement. A build that takes longer is told as still under way.
const UPDATE_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a server takes to notice that a file has been saved.
const NOTICE_TIME: Duration = Duration::from_millis(15);
const RECHECK_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Updates {
    has_server: bool,
    /// The server has begun a build, and has yet to tell how that ended.
    is_building: bool,
    pending: Option<Pending>,
}

#[derive(Clone, Copy, PartialEq)]
struct Pending {
    announced: Instant,
    /// The last reqid from before it.
    request: u32,
}

/// What a message of the server says of its work.
pub(super) enum Stage {
    Idle,
    Building,
    Delivering,
}

impl Page {
    pub(super) fn note_dev_server(&self) {
        self.slot::<Mutex<Updates>>().lock().has_server = true;
    }

    pub(super) fn on_dev_server(&self, stage: Stage) {
        let updates = self.slot::<Mutex<Updates>>();
        // An app's own socket may use the same words.
        if !updates.lock().has_server {
            return;
        }
        let request = self.last_request();
        let mut updates = updates.lock();
        let was_building = std::mem::replace(&mut updates.is_building, matches!(stage, Stage::Building));
        if was_building || !matches!(stage, Stage::Idle) {
            let earlier = updates.pending.filter(|it| it.announced.elapsed() < UPDATE_TIMEOUT);
            updates.pending =
                Some(Pending { announced: Instant::now(), request: earlier.map_or(request, |it| it.request) });
        }
    }

    fn last_request(&self) -> u32 {
        self.logs().requests(false).entries.last().map_or(0, |request| request.id)
    }

    /// Whether an update has been announced that the page is not known to show.
    pub fn has_pending_update(&self) -> bool {
        self.slot::<Mutex<Updates>>().lock().pending.is_some()
    }

    /// Gives a development server the time to announce a file that has just been saved.
    pub async fn allow_for_edit(&self) {
        if self.slot::<Mutex<Updates>>().lock().has_server {
            sleep(NOTICE_TIME).await;
        }
    }

    /// Returns at once unless an update is pending. One that takes too long stays pending.
    pub async fn await_hot_update(&self) {
        let updates = self.slot::<Mutex<Updates>>();
        let Some(first) = updates.lock().pending else { return };
        let deadline = first.announced + self.stretch(UPDATE_TIMEOUT);
        if Instant::now() > deadline {
            *updates.lock() = Updates { has_server: true, ..Updates::default() };
            return;
        }
        let _ = timeout_at(deadline, async {
            while let Some(pending) = { updates.lock().pending } {
                while updates.lock().is_building || self.is_fetching_code(pending.request) {
                    sleep(RECHECK_INTERVAL).await;
                }
                // Frameworks render, and ask for a reload, a few milliseconds after a module has run.
                let last_request = self.last_request();
                let _ = timeout(Duration::from_secs(1), self.unless_leaving(self.next_paint())).await;
                if self.code_requests_after(last_request).is_empty() && !self.is_fetching_code(pending.request) {
                    updates.lock().pending.take_if(|now| *now == pending);
                }
            }
        })
        .await;
    }

    fn is_fetching_code(&self, after: u32) -> bool {
        self.pending_navigation().is_some()
            || self.code_requests_after(after).iter().any(|it| it.ended.is_none() && !it.has_failed())
    }

    /// Server components come by a fetch.
    fn code_requests_after(&self, after: u32) -> Vec<Arc<Request>> {
        let mut requests = self.logs().requests(false).entries;
        let brings_code = |it: &Request| {
            matches!(it.kind.as_str(), "script" | "stylesheet" | "document")
                || it.is_fetch() && (it.is_for_dev_server() || it.headers.get("rsc").is_some())
        };
        requests.retain(|it| it.id > after && brings_code(it));
        requests
    }
}

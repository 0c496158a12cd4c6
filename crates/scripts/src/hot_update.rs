//! Waits until the page shows an edit that its development server has announced.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_model::Request;
use tabscope_page::{Page, action, loading, logs};
use tokio::time::{Instant, sleep, timeout, timeout_at};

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
pub(crate) enum Stage {
    Idle,
    Building,
    Delivering,
}

pub(crate) fn note_dev_server(page: &Page) {
    page.slot::<Mutex<Updates>>().lock().has_server = true;
}

pub(crate) fn on_dev_server(page: &Page, stage: Stage) {
    let updates = page.slot::<Mutex<Updates>>();
    // An app's own socket may use the same words.
    if !updates.lock().has_server {
        return;
    }
    let request = last_request(page);
    let mut updates = updates.lock();
    let was_building = std::mem::replace(&mut updates.is_building, matches!(stage, Stage::Building));
    if was_building || !matches!(stage, Stage::Idle) {
        let earlier = updates.pending.filter(|it| it.announced.elapsed() < UPDATE_TIMEOUT);
        updates.pending =
            Some(Pending { announced: Instant::now(), request: earlier.map_or(request, |it| it.request) });
    }
}

fn last_request(page: &Page) -> u32 {
    logs::requests(page, false).entries.last().map_or(0, |request| request.id)
}

/// Whether an update has been announced that the page is not known to show.
pub fn is_pending(page: &Page) -> bool {
    page.slot::<Mutex<Updates>>().lock().pending.is_some()
}

/// Gives a development server the time to announce a file that has just been saved.
pub async fn allow_for_edit(page: &Page) {
    if page.slot::<Mutex<Updates>>().lock().has_server {
        sleep(NOTICE_TIME).await;
    }
}

/// Returns at once unless an update is pending. One that takes too long stays pending.
pub async fn finish(page: &Page) {
    let updates = page.slot::<Mutex<Updates>>();
    let Some(first) = updates.lock().pending else { return };
    let deadline = first.announced + page.stretch(UPDATE_TIMEOUT);
    if Instant::now() > deadline {
        *updates.lock() = Updates { has_server: true, ..Updates::default() };
        return;
    }
    let _ = timeout_at(deadline, async {
        while let Some(pending) = { updates.lock().pending } {
            while updates.lock().is_building || is_fetching_code(page, pending.request) {
                sleep(RECHECK_INTERVAL).await;
            }
            // Frameworks render, and ask for a reload, a few milliseconds after a module has run.
            let last_request = last_request(page);
            let _ = timeout(Duration::from_secs(1), loading::unless_leaving(page, action::next_paint(page))).await;
            if code_requests_after(page, last_request).is_empty() && !is_fetching_code(page, pending.request) {
                updates.lock().pending.take_if(|now| *now == pending);
            }
        }
    })
    .await;
}

fn is_fetching_code(page: &Page, after: u32) -> bool {
    page.pending_navigation().is_some()
        || code_requests_after(page, after).iter().any(|it| it.ended.is_none() && !it.has_failed())
}

/// Server components come by a fetch.
fn code_requests_after(page: &Page, after: u32) -> Vec<Arc<Request>> {
    let mut requests = logs::requests(page, false).entries;
    let brings_code = |it: &Request| {
        matches!(it.kind.as_str(), "script" | "stylesheet" | "document")
            || it.is_fetch() && (it.is_for_dev_server() || it.headers.get("rsc").is_some())
    };
    requests.retain(|it| it.id > after && brings_code(it));
    requests
}

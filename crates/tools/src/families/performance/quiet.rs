//! When to start and when to stop, so that a trace holds the whole of what it is meant to show.

use tabscope_browser::profiling::ActivityWatch;
use tokio::time::{Instant, sleep, timeout};

use crate::prelude::*;

/// Long enough to catch the banners and late images that timers bring in.
const QUIET: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(200);
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(1);

/// Waits until nothing has loaded, shifted, painted larger or kept the page busy for a while. False if it gave up.
pub async fn wait(page: &Page) -> Result<bool> {
    let activity = ActivityWatch::start(page)?;
    let deadline = Instant::now() + page.stretch(LONGEST_WAIT);
    while Instant::now() < deadline && page.dialog().is_none() && !page.has_crashed() {
        sleep(POLL).await;
        if is_loading(page) || !page.responds(POLL).await {
            activity.note_activity();
        } else if activity.quiet_for() >= QUIET {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_loading(page: &Page) -> bool {
    let mut requests = page.logs().requests(false).entries.into_iter();
    requests.any(|request| {
        let never_ends = matches!(&*request.kind, "websocket" | "eventsource" | "media" | "ping");
        request.ended.is_none() && request.failure.is_none() && !never_ends
    })
}

/// Chrome times an interaction only once its frame is on screen, which can be just after the action has returned.
pub async fn next_paint(page: &Page) {
    if_responsive(page, page.next_paint()).await;
}

pub async fn scroll_to_top(page: &Page) {
    if_responsive(page, page.scroll_to_top()).await;
}

/// A page that is stuck can be traced too.
async fn if_responsive(page: &Page, script: impl Future) {
    if page.dialog().is_none() {
        let _ = timeout(page.stretch(SCRIPT_TIMEOUT), script).await;
    }
}

//! When to start and when to stop, so that a trace holds the whole of what it is meant to show.

use tabscope_page::{action, logs};
use tabscope_profiling::ActivityWatch;
use tokio::time::{Instant, sleep, timeout};

use crate::prelude::*;

/// Long enough to catch the banners and late images that timers bring in.
pub const LONG_SILENCE: Duration = Duration::from_secs(2);
const SHORT_SILENCE: Duration = Duration::from_millis(400);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(100);
/// A thread that takes longer to answer is at work.
const BUSY: Duration = Duration::from_millis(200);
/// So is one whose tasks take this much of the processor between two polls, however short each of them is.
const WORK: Duration = Duration::from_millis(30);
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(1);

/// Waits until, for `silence`, nothing has loaded, shifted, painted larger or kept the page or a worker busy. Gives the
/// longest pause after which the page went on, or `None` if it gave up.
pub async fn wait(page: &Page, silence: Duration) -> Result<Option<Duration>> {
    let activity = ActivityWatch::start(page)?;
    let deadline = Instant::now() + page.stretch(LONGEST_WAIT);
    let mut work_time = None;
    while Instant::now() < deadline && page.dialog().is_none() && !page.has_crashed() {
        sleep(POLL).await;
        let answer = timeout(BUSY, activity.work_time()).await;
        let earlier = std::mem::replace(&mut work_time, answer.as_ref().ok().copied().flatten());
        let has_worked = work_time.zip(earlier).is_some_and(|(now, earlier)| now.saturating_sub(earlier) >= WORK);
        if is_loading(page) || answer.is_err() || has_worked || !tabscope_profiling::workers_respond(page, BUSY).await {
            activity.note_activity();
        } else if activity.quiet_for() >= silence {
            return Ok(Some(activity.longest_pause()));
        }
    }
    Ok(None)
}

/// The silence that shows a page to be done, if it is known to pause for so long.
pub fn silence_after(pause: Duration) -> Duration {
    (pause + SHORT_SILENCE).min(LONG_SILENCE + SHORT_SILENCE)
}

fn is_loading(page: &Page) -> bool {
    let mut requests = logs::requests(page, false).entries.into_iter();
    requests.any(|request| {
        let never_ends = matches!(&*request.kind, "websocket" | "eventsource" | "media" | "ping");
        request.ended.is_none() && request.failure.is_none() && !never_ends
    })
}

/// Chrome times an interaction only once its frame is on screen, which can be just after the action has returned.
pub async fn next_paint(page: &Page) {
    if_responsive(page, action::next_paint(page)).await;
}

/// Waits for the main thread to finish what it has been given.
pub async fn caught_up(page: &Page) {
    if_responsive(page, page.responds(page.stretch(SCRIPT_TIMEOUT))).await;
}

pub async fn scroll_to_top(page: &Page) {
    if_responsive(page, tabscope_interact::scroll::to_top(page)).await;
}

/// A page that is stuck can be traced too.
async fn if_responsive(page: &Page, script: impl Future) {
    if page.dialog().is_none() {
        let _ = timeout(page.stretch(SCRIPT_TIMEOUT), script).await;
    }
}

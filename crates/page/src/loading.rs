//! Where a page is in loading, and waiting for that to end.

use std::time::Duration;

use tabscope_cdp::page::GetNavigationHistory;
use tabscope_injected as js;
use tokio::time::{Instant, timeout};

use crate::state::{Stage, State};
use crate::{Page, dialog, world};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(10);
/// A parsed page is usable; one slow image should not cost the whole time-out.
const LOAD_TIMEOUT: Duration = Duration::from_secs(3);

/// For a navigation.
pub fn time_limit(page: &Page) -> Duration {
    page.stretch(NAVIGATION_TIMEOUT)
}

/// Waits for the load event, following redirects by script, until `deadline` or a dialog.
pub(crate) async fn finish(page: &Page, deadline: Instant, to_the_end: bool) {
    let over = |state: &State| state.dialogs.open.is_some() || state.ended.is_some() || !state.load.is_busy();
    let parsed = |state: &State| state.load.requested.is_none() && state.load.stage >= Stage::Parsed;
    let left = || deadline.saturating_duration_since(Instant::now());
    page.holds_within(left(), |state| over(state) || parsed(state)).await;
    page.holds_within(if to_the_end { left() } else { left().min(page.stretch(LOAD_TIMEOUT)) }, over).await;
}

/// `work`, or `None` if the page starts to leave first: from then on it answers no evaluation.
pub async fn unless_leaving<T>(page: &Page, work: impl Future<Output = T>) -> Option<T> {
    let document = page.state.lock().frames.main_document();
    let leaving = |state: &State| state.load.requested.is_some() || state.frames.main_document() != document;
    tokio::select! {
        biased;
        done = work => Some(done),
        () = page.until(|state| leaving(state).then_some(())) => None,
    }
}

/// Waits a while for the first document that is not blank to load, and gives its scheme, such as `https:`. The
/// events of its load may have passed before we attached, so the document itself is asked.
pub async fn scheme_once_loaded(page: &Page) -> Option<String> {
    let loaded = async {
        page.attach().await.ok()?;
        loop {
            let frame = page.main_frame().ok()?;
            if let Ok(Some(scheme)) = world::call(page, &frame, js::scheme_once_loaded()).await {
                return Some(scheme);
            }
            page.until(|state| (state.frames.main_document() != frame.document).then_some(())).await;
        }
    };
    tokio::select! {
        scheme = timeout(time_limit(page), loaded) => scheme.ok().flatten(),
        _ = dialog::opened(page) => None,
        _ = page.broken() => None,
    }
}

/// Whether loading the page again would repeat a form's POST.
pub async fn came_from_post(page: &Page) -> bool {
    let known = page.state.lock().load.posting.would_repeat;
    match known {
        Some(was_posted) => was_posted,
        None => came_from_form(page).await == Some(true),
    }
}

/// For a document that loaded before its requests were logged. The history does not give the form's method.
async fn came_from_form(page: &Page) -> Option<bool> {
    let history = page.session().ok()?.call(GetNavigationHistory {}).await.ok()?;
    Some(history.entries.get(history.current_index)?.transition_type == "form_submit")
}

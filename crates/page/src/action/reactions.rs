//! The timers and requests that an action has started, and waiting for them.

use std::time::Duration;

use futures::future::join_all;
use tabscope_model::ActionId;
use tokio::time::{Instant, timeout_at};

use super::activity::watched_frames;
use crate::{Page, UnderWay, loading};

/// For all the timers, requests and animations that follow one another, counted from the input or the load.
pub(super) const SETTLE_TIMEOUT: Duration = Duration::from_secs(3);
/// An animation is waited for if it ends this soon after the input.
pub(super) const ANIMATION_TIMEOUT: Duration = Duration::from_millis(1100);
/// Waiting for a timer or a request can end without an event.
const RECHECK_INTERVAL: Duration = Duration::from_millis(25);

pub(super) fn awaits_anything(page: &Page, action: ActionId) -> bool {
    awaits_request(page, action) || page.state.lock().record.awaits_timer(action, page.now())
}

pub(super) fn awaits_request(page: &Page, action: ActionId) -> bool {
    let stretch = page.stretch(Duration::from_secs(1)).as_secs_f64();
    page.state.lock().record.awaits_request(action, page.now(), stretch)
}

/// Whether the open action has a timer or a request that is likely to end soon.
pub fn is_settling(page: &Page) -> bool {
    let action = page.state.lock().record.open_action();
    action.is_some_and(|action| awaits_anything(page, action))
}

/// Waits up to `time_limit` for the requests of the actions from `first` on, and for those of their timers that are
/// due soon. Gives whether there were any.
pub async fn outlast_actions(page: &Page, first: ActionId, time_limit: Duration) -> bool {
    let is_awaited = |it: &UnderWay| match it {
        UnderWay::Request(_) => true,
        UnderWay::Timers { remaining, .. } => *remaining <= ANIMATION_TIMEOUT,
        UnderWay::Stream(_) => false,
    };
    let is_busy = || {
        let record = &page.state.lock().record;
        let actions = (first.0..record.next_action().0).map(ActionId);
        actions.flat_map(|id| record.under_way(id, page.now())).any(|it| is_awaited(&it))
    };
    let (deadline, was_busy) = (Instant::now() + page.stretch(time_limit), is_busy());
    while Instant::now() < deadline && is_busy() && page.dialog().is_none() {
        tokio::time::sleep(RECHECK_INTERVAL).await;
    }
    was_busy
}

pub fn has_fetched(page: &Page) -> bool {
    let record = &page.state.lock().record;
    let is_own = |cause: Option<_>| cause.is_some() && cause == record.open_action();
    record.network().kept(false).entries.iter().any(|request| request.is_fetch() && is_own(request.cause))
}

/// Waits for the open action's timers and requests, so that the page has had its say.
pub async fn await_reactions(page: &Page) {
    let Some(action) = page.state.lock().record.open_action() else { return };
    // The browser may confirm an input before the page's report of the timers that it set has come.
    loading::unless_leaving(page, join_all(watched_frames(page).iter().map(|frame| frame.session.ping()))).await;
    wait_while(page, Instant::now() + page.stretch(SETTLE_TIMEOUT), || awaits_anything(page, action)).await;
}

/// Ends too at `deadline`, and when the page starts to leave.
pub(super) async fn wait_while(page: &Page, deadline: Instant, holds: impl Fn() -> bool) {
    let mut changes = page.changed.subscribe();
    while Instant::now() < deadline && holds() && page.pending_navigation().is_none() {
        let _ = timeout_at(deadline.min(Instant::now() + RECHECK_INTERVAL), changes.changed()).await;
    }
}

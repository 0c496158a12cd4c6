//! A page that a debugger pauses drops its input and the callbacks of its observers, so it must know of each pause.

use std::sync::Arc;

use tabscope_cdp::debugger::{Paused, Resumed};
use tabscope_cdp::{Event, Session};
use tabscope_chrome::OnDrop;

use crate::wrappers::Order;
use crate::{Page, wrappers};

/// Until the guard is dropped, the session's debugger may pause.
pub fn expect(page: &Arc<Page>, session: &Session) -> impl Send + Sync + use<> {
    page.state.lock().pauses = Some((0, false));
    wrappers::order(page, Order::ExpectPauses(true), Some(session));
    let (page, session) = (page.clone(), session.clone());
    OnDrop(move || {
        page.state.lock().pauses = None;
        wrappers::order(&page, Order::ExpectPauses(false), Some(&session));
    })
}

/// How often the page has paused. `None` unless it may.
pub fn count(page: &Page) -> Option<u64> {
    page.state.lock().pauses.map(|(count, _)| count)
}

/// Resolves at once unless the page is paused.
pub async fn resumed(page: &Page) {
    page.until(|state| state.pauses.is_none_or(|(_, is_paused)| !is_paused).then_some(())).await;
}

/// Whether a pause can lose a notification for good, as the document made its observers before we came.
pub fn has_unknown_observers(page: &Page) -> bool {
    let state = page.state.lock();
    state.was_open_before && state.record.documents_left() == 0
}

pub(crate) fn on_event(page: &Page, session: &Session, event: Event) {
    let is_pause = event.is::<Paused>();
    if is_pause {
        wrappers::order(page, Order::AfterPause, Some(session));
    }
    if is_pause || event.is::<Resumed>() {
        page.update(|state| state.pauses = state.pauses.map(|(count, _)| (count + u64::from(is_pause), is_pause)));
    }
}

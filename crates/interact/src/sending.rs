//! Sends presses and releases so that each one arrives.

use std::collections::VecDeque;

use futures::future::{join_all, try_join_all};
use tabscope_cdp::input::{DispatchKeyEvent, DispatchMouseEvent, DispatchTouchEvent};
use tabscope_cdp::{Done, Pending, Session};
use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_page::{Page, action, loading, pauses, world};

use crate::error::{Error, Result};

const MAX_ATTEMPTS: usize = 10;

#[derive(Clone)]
pub(crate) enum Stroke {
    Key(DispatchKeyEvent),
    Mouse(DispatchMouseEvent),
    Touch(DispatchTouchEvent),
}

impl Stroke {
    /// Whether it would have a link open in a new tab.
    fn asks_for_tab(&self) -> bool {
        match self {
            Self::Key(event) => event.modifiers != 0 && event.key == "Enter",
            Self::Mouse(event) => event.modifiers != 0 || event.button == Some("middle"),
            Self::Touch(_) => false,
        }
    }

    fn send(self, session: &Session) -> Pending<Done> {
        match self {
            Self::Key(event) => session.call(event),
            Self::Mouse(event) => session.call(event),
            Self::Touch(event) => session.call(event),
        }
    }
}

/// All are sent even if the call is cancelled, so that no button or key stays down.
pub(crate) async fn send(page: &Page, strokes: impl IntoIterator<Item = Stroke>) -> Result<()> {
    let (session, strokes) = (page.session()?, strokes.into_iter().collect::<VecDeque<_>>());
    if strokes.iter().any(Stroke::asks_for_tab) {
        action::note_request_for_tab(page);
    }
    if pauses::count(page).is_none() {
        try_join_all(strokes.into_iter().map(|stroke| stroke.send(&session))).await?;
        return Ok(());
    }
    let left = parking_lot::Mutex::new(strokes);
    let _rest = OnDrop(|| left.lock().drain(..).for_each(|stroke| stroke.send(&session).ignore()));
    while let Some(stroke) = { left.lock().pop_front() } {
        send_between_pauses(page, &session, stroke).await?;
    }
    Ok(())
}

/// A page that is paused in the debugger drops its input, and the browser does not say so.
async fn send_between_pauses(page: &Page, session: &Session, stroke: Stroke) -> Result<()> {
    for _ in 0..MAX_ATTEMPTS {
        let count = strokes_heard(page).await;
        pauses::resumed(page).await;
        let pauses = pauses::count(page);
        stroke.clone().send(session).await?;
        if pauses::count(page) == pauses || strokes_heard(page).await.is_none_or(|now| Some(now) != count) {
            return Ok(());
        }
    }
    Err(Error::InputDropped)
}

async fn strokes_heard(page: &Page) -> Option<u64> {
    let frames = action::watched_frames(page);
    let counts = join_all(frames.iter().map(|frame| world::call::<u64>(page, frame, js::strokes_heard())));
    loading::unless_leaving(page, counts).await?.into_iter().map(Result::ok).sum()
}

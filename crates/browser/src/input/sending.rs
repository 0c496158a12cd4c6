//! Sends presses and releases so that each one arrives.

use std::collections::VecDeque;
use std::time::Duration;

use futures::future::{join_all, try_join_all};
use serde_json::json;
use tokio::time::sleep;

use crate::cdp::input::{DispatchKeyEvent, DispatchMouseEvent, DispatchTouchEvent};
use crate::cdp::{Done, Pending, Session};
use crate::page::OnDrop;
use crate::{Error, Page, Result};

const MAX_ATTEMPTS: usize = 10;

#[derive(Clone)]
pub(super) enum Stroke {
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

impl Page {
    /// All are sent even if the call is cancelled, so that no button or key stays down.
    pub(super) async fn send_strokes(&self, strokes: impl IntoIterator<Item = Stroke>) -> Result<()> {
        let (session, strokes) = (self.session()?, strokes.into_iter().collect::<VecDeque<_>>());
        self.state.lock().activity.may_open_tab |= strokes.iter().any(Stroke::asks_for_tab);
        if self.pause_count().is_none() {
            try_join_all(strokes.into_iter().map(|stroke| stroke.send(&session))).await?;
            return Ok(());
        }
        let left = parking_lot::Mutex::new(strokes);
        let _rest = OnDrop(|| left.lock().drain(..).for_each(|stroke| stroke.send(&session).ignore()));
        while let Some(stroke) = { left.lock().pop_front() } {
            self.send_between_pauses(&session, stroke).await?;
        }
        Ok(())
    }

    /// A page that is paused in the debugger drops its input, and the browser does not say so.
    async fn send_between_pauses(&self, session: &Session, stroke: Stroke) -> Result<()> {
        for _ in 0..MAX_ATTEMPTS {
            let count = self.strokes_heard().await;
            while self.is_paused() {
                sleep(Duration::from_millis(2)).await;
            }
            let pauses = self.pause_count();
            stroke.clone().send(session).await?;
            if self.pause_count() == pauses || self.strokes_heard().await.is_none_or(|now| Some(now) != count) {
                return Ok(());
            }
        }
        Err(Error::other("The page kept pausing, and dropped the input. Use run_steps for these steps."))
    }

    async fn strokes_heard(&self) -> Option<u64> {
        let frames = self.watched_frames();
        let counts = join_all(frames.iter().map(|frame| self.call_in::<u64>(frame, "strokesHeard", json!([]))));
        self.unless_leaving(counts).await?.into_iter().map(Result::ok).sum()
    }
}

//! After an action, waits for what it started and no longer.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout};

use super::{Effect, Frame, Page, State};
use crate::{Error, Result};

/// A request that takes longer is reported as pending. This is all that a new long poll can cost.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1);
/// A frame that is busy for longer is not waited for.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_ROUNDS: usize = 8;

#[derive(Default)]
pub(crate) struct Activity {
    actions: u32,
    /// Counts what was sent that a page's script can react to.
    pub inputs: u64,
    pub expects_download: bool,
    pub is_timed: bool,
    /// The frames besides the main one that the action touched.
    frames: BTreeSet<String>,
    changed_dom: bool,
}

impl Activity {
    pub fn is_acting(&self) -> bool {
        self.actions > 0
    }
}

/// An action under way. Requests that begin while it lives count as its own.
pub(crate) struct Action<'a> {
    page: &'a Page,
    last_request: u32,
    arrivals: u64,
}

#[derive(Deserialize, Default)]
struct Calm {
    changed: bool,
    download: bool,
}

impl Page {
    /// Runs `action`, then waits for the navigation, requests and DOM changes that it started.
    ///
    /// Gives `None` if the action's input opened a dialog or closed the page before the action could finish.
    pub async fn act<T>(&self, action: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        self.act_then(action, Some(true)).await
    }

    /// As [`Self::act`], but replies at once if the action changed nothing by the time it ended, or if `settle` is
    /// false.
    pub async fn act_briefly<T>(&self, action: impl Future<Output = Result<T>>, settle: bool) -> Result<Option<T>> {
        self.act_then(action, settle.then_some(false)).await
    }

    async fn act_then<T>(
        &self,
        action: impl Future<Output = Result<T>>,
        await_frame: Option<bool>,
    ) -> Result<Option<T>> {
        let under_way = self.begin_action();
        let inputs = self.state.lock().activity.inputs;
        let watched = async {
            // Also holds the action back from a page that is stuck, where it would happen after the call had failed.
            match self.main_frame() {
                Ok(frame) if await_frame.is_some() => self.watch(&frame).await,
                _ => _ = self.session()?.ping().await,
            }
            action.await
        };
        let outcome = tokio::select! {
            biased;
            outcome = watched => outcome,
            dialog = self.dialog_opened() => Err(dialog.into()),
            why = self.ended() => Err(why),
        };
        let had_input = self.state.lock().activity.inputs > inputs;
        match outcome {
            Ok(value) => {
                if let Some(await_frame) = await_frame {
                    under_way.settle_from(await_frame).await;
                }
                Ok(Some(value))
            }
            Err(Error::Dialog { .. } | Error::Closed) if had_input => Ok(None),
            Err(Error::Cdp(_)) if had_input && self.holds_within(REQUEST_TIMEOUT, has_closed).await => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn begin_action(&self) -> Action<'_> {
        self.update(|state| {
            let Activity { actions, inputs, .. } = state.activity;
            state.activity = Activity { actions: actions + 1, inputs, ..Activity::default() };
            Action { page: self, last_request: state.network.last_id(), arrivals: state.load.arrivals }
        })
    }

    /// Call just before sending something that the page's scripts may react to.
    pub fn note_input(&self) {
        self.state.lock().activity.inputs += 1;
    }

    /// Says that a trace times the action under way, so that it must count as an interaction.
    pub fn note_timed(&self) {
        self.state.lock().activity.is_timed = true;
    }

    pub fn input_count(&self) -> u64 {
        self.state.lock().activity.inputs
    }

    /// Whether the last action was seen to change the DOM.
    pub fn last_action_changed_dom(&self) -> bool {
        self.state.lock().activity.changed_dom
    }

    pub async fn next_paint(&self) -> Result<()> {
        self.call_in(&self.main_frame()?, "nextPaint", json!([])).await
    }

    /// Has the action under way wait for this frame's DOM too.
    pub(crate) async fn watch(&self, frame: &Frame) {
        if self.state.lock().activity.frames.insert(frame.id.clone()) {
            let _ = self.call_in::<()>(frame, "watchChanges", json!([])).await;
        }
    }

    /// `work`, or `None` if the page starts to leave first: from then on it answers no evaluation.
    pub(crate) async fn unless_leaving<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let document = self.state.lock().frames.main_document();
        let leaving = |state: &State| state.load.requested.is_some() || state.frames.main_document() != document;
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.until(|state| leaving(state).then_some(())) => None,
        }
    }

    pub(crate) fn has_requests_since(&self, last_request: u32) -> bool {
        !self.state.lock().network.awaited_since(last_request).is_empty()
    }
}

/// Whether a new tab has reached the address that its opener's reply should give.
fn has_shown(state: &State) -> bool {
    let has_document = state.frames.get(&state.info.target_id).is_some_and(|frame| frame.url == state.info.url);
    let has_arrived = state.load.arrivals > 0 || has_document && state.info.url.starts_with("http");
    has_arrived || state.ended.is_some() || state.info.url == "about:blank" && !state.load.is_busy()
}

fn has_closed(state: &State) -> bool {
    matches!(state.ended, Some(Error::Closed))
}

impl Action<'_> {
    pub async fn settle(self) {
        self.settle_from(true).await;
    }

    async fn settle_from(self, await_frame: bool) {
        tokio::select! {
            () = self.wait_for_consequences(await_frame) => {}
            _ = self.page.dialog_opened() => {}
            _ = self.page.broken() => {}
        }
    }

    async fn wait_for_consequences(&self, mut await_frame: bool) {
        let page = self.page;
        let load_deadline = Instant::now() + page.navigation_timeout();
        let mut request_deadline = Instant::now() + page.stretch(REQUEST_TIMEOUT);
        let mut arrivals = self.arrivals;
        for _ in 0..MAX_ROUNDS {
            if page.update(|state| state.load.requested.is_some() || state.load.arrivals > arrivals) {
                page.finish_loading(load_deadline, false).await;
                if page.pending_navigation().is_some() {
                    break;
                }
                arrivals = page.state.lock().load.arrivals;
                request_deadline = Instant::now() + page.stretch(REQUEST_TIMEOUT);
            }
            let calm = page.unless_leaving(self.calm_frames(await_frame)).await.is_some();
            await_frame = true;
            if calm && page.pending_navigation().is_none() && !self.outlast_requests(request_deadline).await {
                break;
            }
        }
        let time_limit = page.stretch(REQUEST_TIMEOUT);
        let tabs = page.state.lock().effects.new_tabs();
        join_all(tabs.iter().map(|tab| tab.holds_within(time_limit, has_shown))).await;
        if page.update(|state| state.activity.expects_download || state.network.became_download(self.last_request)) {
            page.holds_within(time_limit, |state| state.effects.has_finished_downloading()).await;
        }
        page.update(|state| {
            let pending = state.network.awaited_since(self.last_request);
            pending.into_iter().for_each(|id| state.effects.push(Effect::PendingRequest(id)));
        });
    }

    async fn calm_frames(&self, await_frame: bool) {
        let page = self.page;
        let touched = page.state.lock().activity.frames.clone();
        let frames: Vec<_> =
            page.frames().into_iter().filter(|it| it.parent.is_none() || touched.contains(&it.id)).collect();
        let calls = frames.iter().map(|frame| page.call_in::<Calm>(frame, "whenCalm", json!([await_frame])));
        let answers = timeout(page.stretch(FRAME_TIMEOUT), join_all(calls)).await.unwrap_or_default();
        let activity = &mut page.state.lock().activity;
        for calm in answers.into_iter().flatten() {
            activity.changed_dom |= calm.changed;
            activity.expects_download |= calm.download;
        }
    }

    /// Whether there were requests, and they ended in time, so that the page has something new to react to.
    async fn outlast_requests(&self, deadline: Instant) -> bool {
        let page = self.page;
        if !page.has_requests_since(self.last_request) {
            return false;
        }
        let over =
            |state: &State| state.load.requested.is_some() || state.network.awaited_since(self.last_request).is_empty();
        // In slices, because a streamed body stops being awaited without any event.
        while Instant::now() < deadline {
            if page.holds_within(Duration::from_millis(40), over).await {
                return true;
            }
        }
        false
    }
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        self.page.state.lock().activity.actions -= 1;
    }
}

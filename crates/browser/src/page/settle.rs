//! After an action, waits for what it started and no longer.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{ActionKind, Event, Fact, Untrusted};
use tokio::time::{Instant, timeout};

use super::State;
use super::UnderWay;
use super::action::{Observed, Running, Seen};

/// For all the timers, requests and animations that follow one another, counted from the input or the load.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(3);
/// An animation is waited for if it ends this soon after the input.
const ANIMATION_TIMEOUT: Duration = Duration::from_millis(1100);
/// For a new tab to show its page, and for a download to end.
const ARRIVAL_TIMEOUT: Duration = Duration::from_secs(1);
/// A frame that is busy for longer is not waited for.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);
/// Waiting for a timer or a request can end without an event.
const RECHECK_INTERVAL: Duration = Duration::from_millis(25);
const MAX_ROUNDS: usize = 16;

/// What `js/changes.js` has seen in one frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Calm {
    seen: Seen,
    download: bool,
    invalid: Vec<Untrusted>,
    animation_ms: f64,
}

/// Whether a new tab has reached the address that its opener's reply should give.
fn has_shown(state: &State) -> bool {
    let has_document = state.frames.get(&state.info.target_id).is_some_and(|frame| frame.url == state.info.url);
    let has_arrived = state.load.arrivals > 0 || has_document && state.info.url.starts_with("http");
    has_arrived || state.ended.is_some() || state.info.url == "about:blank" && !state.load.is_busy()
}

impl Running<'_> {
    /// `await_frame` is false to be done at once if nothing has changed so far.
    pub async fn settle(&self, await_frame: bool, observed: &mut Observed) {
        tokio::select! {
            () = self.wait_for_consequences(await_frame, observed) => {}
            _ = self.page.dialog_opened() => {}
            _ = self.page.broken() => {}
        }
    }

    async fn wait_for_consequences(&self, mut await_frame: bool, observed: &mut Observed) {
        let page = self.page;
        let load_deadline = Instant::now() + page.navigation_timeout();
        let (mut began, mut arrivals) = (Instant::now(), self.arrivals);
        for _ in 0..MAX_ROUNDS {
            if page.update(|state| state.load.requested.is_some() || state.load.arrivals > arrivals) {
                page.finish_loading(load_deadline, false).await;
                if page.pending_navigation().is_some() {
                    break;
                }
                (began, arrivals) = (Instant::now(), page.state.lock().load.arrivals);
            }
            let cursor = page.state.lock().record.journal().end();
            let is_calm = page.unless_leaving(self.calm_frames(await_frame, observed)).await.is_some();
            await_frame = true;
            if !is_calm || page.pending_navigation().is_some() {
                continue;
            }
            let deadline = began + page.stretch(SETTLE_TIMEOUT);
            let animation =
                observed.animation.filter(|left| began.elapsed() + *left <= page.stretch(ANIMATION_TIMEOUT));
            if Instant::now() >= deadline || observed.is_unresponsive {
                break;
            } else if page.is_settling(self.id) {
                page.outlast(self.id, deadline).await;
            } else if let Some(left) = animation {
                page.holds_within(left, |state| state.load.requested.is_some()).await;
            } else if !page.state.lock().record.had_response_since(self.id, cursor) {
                break;
            }
        }
        self.await_tabs_and_downloads().await;
        self.read_form_problems().await;
    }

    async fn calm_frames(&self, await_frame: bool, observed: &mut Observed) {
        let (page, frames) = (self.page, self.page.watched_frames());
        let arguments = json!([await_frame, page.state.lock().activity.reads_page]);
        let calls = frames.iter().map(|frame| page.call_in::<Calm>(frame, "whenCalm", arguments.clone()));
        let answers = timeout(page.stretch(FRAME_TIMEOUT), join_all(calls)).await;
        (observed.is_unresponsive, observed.animation) = (answers.is_err(), None);
        // A frame that fails is going away.
        for calm in answers.into_iter().flatten().flatten() {
            observed.seen.add(calm.seen);
            let left =
                Duration::try_from_secs_f64(calm.animation_ms.min(1e9) / 1000.0).ok().filter(|left| !left.is_zero());
            observed.animation = observed.animation.max(left);
            page.state.lock().activity.expects_download |= calm.download;
            calm.invalid.into_iter().for_each(|field| page.journal(Event::Fact(Fact::FormProblem(field))));
        }
    }

    async fn await_tabs_and_downloads(&self) {
        let (page, time_limit) = (self.page, self.page.stretch(ARRIVAL_TIMEOUT));
        let opened = page.state.lock().record.tabs_opened_since(self.cursor);
        let tabs: Vec<_> = page.browser.pages().into_iter().filter(|tab| opened.contains(&tab.target_id)).collect();
        join_all(tabs.iter().map(|tab| tab.holds_within(time_limit, has_shown))).await;
        if page.update(|state| state.activity.expects_download || state.record.network().became_download(self.id)) {
            page.holds_within(time_limit, |state| state.record.has_downloaded_since(self.cursor)).await;
        }
    }

    /// A server that refuses a form mostly answers with status 200 and the form again.
    async fn read_form_problems(&self) -> Option<()> {
        let page = self.page;
        let is_new = |frame: &super::Frame| frame.document != self.document && page.pending_navigation().is_none();
        let frame = page.main_frame().ok().filter(|frame| self.kind != ActionKind::Navigation && is_new(frame))?;
        let was_posted = page.state.lock().load.was_posted == Some(true);
        let problems = page.call_in::<Vec<Untrusted>>(&frame, "formProblems", json!([was_posted]));
        let problems = timeout(page.stretch(ARRIVAL_TIMEOUT), problems).await.ok()?.ok()?;
        problems.into_iter().for_each(|problem| page.journal(Event::Fact(Fact::FormProblem(problem))));
        None
    }
}

impl super::Page {
    fn is_settling(&self, action: tabscope_model::ActionId) -> bool {
        let stretch = self.stretch(Duration::from_secs(1)).as_secs_f64();
        self.state.lock().record.is_settling(action, self.now(), stretch)
    }

    /// Whether the open action has a timer or a request that is likely to end soon.
    pub(crate) fn is_action_settling(&self) -> bool {
        let action = self.state.lock().record.open_action();
        action.is_some_and(|action| self.is_settling(action))
    }

    /// Waits up to `time_limit` for the requests of the actions from `first` on, and for those of their timers that are
    /// due soon. Gives whether there were any.
    pub async fn outlast_actions(&self, first: tabscope_model::ActionId, time_limit: Duration) -> bool {
        let is_awaited = |it: &UnderWay| match it {
            UnderWay::Request(_) => true,
            UnderWay::Timers { remaining, .. } => *remaining <= ANIMATION_TIMEOUT,
            UnderWay::Stream(_) => false,
        };
        let is_busy = || {
            let record = &self.state.lock().record;
            let actions = (first.0..record.next_action().0).map(tabscope_model::ActionId);
            actions.flat_map(|id| record.under_way(id, self.now())).any(|it| is_awaited(&it))
        };
        let (deadline, was_busy) = (Instant::now() + self.stretch(time_limit), is_busy());
        while Instant::now() < deadline && is_busy() && self.dialog().is_none() {
            tokio::time::sleep(RECHECK_INTERVAL).await;
        }
        was_busy
    }

    pub(crate) fn has_action_fetched(&self) -> bool {
        let record = &self.state.lock().record;
        let is_own = |cause: Option<_>| cause.is_some() && cause == record.open_action();
        record.network().kept(false).entries.iter().any(|request| request.is_fetch() && is_own(request.cause))
    }

    /// Waits for the open action's timers and requests, so that the page has had its say.
    pub(crate) async fn await_reactions(&self) {
        let Some(action) = self.state.lock().record.open_action() else { return };
        self.outlast(action, Instant::now() + self.stretch(SETTLE_TIMEOUT)).await;
    }

    async fn outlast(&self, action: tabscope_model::ActionId, deadline: Instant) {
        let mut changes = self.changed.subscribe();
        while Instant::now() < deadline && self.is_settling(action) && self.pending_navigation().is_none() {
            let _ = timeout(RECHECK_INTERVAL, changes.changed()).await;
        }
    }
}

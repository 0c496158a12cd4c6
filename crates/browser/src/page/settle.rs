//! After an action, waits for what it started and no longer.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{ActionId, ActionKind, Animation, Event, Fact, Origin, Untrusted};
use tokio::time::{Instant, timeout, timeout_at};

use super::State;
use super::UnderWay;
use super::action::{Observed, Running, Seen};
use super::outputs::FrameOutputs;
use super::trials::Motion;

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
const MAX_ROUNDS: usize = 24;
/// Later rounds wait for all that is left at once.
const MAX_TRIALS: usize = 8;

/// What `js/changes.js` has seen in one frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Calm {
    seen: Seen,
    download: bool,
    invalid: Vec<Untrusted>,
    moves: u64,
    outputs: Option<FrameOutputs>,
    animations: Vec<RunningAnimation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunningAnimation {
    description: String,
    elapsed_ms: f64,
    left_ms: f64,
}

impl From<RunningAnimation> for Animation {
    fn from(it: RunningAnimation) -> Self {
        let time = |ms: f64| Duration::try_from_secs_f64(ms.min(1e9) / 1000.0).unwrap_or_default();
        Self { origin: Origin::of(&it.description), elapsed: time(it.elapsed_ms), left: time(it.left_ms) }
    }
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
        for round in 0..MAX_ROUNDS {
            if page.update(|state| state.load.requested.is_some() || state.load.arrivals > arrivals) {
                page.finish_loading(load_deadline, false).await;
                if page.pending_navigation().is_some() {
                    break;
                }
                (began, arrivals) = (Instant::now(), page.state.lock().load.arrivals);
            }
            let cursor = page.state.lock().record.progress();
            page.state.lock().record.ripen_trial();
            let motion = page.unless_leaving(self.calm_frames(await_frame, observed)).await;
            await_frame = true;
            let Some(motion) = motion.filter(|_| page.pending_navigation().is_none()) else { continue };
            if self.kind == ActionKind::Navigation && self.await_own_scripts(load_deadline).await {
                began = Instant::now();
                continue;
            }
            let deadline = began + page.stretch(SETTLE_TIMEOUT);
            if Instant::now() >= deadline || observed.is_unresponsive {
                break;
            }
            let has_changed_page = self.try_out(&motion, deadline).await;
            let is_trial = has_changed_page.is_some() && round < MAX_TRIALS;
            let is_excusing = has_changed_page == Some(true) && observed.seen.changed;
            if is_excusing {
                page.state.lock().record.excuse_quiet_timers(self.id);
            }
            let time_left = page.stretch(ANIMATION_TIMEOUT).saturating_sub(began.elapsed());
            let animation = self.animation_wait(&motion, time_left, is_excusing, is_trial);
            if page.is_settling(self.id) {
                let eve = page.state.lock().record.until_eve_of_timer(self.id, page.now());
                let time_limit = animation.into_iter().chain(eve).min().filter(|_| is_trial);
                self.outlast_some(deadline, time_limit, is_trial).await;
            } else if let Some(left) = animation {
                page.holds_within(left, |state| state.load.requested.is_some()).await;
            } else if !page.state.lock().record.has_stirred_since(self.id, cursor) {
                let excused = motion.animations.iter().map(|it| it.left).filter(|left| *left <= time_left).max();
                page.state.lock().excused_animation_end = excused.map(|left| page.now() + left);
                observed.outline = page.snapshots().fresh_outline().filter(|_| has_changed_page.is_some());
                break;
            }
        }
        self.await_tabs_and_downloads().await;
        self.read_form_problems().await;
    }

    /// An app cannot be used before its modules have come, which a development server compiles one by one. Gives
    /// whether there were any to wait for.
    async fn await_own_scripts(&self, deadline: Instant) -> bool {
        let (page, stretch) = (self.page, self.page.stretch(Duration::from_secs(1)).as_secs_f64());
        let Ok(address) = url::Url::parse(&page.address()) else { return false };
        let is_loading = || {
            Instant::now() < deadline && page.state.lock().record.awaits_script(self.id, &address, page.now(), stretch)
        };
        let was_loading = is_loading();
        let mut changes = page.changed.subscribe();
        while is_loading() && page.pending_navigation().is_none() {
            let _ = timeout(RECHECK_INTERVAL, changes.changed()).await;
        }
        was_loading
    }

    /// As [`Self::next_trial`], if there is something to try or a trial to end.
    async fn try_out(&self, motion: &Motion, deadline: Instant) -> Option<bool> {
        let page = self.page;
        let is_wanted = page.update(|state| state.trial.is_some() || state.record.is_worth_trial(self.id, page.now()));
        if !is_wanted && motion.animations.is_empty() {
            return None;
        }
        timeout_at(deadline, self.next_trial(motion)).await.ok()?
    }

    /// How long to wait for the animations that end within `time_left`, before the page is looked at again.
    fn animation_wait(
        &self,
        motion: &Motion,
        time_left: Duration,
        is_excusing: bool,
        is_trial: bool,
    ) -> Option<Duration> {
        let record = &self.page.state.lock().record;
        let animations = || motion.animations.iter().filter(|it| it.left <= time_left);
        let longest = animations().map(|it| if is_excusing { record.until_quiet(it) } else { it.left }).max()?;
        let verdict = animations().filter_map(|it| record.until_verdict(it)).min().filter(|_| is_trial);
        (!longest.is_zero()).then(|| verdict.unwrap_or(longest).min(longest))
    }

    /// Waits for the action's timers and requests. A trial ends sooner: with a timer, with the last request, or after
    /// `time_limit`.
    async fn outlast_some(&self, deadline: Instant, time_limit: Option<Duration>, is_trial: bool) {
        let page = self.page;
        let deadline = time_limit.map_or(deadline, |limit| deadline.min(Instant::now() + limit));
        let had_request = page.awaits_request(self.id);
        let is_over = || page.state.lock().record.has_timer_run() || had_request && !page.awaits_request(self.id);
        page.outlast(self.id, deadline, || is_trial && is_over()).await;
    }

    async fn calm_frames(&self, await_frame: bool, observed: &mut Observed) -> Motion {
        let (page, frames) = (self.page, self.page.watched_frames());
        let arguments = json!([await_frame, page.state.lock().activity.reads_page]);
        let calls = frames.iter().map(|frame| page.call_in::<Calm>(frame, "whenCalm", arguments.clone()));
        let answers = timeout(page.stretch(FRAME_TIMEOUT), join_all(calls)).await;
        observed.is_unresponsive = answers.is_err();
        let mut motion = Motion::default();
        // A frame that fails is going away.
        for calm in answers.into_iter().flatten().flatten() {
            observed.seen.add(calm.seen);
            motion.moves += calm.moves;
            page.note_outputs(calm.outputs.into_iter().flat_map(FrameOutputs::into_list));
            motion.animations.extend(calm.animations.into_iter().map(Animation::from));
            page.state.lock().activity.expects_download |= calm.download;
            calm.invalid.into_iter().for_each(|field| page.journal(Event::Fact(Fact::FormProblem(field))));
        }
        observed.animation = motion.animations.iter().map(|it| it.left).max();
        motion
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
        let was_posted = page.state.lock().load.posting.answers_post();
        let problems = page.call_in::<Vec<Untrusted>>(&frame, "formProblems", json!([was_posted]));
        let problems = timeout(page.stretch(ARRIVAL_TIMEOUT), problems).await.ok()?.ok()?;
        problems.into_iter().for_each(|problem| page.journal(Event::Fact(Fact::FormProblem(problem))));
        None
    }
}

impl super::Page {
    fn is_settling(&self, action: ActionId) -> bool {
        self.awaits_request(action) || self.state.lock().record.awaits_timer(action, self.now())
    }

    fn awaits_request(&self, action: ActionId) -> bool {
        let stretch = self.stretch(Duration::from_secs(1)).as_secs_f64();
        self.state.lock().record.awaits_request(action, self.now(), stretch)
    }

    /// Whether the open action has a timer or a request that is likely to end soon.
    pub(crate) fn is_action_settling(&self) -> bool {
        let action = self.state.lock().record.open_action();
        action.is_some_and(|action| self.is_settling(action))
    }

    /// Waits up to `time_limit` for the requests of the actions from `first` on, and for those of their timers that are
    /// due soon. Gives whether there were any.
    pub async fn outlast_actions(&self, first: ActionId, time_limit: Duration) -> bool {
        let is_awaited = |it: &UnderWay| match it {
            UnderWay::Request(_) => true,
            UnderWay::Timers { remaining, .. } => *remaining <= ANIMATION_TIMEOUT,
            UnderWay::Stream(_) => false,
        };
        let is_busy = || {
            let record = &self.state.lock().record;
            let actions = (first.0..record.next_action().0).map(ActionId);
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
        // The browser may confirm an input before the page's report of the timers that it set has come.
        self.unless_leaving(join_all(self.watched_frames().iter().map(|frame| frame.session.ping()))).await;
        self.outlast(action, Instant::now() + self.stretch(SETTLE_TIMEOUT), || false).await;
    }

    async fn outlast(&self, action: ActionId, deadline: Instant, is_enough: impl Fn() -> bool) {
        let mut changes = self.changed.subscribe();
        while Instant::now() < deadline
            && self.is_settling(action)
            && self.pending_navigation().is_none()
            && !is_enough()
        {
            let _ = timeout_at(deadline.min(Instant::now() + RECHECK_INTERVAL), changes.changed()).await;
        }
    }
}

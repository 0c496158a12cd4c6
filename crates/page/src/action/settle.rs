//! After an action, waits for what it started and no longer.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::{ActionKind, Animation, Fact, Origin, Untrusted};
use tokio::time::{Instant, timeout, timeout_at};

use super::activity::watched_frames;
use super::intent::{Observed, Seen};
use super::outputs::{FrameOutputs, note_outputs};
use super::reactions::{ANIMATION_TIMEOUT, SETTLE_TIMEOUT, awaits_anything, awaits_request, wait_while};
use super::running::Running;
use super::trials::{Motion, next_trial};
use crate::state::State;
use crate::{dialog, journal, loading, snapshot, world};

/// For a new tab to show its page, and for a download to end.
const ARRIVAL_TIMEOUT: Duration = Duration::from_secs(1);
/// A frame that is busy for longer is not waited for.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_ROUNDS: usize = 24;
/// Later rounds wait for all that is left at once.
const MAX_TRIALS: usize = 8;

/// What `js/effects/changes.js` has seen in one frame.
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

/// `await_frame` is false to be done at once if nothing has changed so far.
pub(crate) async fn settle(running: &Running<'_>, await_frame: bool, observed: &mut Observed) {
    tokio::select! {
        () = wait_for_consequences(running, await_frame, observed) => {}
        _ = dialog::opened(running.page) => {}
        _ = running.page.broken() => {}
    }
}

async fn wait_for_consequences(running: &Running<'_>, mut await_frame: bool, observed: &mut Observed) {
    let page = running.page;
    let load_deadline = Instant::now() + loading::time_limit(page);
    let (mut began, mut arrivals) = (Instant::now(), running.arrivals);
    for round in 0..MAX_ROUNDS {
        if page.update(|state| state.load.requested.is_some() || state.load.arrivals > arrivals) {
            loading::finish(page, load_deadline, false).await;
            if page.pending_navigation().is_some() {
                break;
            }
            (began, arrivals) = (Instant::now(), page.state.lock().load.arrivals);
        }
        let cursor = page.state.lock().record.progress();
        page.state.lock().record.ripen_trial();
        let motion = loading::unless_leaving(page, calm_frames(running, await_frame, observed)).await;
        await_frame = true;
        let (Some(motion), None) = (motion, page.pending_navigation()) else { continue };
        if running.kind == ActionKind::Navigation && await_own_scripts(running, load_deadline).await {
            began = Instant::now();
            continue;
        }
        let deadline = began + page.stretch(SETTLE_TIMEOUT);
        if Instant::now() >= deadline || observed.is_unresponsive {
            break;
        }
        let has_changed_page = try_out(running, &motion, deadline).await;
        let is_trial = has_changed_page.is_some() && round < MAX_TRIALS;
        let is_excusing = has_changed_page == Some(true) && observed.seen.changed;
        if is_excusing {
            page.state.lock().record.excuse_quiet_timers(running.id);
        }
        let time_left = page.stretch(ANIMATION_TIMEOUT).saturating_sub(began.elapsed());
        let animation = animation_wait(running, &motion, time_left, is_excusing, is_trial);
        if awaits_anything(page, running.id) {
            let eve = page.state.lock().record.until_eve_of_timer(running.id, page.now());
            let time_limit = if is_trial { animation.into_iter().chain(eve).min() } else { None };
            outlast_some(running, deadline, time_limit, is_trial).await;
        } else if let Some(left) = animation {
            page.holds_within(left, |state| state.load.requested.is_some()).await;
        } else if !page.state.lock().record.has_stirred_since(running.id, cursor) {
            let excused = motion.animations.iter().map(|it| it.left).filter(|left| *left <= time_left).max();
            page.state.lock().excused_animation_end = excused.map(|left| page.now() + left);
            observed.outline = has_changed_page.and(snapshot::fresh_outline(page));
            break;
        }
    }
    await_tabs_and_downloads(running).await;
    read_form_problems(running).await;
}

/// An app cannot be used before its modules have come, which a development server compiles one by one. Gives
/// whether there were any to wait for.
async fn await_own_scripts(running: &Running<'_>, deadline: Instant) -> bool {
    let (page, stretch) = (running.page, running.page.stretch(Duration::from_secs(1)).as_secs_f64());
    let Ok(address) = url::Url::parse(&page.address()) else { return false };
    let is_loading = || page.state.lock().record.awaits_script(running.id, &address, page.now(), stretch);
    let was_loading = Instant::now() < deadline && is_loading();
    wait_while(page, deadline, is_loading).await;
    was_loading
}

/// As [`next_trial`], if there is something to try or a trial to end.
async fn try_out(running: &Running<'_>, motion: &Motion, deadline: Instant) -> Option<bool> {
    let page = running.page;
    let is_wanted = page.update(|state| state.trial.is_some() || state.record.is_worth_trial(running.id, page.now()));
    if !is_wanted && motion.animations.is_empty() {
        return None;
    }
    timeout_at(deadline, next_trial(running, motion)).await.ok()?
}

/// How long to wait for the animations that end within `time_left`, before the page is looked at again.
fn animation_wait(
    running: &Running<'_>,
    motion: &Motion,
    time_left: Duration,
    is_excusing: bool,
    is_trial: bool,
) -> Option<Duration> {
    let record = &running.page.state.lock().record;
    let animations = || motion.animations.iter().filter(|it| it.left <= time_left);
    let longest = animations().map(|it| if is_excusing { record.until_quiet(it) } else { it.left }).max()?;
    let verdict = if is_trial { animations().filter_map(|it| record.until_verdict(it)).min() } else { None };
    (!longest.is_zero()).then(|| verdict.unwrap_or(longest).min(longest))
}

/// Waits for the action's timers and requests. A trial ends sooner: with a timer, with the last request, or after
/// `time_limit`.
async fn outlast_some(running: &Running<'_>, deadline: Instant, time_limit: Option<Duration>, is_trial: bool) {
    let page = running.page;
    let deadline = time_limit.map_or(deadline, |limit| deadline.min(Instant::now() + limit));
    let had_request = awaits_request(page, running.id);
    let is_over = || page.state.lock().record.has_timer_run() || had_request && !awaits_request(page, running.id);
    wait_while(page, deadline, || awaits_anything(page, running.id) && !(is_trial && is_over())).await;
}

async fn calm_frames(running: &Running<'_>, await_frame: bool, observed: &mut Observed) -> Motion {
    let (page, frames) = (running.page, watched_frames(running.page));
    let call = js::when_calm(await_frame, page.state.lock().activity.reads_page);
    let calls = frames.iter().map(|frame| world::call::<Calm>(page, frame, call.clone()));
    let answers = timeout(page.stretch(FRAME_TIMEOUT), join_all(calls)).await;
    observed.is_unresponsive = answers.is_err();
    let mut motion = Motion::default();
    // A frame that fails is going away.
    for calm in answers.into_iter().flatten().flatten() {
        observed.seen.add(calm.seen);
        motion.moves += calm.moves;
        note_outputs(page, calm.outputs.into_iter().flat_map(FrameOutputs::into_list));
        motion.animations.extend(calm.animations.into_iter().map(Animation::from));
        page.state.lock().activity.expects_download |= calm.download;
        calm.invalid.into_iter().for_each(|field| journal::add_fact(page, Fact::FormProblem(field)));
    }
    observed.animation = motion.animations.iter().map(|it| it.left).max();
    motion
}

async fn await_tabs_and_downloads(running: &Running<'_>) {
    let (page, time_limit) = (running.page, running.page.stretch(ARRIVAL_TIMEOUT));
    let opened = page.state.lock().record.tabs_opened_since(running.cursor);
    let tabs: Vec<_> = page.browser.pages().into_iter().filter(|tab| opened.contains(&tab.target_id)).collect();
    join_all(tabs.iter().map(|tab| tab.holds_within(time_limit, has_shown))).await;
    if page.update(|state| state.activity.expects_download || state.record.network().became_download(running.id)) {
        page.holds_within(time_limit, |state| state.record.has_downloaded_since(running.cursor)).await;
    }
}

/// A server that refuses a form mostly answers with status 200 and the form again.
async fn read_form_problems(running: &Running<'_>) {
    let page = running.page;
    let Ok(frame) = page.main_frame() else { return };
    if running.kind == ActionKind::Navigation
        || frame.document == running.document
        || page.pending_navigation().is_some()
    {
        return;
    }
    let was_posted = page.state.lock().load.posting.answers_post();
    let problems = world::call::<Vec<Untrusted>>(page, &frame, js::form_problems(was_posted));
    if let Ok(Ok(problems)) = timeout(page.stretch(ARRIVAL_TIMEOUT), problems).await {
        problems.into_iter().for_each(|problem| journal::add_fact(page, Fact::FormProblem(problem)));
    }
}

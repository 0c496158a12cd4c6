//! Looks at the page while a click waits, so that the record can learn which timers and animations change nothing.

use std::sync::Arc;
use std::time::Duration;

use tabscope_injected as js;
use tabscope_model::Animation;
use tabscope_outline::differences;
use tokio::time::timeout;

use super::running::Running;
use crate::snapshot::{Depth, Line};
use crate::state::{State, Trial};
use crate::{Page, loading, snapshot, world};

/// How long after its time a timer or an animation may still end.
const LATENESS: Duration = Duration::from_millis(50);
const REACTION_TIMEOUT: Duration = Duration::from_millis(250);

/// What is going on in the frames of an action.
#[derive(Default)]
pub(super) struct Motion {
    pub animations: Vec<Animation>,
    /// How often the focus has moved or something has scrolled.
    pub moves: u64,
}

fn differ(earlier: &Arc<Line>, now: &Arc<Line>) -> bool {
    !differences(earlier, now).is_empty()
}

/// Ends the action's trial, if it has one, and begins the next. Gives whether the action has changed the page.
pub(super) async fn next_trial(running: &Running<'_>, motion: &Motion) -> Option<bool> {
    let (page, before) = (running.page, running.outline_before.as_ref()?);
    let earlier = page.state.lock().trial.take();
    let outline = loading::unless_leaving(page, snapshot::look(page, Depth::Quick)).await?.ok()?;
    let has_changed = earlier.map(|it| it.moves != motion.moves || differ(&it.outline, &outline));
    let has_changed_page = before.key == outline.key && differ(before, &outline);
    let state = &mut *page.state.lock();
    match has_changed {
        Some(has_changed) => state.record.end_trial(has_changed, &motion.animations),
        None => state.record.begin_trial(&motion.animations),
    }
    state.trial = Some(Trial { outline, moves: motion.moves });
    Some(has_changed_page)
}

/// Lets the timers and animations end that a click did not wait for. What they do after all must not be taken for
/// the next action's effect, and that action may need what they store.
pub async fn outlast_excused(page: &Page) {
    // A dialog holds every timer back.
    if page.dialog().is_some() {
        return;
    }
    let (timer, animation) =
        page.update(|state| (state.record.last_excused_timer(), state.excused_animation_end.take()));
    let Some(left) = timer.max(animation).and_then(|end| end.saturating_add(LATENESS).checked_sub(page.now())) else {
        return;
    };
    let is_over =
        |state: &State| state.record.last_excused_timer().is_none() && animation.is_none_or(|end| end < page.now());
    page.holds_within(left, is_over).await;
    if let Ok(frame) = page.main_frame() {
        let _ = timeout(page.stretch(REACTION_TIMEOUT), world::call::<()>(page, &frame, js::next_frame())).await;
    }
}

/// Before an action. A timer that the last one did not wait for may have changed the page after all.
pub(super) async fn review_late_timers(page: &Page) {
    let (trial, has_timer_run) = page.update(|state| (state.trial.take(), state.record.has_timer_run()));
    let (Some(trial), true) = (trial, has_timer_run) else { return };
    let outline = match snapshot::fresh_outline(page) {
        Some(outline) => Ok(outline),
        None => snapshot::look(page, Depth::Quick).await,
    };
    if let Ok(outline) = outline {
        page.state.lock().record.abandon_trial(differ(&trial.outline, &outline));
    }
}

//! Looks at the page while a click waits, so that the record can learn which timers and animations change nothing.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabscope_model::Animation;
use tabscope_outline::differences;
use tokio::time::timeout;

use super::action::Running;
use super::{Page, State};
use crate::snapshot::{Care, Line};

/// How long after its time a timer or an animation may still end.
const LATENESS: Duration = Duration::from_millis(50);
const REACTION_TIMEOUT: Duration = Duration::from_millis(250);

/// How the page was when a trial began.
pub(crate) struct Start {
    outline: Arc<Line>,
    moves: u64,
}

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

impl Running<'_> {
    /// Ends the action's trial, if it has one, and begins the next. Gives whether the action has changed the page.
    pub(super) async fn next_trial(&self, motion: &Motion) -> Option<bool> {
        let (page, before) = (self.page, self.outline_before.as_ref()?);
        let earlier = page.state.lock().trial.take();
        let outline = page.unless_leaving(page.snapshots().look(Care::Quick)).await?.ok()?;
        let has_changed = earlier.map(|it| it.moves != motion.moves || differ(&it.outline, &outline));
        let has_changed_page = before.key == outline.key && differ(before, &outline);
        let state = &mut *page.state.lock();
        match has_changed {
            Some(has_changed) => state.record.end_trial(has_changed, &motion.animations),
            None => state.record.begin_trial(&motion.animations),
        }
        state.trial = Some(Start { outline, moves: motion.moves });
        Some(has_changed_page)
    }
}

impl Page {
    /// Lets the timers and animations end that a click did not wait for. What they do after all must not be taken for
    /// the next action's effect, and that action may need what they store.
    pub async fn outlast_excused(&self) -> Option<()> {
        // A dialog holds every timer back.
        self.dialog().is_none().then_some(())?;
        let (timer, animation) =
            self.update(|state| (state.record.last_excused_timer(), state.excused_animation_end.take()));
        let left = timer.max(animation)?.saturating_add(LATENESS).checked_sub(self.now())?;
        let is_over =
            |state: &State| state.record.last_excused_timer().is_none() && animation.is_none_or(|end| end < self.now());
        self.holds_within(left, is_over).await;
        let frame = self.main_frame().ok()?;
        timeout(self.stretch(REACTION_TIMEOUT), self.call_in::<()>(&frame, "nextFrame", json!([]))).await.ok()?.ok()
    }

    /// Before an action. A timer that the last one did not wait for may have changed the page after all.
    pub(super) async fn review_late_timers(&self) -> Option<()> {
        let start = self.update(|state| state.trial.take().filter(|_| state.record.has_timer_run()))?;
        let outline = match self.snapshots().fresh_outline() {
            Some(outline) => outline,
            None => self.snapshots().look(Care::Quick).await.ok()?,
        };
        self.state.lock().record.abandon_trial(differ(&start.outline, &outline));
        None
    }
}

//! Looks at the page while a click waits, so that the record can learn which timers and animations change nothing.

use std::sync::Arc;

use tabscope_model::Animation;
use tabscope_outline::differences;

use super::Page;
use super::action::Running;
use crate::snapshot::{Care, Line};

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

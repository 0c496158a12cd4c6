//! The wait after a click is cut into trials, from which habits are learnt. If the page is the same at the end of a
//! trial as at its start, whatever ended within it was quiet.

use std::time::Duration;

use crate::habits::{Animation, Habit, Origin};
use crate::{ActionId, Record, Time};

/// The time for a frame and a look at the page.
const TIME_TO_LOOK: Duration = Duration::from_millis(80);

/// What an animation brings into view is mostly there after this long, and the rest of it is tried by itself.
const ANIMATION_ONSET: Duration = Duration::from_millis(30);

impl Record {
    /// `animations` are those that run now.
    pub fn begin_trial(&mut self, animations: &[Animation]) {
        let habits = &mut self.habits;
        (habits.fired, habits.has_effects, habits.suspects, habits.ripe) = Default::default();
        habits.animations = animations.iter().map(|it| (it.origin, it.elapsed)).collect();
    }

    /// Call before the frame that leads to the trial's end. A timer that fires later may change the page after the
    /// look, so only the next trial can prove it quiet.
    pub fn ripen_trial(&mut self) {
        self.habits.ripe = self.habits.fired.len();
    }

    /// Learns from the trial, and begins the next. `has_changed` is whether the page differs from its start.
    pub fn end_trial(&mut self, has_changed: bool, animations: &[Animation]) {
        let habits = &mut self.habits;
        let earlier = std::mem::take(&mut habits.animations);
        let was_running = |origin: Origin| earlier.iter().find(|(other, _)| *other == origin);
        let has_new_animation = animations.iter().any(|it| was_running(it.origin).is_none());
        let is_same = !has_changed && !has_new_animation;
        let is_quiet = is_same && !habits.has_effects;
        let habit = |is_quiet, since| if is_quiet { Habit::QuietFrom(since) } else { Habit::HasEffects };
        let mut unproven = Vec::new();
        for (at, origin) in std::mem::take(&mut habits.fired).into_iter().enumerate() {
            match is_same && at >= habits.suspects {
                true if at >= habits.ripe => unproven.push(origin),
                is_quiet => habits.learn(origin, habit(is_quiet, Duration::ZERO)),
            }
        }
        for (origin, since) in earlier.iter().filter(|(origin, _)| animations.iter().all(|it| it.origin != *origin)) {
            habits.learn(*origin, habit(is_quiet, *since));
        }
        self.begin_trial(animations);
        self.habits.fired = unproven;
        if is_quiet {
            for (origin, since) in &mut self.habits.animations {
                *since = was_running(*origin).map_or(*since, |(_, since)| *since);
            }
        }
    }

    /// Whether a timer has run since the trial began.
    pub fn has_timer_run(&self) -> bool {
        !self.habits.fired.is_empty() && self.causes.firing_origins().next().is_none()
    }

    /// For a trial that nobody watched to its end, and that so proves no timer quiet.
    pub fn abandon_trial(&mut self, has_changed: bool) {
        let fired = std::mem::take(&mut self.habits.fired);
        if has_changed {
            fired.into_iter().for_each(|origin| self.habits.learn_effects_of(origin));
        }
    }

    /// From now on, the action does not wait for those of its timers that are known to be quiet.
    pub fn excuse_quiet_timers(&mut self, action: ActionId) {
        let is_quiet = |origin| matches!(self.habits.known.get(&origin), Some(Habit::QuietFrom(_)));
        self.causes
            .timers_of_mut(action)
            .for_each(|timer| timer.is_excused = timer.is_near() && timer.origin.is_some_and(is_quiet));
    }

    /// When the last timer is due that its action did not wait for.
    pub fn last_excused_timer(&self) -> Option<Time> {
        self.causes.excused_timers().map(|timer| timer.due).max()
    }

    /// How much longer an animation can matter, if it is known to be quiet from some time on.
    pub fn until_quiet(&self, animation: &Animation) -> Duration {
        match self.habits.known.get(&animation.origin) {
            Some(Habit::QuietFrom(since)) => since.saturating_sub(animation.elapsed).min(animation.left),
            _ => animation.left,
        }
    }

    /// When to look at the page once more, so that what went before is not laid to a timer that is not known yet.
    pub fn until_eve_of_timer(&self, action: ActionId, now: Time) -> Option<Duration> {
        let is_new = |origin| !self.habits.known.contains_key(&origin);
        let first =
            self.awaited_timers(action, now).filter(|it| it.origin.is_some_and(is_new)).map(|it| it.due).min()?;
        first.checked_sub(now + TIME_TO_LOOK).filter(|left| *left > TIME_TO_LOOK)
    }

    /// When the trial of an animation that is not known should end.
    pub fn until_verdict(&self, animation: &Animation) -> Option<Duration> {
        let onset = ANIMATION_ONSET.checked_sub(animation.elapsed).unwrap_or(animation.left);
        (!self.habits.known.contains_key(&animation.origin)).then_some(onset.min(animation.left))
    }
}

//! Which timers and animations have been seen to change nothing, so that a click need not wait for them again.
//!
//! The wait after a click is cut into trials. If the page is the same at the end of a trial as at its start, whatever
//! ended within it was quiet.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use crate::{ActionId, Record, Time};

const MAX_HABITS: usize = 2000;
const MAX_FIRED: usize = 500;
/// For a frame and a look at the page.
const TIME_TO_LOOK: Duration = Duration::from_millis(80);
/// What an animation brings into view is mostly there after this long, and the rest of it is tried by itself.
const ANIMATION_ONSET: Duration = Duration::from_millis(30);

/// Where a timer was set, or what an animation does to which kind of element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(u64);

impl Origin {
    pub fn of(description: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        description.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// One that is running.
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    pub origin: Origin,
    pub elapsed: Duration,
    pub left: Duration,
}

/// The greater one prevails, so one effect is never forgotten.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Habit {
    /// It changed nothing from this long after its start on.
    QuietFrom(Duration),
    HasEffects,
}

#[derive(Default)]
pub(crate) struct Habits {
    known: HashMap<Origin, Habit>,
    /// The timers that have fired in this trial.
    fired: Vec<Origin>,
    /// The animations that ran when it began, each with how far it had come when the page last changed.
    animations: Vec<(Origin, Duration)>,
    /// It has seen a fact, or a request or a timer of an action.
    has_effects: bool,
    /// How many of `fired` had fired by the last of those.
    suspects: usize,
    /// How many of `fired` the page has had a frame to react to.
    ripe: usize,
}

impl Habits {
    pub fn on_fired(&mut self, origin: Origin) {
        if self.fired.len() < MAX_FIRED {
            self.fired.push(origin);
        }
    }

    pub fn on_effect(&mut self) {
        (self.has_effects, self.suspects) = (true, self.fired.len());
    }

    pub fn learn_effects_of(&mut self, origin: Origin) {
        self.learn(origin, Habit::HasEffects);
    }

    fn learn(&mut self, origin: Origin, habit: Habit) {
        if self.known.len() < MAX_HABITS || self.known.contains_key(&origin) {
            self.known.entry(origin).and_modify(|known| *known = habit.max(*known)).or_insert(habit);
        }
    }
}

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

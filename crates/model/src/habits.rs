//! Which timers and animations have been seen to change nothing, so that a click need not wait for them again.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

const MAX_HABITS: usize = 2000;
const MAX_FIRED: usize = 500;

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

/// An animation that is running.
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    pub origin: Origin,
    pub elapsed: Duration,
    pub left: Duration,
}

/// What a timer or an animation does to the page. The greater habit prevails, so one effect is never forgotten.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Habit {
    /// It changed nothing from this long after its start on.
    QuietFrom(Duration),
    HasEffects,
}

#[derive(Default)]
pub(crate) struct Habits {
    pub known: HashMap<Origin, Habit>,
    /// The timers that have fired in this trial.
    pub fired: Vec<Origin>,
    /// The animations that ran when this trial began, each with how far it had come when the page last changed.
    pub animations: Vec<(Origin, Duration)>,
    /// This trial has seen a fact, or a request or a timer of an action.
    pub has_effects: bool,
    /// How many of `fired` had fired by the last such effect.
    pub suspects: usize,
    /// How many of `fired` the page has had a frame to react to.
    pub ripe: usize,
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

    pub fn learn(&mut self, origin: Origin, habit: Habit) {
        if self.known.len() < MAX_HABITS || self.known.contains_key(&origin) {
            self.known.entry(origin).and_modify(|known| *known = habit.max(*known)).or_insert(habit);
        }
    }
}

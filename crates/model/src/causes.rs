//! Which action, if any, caused what a page does.
//!
//! Chrome does not say. So this goes by the timers that an action's handlers set, by asynchronous stacks, and by what
//! woke the page last.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Action, ActionId, ActionKind, CallFrame, Origin, SessionId, Time, Untrusted};

const MAX_ACTIONS: usize = 1000;
const MAX_TIMERS: usize = 500;
/// For this long after an input, a response or a timer, the page is taken to be reacting to it.
const REACTION_TIME: Duration = Duration::from_millis(150);
/// A timer of unknown cause that is this short only defers work, and is no clock or poll.
const MAX_DEFERRAL: Duration = Duration::from_millis(20);
const MAX_OWN_STACKS: usize = 20;

/// A timer's id is unique only within its document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimerId {
    pub session: SessionId,
    pub context: i64,
    pub number: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TimerChange {
    Set {
        delay: Duration,
        during: Task,
        /// Empty if it is not known.
        stack: Vec<CallFrame>,
        origin: Option<Origin>,
    },
    /// Its callback is about to run. A timer that was never reported as set is the page's own.
    Firing,
    /// Its callback has run, or it was cleared.
    Over,
}

/// What the page was running when it set a timer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    InputHandler,
    /// Frameworks schedule their rendering by messages.
    MessageHandler,
    Other,
}

#[derive(Clone, Default)]
pub(crate) struct Timer {
    id: TimerId,
    pub cause: Option<ActionId>,
    pub delay: Duration,
    pub due: Time,
    /// The delays that lie between the action's input and this timer's firing.
    pub after_input: Duration,
    /// How many timers of the same delay led to this one.
    pub repeats: u32,
    /// Where it was set.
    pub stack: Vec<CallFrame>,
    pub origin: Option<Origin>,
    /// Its action does not wait for it.
    pub is_excused: bool,
    is_pages_own: bool,
    is_firing: bool,
}

/// The latest response or timer that the page had to react to.
#[derive(Clone, Copy)]
struct Wake {
    cause: Option<ActionId>,
    time: Time,
    is_response: bool,
}

fn is_fresh(action: &Action, now: Time) -> bool {
    action.last_input.is_some_and(|time| now < time + REACTION_TIME)
}

/// Whether a stack, with its asynchronous parents, began in the functions that `earlier` began in.
fn continues(stack: &[CallFrame], earlier: &[CallFrame]) -> bool {
    // A function that goes on after its `await` has no parent if the timer called it directly.
    let start = stack.iter().rposition(|frame| frame.async_step.is_some()).unwrap_or(stack.len().saturating_sub(1));
    let (root, is_same) =
        (&stack[start..], |(a, b): (&CallFrame, &CallFrame)| a.url == b.url && a.function == b.function);
    (1..=earlier.len()).contains(&root.len()) && root.iter().rev().zip(earlier.iter().rev()).all(is_same)
}

#[derive(Default)]
pub(crate) struct Causes {
    /// Oldest first.
    actions: VecDeque<Action>,
    /// How many times the last action has been begun and not ended. One may run within another.
    depth: u32,
    timers: VecDeque<Timer>,
    wake: Option<Wake>,
    /// How many timers of actions have run, but for those that only defer work.
    pub timers_run: u64,
    /// Those of the latest requests that the page's own timers sent.
    own_stacks: VecDeque<Vec<CallFrame>>,
}

impl Causes {
    pub fn next_id(&self) -> ActionId {
        ActionId(self.actions.back().map_or(1, |last| last.id.0 + 1))
    }

    /// An action that begins within another is part of it.
    pub fn begin(&mut self, kind: ActionKind, label: Untrusted) -> ActionId {
        self.depth += 1;
        if self.depth > 1
            && let Some(outer) = self.actions.back()
        {
            return outer.id;
        }
        let id = self.next_id();
        self.actions.drain(..self.actions.len().saturating_sub(MAX_ACTIONS - 1));
        self.actions.push_back(Action {
            id,
            kind,
            label,
            last_input: None,
            has_navigated: false,
            has_fired_timer: false,
        });
        id
    }

    pub fn end(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    pub fn get(&self, id: ActionId) -> Option<&Action> {
        self.actions.iter().rfind(|action| action.id == id)
    }

    pub fn last(&self) -> Option<&Action> {
        self.actions.back()
    }

    pub fn open(&self) -> Option<&Action> {
        if self.depth > 0 { self.last() } else { None }
    }

    fn open_mut(&mut self) -> Option<&mut Action> {
        if self.depth > 0 { self.actions.back_mut() } else { None }
    }

    /// The open action, once it has sent something.
    pub fn engaged(&self) -> Option<&Action> {
        self.open().filter(|action| action.last_input.is_some())
    }

    pub fn timers_of(&self, action: ActionId) -> impl Iterator<Item = &Timer> {
        self.timers.iter().filter(move |timer| timer.cause == Some(action))
    }

    pub fn timers_of_mut(&mut self, action: ActionId) -> impl Iterator<Item = &mut Timer> {
        self.timers.iter_mut().filter(move |timer| timer.cause == Some(action))
    }

    pub fn on_input(&mut self, now: Time) {
        // A timer that is still firing is held by a dialog that this input answers, or its frame has gone.
        let is_input = self.open().is_some_and(|action| action.kind == ActionKind::Input);
        let is_held = |timer: &Timer| timer.is_firing && (!timer.is_pages_own || now > timer.due + REACTION_TIME);
        let resumes_timer = is_input && self.timers.iter().any(is_held);
        self.timers.retain(|timer| !(resumes_timer && is_held(timer)));
        if let Some(action) = self.open_mut() {
            action.last_input = Some(now);
            action.has_fired_timer |= resumes_timer;
        }
        self.wake = None;
    }

    pub fn on_response(&mut self, now: Time, cause: Option<ActionId>) {
        self.wake = Some(Wake { cause, time: now, is_response: true });
    }

    pub fn on_navigation(&mut self, is_new_document: bool) {
        if let Some(action) = self.open_mut()
            && (is_new_document || action.kind == ActionKind::Navigation)
        {
            action.has_navigated = true;
        }
        if is_new_document {
            (self.timers, self.wake, self.own_stacks) = Default::default();
        }
    }

    pub fn on_session_ended(&mut self, session: &SessionId) {
        self.timers.retain(|timer| timer.id.session != *session);
    }

    pub fn on_timer(&mut self, now: Time, id: TimerId, change: TimerChange) {
        match change {
            TimerChange::Set { delay, during, stack, origin } => {
                let timer = self.new_timer(now, id, delay, during);
                self.push(Timer { stack, origin, ..timer });
            }
            TimerChange::Firing => {
                self.timers.retain(|timer| !timer.is_firing || timer.id.session != id.session);
                let Some(timer) = self.timers.iter_mut().find(|timer| timer.id == id) else {
                    return self.push(Timer { id, due: now, is_pages_own: true, is_firing: true, ..Timer::default() });
                };
                timer.is_firing = true;
                let cause = timer.cause;
                if let Some(owner) = self.actions.iter_mut().rfind(|action| Some(action.id) == cause) {
                    owner.has_fired_timer = true;
                }
            }
            TimerChange::Over => {
                let Some(at) = self.timers.iter().position(|timer| timer.id == id) else { return };
                if let Some(Timer { cause: cause @ Some(_), is_firing: true, delay, repeats, .. }) =
                    self.timers.remove(at)
                {
                    self.timers_run += u64::from(delay > MAX_DEFERRAL && repeats == 0);
                    self.wake = Some(Wake { cause, time: now, is_response: false });
                }
            }
        }
    }

    fn new_timer(&self, now: Time, id: TimerId, delay: Duration, during: Task) -> Timer {
        let parent = if during == Task::InputHandler { None } else { self.firing(&id.session) };
        let cause = match (parent, during, self.wake_at(now)) {
            (Some(parent), ..) => parent.cause,
            (None, Task::InputHandler, _) => self.engaged().map(|action| action.id),
            (None, Task::MessageHandler, Some(wake)) => wake.cause,
            (None, Task::MessageHandler, None) => {
                self.engaged().filter(|action| is_fresh(action, now)).map(|action| action.id)
            }
            // The page's own timers are among the other tasks, so these count only right after a response.
            (None, Task::Other, wake) => wake.filter(|wake| wake.is_response).and_then(|wake| wake.cause),
        };
        let since_input = match (parent, during) {
            (Some(parent), _) => parent.after_input,
            (None, Task::InputHandler) => Duration::ZERO,
            (None, _) => {
                cause.and_then(|id| self.get(id)?.last_input).map_or(Duration::ZERO, |it| now.saturating_sub(it))
            }
        };
        let repeats = parent.filter(|it| it.delay == delay && !delay.is_zero()).map_or(0, |parent| parent.repeats + 1);
        Timer { id, cause, delay, due: now + delay, after_input: since_input + delay, repeats, ..Timer::default() }
    }

    fn push(&mut self, timer: Timer) {
        self.timers.drain(..self.timers.len().saturating_sub(MAX_TIMERS - 1));
        self.timers.push_back(timer);
    }

    pub fn firing(&self, session: &SessionId) -> Option<&Timer> {
        self.timers.iter().find(|timer| timer.is_firing && timer.id.session == *session)
    }

    pub fn firing_origins(&self) -> impl Iterator<Item = Origin> {
        self.timers.iter().filter(|timer| timer.is_firing).filter_map(|timer| timer.origin)
    }

    pub fn excused_timers(&self) -> impl Iterator<Item = &Timer> {
        self.timers.iter().filter(|timer| timer.is_excused)
    }

    pub fn newest_timer(&self) -> Option<&Timer> {
        self.timers.back()
    }

    fn wake_at(&self, now: Time) -> Option<Wake> {
        self.wake.filter(|wake| now < wake.time + REACTION_TIME)
    }

    /// The cause of a request. One that follows a poll's answer may as well come from the input.
    pub fn of_request(&mut self, now: Time, session: &SessionId, stack: &[CallFrame]) -> Option<ActionId> {
        if self.firing(session).is_some_and(|timer| timer.is_pages_own) && !stack.is_empty() {
            self.own_stacks.truncate(MAX_OWN_STACKS - 1);
            self.own_stacks.push_front(stack.to_vec());
        }
        self.of(now, session, stack, self.wake_at(now).filter(|wake| wake.cause.is_some()))
    }

    /// Whether an action's input, timer or response has just woken the page.
    pub fn follows_action(&self, now: Time) -> bool {
        self.engaged().is_some_and(|action| is_fresh(action, now))
            || self.wake_at(now).is_some_and(|it| it.cause.is_some())
    }

    pub fn of_message(&self, now: Time, session: &SessionId, stack: &[CallFrame]) -> Option<ActionId> {
        self.of(now, session, stack, self.wake_at(now))
    }

    /// The cause of something that comes with no stack, such as a navigation or a new tab.
    pub fn of_other(&self, now: Time) -> Option<ActionId> {
        let timer = self.timers.iter().find(|timer| timer.is_firing).and_then(|timer| timer.cause);
        self.engaged().map(|action| action.id).or(timer).or_else(|| self.wake_at(now)?.cause)
    }

    fn of(&self, now: Time, session: &SessionId, stack: &[CallFrame], wake: Option<Wake>) -> Option<ActionId> {
        let engaged = self.engaged();
        if let Some(timer) = self.firing(session) {
            let is_deferral = timer.delay <= MAX_DEFERRAL && !timer.is_pages_own;
            return if is_deferral { timer.cause.or(engaged.map(|action| action.id)) } else { timer.cause };
        }
        let steps = || stack.iter().filter_map(|frame| frame.async_step.as_deref());
        // Right after an input, code with no asynchronous parent is that input's handler.
        let may_be_handler = engaged.is_some_and(|action| is_fresh(action, now)) && steps().next().is_none();
        let follows_own_response = self.wake_at(now).is_some_and(|wake| wake.cause.is_none()) && !may_be_handler;
        if follows_own_response && self.own_stacks.iter().any(|earlier| continues(stack, earlier)) {
            return None;
        }
        if !may_be_handler && let Some(wake) = wake {
            return wake.cause;
        }
        let action = engaged?;
        let is_pages_own = match action.kind {
            _ if action.has_navigated => false,
            _ if action.has_fired_timer => steps().any(|step| step == "setInterval"),
            ActionKind::Navigation => !stack.is_empty(),
            ActionKind::Input => steps().any(|step| step == "setTimeout" || step == "setInterval"),
            ActionKind::Other => steps().any(|step| step == "setInterval"),
        };
        (!is_pages_own).then_some(action.id)
    }
}

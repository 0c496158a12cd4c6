//! What a caller does to a page, and how that ends.

use crate::{Time, Untrusted};

/// Counts up within one page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActionId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    /// Pointer or keyboard input. The timers that its handlers set are reported.
    Input,
    /// Any other change to the current document: a script, a setting, or input whose timers are not reported.
    Other,
    /// The caller's own navigation. What the document that it leaves does meanwhile is not its effect.
    Navigation,
}

#[derive(Clone)]
pub struct Action {
    pub id: ActionId,
    pub kind: ActionKind,
    /// Such as `click button "Save"`.
    pub label: Untrusted,
    /// When it last sent the page something. Until it has, it is only looking for its element, and causes nothing.
    pub last_input: Option<Time>,
    pub has_navigated: bool,
    pub has_fired_timer: bool,
}

#[must_use = "an action that was interrupted must not be reported as done"]
#[derive(Debug)]
pub enum Outcome<T> {
    /// It ran to its end, and what it started was waited for.
    Done(T),
    /// It ran to its end, but the page then gave no answer, so its effects are not all known.
    Unverified(T),
    /// The page cut it short, after some of its input had been sent.
    Interrupted(Interruption),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interruption {
    pub by: Interrupter,
    /// The input that does the job, such as a field's text or a file, had been sent by then.
    pub was_delivered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interrupter {
    Dialog,
    Closing,
}

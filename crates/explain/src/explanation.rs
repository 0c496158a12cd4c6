//! What one step caused, traced to the app's own code.

use std::sync::Arc;

use tabscope_model::{CallFrame, Reason, Request, Untrusted};
use tabscope_source::Location;

use crate::{Change, Link, Value};

pub struct Explanation {
    /// In the order in which they happened.
    pub events: Vec<Event>,
    pub unrendered: Vec<Unrendered>,
    /// `None` unless the page was sampled, and could be asked.
    pub ran: Option<Ran>,
    /// A framework would have told of any render.
    pub hears_renders: bool,
    /// The frameworks on the page that tell of no renders, though they have them.
    pub unheard: Vec<String>,
    /// The page could be asked, afterwards, which of its functions had run.
    pub is_complete: bool,
    /// The step led to another document, and what the earlier one did last is lost.
    pub has_left: bool,
    /// The page has frames, whose code is not observed.
    pub has_frames: bool,
    /// How many updates, renders and writes were not reported.
    pub skipped: u64,
    pub has_stopped_exceptions: bool,
    /// A line of `at` was reached as often as it is stopped at.
    pub has_stopped_hits: bool,
}

#[derive(Default)]
pub struct Ran {
    /// The nearest to a cause first. Without components and the nameless callbacks in them.
    pub functions: Vec<RanFunction>,
    /// Whether any of the app's code ran at all.
    pub has_any: bool,
}

pub struct RanFunction {
    pub position: Location,
    pub count: u64,
    pub standing: Standing,
}

/// What a function has to do with the step, as far as the source tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// A handler, or what one leads to.
    Cause,
    /// Only a render leads to it.
    InRender,
    /// Only a repeating timer leads to it, which the step did not start.
    Background,
}

pub struct Event {
    /// The app's functions that led to it, from the first on.
    pub chain: Vec<Link>,
    /// The innermost of them.
    pub position: Option<Location>,
    pub kind: EventKind,
    pub variables: Vec<Value>,
    /// It comes from a function whose standing is [`Standing::Background`].
    pub is_background: bool,
    /// The app's frames as they ran, from the first on.
    pub(crate) frames: Vec<CallFrame>,
}

/// One of the runs of a line of `at` in a step.
#[derive(Clone, Copy)]
pub struct Run {
    /// From 1.
    pub number: usize,
    pub total: usize,
    /// Otherwise its statement ran, which begins on an earlier line and may have skipped this one.
    pub is_certain: bool,
}

pub enum EventKind {
    /// Its answer came, or it failed. With the reqid of a later request that was answered first.
    Request(Arc<Request>, Option<u32>),
    Thrown(Thrown),
    Reached(Run),
    /// A state was set.
    Update,
    Render(Render),
    Write {
        element: Untrusted,
        part: Untrusted,
    },
    /// Without a part, the node was added or removed.
    WatchedWrite {
        watch: usize,
        part: Option<Untrusted>,
        is_added: bool,
        /// The component in whose render a framework did it. The event's position is then that of the element there.
        component: Option<Untrusted>,
    },
}

pub struct Thrown {
    pub text: Untrusted,
    /// The msgids of the errors that the console has for it.
    pub logged: Vec<u32>,
    pub is_uncaught: bool,
    pub is_in_library: bool,
}

pub struct Render {
    pub name: Untrusted,
    pub count: u64,
    pub why: Reason,
    pub changes: Vec<Change>,
    /// Where its state was set, or it was given its props.
    pub sources: Vec<Location>,
}

/// A component whose data changed, and of which no render was heard.
pub struct Unrendered {
    pub name: Untrusted,
    pub changes: Vec<Change>,
    /// An object in its state was changed where it is, in place of being set anew.
    pub is_mutated: bool,
    /// A plain variable that still has the old value, and where that is declared.
    pub copy: Option<(Untrusted, Option<Location>)>,
}

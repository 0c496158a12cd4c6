//! What an answer is made of. `tools` words it.

use tabscope_model::Untrusted;
use tabscope_source::Location;
use tabscope_source::rewrite::{Form, Role};

#[derive(Clone)]
pub struct Function {
    /// With its name, if it has one.
    pub location: Location,
    pub is_top_level: bool,
}

#[derive(Clone, PartialEq)]
pub struct Operand {
    pub code: Untrusted,
    /// `None` if it was not evaluated.
    pub value: Option<Untrusted>,
    pub is_call: bool,
}

#[derive(Clone)]
pub enum Outcome {
    /// Without a value, if it only came to its end.
    Returned(Option<Untrusted>),
    /// What a library has caught is not known.
    Threw(Option<Untrusted>),
    /// It is still at an `await` or a `yield`.
    Waiting,
    /// A generator was ended at a `yield`.
    Closed,
}

/// How a call came about, if no code of the app's called it.
#[derive(Clone)]
pub enum Link {
    /// With the event's type.
    Event(Untrusted),
    /// Later, by the function of this name, which is empty if it is not known.
    Given(Untrusted),
    /// It began in this earlier action.
    Earlier(u32),
    /// On a server, for the request with this reqid.
    Request(u32),
}

#[derive(Clone)]
pub struct CallHead {
    pub function: Function,
    pub link: Option<Link>,
    /// From the nearest on, where the rows above do not show them.
    pub callers: Vec<Function>,
    pub arguments: Vec<Operand>,
    /// `None` where several calls are meant, or the top level.
    pub outcome: Option<Outcome>,
    pub count: u64,
    /// Some of those that it counts had other values.
    pub is_varied: bool,
}

#[derive(Clone)]
pub struct Written {
    pub element: Untrusted,
    /// Such as `text`, `drawing` or an attribute's name. Empty for its place in the document.
    pub part: Untrusted,
}

/// One run of a statement or a condition.
#[derive(Clone)]
pub struct Evaluation {
    pub location: Location,
    /// Where the rows above do not show it.
    pub function: Option<Function>,
    pub form: Form,
    pub role: Role,
    pub code: Untrusted,
    pub target: Untrusted,
    /// `None` where it would say nothing.
    pub value: Option<Untrusted>,
    /// It threw, or still waits.
    pub is_unfinished: bool,
    pub is_waiting: bool,
    pub operands: Vec<Operand>,
    pub writes: Vec<Written>,
    pub count: u64,
    /// As in [`CallHead`].
    pub is_varied: bool,
}

/// Whose code made a write.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    App,
    /// A library, the browser, or one of our tools.
    Other,
    /// Not all of the app's code was noted, so it may have been either.
    Unknown,
}

/// Why some code did not run.
#[derive(Clone)]
pub enum Reason {
    /// The rows below have the condition.
    Condition,
    /// The rows below show where its function left, or where it still waits.
    LeftEarlier,
    /// Its function threw, and where is not known. So it may have begun.
    Threw,
    /// Its function ran, and nothing that was noted tells whether it did.
    Unknown,
    NoTurn,
    NothingThrown,
    NotCalled(Function),
    /// Its script ran before this action.
    TopLevel,
}

#[derive(Clone)]
pub enum Row {
    Call(CallHead),
    Evaluation(Evaluation),
    /// The runs of one line that had these values: which was the first of them, from 1, and how many they were.
    LineRun {
        first: u64,
        count: u64,
        operands: Vec<Operand>,
        outcome: Option<Outcome>,
    },
    Source(Location),
    /// With how many runs were only counted, among which it may have run after all.
    NotRun {
        location: Location,
        reason: Reason,
        unseen: u64,
        /// It is a server's code, which is recorded only while it works for a request.
        is_on_server: bool,
    },
    /// The earlier or later actions in which it did run.
    RanIn(Vec<u32>),
    /// The rows below are the components that rendered.
    Renders,
    /// The rows below are a server's calls for the request with this reqid and this label.
    Request(u32, Untrusted),
    /// What also runs when nothing is done, each with its count, and how many functions that is in all.
    Background(Vec<(Function, u64)>, usize),
    /// Where a value arose: its first time since the load, or another. `path` leads to it within the result.
    Origin {
        is_first: bool,
        action: u32,
        /// That of the request, if it arose on a server.
        reqid: Option<u32>,
        evaluation: Evaluation,
        path: Untrusted,
    },
    /// The lines that carried a value on, and what they wrote at the end.
    Carried(Vec<Location>, Option<Written>),

    Write {
        written: Written,
        action: Option<u32>,
        by: Author,
    },
    /// With its commands and its colour.
    Drawing {
        commands: Untrusted,
        style: Untrusted,
        is_below: bool,
        has_shape: bool,
        by: Author,
    },
    /// Code whose values have been folded away.
    Place(Location),
    /// The calls down to where two actions take different ways, or only get different values.
    Parting {
        path: Vec<Function>,
        location: Location,
        is_of_ways: bool,
    },
    /// What one of two actions did.
    Side(u32, Evaluation),
    Only(u32, CallHead),
}

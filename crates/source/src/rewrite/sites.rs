//! The places in a script at which rewritten code notes a value.

use std::ops::Range;

pub use crate::form::Form;

/// What the code around a site does with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Operand,
    /// A method is called on it, or a loop goes through it.
    Receiver,
    Parameter,
    /// It decides whether other code runs.
    Condition,
    /// It chooses the case of a `switch`.
    Switch,
    Assigned,
    Returned,
    Thrown,
    Caught,
    /// It has left an async function.
    Rejected,
    /// Nothing: it is a statement.
    Unused,
}

/// Other sites are named by their index in the same script, and spans count its bytes.
#[derive(Clone, Debug)]
pub struct Site {
    pub form: Form,
    pub role: Role,
    /// That of a function begins at its parameters.
    pub span: Range<u32>,
    /// What is assigned to. For a function, the name of the function that it is passed to.
    pub target: Range<u32>,
    /// The name of the function that it is or that it calls, or of the property that it reads.
    pub name: Range<u32>,
    /// `None` at the top level.
    pub function: Option<u32>,
    /// The expression that it is an operand of.
    pub parent: Option<u32>,
    pub branch: Option<Branch>,
}

/// Code that runs only if a condition, a loop or a `catch` leads there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    pub guard: u32,
    /// Where it begins, which tells the branches of one guard apart.
    pub start: u32,
}

impl Site {
    pub fn is_condition(&self) -> bool {
        matches!(self.role, Role::Condition | Role::Switch)
    }
}

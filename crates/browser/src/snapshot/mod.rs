//! The page as a model reads it: the outline of every frame, with stable uids.

mod boxes;
mod capture;
mod documents;
mod lookup;
mod naming;
mod selector;
mod survey;
mod uids;
mod views;

use std::sync::Arc;

pub use boxes::Wanted;
pub use capture::Snapshots;
pub(crate) use documents::Care;
pub(crate) use lookup::{Matches, check_role};
pub use lookup::{plain_uid, role_and_name};
pub(crate) use naming::Traits;
pub use tabscope_outline::{Difference, Key, Line};
pub(crate) use uids::Uids;

/// Nodes in reading order; a node's descendants follow it, with a greater depth.
pub struct Snapshot {
    pub nodes: Vec<Node>,
}

/// A line with its uid.
#[derive(Clone)]
pub struct Node {
    pub uid: String,
    pub depth: usize,
    line: Arc<Line>,
}

impl std::ops::Deref for Node {
    type Target = Line;

    fn deref(&self) -> &Line {
        &self.line
    }
}

#[derive(Clone)]
pub struct Change {
    pub node: Node,
    pub difference: Difference,
}

//! The mirror of each document that has been looked at, and the outlines that were made of them.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use tabscope_outline::{Document, Line, NodeId};

use crate::ActionId;

/// By document.
pub(crate) type Mirrors = HashMap<u64, Arc<Live>>;

pub(crate) struct Live {
    pub document: Mutex<Document>,
    /// Held while the page is asked, so that updates are applied in their order.
    pub surveyor: tokio::sync::Mutex<Surveyor>,
    /// The `<iframe>` that shows it.
    pub owner: tokio::sync::OnceCell<NodeId>,
}

/// What earlier surveys of a document have learnt.
#[derive(Default)]
pub(crate) struct Surveyor {
    /// The mirror's id for each of the browser's, or 0 for a node of another document.
    pub ids: HashMap<i64, NodeId>,
    /// The browser's id for the root of each tree that has been searched.
    pub trees: HashMap<Tree, i64>,
    /// Custom elements that turned out to have no role.
    pub plain: HashSet<NodeId>,
    /// The last survey ran to its end, so that nothing new is still to be searched.
    pub is_complete: bool,
}

/// The subtree of an element, or its shadow tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tree {
    Light(NodeId),
    Shadow(NodeId),
}

#[derive(Default)]
pub(crate) struct Baselines {
    /// The last snapshot that the caller asked for, and whether it was verbose.
    pub asked: Option<(Arc<Line>, bool)>,
    /// The last state that the caller was told of, by a snapshot or as changes.
    pub told: Option<Arc<Line>>,
    /// The last outline, and how far the page's action had come when it was taken.
    pub latest: Option<(Arc<Line>, Progress)>,
}

/// The open action, and the count of inputs.
pub(crate) type Progress = (ActionId, u64);

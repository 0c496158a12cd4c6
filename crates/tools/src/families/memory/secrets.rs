//! Describes objects so that a credential is masked wherever it turns up, not only beside its name.

use std::cell::OnceCell;
use std::collections::HashSet;

use tabscope_heap::{EdgeInfo, NodeInfo, Snapshot};

use super::table::View;
use crate::reply::mask::{MASK, is_secret};

/// A value that is a credential under any name that can hold one.
const ANY_SECRET: &str = "long-enough-for-a-key";

pub struct Discreet<'a> {
    view: View,
    snapshot: &'a Snapshot,
    /// Finding them takes a pass over the heap, which a reply without strings does not need.
    secrets: OnceCell<HashSet<String>>,
}

impl<'a> Discreet<'a> {
    pub fn new(view: View, snapshot: &'a Snapshot) -> Self {
        Self { view, snapshot, secrets: OnceCell::new() }
    }

    /// Masks `name` if it is the text of a secret string.
    pub fn hide(&self, name: &mut String) {
        let find = || self.snapshot.secret_texts(|label| is_secret(label, ANY_SECRET), is_secret);
        if self.view.masker.value(name) == MASK && self.secrets.get_or_init(find).contains(name) {
            *name = MASK.into();
        }
    }

    /// The name of an object of this kind, as the reply shows it.
    pub fn name(&self, kind: &str, mut name: String) -> String {
        if kind.ends_with("string") {
            self.hide(&mut name);
        }
        self.view.name(&name)
    }

    pub fn node(&self, node: NodeInfo) -> NodeInfo {
        NodeInfo { name: self.name(&node.kind, node.name), ..node }
    }

    pub fn edge(&self, edge: EdgeInfo) -> EdgeInfo {
        EdgeInfo { name: self.view.name(&edge.name), node: self.node(edge.node), ..edge }
    }
}

//! Parts of a snapshot, and the difference between two.

use std::collections::{HashMap, HashSet};

use super::{Node, Snapshot};

#[derive(Clone)]
pub enum Change {
    Added(Node),
    Changed(Node),
    /// With how many descendants went too.
    Removed(Node, usize),
}

impl Change {
    pub fn node(&self) -> &Node {
        let (Self::Added(node) | Self::Changed(node) | Self::Removed(node, _)) = self;
        node
    }
}

impl Snapshot {
    /// The node and its descendants.
    pub fn subtree(&self, uid: &str) -> Option<&[Node]> {
        let nodes = &self.nodes[self.nodes.iter().position(|node| node.uid == uid)?..];
        Some(&nodes[..1 + descendants(nodes)])
    }

    /// A move of focus alone is no change, and neither is text that was drawn again the same.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let before: HashMap<_, _> = earlier.nodes.iter().map(|node| (node.uid.as_str(), node)).collect();
        let after: HashSet<_> = self.nodes.iter().map(|node| node.uid.as_str()).collect();
        let mut gone: HashMap<(&str, &str), Vec<&str>> = HashMap::new();
        for node in earlier.nodes.iter().filter(|node| !after.contains(node.uid.as_str())) {
            gone.entry((&node.role, &node.name)).or_default().push(&node.uid);
        }
        let (mut changes, mut redrawn) = (Vec::new(), HashSet::new());
        for node in &self.nodes {
            match before.get(node.uid.as_str()) {
                Some(was) if was.role == node.role && was.name == node.name && was.states().eq(node.states()) => {}
                Some(_) => changes.push(Change::Changed(node.clone())),
                None => {
                    let twin = gone.get_mut(&(node.role.as_str(), node.name.as_str())).and_then(Vec::pop);
                    redrawn.extend(twin);
                    // Whoever holds the uid of a control needs its new one.
                    if twin.is_none() || node.interactive {
                        changes.push(Change::Added(node.clone()));
                    }
                }
            }
        }
        let is_removed = |node: &Node| !after.contains(node.uid.as_str()) && !redrawn.contains(node.uid.as_str());
        let mut rest = &earlier.nodes[..];
        while let Some(node) = rest.first() {
            let inside = if is_removed(node) {
                rest[1..=descendants(rest)].iter().take_while(|it| is_removed(it)).count()
            } else {
                0
            };
            changes.extend(is_removed(node).then(|| Change::Removed(node.clone(), inside)));
            rest = &rest[1 + inside..];
        }
        changes
    }
}

impl Node {
    fn states(&self) -> impl Iterator<Item = &(&'static str, Option<String>)> {
        self.attributes.iter().filter(|(name, _)| !name.starts_with("focus"))
    }

    /// Those of `nodes` that `wanted` picks, with their ancestors. With `whole_rows`, a pick in a short row or item
    /// brings all of it, since a cell says little without its neighbours.
    pub fn with_context(nodes: &[Self], wanted: impl Fn(&Self) -> bool, whole_rows: bool) -> Vec<&Self> {
        let mut keep = vec![false; nodes.len()];
        let mut ancestors: Vec<usize> = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            ancestors.retain(|&ancestor| nodes[ancestor].depth < node.depth);
            ancestors.push(at);
            if wanted(node) {
                ancestors.iter().for_each(|&ancestor| keep[ancestor] = true);
                let row = ancestors
                    .iter()
                    .rev()
                    .find(|&&it| whole_rows && matches!(nodes[it].role.as_str(), "row" | "listitem"));
                if let Some((row, size)) =
                    row.map(|&row| (row, descendants(&nodes[row..]))).filter(|(_, size)| *size <= 12)
                {
                    keep[row..=row + size].fill(true);
                }
            }
        }
        nodes.iter().zip(keep).filter_map(|(node, keep)| keep.then_some(node)).collect()
    }
}

/// How many of the nodes after the first are its descendants.
fn descendants(nodes: &[Node]) -> usize {
    nodes.iter().skip(1).take_while(|node| node.depth > nodes[0].depth).count()
}

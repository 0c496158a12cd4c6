//! The censuses of a run of repetitions.

use super::census::Census;
use crate::Snapshot;
use crate::graph::Node;
use crate::model::classes::class_name;

pub struct Series<'a> {
    pub snapshot: &'a Snapshot,
    /// The last census is that of `snapshot`.
    pub censuses: Vec<&'a Census>,
}

impl Series<'_> {
    pub fn repetitions(&self) -> usize {
        self.censuses.len() - 1
    }

    pub fn retained_sizes(&self, node: Node) -> impl Iterator<Item = u64> {
        let id = self.snapshot.graph.id(node);
        self.censuses.iter().map(move |census| census.retained_size(id).unwrap_or(0))
    }

    /// The least by which any repetition raised the number of objects like `node`.
    pub fn class_growth(&self, node: Node) -> usize {
        let class = class_name(&self.snapshot.graph, node);
        let rises = self.censuses.windows(2).map(|pair| pair[1].count(&class).saturating_sub(pair[0].count(&class)));
        rises.min().unwrap_or(0)
    }
}

//! Strings that the name of their property or variable gives away.

use std::collections::HashSet;

use fixedbitset::FixedBitSet;

use crate::Snapshot;
use crate::graph::{Kind, Link};

impl Snapshot {
    /// The texts held under a name that `is_telling` picks, if `is_secret` says so of that name and text. With them
    /// come the parts that they were joined from.
    pub fn secret_texts(
        &self,
        is_telling: impl Fn(&str) -> bool,
        is_secret: impl Fn(&str, &str) -> bool,
    ) -> HashSet<String> {
        let graph = &self.graph;
        let [mut judged, mut telling] = [(); 2].map(|()| FixedBitSet::with_capacity(graph.strings.ends.len()));
        let edges = graph.nodes().flat_map(|node| graph.edges(node));
        let secrets =
            edges.filter(|&edge| matches!(graph.link(edge), Link::Property | Link::Variable)).filter_map(|edge| {
                let label = graph.labels[edge.at()];
                if !judged.put(label as usize) {
                    telling.set(label as usize, is_telling(graph.strings.get(label)));
                }
                let value = telling.contains(label as usize).then(|| graph.held_by(edge))?;
                (graph.kind(value).is_string() && is_secret(graph.strings.get(label), &self.name(value)))
                    .then_some(value)
            });
        let is_part =
            |whole, edge| graph.kind(whole) == Kind::Concatenated && graph.kind(graph.target(edge)).is_string();
        let found = graph.reach(secrets, is_part);
        let strings = graph.nodes().filter(|&node| found.contains(node.at()) && graph.kind(node) != Kind::Sliced);
        strings.map(|node| self.name(node).into_owned()).filter(|text| !text.is_empty()).collect()
    }
}

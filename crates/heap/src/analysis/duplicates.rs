//! Texts that the heap holds more than once.

use std::cmp::Reverse;

use serde::Serialize;
use tabscope_model::Untrusted;

use crate::graph::{Kind, Node};
use crate::model::ropes::{MAX_TEXT, is_flattened};
use crate::{NodeInfo, Result, Snapshot, Watch};

/// The copies of one text.
#[derive(Clone, Debug)]
pub struct Duplicates {
    copies: Vec<Node>,
    retained_size: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DuplicateString {
    pub value: Untrusted,
    pub count: usize,
    pub total_self_size: u64,
    pub total_retained_size: u64,
    /// Whether `value` is only the beginning of the text.
    pub truncated: bool,
    /// The first few copies.
    pub nodes: Vec<NodeInfo>,
}

impl Snapshot {
    /// The largest retained size first.
    pub fn duplicate_strings(&self, watch: &Watch) -> Result<Vec<Duplicates>> {
        let graph = &self.graph;
        let mut strings = Vec::new();
        for node in graph.nodes().filter(|&node| matches!(graph.kind(node), Kind::String | Kind::Concatenated)) {
            watch.check()?;
            if self.self_size(node) > 0 && !is_flattened(graph, node) {
                strings.push((self.ropes().fingerprint(graph, node), node));
            }
        }
        strings.sort_unstable();
        let groups = strings.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).map(|group| {
            let copies: Vec<Node> = group.iter().map(|&(_, node)| node).collect();
            let retained_size = copies.iter().fold(0, |sum, &node| self.retained_size(node).saturating_add(sum));
            Duplicates { copies, retained_size }
        });
        let mut groups: Vec<_> = groups.collect();
        groups.sort_unstable_by_key(|group| (Reverse(group.retained_size), group.copies[0]));
        Ok(groups)
    }

    pub fn describe_duplicates(&self, group: &Duplicates, max_copies: usize) -> DuplicateString {
        let first = group.copies[0];
        let copies = group.copies.iter().take(max_copies);
        DuplicateString {
            value: self.title(first),
            count: group.copies.len(),
            total_self_size: group.copies.iter().map(|&node| self.self_size(node)).sum(),
            total_retained_size: group.retained_size,
            truncated: self.ropes().fingerprint(&self.graph, first).length > MAX_TEXT as u64,
            nodes: copies.map(|&node| NodeInfo { name: Untrusted::default(), ..self.describe(node) }).collect(),
        }
    }
}

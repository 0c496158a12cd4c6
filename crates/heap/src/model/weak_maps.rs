//! The value of a WeakMap entry has two edges, from the key and from the table, and lives only while both do.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Edge, Graph, Link, Node};

pub struct WeakMaps {
    names: FixedBitSet,
    /// By edge name.
    entries: FxHashMap<u32, Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The same for both edges.
    number: u32,
    table_id: u32,
}

/// The entries of which a search has met one edge so far.
pub type HalfReached = FxHashSet<u32>;

impl WeakMaps {
    pub fn find(graph: &Graph) -> Self {
        let names = graph.strings.marks(|name| parse(name).is_some());
        let mut numbers = FxHashMap::default();
        let entries = names.ones().filter_map(|name| {
            let (description, table_id) = parse(graph.strings.get(name as u32))?;
            Some((name as u32, Entry { number: *numbers.entry(description).or_insert(name as u32), table_id }))
        });
        Self { entries: entries.collect(), names }
    }

    #[inline]
    fn entry(&self, graph: &Graph, edge: Edge) -> Option<Entry> {
        let is_entry = graph.link(edge) == Link::Internal && graph.is_marked(edge, &self.names);
        is_entry.then(|| self.entries[&graph.labels[edge.at()]])
    }

    #[inline]
    pub fn is_from_table(&self, graph: &Graph, source: Node, edge: Edge) -> bool {
        self.entry(graph, edge).is_some_and(|entry| entry.table_id == graph.id(source))
    }

    /// Whether a search may follow `edge`: of an entry's two edges, only the one that it meets second.
    #[inline]
    pub fn lets_through(&self, graph: &Graph, edge: Edge, half_reached: &mut HalfReached) -> bool {
        self.entry(graph, edge).is_none_or(|entry| !half_reached.insert(entry.number))
    }
}

/// Splits `3 / part of key (A @1) -> value (B @3) pair in WeakMap (table @5)` into what follows the index, and 5.
pub fn parse(name: &str) -> Option<(&str, u32)> {
    let description = name.strip_suffix(')')?.trim_start_matches(|c: char| c.is_ascii_digit());
    let (_, table_id) = description.strip_prefix(" / part of key (")?.rsplit_once(" pair in WeakMap (table @")?;
    Some((description, table_id.parse().ok()?))
}

use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::graph::{Kind, Node};
use crate::model::classes::class_name;
use crate::model::routes::Holder;

/// What the leak finder needs of an earlier snapshot, so that only one is in memory at a time.
pub struct Census {
    /// Each id with its retained size, in order.
    objects: Vec<(u32, u64)>,
    /// The objects that the page holds, by class.
    counts: FxHashMap<String, usize>,
    /// The size of each array, map and set with its store, by id.
    pub(super) collections: FxHashMap<u32, u64>,
}

impl Census {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let mut objects: Vec<_> = graph.nodes().map(|node| (graph.id(node), snapshot.retained_size(node))).collect();
        objects.sort_unstable();
        let mut by_class = vec![(Node::ROOT, 0); snapshot.classes.list.len()];
        for node in graph.nodes().filter(|&node| routes.holder(node) <= Holder::Browser) {
            let (example, count) = &mut by_class[snapshot.classes.of(node)];
            (*example, *count) = (node, *count + 1);
        }
        let mut counts = FxHashMap::default();
        for (example, count) in by_class {
            *counts.entry(class_name(graph, example).into_owned()).or_default() += count;
        }
        let collections = graph.nodes().filter(|&node| {
            graph.kind(node) == Kind::Object && ["Array", "Map", "Set"].contains(&graph.raw_name(node))
        });
        let collections = collections.map(|node| {
            let store = graph.field(node, if graph.raw_name(node) == "Array" { "elements" } else { "table" });
            (graph.id(node), snapshot.self_size(node) + store.map_or(0, |store| snapshot.self_size(store)))
        });
        Self { objects, counts, collections: collections.collect() }
    }

    /// `None` if the object did not exist yet.
    pub(super) fn retained_size(&self, id: u32) -> Option<u64> {
        self.objects.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| self.objects[index].1)
    }

    pub(super) fn count(&self, class: &str) -> usize {
        self.counts.get(class).copied().unwrap_or(0)
    }
}

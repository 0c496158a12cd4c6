use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::graph::{Graph, Kind, Node};
use crate::model::classes::class_name;
use crate::model::routes::Holder;

/// What the leak finder needs of an earlier snapshot, so that only one is in memory at a time.
pub struct Census {
    /// Each id with its retained size, in order.
    objects: Vec<(u32, u64)>,
    /// The objects that the page holds, by class.
    counts: FxHashMap<String, usize>,
    /// Its DOM nodes, by tag and attributes.
    pub(super) elements: FxHashMap<String, usize>,
    /// The size of each array, map and set with its store, by id.
    pub(super) collections: FxHashMap<u32, u64>,
}

pub(super) fn is_dom(graph: &Graph, node: Node) -> bool {
    graph.kind(node) == Kind::Native && (graph.raw_name(node).starts_with('<') || graph.raw_name(node) == "Text")
}

impl Census {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let mut objects: Vec<_> = graph.nodes().map(|node| (graph.id(node), snapshot.retained_size(node))).collect();
        objects.sort_unstable();
        let mut census = Self {
            objects,
            counts: FxHashMap::default(),
            elements: FxHashMap::default(),
            collections: FxHashMap::default(),
        };
        let mut by_class = vec![(Node::ROOT, 0); snapshot.classes.list.len()];
        for node in graph.nodes().filter(|&node| routes.holder(node) <= Holder::Browser) {
            let (example, count) = &mut by_class[snapshot.classes.of(node)];
            (*example, *count) = (node, *count + 1);
            let name = graph.raw_name(node);
            if is_dom(graph, node) {
                *census.elements.entry(name.to_owned()).or_default() += 1;
            } else if graph.kind(node) == Kind::Object && ["Array", "Map", "Set"].contains(&name) {
                let store = graph.field(node, if name == "Array" { "elements" } else { "table" });
                let size = snapshot.self_size(node) + store.map_or(0, |store| snapshot.self_size(store));
                census.collections.insert(graph.id(node), size);
            }
        }
        for (example, count) in by_class {
            *census.counts.entry(class_name(graph, example).into_owned()).or_default() += count;
        }
        census
    }

    /// `None` if the object did not exist yet.
    pub(super) fn retained_size(&self, id: u32) -> Option<u64> {
        self.objects.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| self.objects[index].1)
    }

    pub(super) fn count(&self, class: &str) -> usize {
        self.counts.get(class).copied().unwrap_or(0)
    }
}

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Snapshot;
use crate::graph::{Graph, Kind, Link, Node};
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
    /// The size of each object with its stores, by id. Any object can serve as a collection.
    pub(super) collections: FxHashMap<u32, u64>,
    /// The retained size of what each property, element and variable holds, unless that is small.
    pub(super) slots: FxHashMap<Slot, u64>,
}

/// The id of an object, and a hash of the name or index within it.
type Slot = (u32, u64);

/// A value that is replaced must grow by this many bytes each time.
pub(super) const SMALLEST_RISE: u64 = 256;

/// The slots of `node` that hold something large, each with its value.
pub(super) fn large_slots(snapshot: &Snapshot, node: Node) -> impl Iterator<Item = (Slot, Node)> {
    let graph = &snapshot.graph;
    let edges =
        matches!(graph.kind(node), Kind::Object | Kind::Closure) || is_dom(graph, node) || graph.is_context(node);
    let edges = edges.then(|| graph.edges(node)).into_iter().flatten();
    edges.filter(|&edge| matches!(graph.link(edge), Link::Property | Link::Element | Link::Variable)).filter_map(
        move |edge| {
            let value = graph.held_by(edge);
            let is_data = graph.kind(value) == Kind::Object || graph.kind(value).is_string();
            (is_data && snapshot.retained_size(value) >= SMALLEST_RISE).then(|| {
                let label =
                    graph.edge_name(edge).map_or(graph.labels[edge.at()].into(), |name| FxBuildHasher.hash_one(name));
                ((graph.id(node), label), value)
            })
        },
    )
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
            slots: FxHashMap::default(),
        };
        let mut by_class = vec![(Node::ROOT, 0); snapshot.classes.list.len()];
        for node in graph.nodes().filter(|&node| routes.holder(node) <= Holder::Browser) {
            let (example, count) = &mut by_class[snapshot.classes.of(node)];
            (*example, *count) = (node, *count + 1);
            let name = graph.raw_name(node);
            if is_dom(graph, node) {
                *census.elements.entry(name.to_owned()).or_default() += 1;
            } else if graph.kind(node) == Kind::Object && !name.starts_with("system / ") {
                let stores: &[&str] =
                    if matches!(name, "Map" | "Set") { &["table"] } else { &["elements", "properties"] };
                let parts = stores.iter().filter_map(|store| graph.field(node, store)).chain([node]);
                let size = parts.fold(0, |sum, part| snapshot.self_size(part).saturating_add(sum));
                census.collections.insert(graph.id(node), size);
            }
            census.slots.extend(large_slots(snapshot, node).map(|(slot, value)| (slot, snapshot.retained_size(value))));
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

//! What is derived from the graph, by the rules that DevTools' Memory panel follows.

pub mod classes;
mod distances;
mod dom_state;
mod dominators;
mod names;
mod ownership;
pub mod retainers;
mod retention;
pub mod ropes;
pub mod routes;
mod shapes;
pub mod sources;
pub mod weak_maps;

use std::collections::HashSet;
use std::io::{Read, Seek};
use std::sync::OnceLock;

use classes::Classes;
use dominators::Dominators;
use retainers::Retainers;
use ropes::Ropes;
use routes::Routes;
use rustc_hash::FxHashMap;
use weak_maps::WeakMaps;

use crate::graph::{Graph, NONE, Node};
use crate::read::{READ_PERCENT, read};
use crate::{Error, Result, Watch};

/// A heap snapshot, loaded and ready for questions.
pub struct Snapshot {
    pub(crate) graph: Graph,
    pub(crate) dominators: Dominators,
    pub(crate) classes: Classes,
    distances: Vec<u32>,
    weak_maps: WeakMaps,
    // Only some questions need these.
    retainers: OnceLock<Retainers>,
    routes: OnceLock<Routes>,
    ropes: OnceLock<Ropes>,
    scripts: OnceLock<FxHashMap<u32, Node>>,
    pub(crate) secrets: OnceLock<HashSet<String>>,
}

impl Snapshot {
    pub fn read(input: impl Read + Seek, watch: &Watch) -> Result<Self> {
        let mut graph = read(input, watch)?;
        watch.reach(READ_PERCENT)?;
        dom_state::propagate(&mut graph);
        // A snapshot that names no global object is meant to show V8's allocations as they are.
        if graph.user_roots().next().is_some() {
            ownership::count_stores_towards_owners(&mut graph, watch)?;
        }
        let weak_maps = WeakMaps::find(&graph);
        watch.reach(65)?;
        let dominators = Dominators::compute(&graph, retention::retaining_edges(&graph, &weak_maps), watch)?;
        watch.reach(85)?;
        let distances = distances::measure(&graph, &weak_maps, watch)?;
        watch.reach(92)?;
        let classes = Classes::assign(&graph, watch)?;
        watch.reach(100)?;
        Ok(Self {
            graph,
            dominators,
            classes,
            distances,
            weak_maps,
            retainers: OnceLock::new(),
            routes: OnceLock::new(),
            ropes: OnceLock::new(),
            scripts: OnceLock::new(),
            secrets: OnceLock::new(),
        })
    }

    /// The object `@id`.
    pub fn node(&self, id: u64) -> Result<Node> {
        let found = self.graph.ids.iter().position(|&other| u64::from(other) == id);
        found.map(|index| Node(index as u32)).ok_or(Error::NoSuchNode(id))
    }

    #[inline]
    pub(crate) fn self_size(&self, node: Node) -> u64 {
        self.graph.sizes.get(node)
    }

    #[inline]
    pub(crate) fn retained_size(&self, node: Node) -> u64 {
        self.dominators.retained.get(node)
    }

    /// `None` for an object that only weak references lead to.
    pub(crate) fn distance(&self, node: Node) -> Option<u32> {
        Some(self.distances[node.at()]).filter(|&distance| distance != NONE)
    }

    pub(crate) fn retainer_index(&self) -> &Retainers {
        self.retainers.get_or_init(|| Retainers::index(&self.graph))
    }

    pub(crate) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::find(&self.graph, &self.weak_maps))
    }

    pub(crate) fn ropes(&self) -> &Ropes {
        self.ropes.get_or_init(|| Ropes::measure(&self.graph))
    }
}

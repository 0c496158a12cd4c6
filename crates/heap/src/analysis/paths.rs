//! Why an object is alive: the most useful path to a root first, then the others that would still hold it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tabscope_model::Untrusted;

use crate::graph::{Edge, Graph, Kind, Link, Node};
use crate::model::routes::Holder;
use crate::model::weak_maps;
use crate::{Snapshot, Source};

/// The steps spent on looking for further paths, so that an object with a million retainers answers at once.
const SEARCH_BUDGET: usize = 2_000_000;

#[derive(Clone, Copy, Debug)]
pub struct PathLimits {
    /// Steps in one path.
    pub max_depth: usize,
    /// Steps in all.
    pub max_nodes: usize,
    /// Retainers shown for one object.
    pub max_siblings: usize,
}

impl Default for PathLimits {
    fn default() -> Self {
        Self { max_depth: 30, max_nodes: 30, max_siblings: 3 }
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RetainingPaths {
    /// A tree in reading order: each step retains the nearest one before it with a smaller depth.
    pub steps: Vec<PathStep>,
    /// Whether a limit left something out.
    pub is_cut: bool,
    /// Whether only the debugger or an isolated world keeps the object, and not the page.
    pub is_held_by_tooling: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PathStep {
    /// 0 for a retainer of the object itself.
    pub depth: usize,
    pub node_id: u32,
    pub node_name: Untrusted,
    pub edge_type: String,
    pub edge_name: Untrusted,
    pub distance: Option<u32>,
    /// How many internal objects, or repeats of one step, lie between this object and the one that it retains.
    pub folded: usize,
    /// Whether the path goes on from where this object was shown before.
    pub joins: bool,
    /// Of a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// One shown step: an edge out of `node`.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub node: Node,
    edge: Edge,
    folded: usize,
    joins: bool,
}

/// The machinery of V8 and Blink between the objects that a page's author knows.
pub(crate) fn is_internal(graph: &Graph, node: Node) -> bool {
    let name = graph.raw_name(node);
    match graph.kind(node) {
        Kind::Hidden | Kind::Array | Kind::Code | Kind::Shape | Kind::Synthetic => true,
        Kind::Native if name.starts_with('<') => false,
        Kind::Native => name.starts_with("system / ") || name.contains("::") || name == "InternalNode",
        Kind::Object => name.starts_with("system / ") && !graph.is_context(node),
        _ => false,
    }
}

impl Snapshot {
    pub fn retaining_paths(&self, target: Node, limits: PathLimits) -> RetainingPaths {
        let routes = self.routes();
        let mut tree = Tree {
            snapshot: self,
            limits,
            retainers: FxHashMap::default(),
            retains: FxHashMap::default(),
            shown: vec![(target, 0)],
            passed: FxHashSet::from_iter([target]),
            step_count: 0,
            is_cut: false,
        };
        tree.attach(target, 0, &self.route(target).collect::<Vec<_>>());
        let mut budget = SEARCH_BUDGET;
        let mut next = 0;
        while let Some(&(node, depth)) = tree.shown.get(next) {
            next += 1;
            // Nothing need be said of why a global object or a root is alive.
            if routes.arrival(node).is_some() || node == target {
                tree.branch(node, depth, &mut budget);
            }
        }

        let mut steps = Vec::new();
        let retainers_of =
            |node, depth| tree.retainers.get(&node).into_iter().flatten().rev().map(move |hop| (hop, depth));
        let mut pending: Vec<_> = retainers_of(target, 0).collect();
        while let Some((hop, depth)) = pending.pop() {
            steps.push(self.path_step(hop, depth));
            if !hop.joins {
                pending.extend(retainers_of(hop.node, depth + 1));
            }
        }
        RetainingPaths { steps, is_cut: tree.is_cut, is_held_by_tooling: routes.holder(target) == Holder::Tooling }
    }

    /// The edges of an object's route, from the object towards the root, ending at the list of handles if any.
    pub(crate) fn route(&self, node: Node) -> impl Iterator<Item = Edge> {
        let (graph, routes) = (&self.graph, self.routes());
        let arrival = move |node| if graph.kind(node) == Kind::Synthetic { None } else { routes.arrival(node) };
        std::iter::successors(arrival(node), move |&edge| arrival(graph.source(edge)))
    }

    /// The steps worth showing of a path that runs towards the root.
    pub(crate) fn fold(&self, path: &[Edge]) -> Vec<Hop> {
        let graph = &self.graph;
        let mut hops: Vec<Hop> = Vec::new();
        let mut folded = 0;
        for (index, &edge) in path.iter().enumerate() {
            let node = graph.source(edge);
            // The links of a list, and the levels of a tree.
            let repeats = hops.last().is_some_and(|last| {
                folded_together(graph, last.edge, edge) && self.classes.of(last.node) == self.classes.of(node)
            });
            if index + 1 < path.len() && (repeats || is_internal(graph, node)) {
                folded += 1;
            } else {
                hops.push(Hop { node, edge, folded: std::mem::take(&mut folded), joins: false });
            }
        }
        hops
    }

    pub(crate) fn path_step(&self, hop: &Hop, depth: usize) -> PathStep {
        let graph = &self.graph;
        let label = graph.label(hop.edge);
        PathStep {
            depth,
            node_id: graph.id(hop.node),
            node_name: self.title(hop.node),
            edge_type: graph.link_name(hop.edge).to_owned(),
            edge_name: if weak_maps::parse(&label).is_some() { "WeakMap entry".into() } else { label.into() },
            distance: self.distance(hop.node),
            folded: hop.folded,
            joins: hop.joins,
            source: if graph.kind(hop.node) == Kind::Closure { self.definition(hop.node) } else { None },
        }
    }
}

fn folded_together(graph: &Graph, a: Edge, b: Edge) -> bool {
    graph.link(a) == graph.link(b) && graph.edge_name(a) == graph.edge_name(b)
}

struct Tree<'a> {
    snapshot: &'a Snapshot,
    limits: PathLimits,
    retainers: FxHashMap<Node, Vec<Hop>>,
    /// For each shown object, the one nearer the target that it is shown under.
    retains: FxHashMap<Node, Node>,
    /// With the depth of their retainers.
    shown: Vec<(Node, usize)>,
    /// The objects on the paths so far, folded ones too.
    passed: FxHashSet<Node>,
    step_count: usize,
    is_cut: bool,
}

impl Tree<'_> {
    fn attach(&mut self, mut held: Node, depth: usize, path: &[Edge]) {
        for (depth, mut hop) in (depth..).zip(self.snapshot.fold(path)) {
            let siblings = self.retainers.entry(held).or_default();
            if depth >= self.limits.max_depth
                || self.step_count >= self.limits.max_nodes
                || siblings.len() >= self.limits.max_siblings
            {
                self.is_cut = true;
                break;
            }
            hop.joins = self.retains.contains_key(&hop.node);
            siblings.push(hop);
            self.step_count += 1;
            if !hop.joins {
                self.retains.insert(hop.node, held);
                self.shown.push((hop.node, depth + 1));
            }
            held = hop.node;
        }
        self.passed.extend(path.iter().map(|&edge| self.snapshot.graph.source(edge)));
    }

    /// Adds the other paths to `node`: those of its retainers that are not themselves kept alive through it.
    fn branch(&mut self, node: Node, depth: usize, budget: &mut usize) {
        let snapshot = self.snapshot;
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let below: FxHashSet<Node> =
            std::iter::successors(Some(node), |node| self.retains.get(node).copied()).collect();
        let all = snapshot.retainer_index().of(node);
        let examined = &all[..all.len().min(*budget)];
        *budget -= examined.len();
        self.is_cut |= examined.len() < all.len();

        let worst = routes.holder(node).max(Holder::Browser);
        let strong =
            examined.iter().filter(|&&edge| graph.link(edge) != Link::Weak && routes.round_of(graph, edge) <= worst);
        let mut candidates: Vec<_> = strong.map(|&edge| (graph.source(edge), edge)).collect();
        // A handle beside a real path is the engine's bookkeeping.
        candidates.retain(|&(source, _)| routes.holder(source) <= worst && graph.kind(source) != Kind::Synthetic);
        candidates.sort_unstable_by_key(|&(source, edge)| (routes.holder(source), snapshot.distance(source), edge));
        for (source, edge) in candidates {
            if self.passed.contains(&source) {
                continue;
            }
            let mut path = vec![edge];
            let mut end = source;
            for edge in snapshot.route(source) {
                if *budget == 0 {
                    self.is_cut = true;
                    return;
                }
                *budget -= 1;
                path.push(edge);
                end = graph.source(edge);
                if below.contains(&end) || self.retains.contains_key(&end) {
                    break;
                }
            }
            if below.contains(&end) {
                continue;
            }
            let siblings = self.retainers.get(&node).map_or(0, Vec::len);
            if siblings >= self.limits.max_siblings || self.step_count >= self.limits.max_nodes {
                self.is_cut = true;
                return;
            }
            self.attach(node, depth, &path);
        }
    }
}

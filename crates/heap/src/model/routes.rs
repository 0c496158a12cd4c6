//! The most useful way to each object. The shortest one often runs through a handle of the engine, which says
//! nothing about the page's code, so the search goes outwards in rounds, from the most telling roots to the least.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::weak_maps::{HalfReached, WeakMaps};
use crate::graph::{Edge, Graph, Kind, Link, NONE, Node};

/// Who keeps an object alive, in the order of the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// A global object or global variable of the page.
    Page,
    /// The browser on the page's behalf: a pending request, an observer, the stack.
    Browser,
    /// Compiled code, hidden classes, the history of typing, and handles without a name, as on logged errors.
    Engine,
    /// The debugger's handles, its agents, and isolated worlds: ours and those of extensions.
    Tooling,
    Nothing,
}

/// Blink's objects that exist to serve a DevTools client.
const AGENTS: [&str; 5] =
    ["blink::Inspector", "blink::DevTools", "blink::NetworkResourcesData", "blink::WebDevTools", "blink::AXObject"];

pub struct Routes {
    /// The last edge of each object's route; `NONE` where a route begins.
    arrivals: Vec<u32>,
    holders: Vec<Holder>,
    /// Every object that has a route, each after the one that it is reached from.
    pub order: Vec<Node>,
    debugger_handles: FixedBitSet,
    agents: FixedBitSet,
    global_handles: Range<u32>,
    /// The objects of isolated worlds. Their timers and listeners hang from the page's window like its own.
    isolated: FixedBitSet,
}

impl Routes {
    pub fn find(graph: &Graph, weak_maps: &WeakMaps) -> Self {
        let handles = graph
            .nodes()
            .find(|&node| graph.kind(node) == Kind::Synthetic && graph.raw_name(node) == "(Global handles)");
        let mut routes = Self {
            global_handles: handles.map_or(0..0, |node| graph.first_edges[node.at()]..graph.first_edges[node.at() + 1]),
            arrivals: vec![NONE; graph.len()],
            holders: vec![Holder::Nothing; graph.len()],
            order: Vec::with_capacity(graph.len()),
            debugger_handles: graph.strings.marks(|name| name.ends_with(" / DevTools console")),
            agents: graph.strings.marks(|name| AGENTS.iter().any(|agent| name.starts_with(agent))),
            isolated: isolated_worlds(graph),
        };
        let mut half_reached = HalfReached::default();
        // Edges that a round may not follow wait for the round that may.
        let mut waiting: Vec<(Holder, Edge)> = Vec::new();
        for holder in [Holder::Page, Holder::Browser, Holder::Engine, Holder::Tooling] {
            let mut queue = VecDeque::new();
            let starts = match holder {
                Holder::Page => routes.page_roots(graph),
                _ => vec![Node::ROOT],
            };
            starts.into_iter().for_each(|node| routes.arrive(node, NONE, holder, &mut queue));
            // Every function leads to the top-level variables too, and would get the blame for them.
            for context in queue.clone().into_iter().filter(|&node| graph.is_native_context(node)) {
                let tables = graph.edges(context).filter(|&edge| graph.edge_name(edge) == Some("script_context_table"));
                for edge in tables.flat_map(|table| [table].into_iter().chain(graph.edges(graph.target(table)))) {
                    routes.arrive(graph.target(edge), edge.0, holder, &mut queue);
                }
            }
            for (_, edge) in waiting.extract_if(.., |(round, _)| *round == holder) {
                routes.arrive(graph.target(edge), edge.0, holder, &mut queue);
            }
            while let Some(node) = queue.pop_front() {
                for edge in graph.edges(node) {
                    let target = graph.target(edge);
                    if routes.holders[target.at()] != Holder::Nothing
                        || graph.link(edge) == Link::Weak
                        || !weak_maps.lets_through(graph, edge, &mut half_reached)
                    {
                        continue;
                    }
                    match routes.round_of(graph, edge) {
                        round if round > holder => waiting.push((round, edge)),
                        _ => routes.arrive(target, edge.0, holder, &mut queue),
                    }
                }
            }
        }
        routes
    }

    fn arrive(&mut self, node: Node, edge: u32, holder: Holder, queue: &mut VecDeque<Node>) {
        if self.holders[node.at()] == Holder::Nothing {
            self.holders[node.at()] = holder;
            self.arrivals[node.at()] = edge;
            self.order.push(node);
            queue.push_back(node);
        }
    }

    /// The global objects and native contexts of the frames that are still in use. Those of a removed frame have
    /// no strong handle, and need a route like any other object.
    fn page_roots(&self, graph: &Graph) -> Vec<Node> {
        let handles = self.global_handles.clone().map(Edge);
        let strong =
            handles.filter(|&edge| graph.link(edge) != Link::Weak && self.round_of(graph, edge) == Holder::Page);
        let contexts = strong.map(|edge| graph.target(edge)).filter(|&node| graph.is_native_context(node));
        let contexts: Vec<Node> = contexts.collect();
        let globals = contexts.iter().flat_map(|&context| globals_of(graph, context));
        let roots = graph.user_roots().chain(globals).chain(contexts.iter().copied());
        roots.filter(|node| !self.isolated.contains(node.at())).collect()
    }

    /// The first round that may follow `edge`.
    pub fn round_of(&self, graph: &Graph, edge: Edge) -> Holder {
        let target = graph.target(edge);
        match graph.kind(target) {
            _ if self.isolated.contains(target.at()) || graph.is_marked(edge, &self.debugger_handles) => {
                Holder::Tooling
            }
            Kind::Native if self.agents.contains(graph.names[target.at()] as usize) => Holder::Tooling,
            Kind::Code | Kind::Shape => Holder::Engine,
            Kind::Native if graph.raw_name(target) == "blink::UndoStack" => Holder::Engine,
            _ if self.global_handles.contains(&edge.0)
                && !graph.label(edge).contains(" / ")
                && !graph.is_native_context(target) =>
            {
                Holder::Engine
            }
            _ => Holder::Page,
        }
    }

    pub fn holder(&self, node: Node) -> Holder {
        self.holders[node.at()]
    }

    pub fn arrival(&self, node: Node) -> Option<Edge> {
        Some(self.arrivals[node.at()]).filter(|&edge| edge != NONE).map(Edge)
    }
}

fn globals_of(graph: &Graph, context: Node) -> impl Iterator<Item = Node> {
    ["global_object", "global_proxy_object"].into_iter().filter_map(move |field| graph.field(context, field))
}

/// Chrome merges a frame's native window with the global proxy of its main world, and with no other.
fn isolated_worlds(graph: &Graph) -> FixedBitSet {
    let contexts = graph.nodes().filter(|&node| graph.is_native_context(node));
    let proxies = contexts.filter_map(|context| Some((context, graph.field(context, "global_proxy_object")?)));
    let (main, others): (Vec<_>, Vec<_>) = proxies.partition(|&(_, proxy)| graph.kind(proxy) == Kind::Native);
    let mut isolated = FixedBitSet::with_capacity(graph.len());
    if !main.is_empty() {
        for (context, _) in others.into_iter().filter(|&(_, proxy)| graph.raw_name(proxy).starts_with("Window")) {
            isolated.extend(globals_of(graph, context).chain([context]).map(Node::at));
        }
    }
    if !isolated.is_clear() {
        for node in graph.nodes().filter(|&node| matches!(graph.kind(node), Kind::Object | Kind::Closure)) {
            if graph.maker(node).is_some_and(|context| isolated.contains(context.at())) {
                isolated.insert(node.at());
            }
        }
    }
    isolated
}

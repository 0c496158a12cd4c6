//! The file says of some DOM nodes whether they are in a document; the native objects behind them inherit that.

use fixedbitset::FixedBitSet;

use crate::graph::{ATTACHED, DETACHED, Graph, Kind, Link, Node};

pub fn propagate(graph: &mut Graph) {
    let is_native = |graph: &Graph, node| graph.kind(node) == Kind::Native;
    let stated: Vec<Node> = graph.nodes().filter(|node| graph.dom_states[node.at()] != 0).collect();
    let mut settled = FixedBitSet::with_capacity(graph.len());
    settled.extend(stated.iter().map(|node| node.at()));
    // What both an attached and a detached node lead to is attached, so that state goes first.
    for state in [ATTACHED, DETACHED] {
        let mut pending = stated.clone();
        pending.retain(|&node| graph.dom_states[node.at()] == state && is_native(graph, node));
        while let Some(node) = pending.pop() {
            for edge in graph.edges(node) {
                let target = graph.target(edge);
                let is_strong = !matches!(graph.link(edge), Link::Hidden | Link::Weak);
                if is_strong && is_native(graph, target) && !settled.put(target.at()) {
                    graph.dom_states[target.at()] = state;
                    pending.push(target);
                }
            }
        }
    }
}

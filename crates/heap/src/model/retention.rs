//! Which edges count when asking what keeps an object alive.

use fixedbitset::FixedBitSet;

use super::weak_maps::WeakMaps;
use crate::graph::{Graph, Link, Node};

pub fn retaining_edges(graph: &Graph, weak_maps: &WeakMaps) -> FixedBitSet {
    let globals = graph.edges(Node::ROOT).filter(|&edge| match graph.link(edge) {
        Link::Element => graph.raw_name(graph.target(edge)) == "(Document DOM trees)",
        link => link == Link::Shortcut,
    });
    let of_page = graph.reach(globals.map(|edge| graph.target(edge)), |_, _| true);

    let mut retaining = FixedBitSet::with_capacity(graph.targets.len());
    for node in graph.nodes() {
        let is_root = node == Node::ROOT;
        // A handle that the debugger or the engine holds on one of the page's objects must not hide its real owner.
        let is_outsider = !is_root && !of_page.contains(node.at());
        for edge in graph.edges(node) {
            let target = graph.target(edge);
            let is_strong = match graph.link(edge) {
                Link::Weak => false,
                Link::Shortcut => is_root,
                _ => !weak_maps.is_from_table(graph, node, edge),
            };
            if is_strong && target != node && !(is_outsider && of_page.contains(target.at())) {
                retaining.insert(edge.at());
            }
        }
    }
    retaining
}

//! Which native context (a frame, worker or isolated world) each object belongs to.

use fixedbitset::FixedBitSet;

use crate::graph::{Graph, Link, NONE, Node};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Realm(u32);

impl Realm {
    pub const NONE: Self = Self(NONE);
    pub const SHARED: Self = Self(NONE - 1);

    pub fn of(native_context: Node) -> Self {
        Self(native_context.0)
    }
}

/// An object belongs where it was made, if it tells; otherwise to those who refer to it.
pub fn attribute(graph: &Graph) -> Vec<Realm> {
    let own_realm = |node| if graph.is_native_context(node) { Some(node) } else { graph.maker(node) };
    let mut realms: Vec<Realm> = graph.nodes().map(|node| own_realm(node).map_or(Realm::NONE, Realm::of)).collect();
    let mut is_fixed = FixedBitSet::with_capacity(graph.len());
    is_fixed.extend((0..graph.len()).filter(|&node| realms[node] != Realm::NONE));
    let mut pending = Vec::new();
    for start in is_fixed.ones() {
        pending.push(Node(start as u32));
        while let Some(node) = pending.pop() {
            let realm = realms[node.at()];
            for edge in graph.edges(node).filter(|&edge| graph.link(edge) != Link::Weak) {
                let target = graph.target(edge);
                let known = realms[target.at()];
                if !is_fixed.contains(target.at()) && known != realm && known != Realm::SHARED {
                    realms[target.at()] = if known == Realm::NONE { realm } else { Realm::SHARED };
                    pending.push(target);
                }
            }
        }
    }
    realms
}

//! A backing store that belongs to one object counts towards that object's shallow size.

use crate::graph::{Graph, Kind, Link, NONE, Node};
use crate::{Result, Watch};

const SHARED: u32 = NONE - 1;

pub fn count_stores_towards_owners(graph: &mut Graph, watch: &Watch) -> Result<()> {
    let is_store = |node| match graph.kind(node) {
        Kind::Hidden | Kind::Array => true,
        Kind::Native => graph.raw_name(node) == "system / ExternalStringData",
        _ => false,
    };
    // Everything else owns itself.
    let mut owners: Vec<u32> = graph.nodes().map(|node| if is_store(node) { NONE } else { node.0 }).collect();
    let mut pending = Vec::new();
    for start in graph.nodes() {
        watch.check()?;
        pending.extend((owners[start.at()] == start.0).then_some(start));
        while let Some(node) = pending.pop() {
            let owner = owners[node.at()];
            for edge in graph.edges(node).filter(|&edge| graph.link(edge) != Link::Weak) {
                let store = graph.target(edge);
                let known = owners[store.at()];
                if ![store.0, owner, SHARED].contains(&known) {
                    owners[store.at()] = if known == NONE { owner } else { SHARED };
                    pending.push(store);
                }
            }
        }
    }
    for (store, owner) in graph.nodes().zip(owners.into_iter().map(Node)) {
        if ![store.0, Node::ROOT.0, SHARED, NONE].contains(&owner.0) && graph.kind(owner) != Kind::Synthetic {
            graph.sizes.set(owner, graph.sizes.get(owner) + graph.sizes.get(store));
            graph.sizes.set(store, 0);
        }
    }
    Ok(())
}

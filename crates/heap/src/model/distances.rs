//! How many references lie between a global object, or else the root, and each object.

use std::collections::VecDeque;

use super::weak_maps::{HalfReached, WeakMaps};
use crate::graph::{Edge, Graph, Kind, Link, NONE, Node};
use crate::{Result, Watch};

/// Where there are global objects, DevTools counts from here for what only the engine holds, to sort it last.
const SYSTEM_DISTANCE: u32 = 100_000_000;

pub fn measure(graph: &Graph, weak_maps: &WeakMaps, watch: &Watch) -> Result<Vec<u32>> {
    let mut distances = vec![NONE; graph.len()];
    let mut half_reached = HalfReached::default();
    let globals: VecDeque<Node> = graph.user_roots().collect();
    let root_distance = if globals.is_empty() { 0 } else { SYSTEM_DISTANCE };
    for (mut queue, distance) in [(globals, 1), (VecDeque::from([Node::ROOT]), root_distance)] {
        queue.iter().for_each(|node| distances[node.at()] = distance);
        while let Some(node) = queue.pop_front() {
            watch.check()?;
            for edge in graph.edges(node) {
                let target = graph.target(edge);
                if distances[target.at()] == NONE && leads_on(graph, weak_maps, node, edge, &mut half_reached) {
                    distances[target.at()] = distances[node.at()] + 1;
                    queue.push_back(target);
                }
            }
        }
    }
    Ok(distances)
}

/// Whether a search from the root goes on along `edge`.
#[inline]
fn leads_on(graph: &Graph, weak_maps: &WeakMaps, node: Node, edge: Edge, half_reached: &mut HalfReached) -> bool {
    graph.link(edge) != Link::Weak
        && !is_misleading(graph, node, edge)
        && weak_maps.lets_through(graph, edge, half_reached)
}

/// Links that V8 shares between unrelated objects, and that would make them look close.
fn is_misleading(graph: &Graph, node: Node, edge: Edge) -> bool {
    match graph.kind(node) {
        Kind::Hidden => {
            graph.raw_name(node) == "system / NativeContext" && graph.edge_name(edge) == Some("sloppy_function_map")
        }
        Kind::Array if graph.raw_name(node) == "(map descriptors)" => {
            graph.label(edge).parse::<u32>().is_ok_and(|index| index >= 2 && index % 3 == 1)
        }
        _ => false,
    }
}

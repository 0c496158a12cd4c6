//! What an object is called in a listing.

use std::borrow::Cow;

use super::Snapshot;
use super::classes::with_dom_state;
use super::shapes::{is_plain_object, properties, property_label, width};
use crate::graph::{Graph, Kind, Node};

const MAX_PREVIEW_WIDTH: usize = 100;

impl Snapshot {
    pub(crate) fn name(&self, node: Node) -> Cow<'_, str> {
        let graph = &self.graph;
        if graph.kind(node) == Kind::Concatenated {
            self.ropes().beginning(graph, node).into()
        } else if is_plain_object(graph, node) {
            preview(graph, node).into()
        } else {
            with_dom_state(graph, node)
        }
    }
}

/// `{a, b, …, y, z}`: as many properties as fit, taken from both ends in turn.
fn preview(graph: &Graph, node: Node) -> String {
    let mut labels = properties(graph, node).map(|name| property_label(graph.strings.get(name)));
    let (mut front, mut back) = (Vec::new(), Vec::new());
    let mut used = "{}".len();
    loop {
        let is_front = front.len() == back.len();
        let Some(label) = (if is_front { labels.next() } else { labels.next_back() }) else { break };
        used += width(&label);
        if !front.is_empty() && used > MAX_PREVIEW_WIDTH {
            front.push("…".into());
            break;
        }
        let side = if is_front { &mut front } else { &mut back };
        used += if side.is_empty() { 0 } else { ", ".len() };
        side.push(label);
    }
    front.extend(back.into_iter().rev());
    format!("{{{}}}", front.join(", "))
}

//! Plain objects are grouped by the sets of properties that are common in the snapshot, such as `{x, y}`.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::graph::{Graph, Kind, Link, Node};

const MAX_NAME_WIDTH: usize = 120;
/// A shape is common if two objects have it, and at least one in this many.
const RAREST: usize = 1000;

/// The most common first.
#[derive(Clone, Default)]
pub struct Shapes {
    names: Vec<String>,
    sizes: Vec<usize>,
    having: FxHashMap<String, Vec<usize>>,
}

pub fn is_plain_object(graph: &Graph, node: Node) -> bool {
    graph.kind(node) == Kind::Object && graph.raw_name(node) == "Object"
}

/// The names of an object's own properties, as string indexes.
pub fn properties(graph: &Graph, node: Node) -> impl DoubleEndedIterator<Item = u32> {
    let edges = graph.edges(node).filter(|&edge| graph.link(edge) == Link::Property);
    edges.map(|edge| graph.labels[edge.at()]).filter(|&name| graph.strings.get(name) != "__proto__")
}

impl Shapes {
    pub fn infer(graph: &Graph) -> Self {
        // The first object to have each list of properties, and how many have it.
        let mut tallies: FxHashMap<Vec<u32>, (Node, usize)> = FxHashMap::default();
        let mut total = 0;
        let mut leading = Vec::new();
        for node in graph.nodes().filter(|&node| is_plain_object(graph, node)) {
            total += 1;
            leading.clear();
            let mut used = "{".len();
            for name in properties(graph, node) {
                used += width(&property_label(graph.strings.get(name)));
                if !leading.is_empty() {
                    if used > MAX_NAME_WIDTH {
                        break;
                    }
                    used += ", ".len();
                }
                leading.push(name);
            }
            match tallies.get_mut(&leading) {
                Some((_, count)) => *count += 1,
                None => drop(tallies.insert(leading.clone(), (node, 1))),
            }
        }
        let mut common: Vec<_> = tallies.into_iter().collect();
        common.retain(|(names, (_, count))| !names.is_empty() && *count >= 2 && count * RAREST >= total);
        common.sort_unstable_by_key(|&(_, (first, count))| (Reverse(count), first));

        let mut shapes = Self::default();
        for (number, (mut names, _)) in common.into_iter().enumerate() {
            let labels: Vec<_> = names.iter().map(|&name| property_label(graph.strings.get(name))).collect();
            shapes.names.push(format!("{{{}}}", labels.join(", ")));
            names.sort_unstable();
            names.dedup();
            shapes.sizes.push(names.len());
            for name in names {
                shapes.having.entry(graph.strings.get(name).to_owned()).or_default().push(number);
            }
        }
        shapes
    }

    /// The largest shape whose properties are all among `properties`; of equals, the most common.
    pub fn best_match(&self, graph: &Graph, properties: &[u32]) -> Option<&str> {
        let mut properties = properties.to_vec();
        properties.sort_unstable();
        properties.dedup();
        let mut hits: FxHashMap<usize, usize> = FxHashMap::default();
        for &shape in properties.iter().filter_map(|&name| self.having.get(graph.strings.get(name))).flatten() {
            *hits.entry(shape).or_default() += 1;
        }
        let whole = hits.into_iter().filter(|&(shape, count)| count == self.sizes[shape]);
        whole.max_by_key(|&(shape, count)| (count, Reverse(shape))).map(|(shape, _)| self.names[shape].as_str())
    }
}

/// Length as JavaScript counts it, so that names are cut where DevTools cuts them.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

pub fn property_label(name: &str) -> Cow<'_, str> {
    if name.contains([',', '\'', '"', '{', '}']) {
        serde_json::Value::from(name).to_string().into()
    } else {
        name.into()
    }
}

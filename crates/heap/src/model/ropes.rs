//! A concatenated string is a tree of its parts. Spelling each one out would be quadratic on a string that was
//! appended to many times, so each gets a fingerprint made from those of its two halves.

use rustc_hash::FxHashMap;

use crate::graph::{Graph, Kind, Node};

/// V8 cuts the text of a string at this length.
pub const MAX_TEXT: usize = 1024;
const PRIME: u128 = (1 << 61) - 1;
const BASE: u64 = 0x0123_4567_89AB_CDEF;

/// A polynomial hash: the same for equal texts, however they are split.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    hash: u64,
    /// `BASE` to the power of the length.
    shift: u64,
    pub length: u64,
}

impl Fingerprint {
    const EMPTY: Self = Self { hash: 0, shift: 1, length: 0 };

    fn then(self, next: Self) -> Self {
        let reduce = |value: u128| {
            let folded = (value & PRIME) + (value >> 61);
            (if folded >= PRIME { folded - PRIME } else { folded }) as u64
        };
        Self {
            hash: reduce(u128::from(self.hash) * u128::from(next.shift) + u128::from(next.hash)),
            shift: reduce(u128::from(self.shift) * u128::from(next.shift)),
            length: self.length.saturating_add(next.length),
        }
    }

    fn of_flat(graph: &Graph, node: Node) -> Self {
        let text = graph.raw_name(node);
        // The rest of a cut text is known by its length and hash, in newer files, or else only by its size.
        let rest = match graph.kind(node) {
            Kind::Sliced => Some([graph.id(node), 0]),
            _ if text.len() < MAX_TEXT => None,
            _ => match (graph.value_of(node, "length"), graph.value_of::<i64>(node, "hash")) {
                (Some(length), hash) => hash.map(|hash| [length, hash as u32]),
                (None, _) => Some([graph.sizes.get(node) as u32, 0]),
            },
        };
        let symbols = text.bytes().map(u32::from).chain(rest.into_iter().flatten());
        symbols.fold(Self::EMPTY, |sum, symbol| sum.then(Self { hash: symbol.into(), shift: BASE, length: 1 }))
    }
}

#[derive(Clone, Copy)]
struct Rope {
    fingerprint: Fingerprint,
    /// The smallest part that holds all of the first `MAX_TEXT` bytes.
    head: Node,
}

pub struct Ropes(FxHashMap<Node, Rope>);

fn halves(graph: &Graph, node: Node) -> Option<[Node; 2]> {
    (graph.kind(node) == Kind::Concatenated)
        .then(|| Some([graph.field(node, "first")?, graph.field(node, "second")?]))?
}

/// Whether V8 has joined the parts, leaving the whole text in one half and nothing in the other.
pub fn is_flattened(graph: &Graph, node: Node) -> bool {
    let is_empty = |half| graph.kind(half) == Kind::String && graph.raw_name(half).is_empty();
    graph.kind(node) == Kind::Concatenated && halves(graph, node).is_none_or(|both| both.into_iter().any(is_empty))
}

impl Ropes {
    pub fn measure(graph: &Graph) -> Self {
        let mut ropes: FxHashMap<Node, Rope> = FxHashMap::default();
        let mut pending = Vec::new();
        for start in graph.nodes().filter(|&node| graph.kind(node) == Kind::Concatenated) {
            pending.push((start, None));
            while let Some((node, measured)) = pending.pop() {
                if let Some(both) = measured {
                    let [first, second] = <[Node; 2]>::map(both, |half| ropes[&half]);
                    let is_enough = first.fingerprint.length >= MAX_TEXT as u64;
                    let fingerprint = first.fingerprint.then(second.fingerprint);
                    ropes.insert(node, Rope { fingerprint, head: if is_enough { first.head } else { node } });
                } else if let std::collections::hash_map::Entry::Vacant(entry) = ropes.entry(node) {
                    // Entered before its halves, so that a string that contains itself ends the descent.
                    entry.insert(Rope { fingerprint: Fingerprint::of_flat(graph, node), head: node });
                    if let Some(both) = halves(graph, node) {
                        pending.extend([(node, Some(both)), (both[0], None), (both[1], None)]);
                    }
                }
            }
        }
        Self(ropes)
    }

    pub fn fingerprint(&self, graph: &Graph, node: Node) -> Fingerprint {
        self.0.get(&node).map_or_else(|| Fingerprint::of_flat(graph, node), |rope| rope.fingerprint)
    }

    /// A part whose beginning is the same as that of `node`.
    pub fn head(&self, node: Node) -> Node {
        self.0.get(&node).map_or(node, |rope| rope.head)
    }

    /// The first `MAX_TEXT` bytes or so.
    pub fn beginning(&self, graph: &Graph, node: Node) -> String {
        let mut text = String::new();
        let mut pending = vec![node];
        for _ in 0..8 * MAX_TEXT {
            if text.len() >= MAX_TEXT {
                break;
            }
            let Some(part) = pending.pop().map(|part| self.head(part)) else { break };
            match halves(graph, part) {
                Some([first, second]) => pending.extend([second, first]),
                None => text.push_str(graph.raw_name(part)),
            }
        }
        text
    }
}

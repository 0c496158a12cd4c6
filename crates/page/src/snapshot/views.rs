//! Parts of a snapshot.

use super::capture::Snapshot;
use super::mirror::with_mirror;
use super::uids::sighting;
use crate::Page;
use crate::snapshot::Node;

/// A row with more lines than this does not come whole with a match.
const MAX_ROW_LINES: usize = 12;

/// The node and its descendants or, for an element without a line of its own, the lines within it.
pub fn subtree<'a>(page: &Page, snapshot: &'a Snapshot, uid: &str) -> Option<&'a [Node]> {
    let nodes = &snapshot.nodes[..];
    let (first, last) = match nodes.iter().position(|node| node.uid == uid) {
        Some(at) => (at, at),
        None => {
            let (seen, frame) = sighting(page, uid).ok()?;
            let is_within = with_mirror(page, &frame, |mirror| mirror.descendant_test(seen.key.node));
            let is_within = |node: &Node| node.key.document == frame.document && is_within(node.element);
            (nodes.iter().position(is_within)?, nodes.iter().rposition(is_within)?)
        }
    };
    Some(&nodes[first..=last + descendants(&nodes[last..])])
}

/// The nodes at which `is_picked` is true, with their ancestors. With `whole_rows`, a pick in a short row or item
/// brings all of it, since a cell says little without its neighbours.
pub fn with_ancestors<'a>(nodes: &'a [Node], is_picked: &[bool], whole_rows: bool) -> Vec<&'a Node> {
    let mut keep = vec![false; nodes.len()];
    let mut ancestors: Vec<usize> = Vec::new();
    for ((at, node), is_picked) in nodes.iter().enumerate().zip(is_picked) {
        ancestors.truncate(ancestors.partition_point(|&ancestor| nodes[ancestor].depth < node.depth));
        ancestors.push(at);
        if !is_picked {
            continue;
        }
        ancestors.iter().for_each(|&ancestor| keep[ancestor] = true);
        let row = ancestors.iter().rev().find(|&&it| whole_rows && matches!(nodes[it].role, "row" | "listitem"));
        let size = |row: usize| descendants(&nodes[row..nodes.len().min(row + MAX_ROW_LINES + 2)]);
        if let Some((row, size)) = row.map(|&row| (row, size(row))).filter(|(_, size)| *size <= MAX_ROW_LINES) {
            keep[row..=row + size].fill(true);
        }
    }
    nodes.iter().zip(keep).filter_map(|(node, keep)| keep.then_some(node)).collect()
}

/// How many of the nodes after the first are its descendants.
fn descendants(nodes: &[Node]) -> usize {
    nodes.iter().skip(1).take_while(|node| node.depth > nodes[0].depth).count()
}

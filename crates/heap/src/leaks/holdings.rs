//! Sorts the page's new objects by the older object that they hang from, by class, and by repetition.

use std::collections::BTreeMap;

use super::census::is_dom;
use super::series::Series;
use crate::analysis::paths::is_internal;
use crate::graph::{Graph, Kind, Link, Node};
use crate::model::routes::Holder;
use crate::{Result, Watch};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Anchor {
    pub node: Node,
    /// The class of the last browser object on the way down from it, which tells a window's timers from its listeners.
    through: Option<u32>,
}

/// The new objects of one class.
pub struct Cohort {
    /// How many each repetition made.
    pub counts: Vec<usize>,
    /// The one nearest the anchor, and its place in the search.
    pub example: (Node, usize),
    pub bytes: u64,
}

impl Cohort {
    pub fn growth(&self) -> usize {
        self.counts.iter().copied().min().unwrap_or(0)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
        self.bytes += other.bytes;
    }
}

pub struct Holding {
    /// By class.
    pub cohorts: BTreeMap<usize, Cohort>,
    /// Of all the objects from each repetition, internal ones too.
    bytes: Vec<u64>,
}

impl Holding {
    /// The median, because the repetition in which a store last grew is charged with all of that store.
    pub fn bytes_per_repetition(&self) -> u64 {
        let mut bytes = self.bytes.clone();
        bytes.sort_unstable();
        bytes[(bytes.len() - 1) / 2]
    }
}

impl Series<'_> {
    pub fn holdings(&self, watch: &Watch) -> Result<BTreeMap<Anchor, Holding>> {
        let snapshot = self.snapshot;
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let mut holdings = BTreeMap::new();
        let is_traced = |node| snapshot.allocation_stack(node).any(|source| source.is_in_page_script());
        // The anchor and the birth that each object hands down.
        let origin: (Anchor, Option<u16>) = (Anchor { node: Node::ROOT, through: None }, None);
        let mut lineages = vec![origin; graph.len()];
        let held = routes.order.iter().take_while(|&&node| routes.holder(node) <= Holder::Browser);
        for (place, &node) in held.enumerate() {
            watch.check()?;
            let (mut anchor, inherited_birth) =
                routes.arrival(node).map_or(origin, |edge| lineages[graph.source(edge).at()]);
            // The id of a buffer's bytes tells nothing of their age.
            let is_backing_store = graph.kind(node) == Kind::Native && is_internal(graph, node);
            let birth =
                if has_lasting_id(graph, node) && !is_backing_store { self.birth(node) } else { inherited_birth };
            // A store is replaced as it grows, so its owner stands for it.
            if birth.is_none() && !is_internal(graph, node) {
                if has_lasting_id(graph, node) {
                    anchor = Anchor { node, through: None };
                } else if !is_dom(graph, node) {
                    anchor.through = Some(snapshot.classes.of(node) as u32);
                }
            }
            lineages[node.at()] = (anchor, birth);

            let Some(birth) = birth.map(usize::from) else { continue };
            let holding = holdings
                .entry(anchor)
                .or_insert_with(|| Holding { cohorts: BTreeMap::new(), bytes: vec![0; self.repetitions()] });
            holding.bytes[birth] += snapshot.self_size(node);
            if is_authored(graph, node) {
                let cohort = holding.cohorts.entry(snapshot.classes.of(node)).or_insert_with(|| Cohort {
                    counts: vec![0; self.repetitions()],
                    example: (node, place),
                    bytes: 0,
                });
                // V8 at times forgets where objects were made. A later one may tell, or an earlier snapshot of the oldest.
                let may_tell = || is_traced(node) || birth == 0 && has_lasting_id(graph, node);
                if cohort.counts[birth] == 0 && !is_traced(cohort.example.0) && may_tell() {
                    cohort.example.0 = node;
                }
                cohort.counts[birth] += 1;
                cohort.bytes += snapshot.self_size(node);
            }
        }
        Ok(holdings)
    }

    /// The repetition that made an object, from 0, or `None` for one that was there before.
    fn birth(&self, node: Node) -> Option<u16> {
        let id = self.snapshot.graph.id(node);
        self.censuses.iter().position(|census| census.retained_size(id).is_some())?.checked_sub(1)?.try_into().ok()
    }
}

/// A browser object that scripts have never touched has an even id, and may get a new one in each snapshot.
fn has_lasting_id(graph: &Graph, node: Node) -> bool {
    graph.id(node) % 2 == 1
}

/// Whether the page's code made the object, rather than the browser for its own records.
fn is_authored(graph: &Graph, node: Node) -> bool {
    match graph.kind(node) {
        _ if graph.sizes.get(node) == 0 || is_internal(graph, node) || graph.is_context(node) => false,
        Kind::Native => is_dom(graph, node) || graph.child(node, Link::Property, "__proto__").is_some(),
        _ => true,
    }
}

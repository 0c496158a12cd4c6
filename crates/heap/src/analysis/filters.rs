//! Parts of the heap, by what keeps them alive.

use fixedbitset::FixedBitSet;

use super::realms::{self, Realm};
use crate::graph::{Edge, Kind, Node};
use crate::{Error, Result, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Detached DOM nodes, and what would be freed with them.
    RetainedByDetachedDom,
    /// What only the console and the debugger's handles keep.
    RetainedByConsole,
    /// Event handlers, and what would be freed with them.
    RetainedByEventHandlers,
    /// Captured variables, and what would be freed with them.
    RetainedByContexts,
    SharedNativeContext,
    NoNativeContext,
    /// What belongs to the native context with this `@id`.
    NativeContext(u64),
}

pub(crate) struct Selection(Option<FixedBitSet>);

impl Selection {
    #[inline]
    pub fn contains(&self, node: Node) -> bool {
        self.0.as_ref().is_none_or(|nodes| nodes.contains(node.at()))
    }
}

impl Snapshot {
    pub(crate) fn select(&self, filter: Option<Filter>) -> Result<Selection> {
        let graph = &self.graph;
        let Some(filter) = filter else { return Ok(Selection(None)) };
        Ok(Selection(Some(match filter {
            Filter::RetainedByDetachedDom => self.lost_without(|_, edge| graph.is_detached(graph.target(edge))),
            Filter::RetainedByConsole => self.lost_without(|node, edge| {
                graph.kind(node) == Kind::Synthetic
                    && graph.edge_name(edge).is_some_and(|name| name.ends_with(" / DevTools console"))
            }),
            Filter::RetainedByEventHandlers => {
                let handlers = self.event_handlers();
                self.lost_without(|_, edge| handlers.contains(graph.target(edge).at()))
            }
            Filter::RetainedByContexts => self.retained_by_contexts(),
            Filter::SharedNativeContext => self.in_realm(Realm::SHARED),
            Filter::NoNativeContext => self.in_realm(Realm::NONE),
            Filter::NativeContext(id) => match self.node(id)? {
                context if graph.is_native_context(context) => self.in_realm(Realm::of(context)),
                _ => return Err(Error::NotANativeContext(id)),
            },
        })))
    }

    pub(crate) fn retained_by_contexts(&self) -> FixedBitSet {
        self.lost_without(|_, edge| self.graph.is_context(self.graph.target(edge)))
    }

    /// The live objects that the root would not reach if the edges that `is_cut` picks were gone.
    fn lost_without(&self, is_cut: impl Fn(Node, Edge) -> bool) -> FixedBitSet {
        let graph = &self.graph;
        let mut kept = graph.reach([Node::ROOT], |node, edge| !is_cut(node, edge));
        kept.extend(graph.nodes().filter(|&node| self.distance(node).is_none()).map(Node::at));
        kept.toggle_range(..);
        kept
    }

    fn in_realm(&self, wanted: Realm) -> FixedBitSet {
        let mut nodes = FixedBitSet::with_capacity(self.graph.len());
        let realms = realms::attribute(&self.graph).into_iter().enumerate();
        nodes.extend(realms.filter(|&(_, realm)| realm == wanted).map(|(node, _)| node));
        nodes
    }

    /// What each listener calls: a function, or an object that holds one.
    fn event_handlers(&self) -> FixedBitSet {
        let graph = &self.graph;
        let is_function = |node| graph.field(node, "code").is_some();
        let mut handlers = FixedBitSet::with_capacity(graph.len());
        for listener in graph.nodes().filter(|&node| graph.raw_name(node) == "V8EventListener") {
            let Some(callback) = graph.edges(listener).find(|&edge| graph.label(edge) == "1") else { continue };
            let callback = graph.target(callback);
            let mut candidates = [callback].into_iter().chain(graph.edges(callback).map(|edge| graph.target(edge)));
            handlers.insert(candidates.find(|&node| is_function(node)).unwrap_or(callback).at());
        }
        handlers
    }
}

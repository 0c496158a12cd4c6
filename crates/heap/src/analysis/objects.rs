//! Single objects: finding them, and what they refer to and are referred to by.

use std::cmp::Reverse;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tabscope_model::Untrusted;
use tabscope_reply::Masker;

use super::secrets::title_of;
use crate::graph::{Edge, Kind, Link, Node};
use crate::{Error, Result, SizeRange, Snapshot, Source, Watch};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeInfo {
    pub id: u32,
    pub name: Untrusted,
    #[serde(rename = "type")]
    pub kind: String,
    /// `None` if only weak references lead to the object.
    pub distance: Option<u32>,
    pub self_size: u64,
    pub retained_size: u64,
    #[serde(rename = "detachedDOMTreeNode")]
    pub is_detached: bool,
}

/// A reference, with the object at its other end.
#[derive(Clone, Debug, Serialize)]
pub struct EdgeInfo {
    pub name: Untrusted,
    #[serde(rename = "type")]
    pub kind: String,
    pub node: NodeInfo,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectDetails {
    #[serde(flatten)]
    pub node: NodeInfo,
    /// 0 for unknown, 1 for attached to a document, 2 for detached.
    pub detachedness: u8,
    pub edge_count: usize,
    pub retainer_count: usize,
    /// Of the function, or of the object's constructor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum NodeOrder {
    #[default]
    RetainedSize,
    SelfSize,
    Id,
}

/// An object must meet every condition. Patterns ignore case; one that is no regular expression is plain text.
#[derive(Debug, Default)]
pub struct ObjectQuery {
    /// Matches the object's name or its class.
    pub class_name: Option<String>,
    pub property_name: Option<String>,
    pub node_type: Option<String>,
    pub retained_size: SizeRange,
    pub self_size: SizeRange,
    pub is_detached: Option<bool>,
    pub order: NodeOrder,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum EdgeOrder {
    #[default]
    RetainedSize,
    SelfSize,
    Name,
}

#[derive(Debug, Default)]
pub struct EdgeQuery {
    pub retained_size: SizeRange,
    /// Leaves out numbers, booleans, `null` and `undefined`.
    pub exclude_primitives: bool,
    pub order: EdgeOrder,
}

impl Snapshot {
    pub fn describe(&self, node: Node) -> NodeInfo {
        NodeInfo {
            id: self.graph.id(node),
            name: self.title(node),
            kind: self.graph.type_name(node).to_owned(),
            distance: self.distance(node),
            self_size: self.self_size(node),
            retained_size: self.retained_size(node),
            is_detached: self.graph.is_detached(node),
        }
    }

    pub fn details(&self, node: Node) -> ObjectDetails {
        ObjectDetails {
            node: self.describe(node),
            detachedness: self.graph.dom_states[node.at()],
            edge_count: self.graph.edges(node).len(),
            retainer_count: self.retainer_index().of(node).len(),
            source: self.definition(node),
        }
    }

    /// The object, then each object that it could not live without, up to the root.
    pub fn dominator_chain(&self, node: Node) -> Vec<Node> {
        let above = |&node: &Node| (node != Node::ROOT).then(|| self.dominators.immediate[node.at()]);
        std::iter::successors(Some(node), above).collect()
    }

    pub fn edges(&self, node: Node, query: &EdgeQuery) -> Vec<Edge> {
        let graph = &self.graph;
        let mut edges: Vec<Edge> = graph.edges(node).collect();
        edges.retain(|&edge| {
            let target = graph.target(edge);
            query.retained_size.contains(self.retained_size(target))
                && !(query.exclude_primitives && self.is_primitive(target))
        });
        match query.order {
            EdgeOrder::RetainedSize => edges.sort_by_key(|&edge| Reverse(self.retained_size(graph.target(edge)))),
            EdgeOrder::SelfSize => edges.sort_by_key(|&edge| Reverse(self.self_size(graph.target(edge)))),
            EdgeOrder::Name => edges.sort_by_key(|&edge| {
                let name = graph.edge_name(edge);
                (name.is_none(), name, graph.labels[edge.at()])
            }),
        }
        edges
    }

    fn is_primitive(&self, node: Node) -> bool {
        match self.graph.kind(node) {
            Kind::Number => true,
            Kind::Native | Kind::Hidden => ["undefined", "null", "true", "false"].contains(&self.graph.raw_name(node)),
            _ => false,
        }
    }

    /// The strong references to an object, those from nearest the root first.
    pub fn retainers(&self, node: Node) -> Vec<Edge> {
        let mut edges = self.retainer_index().of(node).to_vec();
        edges.retain(|&edge| self.graph.link(edge) != Link::Weak && self.graph.source(edge) != Node::ROOT);
        edges.sort_by_cached_key(|&edge| (self.distance(self.graph.source(edge)).unwrap_or(u32::MAX), edge));
        edges
    }

    /// An edge with the object that it leads to.
    pub fn describe_edge(&self, edge: Edge) -> EdgeInfo {
        self.edge_info(edge, self.graph.target(edge))
    }

    /// An edge with the object that it comes from.
    pub fn describe_retainer(&self, edge: Edge) -> EdgeInfo {
        self.edge_info(edge, self.graph.source(edge))
    }

    fn edge_info(&self, edge: Edge, end: Node) -> EdgeInfo {
        EdgeInfo {
            name: self.graph.label(edge).into(),
            kind: self.graph.link_name(edge).to_owned(),
            node: self.describe(end),
        }
    }

    /// Patterns match names as `masker` shows them.
    pub fn query(&self, query: &ObjectQuery, masker: &Masker, watch: &Watch) -> Result<Vec<Node>> {
        let graph = &self.graph;
        let node_type = query.node_type.as_deref().map(|name| self.type_number(name)).transpose()?;
        let property = query.property_name.as_deref().map(pattern).transpose()?;
        let property = property.map(|pattern| {
            graph.strings.marks(|name| pattern.is_match(name) && pattern.is_match(&masker.show(&name.into())))
        });
        let mut is_named =
            query.class_name.as_deref().map(pattern).transpose()?.map(|name| self.name_test(name, masker));
        let mut nodes = Vec::new();
        for node in graph.nodes() {
            watch.check()?;
            if node_type.is_none_or(|number| usize::from(graph.types[node.at()]) == number)
                && query.retained_size.contains(self.retained_size(node))
                && query.self_size.contains(self.self_size(node))
                && query.is_detached.is_none_or(|wanted| graph.is_detached(node) == wanted)
                && property.as_ref().is_none_or(|names| graph.edges(node).any(|edge| graph.is_marked(edge, names)))
                && is_named.as_mut().is_none_or(|is_named| is_named(node))
            {
                nodes.push(node);
            }
        }
        match query.order {
            NodeOrder::RetainedSize => nodes.sort_by_key(|&node| Reverse(self.retained_size(node))),
            NodeOrder::SelfSize => nodes.sort_by_key(|&node| Reverse(self.self_size(node))),
            NodeOrder::Id => nodes.sort_by_key(|&node| graph.id(node)),
        }
        Ok(nodes)
    }

    fn type_number(&self, name: &str) -> Result<usize> {
        let names: Vec<&str> = self.graph.node_types.iter().map(|(_, name)| name.as_str()).collect();
        let found = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::NoSuchType(name.to_owned(), names.join(", ")))
    }

    fn name_test(&self, pattern: Regex, masker: &Masker) -> impl FnMut(Node) -> bool {
        // The words of a class such as `(compiled code)` describe a type. Only the whole of it selects that class.
        let is_class = |name: &str| match name.starts_with('(') {
            true => name == pattern.as_str(),
            false => pattern.is_match(name) && pattern.is_match(&masker.show(&title_of(name))),
        };
        let classes: Vec<bool> = self.classes.list.iter().map(|class| is_class(&class.name)).collect();
        let (mut ropes, is_about_mask) = (FxHashMap::default(), pattern.as_str().contains(tabscope_reply::MASK));
        move |node| {
            let may_match = |node| is_about_mask || pattern.is_match(&self.name(node));
            let is_match = |node| may_match(node) && pattern.is_match(&masker.show(&self.title(node)));
            classes[self.classes.of(node)]
                || match self.graph.kind(node) {
                    Kind::Concatenated => {
                        *ropes.entry(self.ropes().head(node)).or_insert_with_key(|&head| is_match(head))
                    }
                    _ => is_match(node),
                }
        }
    }
}

fn pattern(text: &str) -> Result<Regex> {
    let build = |source: &str| RegexBuilder::new(source).case_insensitive(true).build();
    build(text).or_else(|_| build(&regex::escape(text))).map_err(|_| Error::PatternTooLong)
}

//! The object graph as the file states it, in columns.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// An object of one snapshot: its position in the file, not its `@id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(crate) u32);

/// A reference between two objects of one snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(pub(crate) u32);

/// Marks an empty cell in a column of positions.
pub(crate) const NONE: u32 = u32::MAX;

impl Node {
    pub(crate) const ROOT: Self = Self(0);

    #[inline]
    pub(crate) fn at(self) -> usize {
        self.0 as usize
    }
}

impl Edge {
    #[inline]
    pub(crate) fn at(self) -> usize {
        self.0 as usize
    }
}

/// The node types that the analysis tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Hidden,
    Array,
    String,
    Object,
    Code,
    Closure,
    RegExp,
    Number,
    Native,
    Synthetic,
    Concatenated,
    Sliced,
    Shape,
    Other,
}

impl Kind {
    pub fn named(name: &str) -> Self {
        match name {
            "hidden" => Self::Hidden,
            "array" => Self::Array,
            "string" => Self::String,
            "object" => Self::Object,
            "code" => Self::Code,
            "closure" => Self::Closure,
            "regexp" => Self::RegExp,
            "number" => Self::Number,
            "native" => Self::Native,
            "synthetic" => Self::Synthetic,
            "concatenated string" => Self::Concatenated,
            "sliced string" => Self::Sliced,
            "object shape" => Self::Shape,
            _ => Self::Other,
        }
    }

    pub fn is_string(self) -> bool {
        matches!(self, Self::String | Self::Concatenated | Self::Sliced)
    }
}

/// The edge types that the analysis tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    Variable,
    Element,
    Property,
    Internal,
    Hidden,
    Shortcut,
    Weak,
    Other,
}

impl Link {
    pub fn named(name: &str) -> Self {
        match name {
            "context" => Self::Variable,
            "element" => Self::Element,
            "property" => Self::Property,
            "internal" => Self::Internal,
            "hidden" => Self::Hidden,
            "shortcut" => Self::Shortcut,
            "weak" => Self::Weak,
            _ => Self::Other,
        }
    }

    /// Whether the edge's label is an index, where others have a name.
    pub fn is_indexed(self) -> bool {
        matches!(self, Self::Element | Self::Hidden)
    }
}

/// Whether a DOM node is part of a document, in the file's encoding.
pub(crate) const ATTACHED: u8 = 1;
pub(crate) const DETACHED: u8 = 2;

/// Every string of the file, end to end.
#[derive(Default)]
pub(crate) struct Strings {
    pub text: String,
    pub ends: Vec<u32>,
}

impl Strings {
    #[inline]
    pub fn get(&self, index: u32) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[index as usize] as usize]
    }

    /// The strings that pass `test`, so that a walk over millions of names tests a bit instead.
    pub fn marks(&self, test: impl Fn(&str) -> bool) -> FixedBitSet {
        let mut marks = FixedBitSet::with_capacity(self.ends.len());
        marks.extend((0..self.ends.len()).filter(|&index| test(self.get(index as u32))));
        marks
    }
}

/// Byte counts in four bytes each, with the rare larger ones aside.
#[derive(Default)]
pub(crate) struct Sizes {
    small: Vec<u32>,
    large: FxHashMap<u32, u64>,
}

impl Sizes {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { small: Vec::with_capacity(capacity), large: FxHashMap::default() }
    }

    #[inline]
    pub fn push(&mut self, bytes: u64) {
        self.small.push(0);
        self.set(Node(self.small.len() as u32 - 1), bytes);
    }

    #[inline]
    pub fn set(&mut self, node: Node, bytes: u64) {
        self.small[node.at()] = bytes.min(NONE.into()) as u32;
        if bytes >= NONE.into() {
            self.large.insert(node.0, bytes);
        }
    }

    #[inline]
    pub fn get(&self, node: Node) -> u64 {
        match self.small[node.at()] {
            NONE => self.large[&node.0],
            bytes => bytes.into(),
        }
    }
}

/// Where a function, or the constructor of an object, is written. Lines and columns count from 0.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub node: u32,
    pub script_id: u32,
    pub line: u32,
    pub column: u32,
}

/// A lexical scope. Those of one script are listed outside in, so a scope's descendants follow it directly.
pub(crate) struct Scope {
    pub script: Node,
    pub id: i64,
    pub depth: u32,
    /// Into `Graph::scope_variables`.
    pub variables: std::ops::Range<usize>,
    /// Into `Graph::scope_uses`.
    pub uses: std::ops::Range<usize>,
}

/// A function that was on the stack when something was allocated. Lines and columns count from 1; 0 is unknown.
pub(crate) struct TracedFunction {
    pub name: u32,
    pub script_name: u32,
    pub line: u32,
    pub column: u32,
}

/// A frame of an allocation stack.
pub(crate) struct TraceFrame {
    pub function: u32,
    pub caller: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub node_types: Vec<(Kind, String)>,
    pub edge_types: Vec<(Link, String)>,
    pub strings: Strings,
    pub extra_native_bytes: u64,

    pub types: Vec<u8>,
    pub names: Vec<u32>,
    pub ids: Vec<u32>,
    pub sizes: Sizes,
    pub dom_states: Vec<u8>,
    /// One more than there are nodes.
    pub first_edges: Vec<u32>,

    pub links: Vec<u8>,
    pub labels: Vec<u32>,
    pub targets: Vec<u32>,

    /// In node order.
    pub locations: Vec<Location>,
    /// Older versions of V8 do not write scopes at all.
    pub has_scopes: bool,
    pub scopes: Vec<Scope>,
    pub scope_variables: Vec<u32>,
    /// The id of the declaring scope, and the variable's slot there.
    pub scope_uses: Vec<(i64, u32)>,
    /// Per node; empty unless allocations were tracked.
    pub trace_ids: Vec<u32>,
    pub trace_frames: FxHashMap<u32, TraceFrame>,
    pub traced_functions: Vec<TracedFunction>,
}

impl Graph {
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + use<> {
        (0..self.len() as u32).map(Node)
    }

    #[inline]
    pub fn kind(&self, node: Node) -> Kind {
        self.node_types[self.types[node.at()] as usize].0
    }

    pub fn type_name(&self, node: Node) -> &str {
        &self.node_types[self.types[node.at()] as usize].1
    }

    #[inline]
    pub fn raw_name(&self, node: Node) -> &str {
        self.strings.get(self.names[node.at()])
    }

    #[inline]
    pub fn id(&self, node: Node) -> u32 {
        self.ids[node.at()]
    }

    #[inline]
    pub fn is_detached(&self, node: Node) -> bool {
        self.dom_states[node.at()] == DETACHED
    }

    #[inline]
    pub fn edges(&self, node: Node) -> impl DoubleEndedIterator<Item = Edge> + ExactSizeIterator + use<> {
        (self.first_edges[node.at()]..self.first_edges[node.at() + 1]).map(Edge)
    }

    #[inline]
    pub fn link(&self, edge: Edge) -> Link {
        self.edge_types[self.links[edge.at()] as usize].0
    }

    pub fn link_name(&self, edge: Edge) -> &str {
        &self.edge_types[self.links[edge.at()] as usize].1
    }

    #[inline]
    pub fn target(&self, edge: Edge) -> Node {
        Node(self.targets[edge.at()])
    }

    pub fn source(&self, edge: Edge) -> Node {
        Node(self.first_edges.partition_point(|&first| first <= edge.0) as u32 - 1)
    }

    /// The edge's name, unless it has an index.
    #[inline]
    pub fn edge_name(&self, edge: Edge) -> Option<&str> {
        (!self.link(edge).is_indexed()).then(|| self.strings.get(self.labels[edge.at()]))
    }

    /// Whether the edge has one of the names in `marks`.
    #[inline]
    pub fn is_marked(&self, edge: Edge, marks: &FixedBitSet) -> bool {
        !self.link(edge).is_indexed() && marks.contains(self.labels[edge.at()] as usize)
    }

    pub fn label(&self, edge: Edge) -> String {
        self.edge_name(edge).map_or_else(|| self.labels[edge.at()].to_string(), str::to_owned)
    }

    pub fn child(&self, node: Node, link: Link, name: &str) -> Option<Node> {
        let edge = self.edges(node).find(|&edge| self.link(edge) == link && self.edge_name(edge) == Some(name))?;
        Some(self.target(edge))
    }

    /// What one of V8's own fields points to.
    pub fn field(&self, node: Node, name: &str) -> Option<Node> {
        self.child(node, Link::Internal, name)
    }

    /// What a property, element or variable holds, past the cell in which V8 may keep it.
    pub fn held_by(&self, edge: Edge) -> Node {
        let target = self.target(edge);
        let is_value = |&node: &Node| !matches!(self.kind(node), Kind::Shape | Kind::Hidden | Kind::Array | Kind::Code);
        let in_cell = || self.edges(target).map(|edge| self.target(edge)).find(is_value);
        self.is_system(target, "system / ContextCell").then(in_cell).flatten().unwrap_or(target)
    }

    /// V8 writes a number or flag field as a node whose `value` is a string.
    pub fn value_of<T: std::str::FromStr>(&self, node: Node, name: &str) -> Option<T> {
        self.raw_name(self.field(self.field(node, name)?, "value")?).parse().ok()
    }

    /// The global objects that the root names, as Node and older versions of Chrome do.
    pub fn user_roots(&self) -> impl Iterator<Item = Node> {
        let children = self.edges(Node::ROOT).map(|edge| self.target(edge));
        children.filter(|&node| self.kind(node) != Kind::Synthetic || self.raw_name(node) == "(Document DOM trees)")
    }

    /// The captured variables of one run of a function or block.
    pub fn is_context(&self, node: Node) -> bool {
        self.is_system(node, "system / Context")
    }

    /// The built-ins and global object of one frame, worker or isolated world.
    pub fn is_native_context(&self, node: Node) -> bool {
        self.is_system(node, "system / NativeContext")
    }

    /// The native context that an object's hidden class was made in.
    pub fn maker(&self, node: Node) -> Option<Node> {
        // It comes after the elements, of which there may be millions.
        let is_map = |&edge: &Edge| self.link(edge) == Link::Internal && self.edge_name(edge) == Some("map");
        let map_of = |node| self.edges(node).rfind(is_map).map(|edge| self.target(edge));
        self.field(map_of(map_of(node)?)?, "native_context").filter(|&context| self.is_native_context(context))
    }

    fn is_system(&self, node: Node, name: &str) -> bool {
        matches!(self.kind(node), Kind::Object | Kind::Native | Kind::Hidden)
            && self.raw_name(node).strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(" / "))
    }

    pub fn location(&self, node: Node) -> Option<Location> {
        let found = self.locations.binary_search_by_key(&node.0, |location| location.node).ok()?;
        Some(self.locations[found])
    }

    /// Everything that `starts` lead to along the edges that `follow` accepts.
    pub fn reach(&self, starts: impl IntoIterator<Item = Node>, follow: impl Fn(Node, Edge) -> bool) -> FixedBitSet {
        let mut reached = FixedBitSet::with_capacity(self.len());
        let mut pending: Vec<Node> = starts.into_iter().filter(|node| !reached.put(node.at())).collect();
        while let Some(node) = pending.pop() {
            for edge in self.edges(node) {
                let target = self.target(edge);
                if !reached.contains(target.at()) && self.link(edge) != Link::Weak && follow(node, edge) {
                    reached.insert(target.at());
                    pending.push(target);
                }
            }
        }
        reached
    }
}

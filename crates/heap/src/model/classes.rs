//! The class of each object: its constructor, its tag, its shape if it is a plain object, or else its type.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::shapes::{Shapes, is_plain_object};
use crate::graph::{Graph, Kind, Node};
use crate::{Result, Watch};

/// Two constructors of one name are two classes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class {
    pub name: String,
    /// Script id, line and column.
    pub constructor: Option<[u32; 3]>,
}

#[derive(Default)]
pub struct Classes {
    pub list: Vec<Class>,
    by_node: Vec<u32>,
    numbers: FxHashMap<Class, u32>,
    shapes: Shapes,
}

impl Classes {
    pub fn assign(graph: &Graph, watch: &Watch) -> Result<Self> {
        Self::assign_with(graph, Shapes::infer(graph), watch)
    }

    /// The classes of another snapshot by the shapes of this one, so that the two can be compared.
    pub fn assign_alike(&self, graph: &Graph, watch: &Watch) -> Result<Self> {
        Self::assign_with(graph, self.shapes.clone(), watch)
    }

    fn assign_with(graph: &Graph, shapes: Shapes, watch: &Watch) -> Result<Self> {
        let mut classes = Self { by_node: Vec::with_capacity(graph.len()), ..Self::default() };
        let mut by_name = FxHashMap::default();
        let mut by_properties: FxHashMap<Vec<u32>, u32> = FxHashMap::default();
        let mut properties = Vec::new();
        let mut locations = graph.locations.iter().peekable();
        for node in graph.nodes() {
            watch.check()?;
            let kind = graph.kind(node);
            let location = std::iter::from_fn(|| locations.next_if(|location| location.node == node.0)).last();
            let constructor = match location {
                Some(at) if kind == Kind::Object => Some([at.script_id, at.line, at.column]),
                _ => None,
            };
            let class = if constructor.is_none() && is_plain_object(graph, node) {
                properties.clear();
                properties.extend(super::shapes::properties(graph, node));
                by_properties.get(&properties).copied().unwrap_or_else(|| {
                    let name = shapes.best_match(graph, &properties).unwrap_or("Object").to_owned();
                    let class = classes.intern(Class { name, constructor });
                    by_properties.insert(properties.clone(), class);
                    class
                })
            } else {
                let name = matches!(kind, Kind::Object | Kind::Native).then(|| graph.names[node.at()]);
                let key = (graph.types[node.at()], name, graph.is_detached(node), constructor);
                let class = || Class { name: class_name(graph, node).into_owned(), constructor };
                *by_name.entry(key).or_insert_with(|| classes.intern(class()))
            };
            classes.by_node.push(class);
        }
        Ok(Self { shapes, ..classes })
    }

    fn intern(&mut self, class: Class) -> u32 {
        *self.numbers.entry(class).or_insert_with_key(|class| {
            self.list.push(class.clone());
            self.list.len() as u32 - 1
        })
    }

    #[inline]
    pub fn of(&self, node: Node) -> usize {
        self.by_node[node.at()] as usize
    }

    pub fn name_of(&self, node: Node) -> &str {
        &self.list[self.of(node)].name
    }
}

/// The class without regard to shapes, which differ from one snapshot to the next.
pub fn class_name(graph: &Graph, node: Node) -> Cow<'_, str> {
    match graph.kind(node) {
        Kind::Hidden => "(system)".into(),
        Kind::Code => "(compiled code)".into(),
        Kind::Closure => "Function".into(),
        Kind::RegExp => "RegExp".into(),
        Kind::Object | Kind::Native => {
            let name = with_dom_state(graph, node);
            // An element's class is its tag without the attributes.
            let tag = if name.starts_with("Detached <") { "Detached ".len() } else { 0 };
            match name[tag..].strip_prefix('<').and_then(|rest| rest.find(' ')) {
                Some(space) => format!("{}>", &name[..=tag + space]).into(),
                None => name,
            }
        }
        _ => format!("({})", graph.type_name(node)).into(),
    }
}

pub fn with_dom_state(graph: &Graph, node: Node) -> Cow<'_, str> {
    let name = graph.raw_name(node);
    if graph.is_detached(node) && graph.kind(node) == Kind::Native {
        format!("Detached {name}").into()
    } else {
        name.into()
    }
}

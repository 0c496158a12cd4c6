//! The page as a model reads it: the accessibility tree of every frame, with stable uids.

mod accessibility;
mod capture;
mod compact;
mod dom;
mod lookup;
mod secrets;
mod uids;
mod views;

use tabscope_model::{Untrusted, phrase};

pub use capture::Snapshots;
pub(crate) use uids::Uids;
pub use views::Change;

const MAX_URL_BYTES: usize = 300;

/// Nodes in reading order; a node's descendants follow it, with a greater depth.
#[derive(Default)]
pub struct Snapshot {
    pub nodes: Vec<Node>,
    document: u64,
    verbose: bool,
    /// The size of the browser's own tree, which is what taking another costs.
    cost: usize,
}

#[derive(Clone, Default)]
pub struct Node {
    pub uid: String,
    /// Empty for text.
    pub role: String,
    name: String,
    attributes: Vec<(&'static str, Option<String>)>,
    pub depth: usize,
    /// It takes clicks or input.
    pub interactive: bool,
    identity: uids::Identity,
    /// For a field, this is about its value; for text within a field, about its name.
    secrecy: Option<secrets::Secrecy>,
}

impl Node {
    pub fn name(&self) -> Untrusted {
        if self.role.is_empty() { self.content(&self.name) } else { (&self.name).into() }
    }

    /// Role and name, in the form that is taken in place of a uid.
    pub fn label(&self) -> Untrusted {
        label(&self.role, self.name())
    }

    pub fn backend_node_id(&self) -> i64 {
        self.identity.backend_node_id
    }

    /// States have no value.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, Option<Untrusted>)> {
        let typed = |name: &str, value: &String| match name {
            "value" => self.content(value),
            "url" => Untrusted::from(value).clip(MAX_URL_BYTES),
            _ => value.into(),
        };
        self.attributes.iter().map(move |(name, value)| (*name, value.as_ref().map(|value| typed(name, value))))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn value(&self) -> Option<Untrusted> {
        self.attribute("value").map(|value| self.content(value))
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_deref().unwrap_or_default())
    }
}

fn label(role: &str, name: impl Into<Untrusted>) -> Untrusted {
    let space = if role.is_empty() { "" } else { " " };
    phrase!("{role}{space}{}", name.into().clip(200).quoted())
}

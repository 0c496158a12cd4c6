//! The page as a model reads it: the accessibility tree of every frame, with stable uids.

mod accessibility;
mod capture;
mod compact;
mod dom;
mod lookup;
mod uids;
mod views;

pub(crate) use accessibility::AxTree;
pub(crate) use uids::Uids;
pub use views::Change;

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
    pub name: String,
    /// States have no value.
    pub attributes: Vec<(&'static str, Option<String>)>,
    pub depth: usize,
    /// It takes clicks or input.
    pub interactive: bool,
    identity: uids::Identity,
}

impl Node {
    /// Role and name, in the form that is taken in place of a uid.
    pub fn label(&self) -> String {
        label(&self.role, &self.name)
    }

    pub fn backend_node_id(&self) -> i64 {
        self.identity.backend_node_id
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_deref().unwrap_or_default())
    }
}

fn label(role: &str, name: &str) -> String {
    format!("{role} {}", serde_json::Value::from(crate::clip(name, 200))).trim_start().to_owned()
}

//! What a finding points at: a place in a script, or an element.

use serde::Serialize;
use tabscope_model::{Reveal, Untrusted};

/// A place in a script: in the original source if a source map covers it. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub function: Untrusted,
    pub url: Untrusted,
    pub line: u32,
    pub column: u32,
    /// The library, or the other site, whose code it is. `None` for the app's own.
    pub package: Option<Untrusted>,
}

impl Code {
    /// Stands for the function of code that is in none.
    pub const TOP_LEVEL: &str = "(top level)";
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    pub backend_node_id: u64,
    pub frame_id: String,
    /// Such as `IMG id='hero'`, where the trace names the node.
    pub label: Option<Untrusted>,
}

impl Element {
    /// False if its label names another tag, as when its node id means another node by now.
    pub fn may_be(&self, tag: &Untrusted) -> bool {
        self.label.as_ref().is_none_or(|label| label.reveal().starts_with(&*tag.reveal()))
    }
}

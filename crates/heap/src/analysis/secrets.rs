//! Marks the names that hold a credential, so that it is masked wherever it turns up and not only beside its name.

use std::collections::HashSet;

use fixedbitset::FixedBitSet;
use tabscope_model::{Reveal, Role, Untrusted, phrase};
use tabscope_reply::{is_credential, is_credential_name};

use crate::Snapshot;
use crate::graph::{Kind, Link, Node};

impl Snapshot {
    /// What an object is called in a reply. The name of a string is its text, which may be a credential.
    pub(crate) fn title(&self, node: Node) -> Untrusted {
        let name = self.name(node);
        match self.graph.kind(node).is_string() && self.secrets.get_or_init(|| self.secret_texts()).contains(&*name) {
            true => Untrusted::with_role(name, Role::Credential),
            false => title_of(&name),
        }
    }

    /// The texts held under a credential's name, and the parts that they were joined from.
    fn secret_texts(&self) -> HashSet<String> {
        let graph = &self.graph;
        let [mut judged, mut telling] = [(); 2].map(|()| FixedBitSet::with_capacity(graph.strings.ends.len()));
        let edges = graph.nodes().flat_map(|node| graph.edges(node));
        let secrets =
            edges.filter(|&edge| matches!(graph.link(edge), Link::Property | Link::Variable)).filter_map(|edge| {
                let label = graph.labels[edge.at()];
                if !judged.put(label as usize) {
                    telling.set(label as usize, is_credential_name(graph.strings.get(label)));
                }
                let value = telling.contains(label as usize).then(|| graph.held_by(edge))?;
                (graph.kind(value).is_string() && is_credential(graph.strings.get(label), &self.name(value)))
                    .then_some(value)
            });
        let is_part =
            |whole, edge| graph.kind(whole) == Kind::Concatenated && graph.kind(graph.target(edge)).is_string();
        let found = graph.reach(secrets, is_part);
        let strings = graph.nodes().filter(|&node| found.contains(node.at()) && graph.kind(node) != Kind::Sliced);
        strings.map(|node| self.name(node).into_owned()).filter(|text| !text.is_empty()).collect()
    }
}

/// A field's name is its start tag, and frameworks copy what is typed into the attribute.
pub(crate) fn title_of(name: &str) -> Untrusted {
    let is_field = name.trim_start_matches("Detached ").starts_with("<input ");
    match name.split_once(" value=\"") {
        // Quotes within the value are not escaped, so nothing after it can be told from it.
        Some((before, rest)) if is_field => {
            phrase!("{} value=\"{}\">", before, Untrusted::with_role(rest.trim_end_matches("\">"), Role::Credential))
        }
        _ => name.into(),
    }
}

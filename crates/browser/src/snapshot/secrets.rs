//! Which values of fields are passwords, and which may be secrets going by their label.

use std::sync::Arc;

use tabscope_model::{Reveal, Role, Untrusted};

use super::Node;

/// Stands for any password, so that a change does not tell of its length.
const BULLET: char = '•';

#[derive(Clone)]
pub(super) enum Secrecy {
    Password,
    Labelled(Arc<str>),
}

impl Node {
    pub(super) fn content(&self, text: &str) -> Untrusted {
        let role = match &self.secrecy {
            Some(Secrecy::Password) => Role::Password,
            Some(Secrecy::Labelled(label)) => Role::Field((**label).into()),
            None => Role::Plain,
        };
        Untrusted::with_role(text, role)
    }
}

/// Marks the fields among `nodes`, and the text within them. `revealed` are the passwords that the page shows.
pub(super) fn mark_fields(nodes: &mut [Node], revealed: &[String]) {
    let mut around: Option<(usize, Secrecy)> = None;
    for node in nodes {
        around.take_if(|(depth, _)| node.depth <= *depth);
        if let Some((_, secrecy)) = around.as_ref().filter(|_| node.role.is_empty()) {
            node.secrecy = Some(secrecy.clone());
            if matches!(secrecy, Secrecy::Password) {
                (node.name, node.identity.name) = (BULLET.into(), None);
            }
        }
        let is_field = matches!(node.role.as_str(), "textbox" | "searchbox" | "spinbutton");
        let Some((_, Some(value))) = node.attributes.iter_mut().find(|(name, _)| *name == "value") else { continue };
        if value.chars().all(|it| it == BULLET) || is_field && revealed.contains(value) {
            (*value, node.secrecy) = (BULLET.into(), Some(Secrecy::Password));
        } else if is_field {
            node.secrecy = Some(Secrecy::Labelled(node.name.as_str().into()));
        }
        around = node.secrecy.clone().map(|secrecy| (node.depth, secrecy)).or(around);
    }
}

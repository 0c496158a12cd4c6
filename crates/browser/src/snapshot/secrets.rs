//! Which values of fields are passwords, and which may be secrets going by their label.

use std::sync::Arc;

use tabscope_model::{Reveal, Role, Untrusted};

use super::Node;

/// Stands for any password, so that a change does not tell of its length.
const BULLET: char = '•';
const MAX_LABEL_BYTES: usize = 40;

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

/// A settings page shows a key as text after its label.
fn may_be_shown_token(label: &str, text: &str) -> bool {
    let is_label = label.len() <= MAX_LABEL_BYTES && label.chars().all(|it| it.is_alphabetic() || " :".contains(it));
    let is_word = || text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    is_label && text.len() >= 20 && is_word() && text.contains(|it: char| it.is_ascii_digit())
}

/// Marks the fields among `nodes`, and the text within them. `revealed` are the passwords that the page shows.
pub(super) fn mark_fields(nodes: &mut [Node], revealed: &[String]) {
    let mut around: Option<(usize, Secrecy)> = None;
    for at in 1..nodes.len() {
        let (label, text) = (&nodes[at - 1].name, &nodes[at].name);
        if nodes[at].role.is_empty() && may_be_shown_token(label, text) {
            nodes[at].secrecy = Some(Secrecy::Labelled(label.as_str().into()));
        }
    }
    for node in nodes {
        around.take_if(|(depth, _)| node.depth <= *depth);
        if let Some((_, secrecy)) = around.as_ref().filter(|_| node.role.is_empty()) {
            node.secrecy = Some(secrecy.clone());
            if matches!(secrecy, Secrecy::Password) {
                (node.name, node.identity.name) = (BULLET.into(), None);
            }
        }
        let is_field = matches!(node.role.as_str(), "textbox" | "spinbutton");
        let Some((_, Some(value))) = node.attributes.iter_mut().find(|(name, _)| *name == "value") else { continue };
        if value.chars().all(|it| it == BULLET) || is_field && revealed.contains(value) {
            (*value, node.secrecy) = (BULLET.into(), Some(Secrecy::Password));
        } else if is_field {
            node.secrecy = Some(Secrecy::Labelled(node.name.as_str().into()));
        }
        around = node.secrecy.clone().map(|secrecy| (node.depth, secrecy)).or(around);
    }
}

//! A node of a snapshot on one line.

use tabscope_browser::snapshot::{Change, Node};
use tabscope_reply::{Untrusted, phrase};

pub fn node_line(node: &Node, max_text: usize) -> Untrusted {
    let head = format!("uid={}{}{}", node.uid, if node.role.is_empty() { "" } else { " " }, node.role);
    let (mut parts, mut words) = (Vec::new(), head);
    let mut add = |words: &mut String, link: &str, text: Untrusted| {
        words.push_str(link);
        parts.extend([std::mem::take(words).into(), text.clip(max_text).quoted()]);
    };
    Some(node.name()).filter(|name| !name.is_empty()).into_iter().for_each(|name| add(&mut words, " ", name));
    for (name, value) in node.attributes() {
        words.extend([" ", name]);
        value.into_iter().for_each(|value| add(&mut words, "=", value));
    }
    parts.into_iter().chain([words.into()]).collect()
}

pub fn change_line(change: &Change, max_text: usize) -> Untrusted {
    match change {
        Change::Added(node) => phrase!("+ {}", node_line(node, max_text)),
        Change::Changed(node) => phrase!("~ {}", node_line(node, max_text)),
        Change::Removed(node, 0) => phrase!("- uid={} {}", &node.uid, node.label()),
        Change::Removed(node, inside) => phrase!("- uid={} {} and {inside} inside it", &node.uid, node.label()),
    }
}

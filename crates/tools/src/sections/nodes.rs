//! A node of a snapshot on one line.

use tabscope_page::snapshot::{Change, Difference, Line, Node};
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

/// At least as many bytes as [`node_line`] gives for a usual uid.
pub fn line_length(line: &Line) -> usize {
    let attribute =
        |(name, value): (&str, Option<Untrusted>)| name.len() + 1 + value.map_or(0, |value| value.len() + 3);
    "uid=10_100  \"\"\n".len() + line.role.len() + line.name().len() + line.attributes().map(attribute).sum::<usize>()
}

pub fn change_line(Change { node, difference }: &Change, max_text: usize) -> Untrusted {
    match difference {
        Difference::Added => phrase!("+ {}", node_line(node, max_text)),
        Difference::Changed => phrase!("~ {}", node_line(node, max_text)),
        Difference::Moved(place) if node.name().is_empty() => {
            phrase!("~ uid={} {} moved {}", &node.uid, node.summary(), place)
        }
        Difference::Moved(place) => phrase!("~ {} moved {}", node_line(node, max_text), place),
        Difference::Removed(0) => phrase!("- uid={} {}", &node.uid, node.summary()),
        Difference::Removed(inside) => phrase!("- uid={} {} and {inside} inside it", &node.uid, node.summary()),
    }
}

/// For a change whose node may be long gone. `None` for a line that has no words.
pub fn unnumbered_change_line(line: &Line, difference: &Difference) -> Option<Untrusted> {
    let is_state =
        |name: &str| matches!(name, "checked" | "disabled" | "expanded" | "invalid" | "pressed" | "selected" | "value");
    let states = line.attributes().filter(|(name, _)| is_state(name)).map(|(name, value)| match value {
        Some(value) => phrase!(" {name}={}", value.clip(100).quoted()),
        None => phrase!(" {name}"),
    });
    let mark = match difference {
        _ if line.name().is_empty() && !line.interactive && !matches!(difference, Difference::Removed(1..)) => {
            return None;
        }
        Difference::Added => "+",
        Difference::Changed | Difference::Moved(_) => "~",
        Difference::Removed(_) => return Some(phrase!("- {}", line.summary())),
    };
    Some(phrase!("{mark} {}{}", line.label(), states.collect::<Untrusted>()))
}

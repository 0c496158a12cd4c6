//! Writes decoded data: values as JSON on one line, and elements as indented markup.

use crate::data::{Data, Element, Part, quoted};

const MAX_INDENT: usize = 16;
/// An error that does not lie within this many bytes is also told first, where no cut reaches it.
const HEAD_BYTES: usize = 2000;

pub fn print(parts: &[Part], errors: &[String]) -> String {
    let mut out = String::new();
    for Part { label, data } in parts {
        if !out.is_empty() {
            out.push('\n');
        }
        let gap = if matches!(data, Data::Element(_)) { '\n' } else { ' ' };
        out.extend(label.iter().map(|label| format!("{label}:{gap}")));
        value(data, 0, &mut out);
    }
    let head = &out[..out.floor_char_boundary(HEAD_BYTES)];
    let unseen = errors.iter().filter(|error| !head.contains(error.as_str()));
    unseen.map(|error| format!("Holds an error: [{error}]\n")).collect::<String>() + &out
}

fn value(data: &Data, indent: usize, out: &mut String) {
    match data {
        Data::Nothing(word) => out.push_str(word),
        Data::Bare(word) => out.push_str(word),
        Data::Text(text) => out.push_str(&quoted(text)),
        Data::Note(words) => out.extend(["[", words, "]"]),
        Data::List(items) => {
            out.push('[');
            for (at, item) in items.iter().enumerate() {
                out.extend((at > 0).then_some(','));
                value(item, indent, out);
            }
            out.push(']');
        }
        Data::Object(fields) => {
            out.push('{');
            for (at, (name, item)) in fields.iter().enumerate() {
                out.extend([if at > 0 { "," } else { "" }, &quoted(name), ":"]);
                value(item, indent, out);
            }
            out.push('}');
        }
        Data::Element(it) if it.name.is_empty() => children(&it.children, indent, out),
        Data::Element(it) => element(it, indent, out),
    }
}

fn element(element: &Element, indent: usize, out: &mut String) {
    out.extend(["<", &element.name]);
    for (name, prop) in &element.props {
        out.extend([" ", name, "="]);
        value(prop, indent, out);
    }
    if element.children.is_empty() {
        return out.push_str("/>");
    }
    out.push('>');
    if are_lines(&element.children) {
        new_line(indent + 1, out);
        children(&element.children, indent + 1, out);
        new_line(indent, out);
    } else {
        children(&element.children, indent, out);
    }
    out.extend(["</", &element.name, ">"]);
}

/// Whether each gets a line. Text keeps its elements beside it, as it reads on the page.
fn are_lines(children: &[Data]) -> bool {
    children.len() > 1 && !children.iter().any(|child| matches!(child, Data::Text(_) | Data::Bare(_)))
}

fn children(children: &[Data], indent: usize, out: &mut String) {
    let are_lines = are_lines(children);
    for (at, child) in children.iter().enumerate() {
        if are_lines && at > 0 {
            new_line(indent, out);
        }
        match child {
            Data::Text(text) => out.push_str(text),
            other => value(other, indent, out),
        }
    }
}

fn new_line(indent: usize, out: &mut String) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent.min(MAX_INDENT)));
}

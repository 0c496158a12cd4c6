//! How a snapshot is written.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use tabscope_page::snapshot::Node;

use crate::prelude::*;
use crate::sections::node_line;

/// Of one name or value in a reply. A subtree of that one node, or a file, has more.
pub const MAX_TEXT: usize = 2000;
/// JSON parsers refuse deep nesting, so deeper nodes are listed at this level.
pub const MAX_NESTING: usize = 50;

#[derive(Default, Serialize)]
pub struct Tree<'a> {
    #[serde(rename = "snapshot", serialize_with = "nested")]
    pub nodes: &'a [&'a Node],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pagination: Option<Pagination>,
    /// The x, y, width and height of each uid.
    #[serde(skip_serializing_if = "HashMap::is_empty")]
    pub boxes: HashMap<String, [i64; 4]>,
    #[serde(skip)]
    pub top: usize,
    #[serde(skip)]
    pub max_text: usize,
    #[serde(skip)]
    pub selected: Option<String>,
}

impl Tree<'_> {
    pub fn render_nodes(&self, out: &mut Text) {
        for node in self.nodes {
            let mark = if self.selected.as_ref() == Some(&node.uid) {
                " [selected in the DevTools Elements panel]"
            } else {
                ""
            };
            let indent = "  ".repeat(node.depth.saturating_sub(self.top).min(MAX_NESTING));
            let place = self.boxes.get(&node.uid).map(|[x, y, width, height]| format!(" box={x},{y},{width},{height}"));
            let place = place.unwrap_or_default();
            out.line(phrase!("{indent}{}{place}{mark}", node_line(node, self.max_text)));
        }
    }
}

impl Section for Tree<'_> {
    const LIST: Option<&'static str> = Some("## Latest page snapshot");

    fn render(&self, out: &mut Text) {
        out.line("## Latest page snapshot");
        if let Some(pagination) = &self.pagination {
            pagination.render(out);
            out.line(format_args!("{TAKE_SNAPSHOT} takes pageIdx, and narrows by query, uid or interactiveOnly."));
        }
        if !self.boxes.is_empty() {
            out.line("A box is x,y,width,height in CSS pixels, from the top left of the viewport.");
        }
        self.render_nodes(out);
        if self.nodes.is_empty() {
            out.line("Nothing matches.");
        }
        if let Some(uid) = self.selected.as_ref().filter(|uid| self.nodes.iter().all(|node| node.uid != **uid)) {
            out.line(format_args!("The element selected in the DevTools Elements panel is uid={uid}."));
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Pass filePath for all of it."
    }
}

/// A page of a snapshot that begins below the root has a root without an id.
fn nested<S: serde::Serializer>(nodes: &&[&Node], serializer: S) -> Result<S::Ok, S::Error> {
    fn siblings(nodes: &mut &[&Node], parent_depth: Option<usize>, nesting: usize) -> Vec<Value> {
        let mut all = Vec::new();
        while let Some((node, rest)) = nodes.split_first().filter(|(node, _)| Some(node.depth) > parent_depth) {
            *nodes = rest;
            let role = if node.role.is_empty() { "StaticText" } else { node.role };
            let name = node.name().clip(MAX_TEXT);
            let texts = [("id", json!(node.uid)), ("role", json!(role)), ("name", json!(name))];
            let value = |value: Option<Untrusted>| value.map_or(true.into(), |value| json!(value.clip(MAX_TEXT)));
            let attributes = node.attributes().map(|(key, it)| (key, value(it)));
            let mut fields: Map<_, _> =
                texts.into_iter().chain(attributes).map(|(key, it)| (key.to_owned(), it)).collect();
            let children =
                if nesting < MAX_NESTING { siblings(nodes, Some(node.depth), nesting + 1) } else { Vec::new() };
            fields.extend((!children.is_empty()).then(|| ("children".into(), children.into())));
            all.push(fields.into());
        }
        all
    }
    match <[Value; 1]>::try_from(siblings(&mut { *nodes }, None, 0)) {
        Ok([root]) => root.serialize(serializer),
        Err(children) => json!({"children": children}).serialize(serializer),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub snapshot_changes: Vec<Untrusted>,
    #[serde(skip)]
    pub left_out: usize,
}

impl Section for Diff {
    fn render(&self, out: &mut Text) {
        out.line("## Changes since the last snapshot (+ new, ~ changed, - gone)");
        self.snapshot_changes.iter().for_each(|line| out.line(line));
        match (self.snapshot_changes.len(), self.left_out) {
            (0, _) => out.line("No text or control has changed."),
            (_, 0) => {}
            (_, more) => {
                out.line(format_args!("... and {more} more. Take a snapshot without diff for the whole page."))
            }
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    pub snapshot_file_path: String,
}

impl Section for Saved {
    fn render(&self, out: &mut Text) {
        out.line(format_args!("Saved snapshot to {}.", self.snapshot_file_path));
    }
}

#[derive(Serialize)]
pub struct Markdown {
    #[serde(rename = "pageText")]
    pub text: Untrusted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pagination: Option<Pagination>,
    #[serde(skip)]
    pub is_filtered: bool,
}

impl Section for Markdown {
    fn render(&self, out: &mut Text) {
        out.line("## Page text");
        self.pagination.iter().for_each(|pagination| pagination.render(out));
        match (self.text.is_empty(), self.is_filtered) {
            (true, true) => out.line("Nothing matches."),
            (true, false) => out.line("No text shows there."),
            (false, _) => out.block("markdown", self.text.clone()),
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Pass filePath for all of it."
    }
}

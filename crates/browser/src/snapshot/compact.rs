//! Shapes one frame's accessibility tree for reading: no wrappers, whole runs of text, nothing said twice.

use std::sync::Arc;

use rustc_hash::{FxHashMap as HashMap, FxHashSet};

use super::Node;
use super::accessibility::NodeMeaning;
use super::dom::{Dom, Reaction};
use super::uids::{Context, Identity};
use crate::cdp::accessibility::{AxNode, AxTree};

/// Deeper nodes are left out. Chrome's own parser stops at 512.
const MAX_DEPTH: usize = 520;

/// Worth a line even without a name.
#[rustfmt::skip]
const STRUCTURE: &[&str] = &[
    "alert", "alertdialog", "article", "banner", "Canvas", "complementary", "contentinfo", "dialog", "form", "grid",
    "heading", "Iframe", "main", "menu", "menubar", "meter", "navigation", "progressbar", "radiogroup", "RootWebArea",
    "row", "search", "status", "table", "tablist", "tabpanel", "toolbar", "tooltip", "tree", "treegrid", "Video", "Audio",
];
const CELLS: &[&str] = &["cell", "columnheader", "gridcell", "rowheader"];
/// Their insides are the browser's, or repeat their value.
const OPAQUE: &[&str] = &["ColorWell", "Date", "DateTime", "InputTime", "slider", "spinbutton"];

#[derive(Default)]
pub(super) struct Draft {
    pub node: Node,
    pub children: Vec<Draft>,
    /// For text, the block that it flows in.
    block: Option<usize>,
    order: Option<usize>,
}

pub(super) struct Shaper<'a> {
    by_id: HashMap<&'a str, &'a AxNode>,
    dom: Dom<'a>,
    missing: HashMap<i64, Vec<i64>>,
    /// The trees of child frames, by their `<iframe>`.
    frames: HashMap<i64, Vec<Draft>>,
    document: u64,
    verbose: bool,
}

pub(super) fn shape(
    tree: &AxTree,
    dom: Dom,
    frames: HashMap<i64, Vec<Draft>>,
    document: u64,
    verbose: bool,
) -> Vec<Draft> {
    let present: FxHashSet<_> = tree.nodes.iter().filter_map(|node| node.backend_node_id).collect();
    let missing = dom.missing_reactors(|node| present.contains(&node));
    let by_id = tree.nodes.iter().map(|node| (node.node_id.as_str(), node)).collect();
    let mut shaper = Shaper { by_id, dom, missing, frames, document, verbose };
    tree.nodes.first().map(|root| shaper.shape(root, 0, 0, false)).unwrap_or_default()
}

impl Shaper<'_> {
    fn shape(&mut self, ax: &AxNode, parent: i64, depth: usize, in_control: bool) -> Vec<Draft> {
        let role = ax.role();
        if role == "InlineTextBox" || depth > MAX_DEPTH || !self.verbose && role == "ListMarker" {
            return Vec::new();
        }
        let id = ax.backend_node_id.unwrap_or(parent);
        if self.dom.is_overlay(id) {
            return Vec::new();
        }
        let in_control_below = in_control || ax.is_control();
        let mut children = Vec::new();
        for child in &ax.child_ids {
            if let Some(child) = self.by_id.remove(child.as_str()) {
                children.extend(self.shape(child, id, depth + 1, in_control_below));
            }
        }
        children.extend(self.frames.remove(&id).unwrap_or_default());
        if !in_control_below && !ax.is_hidden() {
            self.add_missing_reactors(id, &mut children);
        }
        self.finish(ax, id, children, in_control)
    }

    fn add_missing_reactors(&mut self, holder: i64, children: &mut Vec<Draft>) {
        for id in self.missing.remove(&holder).unwrap_or_default() {
            let is_inside = |child: &Draft| child.order.is_some_and(|order| self.dom.holds(id, order));
            if self.dom.reaction(id) == Reaction::Listens
                && children.iter().any(|it| is_inside(it) && it.is_or_holds_control())
            {
                continue;
            }
            let mut draft = self.draft("generic", "", id, id);
            draft.children = children.extract_if(.., |child| is_inside(child)).collect();
            draft.mark_clickable();
            if !self.verbose {
                draft.tidy();
            }
            if draft.node.name.is_empty() && draft.children.is_empty() {
                draft.node.name = self.dom.last_resort_name(id).unwrap_or_default();
            }
            let at = children.iter().position(|child| child.order > draft.order).unwrap_or(children.len());
            children.splice(at..at, if draft.only_wraps_controls() { draft.children } else { vec![draft] });
        }
    }

    fn draft(&self, role: &str, name: &str, id: i64, key: i64) -> Draft {
        let identity = Identity {
            document: self.document,
            backend_node_id: id,
            key,
            name: Some(name.trim().into()),
            context: None,
        };
        let node = Node { role: role.into(), name: name.into(), identity, ..Node::default() };
        Draft { node, children: Vec::new(), block: None, order: self.dom.order(id) }
    }

    /// The node with its children, or only the children if the node says nothing.
    fn finish(&self, ax: &AxNode, id: i64, mut children: Vec<Draft>, in_control: bool) -> Vec<Draft> {
        let role = if ax.ignored { "ignored" } else { ax.role() };
        // Generated content has no DOM node, and stands in for its parent.
        let key = ax.backend_node_id.unwrap_or_else(|| ax.node_id.parse().unwrap_or(-id));
        if matches!(role, "StaticText" | "LineBreak") {
            let mut text = self.draft("", ax.name(), id, key);
            text.block = self.dom.block(id);
            text.node.identity.name.take_if(|_| ax.backend_node_id.is_none());
            return vec![text];
        }
        let clickable = !in_control && !ax.is_control() && self.is_clickable(ax, &children);
        let says_something =
            !ax.ignored && (!ax.name().trim().is_empty() && !role.starts_with("Layout") || STRUCTURE.contains(&role));
        let groups = CELLS.contains(&role) || role == "listitem";
        if !(self.verbose || clickable || ax.is_control() || says_something || groups || ax.is_focused()) {
            let says = |child: &Draft| !child.node.interactive && !child.node.name.trim().is_empty();
            if children.len() <= 12 && children.iter().any(says) && children.iter().any(|child| child.node.interactive)
            {
                let context = context_of(id, &children, true);
                children.iter_mut().for_each(|child| child.set_context(&context));
            }
            return children;
        }
        let role = match role {
            "ignored" if !self.verbose => "generic",
            "generic" if ax.is_editor() => "textbox",
            other => other,
        };
        let mut draft = Draft { children, ..self.draft(role, ax.name().trim(), id, key) };
        (draft.node.attributes, draft.node.interactive) = (ax.attributes(), ax.is_control());
        if clickable {
            draft.mark_clickable();
        }
        if self.verbose {
            return vec![draft];
        }
        if OPAQUE.contains(&role) || ax.is_editor() {
            draft.children.retain(|child| ax.is_editor() && child.node.interactive);
        }
        draft.tidy();
        if draft.node.interactive && draft.node.name.is_empty() && (draft.children.is_empty() || !clickable) {
            draft.node.name = self.dom.last_resort_name(id).unwrap_or_default();
        }
        // An item is a group only if it holds several things; an empty status or alert is none.
        let is_wrapper = role == "listitem" && (draft.children.len() < 2 || !draft.holds_control());
        let is_empty = matches!(role, "status" | "alert" | "heading") && draft.children.is_empty();
        let is_idle = draft.node.name.is_empty() && !clickable && (is_wrapper || is_empty);
        if is_idle || draft.only_wraps_controls() { draft.children } else { vec![draft] }
    }

    fn is_clickable(&self, ax: &AxNode, children: &[Draft]) -> bool {
        match ax.backend_node_id.map_or(Reaction::None, |id| self.dom.reaction(id)) {
            Reaction::None => false,
            _ if ax.is_hidden() => false,
            Reaction::Invites => ax.role() != "LabelText" || !children.iter().any(Draft::is_or_holds_control),
            Reaction::Listens => !children.iter().any(Draft::is_or_holds_control) && children.len() <= 12,
        }
    }
}

fn context_of(row: i64, children: &[Draft], is_guess: bool) -> Option<Arc<Context>> {
    fn collect(children: &[Draft], texts: &mut Vec<String>) {
        for run in children.chunk_by(|a, b| a.is_text() && b.is_text() && a.block == b.block).take(8) {
            // A name of last resort is not the browser's, so it could not be checked later.
            let is_real = run[0].is_text() || run[0].node.identity.name.as_ref().is_some_and(|name| !name.is_empty());
            if run[0].children.is_empty() && is_real {
                texts.push(run.iter().map(|child| child.node.name.as_str()).collect::<String>().trim().to_owned());
            } else if texts.len() < 8 {
                collect(&run[0].children, texts);
            }
        }
    }
    let mut texts = Vec::new();
    collect(children, &mut texts);
    texts.retain(|text| !text.is_empty() && text.len() <= 500);
    texts.truncate(texts.iter().position(|text| text.contains(char::is_alphabetic)).map_or(1, |at| at + 1));
    (!texts.is_empty()).then(|| Arc::new(Context { row, texts, is_guess }))
}

impl Draft {
    /// Stands for a frame that gave no tree.
    pub fn unavailable(document: u64, why: &str) -> Self {
        let identity = Identity { document, ..Identity::default() };
        let attributes = vec![("unavailable", Some(why.into()))];
        Self { node: Node { role: "RootWebArea".into(), attributes, identity, ..Node::default() }, ..Self::default() }
    }

    fn is_text(&self) -> bool {
        self.node.role.is_empty()
    }

    fn holds_control(&self) -> bool {
        self.children.iter().any(Self::is_or_holds_control)
    }

    fn is_or_holds_control(&self) -> bool {
        self.node.interactive || self.holds_control()
    }

    /// A box around controls that adds no words to theirs, whether or not it takes their clicks too.
    fn only_wraps_controls(&self) -> bool {
        let Node { role, name, attributes, .. } = &self.node;
        matches!(role.as_str(), "generic" | "listitem")
            && attributes.iter().all(|(key, _)| *key == "clickable")
            && (self.children.len() == 1 || role == "generic" && !self.children.is_empty())
            && self.children.iter().all(|child| child.node.interactive && (name.is_empty() || child.node.name == *name))
    }

    fn mark_clickable(&mut self) {
        self.node.interactive = true;
        self.node.attributes.push(("clickable", None));
        self.node.attributes.sort();
    }

    fn tidy(&mut self) {
        self.join_text();
        let is_row =
            matches!(self.node.role.as_str(), "row" | "listitem") || self.node.attribute("clickable").is_some();
        let context = if is_row { context_of(self.node.identity.backend_node_id, &self.children, false) } else { None };
        let role = self.node.role.as_str();
        if role == "row" {
            self.flatten_cells();
        } else if CELLS.contains(&role) && !self.children.iter().all(Self::is_text) {
            // Its name only repeats what is in it.
            self.node.name.clear();
        } else if self.node.name.is_empty()
            && self.node.attribute("clickable").is_some()
            && self.children.iter().all(Self::is_text)
        {
            let texts: Vec<_> = self.children.iter().map(|child| child.node.name.as_str()).collect();
            self.node.name = Some(texts.join(" ")).filter(|text| text.len() <= 200).unwrap_or_default();
        }
        self.drop_repeats();
        self.set_context(&context);
    }

    fn set_context(&mut self, context: &Option<Arc<Context>>) {
        if context.is_none() {
            return;
        }
        let is_open = |own: &Arc<Context>| own.is_guess && context.as_ref().is_some_and(|it| !it.is_guess);
        if self.node.interactive && self.node.identity.context.as_ref().is_none_or(is_open) {
            self.node.identity.context = context.clone();
        }
        self.children.iter_mut().for_each(|child| child.set_context(context));
    }

    fn join_text(&mut self) {
        self.children.dedup_by(|next, text| {
            let flows_on = text.is_text() && next.is_text() && text.block.is_some() && text.block == next.block;
            if flows_on && text.node.name.trim().is_empty() {
                std::mem::swap(text, next);
            } else if flows_on {
                text.node.name += &next.node.name;
            }
            flows_on
        });
        self.children.retain_mut(|child| {
            if child.node.name.trim().len() < child.node.name.len() {
                child.node.name = child.node.name.trim().to_owned();
            }
            !child.is_text() || !child.node.name.is_empty()
        });
    }

    /// A row of plain cells is one line. In any other, plain cells are text and the rest give way to what they hold.
    fn flatten_cells(&mut self) {
        let is_cell = |child: &Self| {
            CELLS.contains(&child.node.role.as_str())
                && child.node.attributes.iter().all(|(key, _)| *key == "required" || *key == "readonly")
        };
        self.node.name.clear();
        if self.children.iter().all(|child| is_cell(child) && child.children.is_empty()) {
            self.node.name = self.children.drain(..).map(|cell| cell.node.name).collect::<Vec<_>>().join(" | ");
            return;
        }
        for mut child in std::mem::take(&mut self.children) {
            if is_cell(&child) && child.children.is_empty() {
                child.node = Node { role: String::new(), attributes: Vec::new(), ..child.node };
            } else if is_cell(&child) {
                self.children.append(&mut child.children);
                continue;
            }
            self.children.push(child);
        }
    }

    /// Text that is the name of its parent, or the label of the field next to it.
    fn drop_repeats(&mut self) {
        let (own, is_root) = (&self.node.name, self.node.role == "RootWebArea");
        let has_own_text =
            self.node.interactive || self.node.role == "heading" || CELLS.contains(&self.node.role.as_str());
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let squeezed = std::cell::LazyCell::new(|| squeeze(own));
        let in_parent = |child: &Self| {
            !is_root && (child.node.name == *own || has_own_text && squeezed.contains(&squeeze(&child.node.name)))
        };
        let is_field =
            |it: &&Self| it.node.interactive && !matches!(it.node.role.as_str(), "button" | "link" | "generic");
        let repeats: Vec<bool> = (0..self.children.len())
            .map(|at| {
                let child = &self.children[at];
                let plain = !child.node.name.is_empty()
                    && (child.is_text() || child.node.role == "image" && !child.node.interactive);
                let mut neighbours = [at + 1, at.wrapping_sub(1)].into_iter().filter_map(|at| self.children.get(at));
                plain
                    && (in_parent(child)
                        || self.node.role != "row"
                            && neighbours.any(|it| is_field(&it) && it.node.name == child.node.name))
            })
            .collect();
        let mut repeats = repeats.into_iter();
        self.children.retain(|_| repeats.next() != Some(true));
    }
}

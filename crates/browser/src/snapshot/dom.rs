//! What the accessibility tree does not say: what reacts to clicks, which text runs share a block, and names of last
//! resort.

use compact_str::CompactString;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use crate::cdp::dom_snapshot::{CaptureSnapshot, Document, DomSnapshot, Nodes};

/// The facts of one document.
#[derive(Default)]
pub(super) struct Dom<'a> {
    strings: &'a [CompactString],
    nodes: Option<&'a Nodes>,
    index_of: HashMap<i64, usize>,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    block: usize,
    pointer: bool,
    /// Part of the guide's overlay, which is for people and not of the page.
    overlay: bool,
    reaction: Reaction,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reaction {
    #[default]
    None,
    /// It has a click listener, which may be there only to serve its descendants.
    Listens,
    /// The pointer cursor begins at it.
    Invites,
}

/// [`of_frame`] reads the styles by their place in this list.
pub(super) fn command() -> CaptureSnapshot {
    CaptureSnapshot { computed_styles: vec!["display", "cursor", "visibility"] }
}

/// What the password fields hold. Unlike a script, this reaches into closed shadow roots.
pub(super) fn passwords(snapshot: &DomSnapshot) -> impl Iterator<Item = &str> {
    let text = |index: Option<&i64>| string(&snapshot.strings, index);
    let is_password =
        move |pair: &[i64]| text(pair.first()) == "type" && text(pair.get(1)).eq_ignore_ascii_case("password");
    snapshot.documents.iter().flat_map(move |Document { nodes, .. }| {
        let values = nodes.input_value.index.iter().zip(&nodes.input_value.value);
        let values = values
            .filter(move |(index, _)| nodes.attributes.get(**index).is_some_and(|all| all.chunks(2).any(is_password)));
        values.map(move |(_, value)| text(Some(value))).filter(|value| !value.is_empty())
    })
}

pub(super) fn of_frame<'a>(snapshot: &'a DomSnapshot, frame_id: &str) -> Option<Dom<'a>> {
    let text = |index: Option<&i64>| string(&snapshot.strings, index);
    let Document { nodes, layout, .. } = snapshot.documents.iter().find(|it| text(Some(&it.frame_id)) == frame_id)?;
    let laid_out: HashMap<_, _> = layout.node_index.iter().zip(layout.styles.iter().zip(&layout.bounds)).collect();
    let listens: HashSet<_> = nodes.is_clickable.index.iter().collect();
    let mut facts: Vec<Facts> = Vec::with_capacity(nodes.parent_index.len());
    for (index, parent) in nodes.parent_index.iter().enumerate() {
        let parent = facts.get(*parent as usize).copied().unwrap_or_default();
        let tag = text(nodes.node_name.get(index));
        let is_element = nodes.node_type.get(index) == Some(&1) && !tag.starts_with("::");
        let overlay = parent.overlay || tag.eq_ignore_ascii_case("tabscope-guide");
        let mut own = Facts { reaction: Reaction::None, overlay, ..parent };
        if let Some((styles, bounds)) = laid_out.get(&index).filter(|_| is_element) {
            own.block = if text(styles.first()) == "inline" { parent.block } else { index };
            own.pointer = text(styles.get(1)) == "pointer";
            let shows = text(styles.get(2)) == "visible" && bounds.iter().skip(2).all(|&size| size > 0.0);
            own.reaction = match () {
                () if !shows || overlay || matches!(tag, "HTML" | "BODY" | "IFRAME") => Reaction::None,
                () if own.pointer && !parent.pointer => Reaction::Invites,
                // Every label counts as listening, for its field.
                () if listens.contains(&index) && tag != "LABEL" => Reaction::Listens,
                () => Reaction::None,
            };
        }
        facts.push(own);
    }
    let index_of = nodes.backend_node_id.iter().enumerate().map(|(index, id)| (*id, index)).collect();
    Some(Dom { strings: &snapshot.strings, nodes: Some(nodes), index_of, facts })
}

fn string<'a>(strings: &'a [CompactString], index: Option<&i64>) -> &'a str {
    index.and_then(|index| strings.get(*index as usize)).map_or("", CompactString::as_str)
}

impl Dom<'_> {
    /// Its place in document order.
    pub fn order(&self, node: i64) -> Option<usize> {
        self.index_of.get(&node).copied()
    }

    /// Whether `node` is an ancestor of the one at this place in document order.
    pub fn holds(&self, node: i64, order: usize) -> bool {
        self.order(node).is_some_and(|own| self.ancestors(order).take_while(|it| *it >= own).any(|it| it == own))
    }

    fn ancestors(&self, order: usize) -> impl Iterator<Item = usize> {
        let parent =
            |&index: &usize| self.nodes?.parent_index.get(index).map(|it| *it as usize).filter(|it| *it < index);
        std::iter::successors(parent(&order), parent)
    }

    fn facts(&self, node: i64) -> Option<&Facts> {
        self.facts.get(self.order(node)?)
    }

    pub fn block(&self, node: i64) -> Option<usize> {
        self.facts(node).map(|facts| facts.block)
    }

    pub fn is_overlay(&self, node: i64) -> bool {
        self.facts(node).is_some_and(|facts| facts.overlay)
    }

    pub fn reaction(&self, node: i64) -> Reaction {
        self.facts(node).map_or(Reaction::None, |facts| facts.reaction)
    }

    /// Reacting nodes that the accessibility tree lacks, by their nearest ancestor that it has.
    pub fn missing_reactors(&self, is_present: impl Fn(i64) -> bool) -> HashMap<i64, Vec<i64>> {
        let mut missing: HashMap<i64, Vec<i64>> = HashMap::default();
        let Some(nodes) = self.nodes else { return missing };
        for (index, (facts, &node)) in self.facts.iter().zip(&nodes.backend_node_id).enumerate() {
            if facts.reaction != Reaction::None && !is_present(node) {
                let line = || self.ancestors(index);
                let id = |index: usize| nodes.backend_node_id.get(index).copied().unwrap_or_default();
                // What is hidden on purpose, say behind a modal dialog, stays hidden.
                let hidden = line().any(|it| {
                    self.attribute(it, "aria-hidden") == Some("true") || self.attribute(it, "inert").is_some()
                });
                let holder = line().map(id).find(|&it| is_present(it) || self.reaction(it) == Reaction::Invites);
                holder.filter(|_| !hidden).into_iter().for_each(|holder| missing.entry(holder).or_default().push(node));
            }
        }
        missing
    }

    fn attribute(&self, index: usize, name: &str) -> Option<&str> {
        let pair =
            self.nodes?.attributes.get(index)?.chunks(2).find(|pair| string(self.strings, pair.first()) == name)?;
        Some(string(self.strings, pair.get(1)))
    }

    /// For an element without text: what its markup, or that of the icon in it, says it is.
    pub fn last_resort_name(&self, node: i64) -> Option<String> {
        let (nodes, index) = (self.nodes?, self.order(node)?);
        let inside =
            (index + 1..index + 6).take_while(|it| nodes.parent_index.get(*it).is_some_and(|up| *up >= index as i64));
        let family: Vec<_> = [index].into_iter().chain(inside).collect();
        let first = |names: &[&str]| {
            names.iter().find_map(|name| {
                family.iter().find_map(|it| self.attribute(*it, name).filter(|it| !it.trim().is_empty()))
            })
        };
        let icon_class = || {
            let mut classes =
                family.iter().filter_map(|it| self.attribute(*it, "class")).flat_map(str::split_whitespace);
            let names_icon =
                |class: &&str| ["icon-", "-icon", "fa-", "bi-", "mdi-", "lucide-"].iter().any(|it| class.contains(it));
            classes.rfind(names_icon)
        };
        let name =
            first(&["aria-label", "title", "alt", "placeholder", "data-tooltip", "data-testid", "data-icon", "name"])
                .or_else(icon_class)
                .or_else(|| first(&["xlink:href", "href"])?.strip_prefix('#').filter(|it| !it.is_empty()))
                .or_else(|| first(&["id", "class"]))?;
        let mut characters = name.trim().chars();
        let start: String = characters.by_ref().take(60).collect();
        Some(start + characters.next().map_or("", |_| "…"))
    }
}

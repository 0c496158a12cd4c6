//! The elements of one document, as the page's script last told them.

use std::collections::BTreeSet;

use compact_str::CompactString;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use serde::Deserialize;
use url::Url;

use crate::element::{Child, Details, Element, Look, NodeId};

/// Deeper elements are left out. Chrome's own parser stops at 512.
pub(crate) const MAX_DEPTH: usize = 520;

/// What `readChanges` in the browser crate's `js/mirror/mirror.js` gives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    version: u64,
    pub is_whole: bool,
    document: NodeId,
    top: NodeId,
    title: String,
    url: String,
    base: String,
    is_editable: bool,
    focused: NodeId,
    contents: Vec<Content>,
    states: Vec<State>,
    /// The roots of what is new.
    pub arrivals: Vec<NodeId>,
    /// Style sheets that the page's script may not read.
    pub wanted_sheets: Vec<String>,
}

#[derive(Deserialize)]
struct Content(NodeId, CompactString, Vec<(CompactString, CompactString)>, Vec<Child>);

#[derive(Deserialize)]
struct State(NodeId, u32, #[serde(default)] Option<Box<Details>>);

#[derive(Default)]
pub struct Mirror {
    version: u64,
    elements: HashMap<NodeId, Element>,
    pub(crate) document: NodeId,
    pub(crate) top: NodeId,
    pub(crate) title: String,
    pub(crate) url: String,
    pub(crate) base: Option<Url>,
    pub(crate) is_editable: bool,
    pub(crate) focused: NodeId,
    /// Pairs of a field and one of its labels.
    labels: BTreeSet<(NodeId, NodeId)>,
    dialogs: BTreeSet<NodeId>,
    pub(crate) open_dialogs: Vec<NodeId>,
    pub(crate) blocking_dialogs: Vec<NodeId>,
    /// Those that the browser itself makes modal.
    pub(crate) modals: Vec<NodeId>,
    /// Focusable custom elements without a role in their markup.
    opaque: BTreeSet<NodeId>,
    hosts: BTreeSet<NodeId>,
    listeners: HashSet<NodeId>,
    changed: Changed,
}

/// What has changed since the last outline.
#[derive(Default)]
pub(crate) struct Changed {
    pub is_everything: bool,
    pub elements: HashSet<NodeId>,
}

/// One of the things that an element shows, in order.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Element(NodeId, &'a Element),
    Text(NodeId, &'a str),
    /// With 1 for the text before the content, and 2 for that after it.
    Generated(u8, &'a str),
}

impl Mirror {
    /// What the next update must build on.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn size(&self) -> usize {
        self.elements.len()
    }

    pub fn apply_if_next(&mut self, update: Update) {
        if update.is_whole || update.version == self.version + 1 {
            self.apply(update);
        }
    }

    pub fn apply(&mut self, update: Update) {
        let Update { version, is_whole, document, top, title, url, base, is_editable, focused, .. } = update;
        if is_whole {
            *self = Self { listeners: std::mem::take(&mut self.listeners), ..Self::default() };
            self.elements.reserve(update.contents.len());
        }
        let base = Url::parse(&base).ok();
        self.changed.is_everything |= is_whole || (&self.base, self.is_editable) != (&base, is_editable);
        let (old_top, old_focus) = (self.top, self.focused);
        (self.version, self.document, self.top, self.focused) = (version, document, top, focused);
        (self.title, self.url, self.base, self.is_editable) = (title, url, base, is_editable);
        if old_focus != focused {
            [old_focus, focused].into_iter().for_each(|id| self.note_change(id));
        }
        self.replace_contents(update.contents, old_top);
        for State(id, look, details) in update.states {
            self.unregister(id);
            let Some(element) = self.elements.get_mut(&id) else { continue };
            (element.look, element.details) = (Look::from_bits_truncate(look), details);
            self.register(id);
        }
        let is_open = |id: &&NodeId| self.get(**id).is_some_and(|it| !it.is(Look::UNRENDERED | Look::HIDDEN));
        let open: Vec<_> = self.dialogs.iter().filter(is_open).copied().collect();
        let modals = open.iter().copied().filter(|id| self.get(*id).is_some_and(|it| it.is(Look::MODAL))).collect();
        let blocking = open.iter().copied().filter(|id| self.blocks_the_page(*id)).collect();
        self.changed.is_everything |=
            open != self.open_dialogs || blocking != self.blocking_dialogs || modals != self.modals;
        (self.open_dialogs, self.blocking_dialogs, self.modals) = (open, blocking, modals);
    }

    pub(crate) fn holds_a_control(&self, id: NodeId) -> bool {
        let is_control = |element: &Element| element.is_field() || matches!(element.tag.as_str(), "a" | "button");
        self.subtree(id).skip(1).any(|(_, element)| is_control(element))
    }

    /// Whether an open dialog keeps people from the page: it says so, or it has muted controls that stand beside it.
    fn blocks_the_page(&self, dialog: NodeId) -> bool {
        let siblings = self.lineage(dialog).skip(1).filter_map(|id| self.get(id)).flat_map(Element::child_elements);
        let mut muted = siblings.filter(|id| self.get(*id).is_some_and(|it| it.is_muted() && !it.is(Look::UNRENDERED)));
        self.get(dialog).is_some_and(|it| it.is_true("aria-modal"))
            || muted.any(|id| !self.holds(id, dialog) && self.holds_a_control(id))
    }

    fn replace_contents(&mut self, contents: Vec<Content>, old_top: NodeId) {
        let (mut listed, mut unsure) = (Vec::with_capacity(contents.len()), vec![old_top]);
        for Content(id, tag, attributes, children) in contents {
            self.unregister(id);
            let element = self.elements.entry(id).or_default();
            let old_children = std::mem::replace(&mut element.children, children);
            (element.tag, element.attributes, element.listens) = (tag, attributes, self.listeners.contains(&id));
            for Child(child, _) in old_children {
                if let Some(orphan) = self.elements.get_mut(&child).filter(|it| it.parent == id) {
                    orphan.parent = 0;
                    unsure.push(child);
                }
            }
            self.register(id);
            listed.push(id);
        }
        for &parent in &listed {
            for child in self.get(parent).into_iter().flat_map(Element::child_elements).collect::<Vec<_>>() {
                self.elements.entry(child).and_modify(|child| child.parent = parent);
            }
        }
        self.elements.entry(self.top).and_modify(|top| top.parent = 0);
        for id in unsure.into_iter().chain(listed) {
            if id != self.top && self.get(id).is_some_and(|it| it.parent == 0) {
                self.remove(id);
            }
        }
    }

    fn remove(&mut self, top: NodeId) {
        let mut left = vec![top];
        while let Some(id) = left.pop() {
            self.unregister(id);
            self.listeners.remove(&id);
            let Some(element) = self.elements.remove(&id) else { continue };
            left.extend(element.child_elements().filter(|child| self.get(*child).is_some_and(|it| it.parent == id)));
        }
    }

    /// Enters the element in the lists of those that matter beyond their own place.
    fn register(&mut self, id: NodeId) {
        self.note_change(id);
        let Some(element) = self.elements.get(&id) else { return };
        if element.tag == "dialog" || matches!(element.words("role"), Some("dialog" | "alertdialog")) {
            self.dialogs.insert(id);
        }
        if element.is(Look::HOST) {
            self.hosts.insert(id);
        }
        if element.is(Look::CUSTOM) && element.has("tabindex") && element.attributes.iter().all(|it| it.0 != "role") {
            self.opaque.insert(id);
        }
        if let Some(control) = element.details().control {
            self.labels.insert((control, id));
            self.note_change(control);
        }
    }

    fn unregister(&mut self, id: NodeId) {
        self.note_change(id);
        self.dialogs.remove(&id);
        self.opaque.remove(&id);
        self.hosts.remove(&id);
        if let Some(control) = self.get(id).and_then(|element| element.details().control) {
            self.labels.remove(&(control, id));
            self.note_change(control);
        }
    }

    fn note_change(&mut self, id: NodeId) {
        if !self.changed.is_everything {
            self.changed.elements.insert(id);
        }
    }

    pub(crate) fn take_changed(&mut self) -> Changed {
        std::mem::take(&mut self.changed)
    }

    /// Notes which elements listen for presses. With `is_all`, no others do.
    pub fn set_listeners(&mut self, listening: impl IntoIterator<Item = NodeId>, is_all: bool) {
        let listening: HashSet<_> = listening.into_iter().collect();
        let gone = self.listeners.iter().filter(|id| is_all && !listening.contains(id));
        for id in gone.chain(listening.difference(&self.listeners)).copied().collect::<Vec<_>>() {
            let Some(element) = self.elements.get_mut(&id) else { continue };
            element.listens = self.listeners.insert(id) || !self.listeners.remove(&id);
            self.note_change(id);
        }
    }

    /// The elements that are rendered and whose role only the browser can know.
    pub fn opaque_elements(&self) -> impl Iterator<Item = NodeId> {
        self.opaque.iter().copied().filter(|id| self.get(*id).is_some_and(|it| !it.is(Look::UNRENDERED)))
    }

    /// Gives an element ARIA attributes that its markup lacks.
    pub fn imply(&mut self, id: NodeId, attributes: Vec<(CompactString, CompactString)>) {
        if let Some(element) = self.elements.get_mut(&id).filter(|element| element.implied != attributes) {
            element.implied = attributes;
            self.note_change(id);
        }
    }

    /// The elements at or below `top` that have a shadow root, each with whether that is closed.
    pub fn hosts_within(&self, top: NodeId) -> Vec<(NodeId, bool)> {
        let is_closed = |id: NodeId| self.get(id).is_some_and(|host| host.is(Look::CLOSED_HOST));
        self.hosts.iter().filter(|host| self.holds(top, **host)).map(|host| (*host, is_closed(*host))).collect()
    }

    /// The ids from the root element down to this one.
    pub fn path(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = self.lineage(id).collect();
        path.reverse();
        path
    }

    /// Tells whether an element is `top` or lies within it, as things are now.
    pub fn descendant_test(&self, top: NodeId) -> impl Fn(NodeId) -> bool + use<> {
        let all: HashSet<_> = self.subtree(top).map(|(id, _)| id).collect();
        move |id| all.contains(&id)
    }

    pub fn top(&self) -> NodeId {
        self.top
    }

    pub(crate) fn get(&self, id: NodeId) -> Option<&Element> {
        self.elements.get(&id)
    }

    /// The element and then its ancestors.
    pub(crate) fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let parent = |id: &NodeId| Some(self.get(*id)?.parent).filter(|parent| *parent != 0);
        std::iter::successors(Some(id), parent).take(self.elements.len().max(1))
    }

    pub(crate) fn holds(&self, ancestor: NodeId, id: NodeId) -> bool {
        self.lineage(id).any(|each| each == ancestor)
    }

    /// The element and its descendants, in order.
    pub(crate) fn subtree(&self, top: NodeId) -> impl Iterator<Item = (NodeId, &Element)> {
        let mut left = vec![top];
        let next = move || {
            let (id, element) = std::iter::from_fn(|| left.pop()).find_map(|id| Some((id, self.get(id)?)))?;
            left.extend(element.child_elements().rev());
            Some((id, element))
        };
        std::iter::from_fn(next).take(self.elements.len())
    }

    /// For an element at this depth, counted from 1: what to say in place of the elements within it.
    pub(crate) fn depth_notice(&self, element: &Element, depth: usize) -> Option<String> {
        let is_rendered = |id| self.get(id).is_some_and(|child| !child.is(Look::UNRENDERED));
        let is_cut = depth == MAX_DEPTH && element.child_elements().any(is_rendered);
        is_cut.then(|| format!("nested more than {MAX_DEPTH} deep"))
    }

    pub(crate) fn labels_of(&self, field: NodeId) -> impl Iterator<Item = NodeId> {
        self.labels.range((field, 0)..=(field, NodeId::MAX)).map(|(_, label)| *label)
    }

    pub(crate) fn child_with_tag(&self, element: &Element, tag: &str) -> Option<NodeId> {
        element.child_elements().find(|id| self.get(*id).is_some_and(|child| child.tag == tag))
    }

    /// Children that are all placed by position, as the rows of an editor or a virtual list are, come from top to
    /// bottom.
    pub(crate) fn parts<'a>(&'a self, element: &'a Element) -> Vec<Part<'a>> {
        let Details { before, after, .. } = element.details();
        let child = |Child(id, text): &'a Child| match text {
            Some(text) => Some(Part::Text(*id, text)),
            None => Some(Part::Element(*id, self.get(*id)?)),
        };
        let mut parts: Vec<_> = element.children.iter().filter_map(child).collect();
        let top = |part: &Part| match part {
            Part::Element(_, child) => child.details().top.or(child.is(Look::UNRENDERED).then_some(0.0)),
            Part::Text(_, text) | Part::Generated(_, text) => text.trim().is_empty().then_some(0.0),
        };
        if parts.len() > 1 && parts.iter().all(|part| top(part).is_some()) {
            parts.sort_by(|a, b| top(a).unwrap_or_default().total_cmp(&top(b).unwrap_or_default()));
        }
        parts.splice(..0, before.as_deref().map(|text| Part::Generated(1, text)));
        parts.extend(after.as_deref().map(|text| Part::Generated(2, text)));
        parts
    }

    /// The address that a link leads to.
    pub(crate) fn address(&self, link: &Element) -> Option<String> {
        let href = link.attribute("href").or(link.attribute("xlink:href"))?.trim();
        let leads_nowhere = href == "#" || href.get(..11).is_some_and(|it| it.eq_ignore_ascii_case("javascript:"));
        let resolved = || Url::options().base_url(self.base.as_ref()).parse(href).map_or(href.into(), String::from);
        (!leads_nowhere).then(resolved)
    }
}

//! Turns a mirror into an outline: a line for each thing that says or does something, and none for a wrapper.

use std::sync::Arc;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use crate::element::{Element, Look, NodeId, squeezed};
use crate::line::{Key, Line, Secrecy};
use crate::mirror::{Changed, MAX_DEPTH, Part};
use crate::names::Namer;
use crate::roles::{self, Setting};
use crate::sight::Sight;
use crate::states::Inherited;
use crate::{Frames, Mirror, reuse, unnamed};

/// A smaller subtree is shaped again faster than it is kept.
const MIN_CACHED_NODES: usize = 6;
/// With more lines in it, an element that listens does so for them and not for itself.
const MAX_CLICKABLE_LINES: usize = 12;

/// All that the lines of an element owe to its ancestors.
#[derive(Clone, Copy, Default, PartialEq)]
struct Scope {
    sight: Sight,
    setting: Setting,
    inherited: Inherited,
    block: NodeId,
    flow: NodeId,
    control: Option<Control>,
    is_pointer: bool,
    is_editable: bool,
    in_seen_label: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Control {
    /// A button or a link, which does one thing wherever it is pressed.
    Simple,
    Composite,
}

/// The lines of subtrees that depend on nothing outside them but their scope.
#[derive(Default)]
pub(crate) struct Cache(HashMap<NodeId, (Scope, Lines)>);

type Lines = Box<[Arc<Line>]>;

impl Cache {
    pub fn invalidate(&mut self, changed: Changed, mirror: &Mirror) {
        if changed.is_everything {
            return self.0 = HashMap::default();
        }
        let mut done = HashSet::default();
        for id in changed.elements {
            mirror.lineage(id).take_while(|id| done.insert(*id)).for_each(|id| drop(self.0.remove(&id)));
        }
    }
}

/// An element on its way to becoming lines.
struct Subject<'a> {
    id: NodeId,
    element: &'a Element,
    role: &'static str,
    outer: Scope,
    /// The scope of its children.
    inner: Scope,
}

struct Shaper<'a> {
    mirror: &'a Mirror,
    namer: Namer<'a>,
    document: u64,
    frames: Frames<Arc<Line>>,
    /// `None` for a verbose outline.
    cache: Option<&'a mut Cache>,
    /// The elements being shaped, from the top.
    path: Vec<NodeId>,
    /// The length of the shortest start of `path` whose last element holds all that was read.
    reach: usize,
    lines: Vec<Arc<Line>>,
}

pub(crate) fn outline(
    mirror: &Mirror,
    document: u64,
    frames: Frames<Arc<Line>>,
    cache: Option<&mut Cache>,
) -> Arc<Line> {
    let (namer, path, lines) = (Namer::new(mirror), Vec::new(), Vec::new());
    let mut shaper = Shaper { mirror, namer, document, frames, cache, path, reach: usize::MAX, lines };
    if let Some(top) = mirror.get(mirror.top) {
        shaper.add_element(mirror.top, top, Scope { sight: Sight::at_top(mirror), ..Scope::default() });
    }
    let mut root = Line {
        key: Key { document, node: mirror.document, part: 0 },
        element: mirror.document,
        role: "RootWebArea",
        name: squeezed(&mirror.title),
        attributes: vec![("url", Some(mirror.url[..mirror.url.floor_char_boundary(2000)].into()))],
        is_name_made_up: true,
        ..Line::default()
    };
    let is_verbose = shaper.is_verbose();
    root.children = shaper.lines;
    root.tidy(is_verbose);
    Arc::new(root)
}

impl<'a> Shaper<'a> {
    fn is_verbose(&self) -> bool {
        self.cache.is_none()
    }

    /// Gives about how many nodes it has. It recurses, so it leaves its work to functions that do not.
    fn add_element(&mut self, id: NodeId, element: &'a Element, outer: Scope) -> usize {
        if let Some((_, lines)) = self.cache.as_ref().and_then(|cache| cache.0.get(&id)).filter(|it| it.0 == outer) {
            self.lines.extend(lines.iter().cloned());
            return MIN_CACHED_NODES;
        }
        let Some(subject) = self.enter(id, element, outer) else { return 1 };
        let (start, outer_reach, mut size) = (self.lines.len(), std::mem::replace(&mut self.reach, usize::MAX), 1);
        self.path.push(id);
        for part in self.mirror.parts(element) {
            let before = self.lines.len();
            size += match part {
                Part::Element(id, child) => self.add_element(id, child, subject.inner),
                _ => 1,
            };
            self.add_text(&subject, part, start, before);
        }
        self.add_depth_notice(&subject);
        self.finish(&subject, start);
        self.keep(&subject, start, size);
        self.path.pop();
        self.reach = self.reach.min(outer_reach);
        size
    }

    fn enter(&self, id: NodeId, element: &'a Element, outer: Scope) -> Option<Subject<'a>> {
        if self.path.len() >= MAX_DEPTH {
            return None;
        }
        let mut sight = outer.sight.enter(self.mirror, id, element)?;
        let is_editable =
            element.editing().unwrap_or(outer.is_editable || self.mirror.is_editable && element.tag == "body");
        let role = match outer.setting.role_of(self.mirror, id, element) {
            role if is_editable && !outer.is_editable && !roles::is_control(role) && role != "heading" => "textbox",
            role => role,
        };
        // A styled box to tick, file field or select is a hidden one under a picture.
        let is_stand_in = matches!(element.input_type().as_str(), "checkbox" | "radio" | "file" | "range")
            || element.tag == "select"
            || element.tag == "input" && role == "combobox";
        if is_stand_in && !sight.is_muted && (outer.sight.is_seen() || outer.in_seen_label) {
            sight = sight.made_seen();
        }
        let control = roles::is_control(role).then_some(if matches!(role, "button" | "link") {
            Control::Simple
        } else {
            Control::Composite
        });
        let inner = Scope {
            sight,
            setting: outer.setting.within(self.mirror, element, role),
            inherited: outer.inherited.within(element, role),
            block: if element.is(Look::BLOCK | Look::INLINE_BOX) || element.tag == "text" { id } else { outer.block },
            flow: if element.is(Look::BLOCK) { id } else { outer.flow },
            control: control.or(outer.control),
            is_pointer: element.is(Look::POINTER),
            is_editable,
            in_seen_label: outer.in_seen_label || element.tag == "label" && sight.is_seen(),
        };
        Some(Subject { id, element, role, outer, inner })
    }

    fn keep(&mut self, subject: &Subject, start: usize, size: usize) {
        for source in std::mem::take(&mut self.namer.sources) {
            let common = self.mirror.lineage(source).find_map(|id| self.path.iter().rposition(|each| *each == id));
            self.reach = self.reach.min(common.map_or(0, |at| at + 1));
        }
        if let Some(cache) = self.cache.as_mut()
            && size >= MIN_CACHED_NODES
            && self.reach >= self.path.len()
        {
            cache.0.insert(subject.id, (subject.outer, self.lines[start..].into()));
        }
    }

    fn is_listed(&self, sight: Sight) -> bool {
        let is_spare_copy = sight.is_muted && sight.is_faded;
        !sight.is_covered() && (self.is_verbose() || !sight.is_collapsed() && !is_spare_copy)
    }

    /// The lines from `start` on are the subject's, and those from `before` on came of this part.
    fn add_text(&mut self, subject: &Subject, part: Part, start: usize, before: usize) {
        let Subject { id, element, inner, .. } = *subject;
        let inner = Scope { sight: inner.sight.of_text(element), ..inner };
        let (node, part, text) = match part {
            Part::Text(node, text) if element.draws_text() => (node, 0, element.drawn(text)),
            Part::Generated(part, text) if element.draws_text() => (id, part, element.drawn(text)),
            Part::Element(node, child) if child.tag == "br" && !child.is(Look::UNRENDERED) => (node, 0, "\n".into()),
            Part::Element(node, child) if child.is(Look::BLOCK) && self.lines.len() == before => (node, 0, " ".into()),
            _ => return,
        };
        let follows_text = self.lines[start..].last().is_some_and(|line| line.flow == inner.flow);
        let is_idle_space = text.trim_ascii().is_empty() && element.is(Look::BLOCK) && !follows_text;
        let is_ornament = inner.sight.is_muted && inner.control.is_some() && !text.contains(char::is_alphanumeric);
        if text.is_empty() || is_idle_space || is_ornament || !self.is_listed(inner.sight) {
            return;
        }
        let key = Key { document: self.document, node, part };
        let is_name_made_up = part != 0;
        self.lines.push(Arc::new(Line { key, name: text.into(), is_name_made_up, ..self.blank_line(id, inner) }));
    }

    fn add_depth_notice(&mut self, Subject { id, element, inner, .. }: &Subject) {
        if let Some(why) = self.mirror.depth_notice(element, self.path.len())
            && self.is_listed(inner.sight)
        {
            let (key, attributes) =
                (Key { document: self.document, node: *id, part: 3 }, vec![("unavailable", Some(why))]);
            self.lines.push(Arc::new(Line { key, element: *id, role: "generic", attributes, ..Line::default() }));
        }
    }

    fn blank_line(&self, id: NodeId, Scope { sight, block, flow, .. }: Scope) -> Line {
        let key = Key { document: self.document, node: id, part: 0 };
        let attributes = if sight.is_seen() { Vec::new() } else { vec![("invisible", None)] };
        Line { key, element: id, attributes, is_muted: sight.is_muted, block, flow, ..Line::default() }
    }

    /// Replaces the lines from `start` on, which are those of the children, with the subject's own.
    fn finish(&mut self, subject: &Subject<'a>, start: usize) {
        let Subject { id, element, role, inner, .. } = *subject;
        if role == "Iframe" {
            // A frame changes without its element changing.
            self.reach = 0;
            let frame = self.frames.remove(&id);
            if self.is_listed(inner.sight) && !element.is(Look::HIDDEN) {
                self.lines.extend(frame);
            }
        }
        if element.is(Look::HIDDEN) || !self.is_listed(inner.sight) {
            return;
        }
        let stand_in = self.control_behind(subject);
        let subject = stand_in.as_ref().unwrap_or(subject);
        let is_clickable = self.is_clickable(subject, &self.lines[start..]);
        match self.own_line(subject, is_clickable) {
            Some(mut line) => {
                line.children = self.lines.split_off(start);
                self.complete(subject, line);
            }
            None => reuse::guess_row(&mut self.lines[start..]),
        }
    }

    /// For a label, the box to tick or the file field that is not rendered, and that people work through the label.
    fn control_behind(&mut self, label: &Subject<'a>) -> Option<Subject<'a>> {
        let id = label.element.details().control?;
        self.namer.sources.extend([id].into_iter().chain(self.mirror.labels_of(id)));
        let element =
            self.mirror.get(id).filter(|it| matches!(it.input_type().as_str(), "checkbox" | "radio" | "file"))?;
        let is_shown = |id: &NodeId| self.mirror.get(*id).is_some_and(|it| !it.is(Look::UNRENDERED | Look::HIDDEN));
        let role = label.outer.setting.role_of(self.mirror, id, element);
        let stands_in = !is_shown(&id) && self.mirror.labels_of(id).find(is_shown) == Some(label.id);
        stands_in.then_some(Subject { id, element, role, ..*label })
    }

    fn is_clickable(&self, Subject { element, role, outer, .. }: &Subject, children: &[Arc<Line>]) -> bool {
        let is_surface = matches!(element.tag.as_str(), "html" | "body" | "iframe" | "slot");
        if roles::is_control(role) || is_surface || element.is(Look::EMPTY | Look::HIDES_CONTENT) {
            return false;
        }
        if matches!(*role, "Video" | "Audio") && element.has("controls") {
            return true;
        }
        let holds_control = || children.iter().any(|child| child.is_or_holds_control());
        let is_label = element.details().control.is_some();
        let invites = element.is(Look::POINTER) && !outer.is_pointer && !(is_label && holds_control());
        let is_region = roles::is_structure(role) && !matches!(*role, "article" | "Canvas" | "heading" | "row");
        let listens =
            element.listens && !is_label && !is_region && children.len() <= MAX_CLICKABLE_LINES && !holds_control();
        let is_picture = || children.iter().all(|child| child.is_picture());
        let is_part = || element.details().shape.is_some() || unnamed::names_an_action(element);
        match outer.control {
            Some(Control::Simple) => false,
            Some(Control::Composite) => (listens || invites || is_part()) && is_picture(),
            None => listens || invites || element.is_true("draggable") || outer.is_pointer && is_part() && is_picture(),
        }
    }

    /// `None` for an element that only holds others.
    fn own_line(&mut self, subject: &Subject, is_clickable: bool) -> Option<Line> {
        let Subject { id, element, role, outer, inner } = *subject;
        let is_verbose = self.is_verbose();
        // A control's name has the words of what is in it.
        let is_in_name = outer.control.is_some()
            && !is_clickable
            && !is_verbose
            && (role == "generic" || matches!(element.tag.as_str(), "svg" | "use"));
        let is_decoration = role == "none" || role == "image" && inner.sight.is_muted || is_in_name;
        let name = if is_decoration {
            String::new()
        } else {
            self.namer.name(id, element, role, is_verbose || !roles::is_cell(role))
        };
        let is_group = roles::is_structure(role) || roles::is_cell(role) || role == "listitem";
        let is_focused = self.mirror.focused == id;
        if !(is_verbose || is_clickable || roles::is_control(role) || is_group || is_focused || !name.is_empty()) {
            return None;
        }
        let mut line = self.blank_line(id, Scope { sight: inner.sight, ..outer });
        line.role = match role {
            "none" if is_verbose => "ignored",
            "none" | "LayoutTable" if !is_verbose => "generic",
            "image" if element.tag == "svg" && name.is_empty() && !is_verbose => "generic",
            role => role,
        };
        line.flow = if element.is(Look::BLOCK) { 0 } else { outer.flow };
        line.interactive = is_clickable || roles::is_control(role);
        line.attributes.extend(self.namer.attributes(id, element, role, outer.inherited));
        line.attributes.extend(is_clickable.then_some(("clickable", None)));
        line.attributes.extend(self.namer.description(id, element, &name).map(|text| ("description", Some(text))));
        // An address that is the link's own text is said already.
        line.attributes.retain(|(key, value)| {
            *key != "url" || value.as_deref().map(|url| url.trim_end_matches('/')) != Some(name.trim_end_matches('/'))
        });
        line.attributes.sort();
        line.name = name;
        Some(line)
    }

    fn complete(&mut self, Subject { id, element, role, .. }: &Subject, mut line: Line) {
        let is_verbose = self.is_verbose();
        let holds_text = matches!(*role, "textbox" | "searchbox" | "combobox" | "slider" | "spinbutton");
        if holds_text {
            // The rest repeats its value.
            line.children.retain(|child| child.is_or_holds_control());
        }
        line.tidy(is_verbose);
        let is_described = !line.children.is_empty()
            && (line.has_attribute("clickable") || !holds_text && !roles::is_checkable(role) && *role != "listbox");
        if line.interactive && line.name.is_empty() && !is_described {
            (line.name, line.is_name_made_up) = (self.namer.made_up_name(*id, element, role).unwrap_or_default(), true);
        }
        if element.is(Look::PASSWORD) {
            line.secrecy = Some(Secrecy::Password);
        } else if matches!(*role, "textbox" | "spinbutton") {
            line.secrecy = Some(Secrecy::Labelled(unnamed::secret_label(element, &line.name, line.is_name_made_up)));
        }
        if is_verbose || !line.is_idle() {
            self.lines.push(Arc::new(line));
        } else {
            self.lines.append(&mut line.children);
        }
    }
}

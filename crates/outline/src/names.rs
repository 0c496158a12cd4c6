//! Accessible names, descriptions and values, as the W3C's name computation gives them.

use rustc_hash::FxHashSet;

use crate::Mirror;
use crate::element::{Element, KEPT_SPACE, Look, NodeId, squeezed};
use crate::mirror::Part;
use crate::roles::{self, Setting};

/// Content beyond this is not read for a name.
const MAX_NAME_BYTES: usize = 10_000;
const MAX_NAME_DEPTH: usize = 60;

pub(crate) struct Namer<'a> {
    pub mirror: &'a Mirror,
    /// The elements that were read, other than the named ones and their descendants.
    pub sources: Vec<NodeId>,
    /// The labels and referenced elements that the current name has used, and does not use again.
    used: FxHashSet<NodeId>,
}

#[derive(Clone, Copy, Default)]
struct Walk {
    /// The element being named, which is no part of its own label.
    subject: NodeId,
    /// The walk has followed a reference such as `aria-labelledby`. It takes all content, and follows no other.
    is_referenced: bool,
    /// The walk began at something hidden, so all within it counts.
    takes_hidden: bool,
    depth: usize,
}

impl<'a> Namer<'a> {
    pub fn new(mirror: &'a Mirror) -> Self {
        Self { mirror, sources: Vec::new(), used: FxHashSet::default() }
    }

    fn begin(&mut self, subject: NodeId) -> Walk {
        self.used.clear();
        Walk { subject, ..Walk::default() }
    }

    pub fn name(&mut self, id: NodeId, element: &Element, role: &str, from_content: bool) -> String {
        let walk = self.begin(id);
        if let Some(name) = self.given_name(id, element, walk) {
            return name;
        }
        let mut content = String::new();
        if from_content && roles::is_named_by_content(role) {
            self.add_content(element, walk, &mut content);
        }
        [content.as_str()]
            .into_iter()
            .chain(hint(element))
            .map(squeezed)
            .find(|name| !name.is_empty())
            .unwrap_or_default()
    }

    pub fn description(&mut self, id: NodeId, element: &Element, name: &str) -> Option<String> {
        let walk = Walk { is_referenced: true, ..self.begin(id) };
        let given = self.text_of_all(element.details().described_by.iter().copied(), walk);
        let own = || ["aria-description", "title"].into_iter().find_map(|name| element.words(name)).map(squeezed);
        given.or_else(own).filter(|description| description != name)
    }

    /// What an element would give to a name around it.
    pub fn text_of(&mut self, id: NodeId) -> Option<String> {
        let walk = Walk { is_referenced: true, ..self.begin(0) };
        self.text_of_all([id], walk)
    }

    /// The name that an attribute, a label or a caption gives.
    fn given_name(&mut self, id: NodeId, element: &Element, walk: Walk) -> Option<String> {
        let mirror = self.mirror;
        let references = if walk.is_referenced { &[] } else { &element.details().labelled_by[..] };
        let name = self.text_of_all(references.iter().copied(), Walk { is_referenced: true, ..walk });
        let name = name.or_else(|| element.words("aria-label").map(squeezed)).filter(|name| !name.is_empty());
        let name = name.or_else(|| self.text_of_labels(id, walk));
        if name.is_some() {
            return name;
        }
        let value = element.details().value.as_deref();
        let caption = |namer: &mut Self, tag| {
            let mut text = String::new();
            let caption = mirror.get(mirror.child_with_tag(element, tag)?)?;
            namer.add_content(caption, Walk { takes_hidden: tag == "title", ..walk }, &mut text);
            Some(text)
        };
        let name = match (element.tag.as_str(), element.input_type().as_str()) {
            ("img" | "area", _) => element.words("alt").map(String::from),
            (_, "image") => Some(element.words("alt").or(value).or(element.words("title")).unwrap_or("Submit").into()),
            (_, "submit") => Some(element.drawn(value.unwrap_or("Submit")).into()),
            (_, "reset") => Some(element.drawn(value.unwrap_or("Reset")).into()),
            (_, "button") => value.map(|value| element.drawn(value).into()),
            (_, "file") => Some(if element.has("multiple") { "Choose Files" } else { "Choose File" }.into()),
            ("option" | "optgroup", _) => element.words("label").map(String::from),
            ("details", _) if mirror.child_with_tag(element, "summary").is_none() => Some("Details".into()),
            ("fieldset", _) => caption(self, "legend"),
            ("table", _) => caption(self, "caption").or(element.words("summary").map(String::from)),
            ("a", _) => caption(self, "title").or(element.words("xlink:title").map(String::from)),
            _ => caption(self, "title").or_else(|| element.details().copied_title.clone()),
        };
        name.map(|name| squeezed(&name)).filter(|name| !name.is_empty())
    }

    fn text_of_labels(&mut self, field: NodeId, walk: Walk) -> Option<String> {
        let mirror = self.mirror;
        self.sources.extend(mirror.labels_of(field));
        let is_shown = |id: &NodeId| mirror.get(*id).is_some_and(|label| !label.is(Look::UNRENDERED | Look::HIDDEN));
        let labels: Vec<_> = mirror.labels_of(field).filter(|id| is_shown(id) && !self.used.contains(id)).collect();
        self.text_of_all(labels, Walk { subject: field, ..walk })
    }

    fn text_of_all(&mut self, ids: impl IntoIterator<Item = NodeId>, walk: Walk) -> Option<String> {
        if walk.depth >= MAX_NAME_DEPTH {
            return None;
        }
        let mut text = String::new();
        for id in ids {
            self.sources.push(id);
            let Some(element) = self.mirror.get(id) else { continue };
            let takes_hidden = element.is(Look::UNRENDERED | Look::HIDDEN) || element.is_muted();
            self.used.insert(id);
            self.add(id, element, Walk { takes_hidden, ..walk }, &mut text);
            text.push(' ');
        }
        Some(squeezed(&text)).filter(|text| !text.is_empty())
    }

    fn add_content(&mut self, element: &Element, walk: Walk, out: &mut String) {
        let is_shown = walk.takes_hidden && !element.is(Look::ICON_FONT) || element.draws_text();
        for part in self.mirror.parts(element) {
            match part {
                _ if out.len() > MAX_NAME_BYTES => break,
                Part::Text(_, text) | Part::Generated(_, text) if is_shown => *out += &element.drawn(text),
                Part::Element(_, child) if !walk.takes_hidden && (child.is(Look::UNRENDERED) || child.is_muted()) => {
                    out.extend(child.is(Look::BLOCK).then_some(' '));
                }
                Part::Element(id, child) if id == walk.subject && (child.is_field() || !walk.is_referenced) => {
                    out.push(' ')
                }
                Part::Element(id, _) if !walk.is_referenced && self.used.contains(&id) => out.push(' '),
                Part::Element(id, child) if walk.depth < MAX_NAME_DEPTH => self.add(id, child, walk, out),
                _ => {}
            }
        }
    }

    /// Adds what an element gives to a name that it is part of.
    fn add(&mut self, id: NodeId, element: &Element, walk: Walk, out: &mut String) {
        let walk = Walk { depth: walk.depth + 1, ..walk };
        let role = Setting::default().role_of(self.mirror, id, element);
        let is_shown = walk.takes_hidden || !element.is(Look::HIDDEN);
        if element.details().control.is_some() {
            self.used.insert(id);
        }
        if let Some(own) = (is_shown && role != "none").then(|| self.own_words(id, element, role, walk)).flatten() {
            return out.extend([" ", &own, " "]);
        }
        let is_apart = element.is(Look::BLOCK | Look::INLINE_BOX | Look::UNRENDERED | Look::TRANSPARENT)
            || element.tag == "br"
            || roles::is_control(role) && role != "link";
        out.extend(is_apart.then_some(' '));
        let start = out.len();
        let is_closed = !walk.is_referenced && roles::keeps_its_content(element, role);
        if !is_closed && !matches!(element.tag.as_str(), "select" | "title" | "desc") {
            self.add_content(element, walk, out);
        }
        let has_hint = walk.is_referenced || element.has("tabindex") || roles::takes_a_name(role);
        if is_shown
            && has_hint
            && let Some(hint) = hint(element)
            && out[start..].trim().is_empty()
        {
            out.extend([" ", hint, " "]);
        }
        out.extend(is_apart.then_some(' '));
    }

    /// What stands for an element's content. A field gives its value to the names of others, and its label to its own.
    fn own_words(&mut self, id: NodeId, element: &Element, role: &str, walk: Walk) -> Option<String> {
        let gives_value = !element.is(Look::PASSWORD) && role != "button";
        let value = |namer: &Self| if gives_value { namer.value(id, element, role) } else { None };
        if id == walk.subject {
            let typed = |namer: &Self| hint(element).map(String::from).or_else(|| value(namer));
            let is_typed_into = matches!(element.tag.as_str(), "input" | "textarea");
            return self.given_name(id, element, walk).or_else(|| is_typed_into.then(|| typed(self))?);
        }
        let held = if role == "listbox" { self.chosen_options(id, walk) } else { value(self) };
        held.or_else(|| self.given_name(id, element, walk))
    }

    fn chosen_options(&mut self, list: NodeId, walk: Walk) -> Option<String> {
        let is_chosen = |it: &Element| it.tag == "option" && it.is(Look::CHECKED) || it.is_true("aria-selected");
        let options = self.mirror.subtree(list).skip(1).filter(|(_, it)| is_chosen(it));
        let unused: Vec<_> = options.map(|(id, _)| id).filter(|id| self.used.insert(*id)).collect();
        self.text_of_all(unused, walk)
    }

    /// What a field or a range holds.
    pub fn value(&self, id: NodeId, element: &Element, role: &str) -> Option<String> {
        let own = element.details().value.clone();
        let value = match role {
            _ if element.is(Look::PASSWORD) => Some(crate::line::BULLET.into()),
            "button" if element.input_type() == "file" => {
                own.filter(|it| !it.is_empty()).or(Some("No file chosen".into()))
            }
            "combobox" if element.tag == "select" => {
                let (id, chosen) = self.mirror.subtree(id).find(|(_, option)| option.is(Look::CHECKED))?;
                let walk = Walk { is_referenced: true, takes_hidden: true, ..Walk::default() };
                let mut text = String::new();
                Self::new(self.mirror).add(id, chosen, walk, &mut text);
                Some(squeezed(&text))
            }
            "slider" | "spinbutton" | "progressbar" | "meter" | "scrollbar" | "separator" => {
                ["aria-valuetext", "aria-valuenow"]
                    .into_iter()
                    .find_map(|it| element.words(it))
                    .map(String::from)
                    .or(own)
            }
            "Audio" | "ColorWell" | "Date" | "DateTime" | "InputTime" | "Video" => own,
            "textbox" | "searchbox" | "combobox" if element.is_field() => own,
            "textbox" | "searchbox" => Some(self.edited_text(element)),
            "combobox" => Some(squeezed(&self.edited_text(element))),
            _ => None,
        };
        value.filter(|value| !value.is_empty())
    }

    /// The lines of a rich editor.
    pub fn edited_text(&self, editor: &Element) -> String {
        fn add(mirror: &Mirror, element: &Element, depth: usize, out: &mut String) {
            let end_line = |out: &mut String| out.extend((!out.is_empty() && !out.ends_with('\n')).then_some('\n'));
            for part in mirror.parts(element) {
                match part {
                    Part::Text(_, text) if element.draws_text() => {
                        let is_line_start = out.is_empty() || out.ends_with('\n');
                        let text = element.drawn(text);
                        *out += if is_line_start { text.trim_start_matches(' ') } else { &text };
                    }
                    Part::Element(_, child) if child.is(Look::UNRENDERED) || child.is_muted() => {}
                    Part::Element(_, child) if child.tag == "br" => out.push('\n'),
                    Part::Element(_, child) if depth < MAX_NAME_DEPTH && child.words("role") != Some("listbox") => {
                        child.is(Look::BLOCK).then(|| end_line(out));
                        add(mirror, child, depth + 1, out);
                        child.is(Look::BLOCK).then(|| end_line(out));
                    }
                    _ => {}
                }
            }
        }
        let mut text = String::new();
        add(self.mirror, editor, 0, &mut text);
        text.trim_end_matches([' ', '\n']).replace(KEPT_SPACE, " ")
    }
}

/// The last resort of a name. An image whose `alt` is empty has none on purpose.
fn hint(element: &Element) -> Option<&str> {
    let is_decoration = element.tag == "img" && element.attribute("alt") == Some("");
    if is_decoration {
        return None;
    }
    ["title", "placeholder", "aria-placeholder"].into_iter().find_map(|name| element.words(name))
}

//! Accessible names, descriptions and values, as the W3C's name computation gives them.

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
}

#[derive(Clone, Copy)]
struct Walk {
    /// The element being named, which is no part of its own label.
    subject: NodeId,
    follows_references: bool,
    /// The walk began at something hidden, so all within it counts.
    takes_hidden: bool,
    depth: usize,
}

impl<'a> Namer<'a> {
    pub fn new(mirror: &'a Mirror) -> Self {
        Self { mirror, sources: Vec::new() }
    }

    pub fn name(&mut self, id: NodeId, element: &Element, role: &str, from_content: bool) -> String {
        let walk = Walk { subject: id, follows_references: true, takes_hidden: false, depth: 0 };
        if let Some(name) = self.given_name(id, element, walk) {
            return name;
        }
        let mut content = String::new();
        if from_content && roles::is_named_by_content(role) {
            self.add_content(element, walk, &mut content);
        }
        let hints = ["title", "placeholder", "aria-placeholder"].into_iter().filter_map(|name| element.words(name));
        [content.as_str()].into_iter().chain(hints).map(squeezed).find(|name| !name.is_empty()).unwrap_or_default()
    }

    pub fn description(&mut self, id: NodeId, element: &Element, name: &str) -> Option<String> {
        let given = self.text_of_all(element.details().described_by.iter().copied(), id, false);
        let own = || ["aria-description", "title"].into_iter().find_map(|name| element.words(name)).map(squeezed);
        given.or_else(own).filter(|description| description != name)
    }

    /// What an element would give to a name around it.
    pub fn text_of(&mut self, id: NodeId) -> Option<String> {
        self.text_of_all([id], 0, false)
    }

    /// The name that an attribute, a label or a caption gives.
    fn given_name(&mut self, id: NodeId, element: &Element, walk: Walk) -> Option<String> {
        let mirror = self.mirror;
        let references = element.details().labelled_by.iter().copied().filter(|_| walk.follows_references);
        let name = self.text_of_all(references, 0, false).or_else(|| element.words("aria-label").map(squeezed));
        let name = name
            .filter(|name| !name.is_empty())
            .or_else(|| walk.follows_references.then(|| self.text_of_all(mirror.labels_of(id), id, true)).flatten());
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
            _ => caption(self, "title"),
        };
        name.map(|name| squeezed(&name)).filter(|name| !name.is_empty())
    }

    fn text_of_all(
        &mut self,
        ids: impl IntoIterator<Item = NodeId>,
        subject: NodeId,
        are_labels: bool,
    ) -> Option<String> {
        let mut text = String::new();
        for id in ids {
            self.sources.push(id);
            let Some(element) = self.mirror.get(id) else { continue };
            let takes_hidden = element.is(Look::UNRENDERED | Look::HIDDEN) || element.is_muted();
            if !(are_labels && element.is(Look::UNRENDERED | Look::HIDDEN)) {
                let walk = Walk { subject, follows_references: false, takes_hidden, depth: 0 };
                self.add(id, element, walk, &mut text);
                text.push(' ');
            }
        }
        Some(squeezed(&text)).filter(|text| !text.is_empty())
    }

    fn add_content(&mut self, element: &Element, walk: Walk, out: &mut String) {
        let is_shown = walk.takes_hidden && !element.is(Look::ICON_FONT) || element.draws_text();
        for part in self.mirror.parts(element) {
            match part {
                _ if out.len() > MAX_NAME_BYTES => break,
                Part::Text(_, text) | Part::Generated(_, text) if is_shown => *out += &element.drawn(text),
                Part::Element(_, child) if !walk.takes_hidden && (child.is(Look::UNRENDERED) || child.is_muted()) => {}
                Part::Element(id, child) if walk.depth < MAX_NAME_DEPTH && id != walk.subject => {
                    self.add(id, child, Walk { depth: walk.depth + 1, ..walk }, out);
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, id: NodeId, element: &Element, walk: Walk, out: &mut String) {
        let role = Setting::default().role_of(self.mirror, id, element);
        let is_shown = walk.takes_hidden || !element.is(Look::HIDDEN);
        let is_apart =
            element.is(Look::BLOCK | Look::INLINE_BOX | Look::UNRENDERED | Look::TRANSPARENT) || element.tag == "br";
        let value = || self.value(id, element, role).filter(|_| !element.is(Look::PASSWORD) && role != "button");
        let own = is_shown.then(value).flatten();
        if let Some(own) = own.or_else(|| (is_shown && role != "none").then(|| self.given_name(id, element, walk))?) {
            return out.extend([" ", &own, " "]);
        }
        out.extend(is_apart.then_some(' '));
        let start = out.len();
        let is_closed = walk.depth > 0 && walk.follows_references && roles::is_container(role) && element.tag != "g";
        if !is_closed && !matches!(element.tag.as_str(), "select" | "title" | "desc") {
            self.add_content(element, walk, out);
        }
        if let Some(title) = element.words("title").filter(|_| is_shown && out[start..].trim().is_empty()) {
            out.extend([" ", title, " "]);
        }
        out.extend(is_apart.then_some(' '));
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
                let walk = Walk { subject: 0, follows_references: false, takes_hidden: true, depth: 1 };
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

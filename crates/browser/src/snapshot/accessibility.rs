//! The browser's accessibility nodes, and what of them is worth saying.

use crate::cdp::accessibility::{AxNode, AxProperty, AxTree, AxValue};

/// More than is shown, so that a token which lies across the cut is seen whole.
const MAX_KEPT_URL_BYTES: usize = 2000;

#[rustfmt::skip]
const CONTROLS: &[&str] = &[
    "button", "checkbox", "ColorWell", "combobox", "Date", "DateTime", "DisclosureTriangle", "DisclosureTriangleGrouped",
    "InputTime", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "radio", "searchbox",
    "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
];

pub(super) trait TreeText {
    /// Whether `text` is the name of a node, or the whole of a run of text nodes.
    fn has_text(&self, text: &str) -> bool;
    fn first_text(&self) -> String;
}

impl TreeText for AxTree {
    fn has_text(&self, text: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let (wanted, runs): (_, Vec<_>) = (squeeze(text), texts(self).map(squeeze).collect());
        let spells = |start: usize| {
            let mut rests = runs[start..]
                .iter()
                .scan(wanted.as_str(), |rest, run| rest.strip_prefix(run.as_str()).inspect(|left| *rest = left));
            rests.any(str::is_empty)
        };
        (0..runs.len()).any(spells) || self.nodes.iter().any(|node| squeeze(node.name()) == wanted)
    }

    fn first_text(&self) -> String {
        texts(self).take(3).map(str::trim).collect::<Vec<_>>().join(" ")
    }
}

fn texts(tree: &AxTree) -> impl Iterator<Item = &str> {
    tree.nodes.iter().filter(|node| !node.ignored && node.role() == "StaticText").map(AxNode::name)
}

fn non_empty(value: &AxValue) -> Option<&str> {
    Some(value.text()).filter(|text| !text.is_empty())
}

pub(super) trait NodeMeaning {
    /// Out of a person's reach, not merely dull.
    fn is_hidden(&self) -> bool;
    fn is_focused(&self) -> bool;
    /// The root of a text field or of a rich editor.
    fn is_editor(&self) -> bool;
    fn is_control(&self) -> bool;
    /// In the order of their names, which is the order that scripts know from chrome-devtools-mcp.
    fn attributes(&self) -> Vec<(&'static str, Option<String>)>;
}

impl NodeMeaning for AxNode {
    fn is_hidden(&self) -> bool {
        let hides =
            |reason: &str| ["active", "inert", "not", "ariaHiddenSubtree"].iter().any(|it| reason.starts_with(it));
        self.ignored_reasons.iter().any(|reason| hides(&reason.name))
    }

    fn is_focused(&self) -> bool {
        self.is("focused") && self.role() != "RootWebArea"
    }

    fn is_editor(&self) -> bool {
        self.property("editable").is_some() && (self.is("focusable") || self.is("disabled")) && self.role() != "link"
    }

    fn is_control(&self) -> bool {
        !self.ignored && (CONTROLS.contains(&self.role()) || self.is_editor())
    }

    fn attributes(&self) -> Vec<(&'static str, Option<String>)> {
        let mut all = Vec::new();
        let mut value = non_empty(&self.value);
        for AxProperty { name, value: property } in &self.properties {
            let Some(text) = non_empty(property) else { continue };
            let (state, set) = (|name| (name, None), text != "false");
            match name.as_str() {
                "disabled" if set => all.extend([state("disableable"), state("disabled")]),
                "focused" if self.is_focused() => all.extend([state("focusable"), state("focused")]),
                "expanded" => all.extend([state("expandable")].into_iter().chain(set.then_some(state("expanded")))),
                "hasPopup" if set => all.push(("haspopup", Some(text.into()))),
                "level" if matches!(self.role(), "heading" | "treeitem") => all.push(("level", Some(text.into()))),
                "url" if self.role() != "image" => all.push(("url", Some(crate::clip(text, MAX_KEPT_URL_BYTES)))),
                "valuemin" | "valuemax" if text == "0" && self.role() == "spinbutton" => {}
                "valuetext" => value = Some(text),
                other if set => {
                    let states = [
                        "busy",
                        "checked",
                        "modal",
                        "multiline",
                        "multiselectable",
                        "pressed",
                        "readonly",
                        "required",
                        "selected",
                    ];
                    let valued = ["autocomplete", "invalid", "keyshortcuts", "roledescription", "valuemax", "valuemin"];
                    all.extend(
                        states.iter().find(|it| **it == other).map(|it| (*it, (text == "mixed").then(|| text.into()))),
                    );
                    all.extend(valued.iter().find(|it| **it == other).map(|it| (*it, Some(text.into()))));
                }
                _ => {}
            }
        }
        all.extend(value.map(|value| ("value", Some(value.into()))));
        all.extend(
            non_empty(&self.description).filter(|it| *it != self.name()).map(|it| ("description", Some(it.into()))),
        );
        all.sort();
        all
    }
}

//! The browser's accessibility nodes, and what of them is worth saying.

use compact_str::{CompactString, ToCompactString};
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Deserialize, Default)]
pub(crate) struct AxTree {
    pub nodes: Vec<AxNode>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct AxNode {
    pub node_id: CompactString,
    pub ignored: bool,
    ignored_reasons: Vec<AxProperty>,
    role: AxValue,
    name: AxValue,
    description: AxValue,
    value: AxValue,
    properties: Vec<AxProperty>,
    pub child_ids: Vec<CompactString>,
    #[serde(rename = "backendDOMNodeId")]
    pub backend_node_id: Option<i64>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct AxValue {
    #[serde(deserialize_with = "as_text")]
    value: CompactString,
}

/// Most values are short, and a large page has a hundred thousand, so they are kept without an allocation each.
fn as_text<'de, D: Deserializer<'de>>(value: D) -> Result<CompactString, D::Error> {
    struct AsText;
    impl<'de> Visitor<'de> for AsText {
        type Value = CompactString;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("any value")
        }
        fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
            Ok(text.into())
        }
        fn visit_bool<E>(self, state: bool) -> Result<Self::Value, E> {
            Ok(state.to_compact_string())
        }
        fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
            Ok(number.to_compact_string())
        }
        fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
            Ok(number.to_compact_string())
        }
        /// The browser keeps numbers in single precision.
        fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
            Ok((number as f32).to_string().into())
        }
        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(CompactString::default())
        }
        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            IgnoredAny.visit_seq(items).map(|_| CompactString::default())
        }
        fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
            IgnoredAny.visit_map(fields).map(|_| CompactString::default())
        }
    }
    value.deserialize_any(AsText)
}

#[derive(Deserialize)]
struct AxProperty {
    name: CompactString,
    value: AxValue,
}

/// More than is shown, so that a token which lies across the cut is seen whole.
const MAX_KEPT_URL_BYTES: usize = 2000;

#[rustfmt::skip]
const CONTROLS: &[&str] = &[
    "button", "checkbox", "ColorWell", "combobox", "Date", "DateTime", "DisclosureTriangle", "DisclosureTriangleGrouped",
    "InputTime", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "radio", "searchbox",
    "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
];

impl AxTree {
    /// Whether `text` is the name of a node, or the whole of a run of text nodes.
    pub fn has_text(&self, text: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let (wanted, runs): (_, Vec<_>) = (squeeze(text), self.texts().map(squeeze).collect());
        let spells = |start: usize| {
            let mut rests = runs[start..]
                .iter()
                .scan(wanted.as_str(), |rest, run| rest.strip_prefix(run.as_str()).inspect(|left| *rest = left));
            rests.any(str::is_empty)
        };
        (0..runs.len()).any(spells) || self.nodes.iter().any(|node| squeeze(node.name()) == wanted)
    }

    pub fn first_text(&self) -> String {
        self.texts().take(3).map(str::trim).collect::<Vec<_>>().join(" ")
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter(|node| !node.ignored && node.role() == "StaticText").map(AxNode::name)
    }
}

impl AxValue {
    fn text(&self) -> Option<&str> {
        Some(self.value.as_str()).filter(|text| !text.is_empty())
    }
}

impl AxNode {
    pub fn role(&self) -> &str {
        &self.role.value
    }

    pub fn name(&self) -> &str {
        &self.name.value
    }

    fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|property| property.name == name)?.value.text()
    }

    fn is(&self, name: &str) -> bool {
        self.property(name).is_some_and(|value| value == "true")
    }

    /// Out of a person's reach, not merely dull.
    pub fn is_hidden(&self) -> bool {
        let hides =
            |reason: &str| ["active", "inert", "not", "ariaHiddenSubtree"].iter().any(|it| reason.starts_with(it));
        self.ignored_reasons.iter().any(|reason| hides(&reason.name))
    }

    pub fn is_focused(&self) -> bool {
        self.is("focused") && self.role() != "RootWebArea"
    }

    /// The root of a text field or of a rich editor.
    pub fn is_editor(&self) -> bool {
        self.property("editable").is_some() && (self.is("focusable") || self.is("disabled")) && self.role() != "link"
    }

    pub fn is_control(&self) -> bool {
        !self.ignored && (CONTROLS.contains(&self.role()) || self.is_editor())
    }

    /// In the order of their names, which is the order that scripts know from chrome-devtools-mcp.
    pub fn attributes(&self) -> Vec<(&'static str, Option<String>)> {
        let mut all = Vec::new();
        let mut value = self.value.text();
        for AxProperty { name, value: property } in &self.properties {
            let Some(text) = property.text() else { continue };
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
        all.extend(self.description.text().filter(|it| *it != self.name()).map(|it| ("description", Some(it.into()))));
        all.sort();
        all
    }
}

//! The states and properties that a line tells of its element.

use crate::element::{Element, Look, NodeId};
use crate::line::Attribute;
use crate::names::Namer;
use crate::roles;

/// More than is shown, so that a token which lies across the cut is seen whole.
const MAX_KEPT_URL_BYTES: usize = 2000;

/// What an element's states owe to its ancestors.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Inherited {
    /// In a disabled fieldset or select.
    is_disabled: bool,
    is_aria_disabled: bool,
    tree_level: u8,
}

impl Inherited {
    pub fn within(mut self, element: &Element, role: &str) -> Self {
        match element.tag.as_str() {
            "fieldset" | "select" | "optgroup" => self.is_disabled |= element.has("disabled"),
            "legend" => self.is_disabled = false,
            _ => {}
        }
        self.is_aria_disabled |= element.is_true("aria-disabled");
        match role {
            "tree" => self.tree_level = 1,
            "group" => self.tree_level = self.tree_level.saturating_add(u8::from(self.tree_level > 0)),
            _ => {}
        }
        self
    }

    pub fn disables(self, element: &Element, role: &str) -> bool {
        let can_be = element.is_field() || matches!(element.tag.as_str(), "button" | "option" | "optgroup");
        can_be && (self.is_disabled || element.has("disabled"))
            || element.is_true("aria-disabled")
            || self.is_aria_disabled && roles::is_control(role)
    }
}

/// `None` for an element that is no box to tick. `mixed` is the one value besides true and false.
pub(crate) fn checked<'a>(element: &'a Element, role: &str) -> Option<&'a str> {
    match element.input_type().as_str() {
        _ if role == "switch" && element.words("aria-checked").is_some() => element.words("aria-checked"),
        "checkbox" | "radio" if element.is(Look::MIXED) => Some("mixed"),
        "checkbox" | "radio" => Some(if element.is(Look::CHECKED) { "true" } else { "false" }),
        _ if roles::is_checkable(role) => element.words("aria-checked").or(Some("false")),
        _ if matches!(role, "option" | "treeitem") => element.words("aria-checked"),
        _ => None,
    }
}

impl Namer<'_> {
    /// In no order.
    pub(crate) fn attributes(&self, id: NodeId, element: &Element, role: &str, inherited: Inherited) -> Vec<Attribute> {
        let mut all = Vec::new();
        let expanded = match (element.tag.as_str(), role) {
            ("select", "combobox") => Some(false),
            ("details", "DisclosureTriangle") => Some(element.has("open")),
            (_, "DisclosureTriangle" | "DisclosureTriangleGrouped") => {
                self.mirror.get(element.parent).map(|it| it.has("open"))
            }
            _ => element.words("aria-expanded").filter(|it| *it != "undefined").map(|it| it != "false"),
        };
        let is_text_field = matches!(role, "textbox" | "searchbox" | "spinbutton" | "combobox");
        let (is_disabled, is_focused) = (inherited.disables(element, role), self.mirror.focused == id);
        let states = [
            ("busy", element.is_true("aria-busy")),
            ("disableable", is_disabled),
            ("disabled", is_disabled),
            ("draggable", element.is_true("draggable")),
            ("expandable", expanded.is_some()),
            ("expanded", expanded == Some(true)),
            ("focusable", is_focused),
            ("focused", is_focused),
            ("modal", element.is(Look::MODAL) || element.is_true("aria-modal")),
            ("multiline", role == "textbox" && (element.tag == "textarea" || element.is_true("aria-multiline"))),
            (
                "multiselectable",
                element.tag == "select" && element.has("multiple") || element.is_true("aria-multiselectable"),
            ),
            ("readonly", is_text_field && element.has("readonly") || element.is_true("aria-readonly")),
            ("required", element.is_field() && element.has("required") || element.is_true("aria-required")),
            ("selected", element.tag == "option" && element.is(Look::CHECKED) || element.is_true("aria-selected")),
        ];
        all.extend(states.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| (name, None)));
        let pressed = if role == "button" { element.words("aria-pressed") } else { None };
        for (name, state) in [("checked", checked(element, role)), ("pressed", pressed)] {
            let state = state.filter(|state| !matches!(*state, "false" | "undefined"));
            all.extend(state.map(|state| (name, (state == "mixed").then(|| state.into()))));
        }
        let address = (role == "link").then(|| self.mirror.address(element)).flatten();
        let texts = [
            ("level", level(element, role, inherited)),
            ("url", address.map(|url| url[..url.floor_char_boundary(MAX_KEPT_URL_BYTES)].into())),
            ("value", self.value(id, element, role)),
        ];
        all.extend(texts.into_iter().filter(|(_, text)| text.is_some()));
        let words =
            properties(element, role).into_iter().filter(|(_, words)| !matches!(words, None | Some("false" | "none")));
        all.extend(words.map(|(name, words)| (name, words.map(String::from))));
        all
    }
}

fn level(element: &Element, role: &str, inherited: Inherited) -> Option<String> {
    let given = element.words("aria-level").and_then(|level| level.parse::<u8>().ok());
    let level = match role {
        "heading" => given.or(element.tag.strip_prefix('h').and_then(|level| level.parse().ok())).unwrap_or(2),
        "treeitem" => given.unwrap_or(inherited.tree_level.max(1)),
        _ => return None,
    };
    Some(level.to_string())
}

fn properties<'a>(element: &'a Element, role: &str) -> [(&'static str, Option<&'a str>); 7] {
    let popup = match element.words("aria-haspopup") {
        Some("true") => Some("menu"),
        None if role == "combobox" => Some(if element.tag == "select" { "menu" } else { "listbox" }),
        given => given,
    };
    let default_maximum = match (element.tag.as_str(), role) {
        ("progress" | "meter", _) => Some("1"),
        (_, "slider" | "progressbar" | "meter" | "scrollbar") => Some("100"),
        _ => None,
    };
    let is_range = default_maximum.is_some() || role == "spinbutton";
    let bound = |aria, own| if is_range { element.words(aria).or(element.words(own)) } else { None };
    let completes = element.tag == "input" && element.has("list") && role == "combobox";
    [
        ("autocomplete", element.words("aria-autocomplete").or(completes.then_some("list"))),
        ("haspopup", popup),
        ("invalid", element.words("aria-invalid").or(element.is(Look::INVALID).then_some("true"))),
        ("keyshortcuts", element.words("aria-keyshortcuts")),
        ("roledescription", element.words("aria-roledescription")),
        ("valuemax", bound("aria-valuemax", "max").or(default_maximum)),
        ("valuemin", bound("aria-valuemin", "min").or(default_maximum.map(|_| "0"))),
    ]
}

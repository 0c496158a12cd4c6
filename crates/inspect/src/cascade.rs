//! Which declarations win.

use std::collections::HashSet;

use serde::Serialize;
use tabscope_cdp::css::{Property, Style};
use tabscope_model::{Untrusted, phrase};
use tabscope_source::Position;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Overloaded,
    Invalid,
}

#[derive(Serialize)]
pub struct Declaration {
    pub name: String,
    pub value: Untrusted,
    pub status: Status,
    #[serde(skip)]
    important: bool,
    /// The longhands that it sets.
    #[serde(skip)]
    sets: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    /// `inline`, `attributes` or `rule`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub selector: Untrusted,
    pub source: Untrusted,
    /// The at-rules and outer selectors around it, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited_from: Option<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pseudo_element: Option<String>,
    pub properties: Vec<Declaration>,
    #[serde(skip)]
    pub(crate) layer: Vec<String>,
    #[serde(skip)]
    pub(crate) is_default: bool,
    #[serde(skip)]
    pub(crate) place: Option<RulePlace>,
}

pub(crate) struct RulePlace {
    pub sheet_id: String,
    /// The first of its selectors that matches, and the line and column of that.
    pub selector: String,
    pub start: Position,
}

const SYSTEM_FONT: &str = "-webkit-small-control";

/// A style's declarations as written. The browser lists the longhands again, without a place in the source.
pub(crate) fn declarations(style: Style) -> Vec<Declaration> {
    let has_source = style.css_properties.iter().any(|property| property.range.is_some());
    let written = style.css_properties.into_iter().filter(|it| !it.disabled && (it.range.is_some() || !has_source));
    let declare = |it: Property| {
        let longhands: Vec<_> = it.longhand_properties.into_iter().map(|longhand| longhand.name).collect();
        let name = if it.name.starts_with("--") { it.name } else { it.name.to_lowercase() };
        let mark = if it.important && !it.value.ends_with("important") { " !important" } else { "" };
        Declaration {
            value: phrase!("{}{mark}", Untrusted::from(it.value).clip(500)),
            status: if it.parsed_ok == Some(false) { Status::Invalid } else { Status::Active },
            important: it.important,
            sets: if longhands.is_empty() { vec![name.clone()] } else { longhands },
            name,
        }
    };
    let mut all: Vec<_> = Vec::new();
    for mut declaration in written.map(declare) {
        // The browser gives no values for the parts of a system font, which is how its own sheet styles controls.
        if !has_source && declaration.value.is_empty() && declaration.name.starts_with("font-") {
            match all.iter_mut().find(|it: &&mut Declaration| it.name == "font") {
                Some(font) => font.sets.append(&mut declaration.sets),
                None => all.push(Declaration { name: "font".into(), value: SYSTEM_FONT.into(), ..declaration }),
            }
        } else {
            all.push(declaration);
        }
    }
    all
}

#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "--", "accent-color", "border-collapse", "border-spacing", "caption-side", "caret-color", "color", "cursor", "direction",
    "empty-cells", "fill", "font", "hyphens", "image-rendering", "letter-spacing", "line-break", "line-height", "list-style",
    "orphans", "overflow-wrap", "pointer-events", "quotes", "scrollbar-color", "stroke", "tab-size", "text-align",
    "text-indent", "text-rendering", "text-shadow", "text-size-adjust", "text-transform", "text-wrap", "visibility",
    "white-space", "widows", "word-break", "word-spacing", "word-wrap", "writing-mode", "-webkit-font-smoothing",
    "-webkit-text-fill-color", "-webkit-text-size-adjust",
];

impl Declaration {
    /// A shorthand stands for its longhands and the other way round, and a logical property for its physical one.
    pub fn bears_on(&self, property: &str) -> bool {
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let wanted = physical_sides(property);
        let mut own = self.sets.iter().chain([&self.name]).flat_map(|name| physical_sides(name));
        // The browser does not expand a shorthand whose value has a variable in it.
        let is_unexpanded = self.sets.len() == 1;
        own.any(|own| wanted.iter().any(|it| extends(&own, it) || is_unexpanded && extends(it, &own)))
    }

    pub(crate) fn is_inherited(&self) -> bool {
        INHERITED.iter().any(|name| self.name.starts_with(name))
    }
}

/// Marks the losers among one element's rules, which come strongest first. `settled` holds the longhands that a
/// nearer element has decided.
pub(crate) fn settle(rules: &mut [Rule], settled: &mut HashSet<String>) {
    // Importance turns the order of origins and of layers around, and leaves the order within each alone.
    let mut tier = 0_i32;
    let mut order = Vec::new();
    for (at, rule) in rules.iter().enumerate() {
        let is_new_tier = at > 0 && (&rules[at - 1].layer, rules[at - 1].is_default) != (&rule.layer, rule.is_default);
        tier += i32::from(is_new_tier);
        for (place, declaration) in rule.properties.iter().enumerate().rev() {
            let is_inline = rule.kind == "inline";
            order.push((if declaration.important { (0, i32::from(!is_inline), -tier) } else { (1, 0, 0) }, at, place));
        }
    }
    order.sort_by_key(|(strength, ..)| *strength);
    for (_, at, place) in order {
        let declaration = &mut rules[at].properties[place];
        if declaration.status == Status::Active
            && declaration.sets.iter().flat_map(|it| physical_sides(it)).filter(|it| settled.insert(it.clone())).count()
                == 0
        {
            declaration.status = Status::Overloaded;
        }
    }
}

/// `padding-inline` is `padding-left` and `padding-right`.
fn physical_sides(name: &str) -> Vec<String> {
    let has_two = !name.starts_with("--") && (name.ends_with("-inline") || name.ends_with("-block"));
    if has_two { ["start", "end"].map(|side| physical(&format!("{name}-{side}"))).into() } else { vec![physical(name)] }
}

/// Logical and physical properties compete. This takes text to run from left to right.
fn physical(name: &str) -> String {
    let sides = [("block-start", "top"), ("block-end", "bottom"), ("inline-start", "left"), ("inline-end", "right")];
    let sizes = [("inline-size", "width"), ("block-size", "height"), ("inset-", "")];
    let rename = |name: String, (logical, physical): &(&str, &str)| name.replace(logical, physical);
    if name.starts_with("--") { name.to_owned() } else { sides.iter().chain(&sizes).fold(name.to_owned(), rename) }
}

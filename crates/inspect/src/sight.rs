//! Why a person cannot see an element, down to the rule.

use serde::{Deserialize, Serialize};
use tabscope_injected as js;
use tabscope_model::{Reveal, Untrusted, phrase};
use tabscope_page::{Element, Result};

use crate::cascade::Rule;
use crate::styles::StyleReader;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum HindranceKind {
    Hidden,
    /// In a closed `<details>`.
    Folded,
    Empty,
    Clipped,
    Covered,
    /// Its z-index counts only within the culprit.
    Stacked,
    /// It lets the pointer through.
    PassedThrough,
    /// By something transparent.
    CoveredUnseen,
    Wide,
    /// Its children do not fit into one row.
    Crowded,
    /// Its text does not wrap.
    Unbroken,
    /// It is moved from its place.
    Placed,
}

#[derive(PartialEq, Serialize)]
pub struct Hindrance {
    pub kind: HindranceKind,
    /// The selector of the element at fault, unless that is the element itself.
    pub culprit: Option<Untrusted>,
    /// Such as `display: none (src/menu.css:4)`.
    pub declarations: Vec<Untrusted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Found {
    kind: HindranceKind,
    properties: Vec<String>,
    is_own: bool,
    index: usize,
}

/// Its border box in its frame's viewport, as x, y, width and height, if it is rendered. Nothing is scrolled.
pub async fn border_box(element: &Element) -> Result<Option<[f64; 4]>> {
    element.call(js::place_of()).await
}

pub async fn hindrances(element: &Element) -> Result<Vec<Hindrance>> {
    let own = element.related(js::element_of()).await?;
    let element = own.as_ref().unwrap_or(element);
    let found: Vec<Found> = element.call(js::find_hindrances()).await?;
    if found.is_empty() {
        return Ok(Vec::new());
    }
    explain(element, found, &mut StyleReader::open(&element.page, &element.frame.session).await?).await
}

/// Looks up the rules of the hindrances that the frame's script has just kept.
pub(crate) async fn explain(element: &Element, found: Vec<Found>, reader: &mut StyleReader) -> Result<Vec<Hindrance>> {
    let mut all = Vec::new();
    for Found { kind, properties, is_own, index } in found {
        let Some(culprit) = element.related(js::culprit_at(index)).await? else { continue };
        let styles = reader.read(&culprit).await?;
        let mut written: Vec<_> = properties.iter().filter_map(|property| styles.winner(property)).collect();
        if written.iter().any(|(rule, _)| !rule.is_default) {
            written.retain(|(rule, _)| !rule.is_default);
        }
        let mut declarations = Vec::new();
        for line in written.into_iter().map(|(rule, it)| phrase!("{}: {} ({})", &it.name, &it.value, place(rule))) {
            if !declarations.contains(&line) {
                declarations.push(line);
            }
        }
        all.push(Hindrance { kind, culprit: (!is_own).then_some(styles.selector), declarations });
    }
    Ok(all)
}

/// A rule that a tool has generated has no line, and is found by its class.
fn place(rule: &Rule) -> Untrusted {
    let has_line = rule.source.reveal().rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    if has_line || rule.kind != "rule" || rule.is_default {
        rule.source.clone()
    } else {
        phrase!("{} in {}", Untrusted::from(rule.selector.reveal().replace('\\', "")).clip(80), &rule.source)
    }
}

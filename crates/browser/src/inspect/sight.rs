//! Why a person cannot see an element, down to the rule.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabscope_model::{Untrusted, phrase};

use crate::Result;
use crate::input::Element;

#[derive(Clone, Copy, Deserialize, Serialize)]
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
}

#[derive(Serialize)]
pub struct Hindrance {
    pub kind: HindranceKind,
    /// The selector of the element at fault, unless that is the element itself.
    pub culprit: Option<Untrusted>,
    /// Such as `display: none (src/menu.css:4)`.
    pub declarations: Vec<Untrusted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    kind: HindranceKind,
    properties: Vec<String>,
    is_own: bool,
}

impl Element {
    /// Its border box in its frame's viewport, as x, y, width and height, if it is rendered. Nothing is scrolled.
    pub async fn place(&self) -> Result<Option<[f64; 4]>> {
        self.call("placeOf", json!([])).await
    }

    pub async fn hindrances(&self) -> Result<Vec<Hindrance>> {
        let element = self.related("elementOf", json!([])).await?;
        let element = element.as_ref().unwrap_or(self);
        let (found, mut all): (Vec<Found>, _) = (element.call("findHindrances", json!([])).await?, Vec::new());
        for (index, Found { kind, properties, is_own }) in found.into_iter().enumerate() {
            let Some(culprit) = element.related("culpritAt", json!([index])).await? else { continue };
            let styles = culprit.styles().await?;
            let written = properties.iter().filter_map(|property| styles.winner(property));
            let mut declarations: Vec<_> =
                written.map(|(rule, it)| phrase!("{}: {} ({})", &it.name, &it.value, &rule.source)).collect();
            declarations.dedup();
            all.push(Hindrance { kind, culprit: (!is_own).then_some(styles.selector), declarations });
        }
        Ok(all)
    }
}

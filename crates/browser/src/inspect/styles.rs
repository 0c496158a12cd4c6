//! The rules that reach an element, and where each was written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabscope_model::{Reveal, Untrusted, phrase};
use tokio::time::{Instant, timeout_at};

use super::cascade::{Declaration, Status, Style, settle};
use crate::Result;
use crate::input::Element;
use crate::page::OnDrop;
use crate::sources::SourceMap;

const MAP_TIMEOUT: Duration = Duration::from_secs(3);
/// Beyond this many in a rule, inherited variables are shown only if something uses them.
const MAX_IDLE_VARIABLES: usize = 8;

pub struct Styles {
    /// Such as `button#save.primary`.
    pub selector: Untrusted,
    /// Strongest first: the element's own, those of its pseudo-elements, then those of each ancestor.
    pub rules: Vec<Rule>,
    pub computed: BTreeMap<String, Untrusted>,
    /// The border box in its frame's viewport as x, y, width and height, if it is rendered.
    pub bounds: Option<[f64; 4]>,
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
    pub(super) layer: Vec<String>,
    #[serde(skip)]
    pub(super) is_default: bool,
    /// Its style sheet, and its line and column there.
    #[serde(skip)]
    place: Option<(String, u32, u32)>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Matched {
    inline_style: Style,
    attributes_style: Style,
    #[serde(rename = "matchedCSSRules", alias = "matches")]
    rules: Vec<Value>,
    pseudo_type: Option<String>,
    pseudo_elements: Vec<Matched>,
    inherited: Vec<Matched>,
}

#[derive(Deserialize)]
struct Lineage {
    labels: Vec<Untrusted>,
    bounds: Option<[f64; 4]>,
}

impl Element {
    pub async fn styles(&self) -> Result<Styles> {
        let (page, session) = (self.page(), &self.frame.session);
        let element = self.related("elementOf", json!([])).await?;
        let element = element.as_ref().unwrap_or(self);
        let sheets = Arc::new(Mutex::new(HashMap::new()));
        let announced = sheets.clone();
        let _listener = page.listen(move |_, event| {
            if let Some(mut added) = (event.method == "CSS.styleSheetAdded").then(|| event.parse::<Value>()).flatten() {
                announced.lock().insert(text(&added["header"]["styleSheetId"]), added["header"].take());
            }
        });
        // Left on, these domains report every change of the DOM.
        let _disable =
            OnDrop(|| ["CSS.disable", "DOM.disable"].iter().for_each(|method| session.send(method, json!({}))));
        session.run("DOM.getDocument", json!({"depth": 0})).await?;
        session.run("CSS.enable", json!({})).await?;
        let node: Value = session.call("DOM.requestNode", json!({"objectId": element.object_id()})).await?;
        let matched = session.call::<Matched>("CSS.getMatchedStylesForNode", node.clone());
        let computed: Value = session.call("CSS.getComputedStyleForNode", node).await?;
        let Lineage { labels, bounds } = element.call("styleLineage", json!([])).await?;

        let mut rules = cascade(matched.await?, &labels);
        let sheets = std::mem::take(&mut *sheets.lock());
        let (deadline, mut maps) = (Instant::now() + MAP_TIMEOUT, HashMap::new());
        for rule in &mut rules {
            let Some(((id, line, column), sheet)) = rule.place.as_ref().and_then(|it| Some((it, sheets.get(&it.0)?)))
            else {
                continue;
            };
            if !maps.contains_key(id) {
                let (url, reference) = (text(&sheet["sourceURL"]), text(&sheet["sourceMapURL"]));
                maps.insert(
                    id.clone(),
                    timeout_at(deadline, page.source_map(session, &url, &reference)).await.ok().flatten(),
                );
            }
            rule.source = source(sheet, maps[id].as_deref(), *line, *column);
        }
        let computed = computed["computedStyle"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| (text(&it["name"]), text(&it["value"]).into()));
        Ok(Styles {
            selector: labels.first().cloned().unwrap_or_default(),
            rules,
            computed: computed.collect(),
            bounds,
        })
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn source(sheet: &Value, map: Option<&SourceMap>, line: u32, column: u32) -> Untrusted {
    if let Some(original) = map.and_then(|map| map.original(line, column)) {
        return phrase!("{}:{}", original.path, original.line);
    }
    let url = text(&sheet["sourceURL"]);
    let name = url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).filter(|name| !name.is_empty());
    let line = u64::from(line) + 1 + sheet["startLine"].as_f64().unwrap_or_default() as u64;
    match name {
        _ if sheet["isConstructed"] == true => "constructed stylesheet".into(),
        Some(name) if sheet["isInline"] != true && (sheet["isMutable"] != true || sheet["hasSourceURL"] == true) => {
            phrase!("{}:{line}", Untrusted::from(name).clip(100))
        }
        _ => phrase!("<style>:{line}"),
    }
}

fn cascade(mut matched: Matched, labels: &[Untrusted]) -> Vec<Rule> {
    let (pseudo_elements, ancestors) =
        (std::mem::take(&mut matched.pseudo_elements), std::mem::take(&mut matched.inherited));
    let mut settled = HashSet::new();
    let mut all = rules_of(matched);
    settle(&mut all, &mut settled);
    for pseudo in pseudo_elements {
        let name = pseudo.pseudo_type.as_ref().map(|kind| format!("::{kind}"));
        let mut rules = rules_of(pseudo);
        settle(&mut rules, &mut HashSet::new());
        all.extend(
            rules.into_iter().filter(|rule| !rule.is_default).map(|rule| Rule { pseudo_element: name.clone(), ..rule }),
        );
    }
    for (at, ancestor) in ancestors.into_iter().enumerate() {
        let mut rules = rules_of(ancestor);
        rules.iter_mut().for_each(|rule| rule.properties.retain(Declaration::is_inherited));
        settle(&mut rules, &mut settled);
        let label = labels.get(at + 1).cloned().unwrap_or("an ancestor".into());
        all.extend(rules.into_iter().map(|rule| Rule { inherited_from: Some(label.clone()), ..rule }));
    }
    drop_idle_variables(&mut all);
    all.retain(|rule| !rule.properties.is_empty());
    all
}

/// A design system puts hundreds of variables on the root.
fn drop_idle_variables(rules: &mut [Rule]) {
    let is_variable = |declaration: &&Declaration| declaration.name.starts_with("--");
    let mut used: HashSet<String> = HashSet::new();
    // Variables may be made of variables.
    for _ in 0..4 {
        let declarations = rules.iter().flat_map(|rule| &rule.properties).filter(|it| it.status == Status::Active);
        let in_use = declarations.filter(|it| !is_variable(it) || used.contains(&it.name));
        let values: Vec<_> = in_use.map(|it| it.value.reveal()).collect();
        let words = values.iter().flat_map(|value| value.split(['(', ')', ',', ' ']));
        used = words.filter(|word| word.starts_with("--")).map(str::to_owned).collect();
    }
    for rule in rules.iter_mut().filter(|rule| rule.properties.iter().filter(is_variable).count() > MAX_IDLE_VARIABLES)
    {
        rule.properties.retain(|it| !is_variable(&it) || used.contains(&it.name));
    }
}

/// Strongest first.
fn rules_of(matched: Matched) -> Vec<Rule> {
    let unwritten = |kind, selector: &str, source: &str, style: Style| Rule {
        kind,
        selector: selector.into(),
        source: source.into(),
        properties: style.declarations(),
        ..Rule::default()
    };
    let (defaults, authored): (Vec<_>, Vec<_>) =
        matched.rules.into_iter().rev().map(rule).partition(|rule| rule.is_default);
    let inline = unwritten("inline", "element.style", "style attribute", matched.inline_style);
    let attributes = unwritten("attributes", "element", "other attributes", matched.attributes_style);
    [inline]
        .into_iter()
        .chain(authored)
        .chain([attributes])
        .chain(defaults)
        .filter(|rule| !rule.properties.is_empty())
        .collect()
}

fn rule(mut matched: Value) -> Rule {
    let style: Style = serde_json::from_value(matched["rule"]["style"].take()).unwrap_or_default();
    let rule = &matched["rule"];
    let is_default = rule["origin"] == "user-agent";
    let selectors = &rule["selectorList"]["selectors"];
    let matching = matched["matchingSelectors"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|at| selectors.get(at.as_u64()? as usize));
    let matching: Vec<_> = matching.collect();
    let number = |key: &str| u32::try_from(matching.first()?["range"][key].as_u64()?).ok();
    let list = |key: &str| rule[key].as_array().into_iter().flatten();
    // Each list runs from the inside out, and `ruleTypes` says how they interleave.
    let kinds = [
        ("MediaRule", "media", "@media "),
        ("SupportsRule", "supports", "@supports "),
        ("ContainerRule", "containerQueries", "@container "),
        ("LayerRule", "layers", "@layer "),
        ("ScopeRule", "scopes", "@scope "),
        ("StyleRule", "nestingSelectors", ""),
    ];
    let mut taken = [0; 6];
    let mut within: Vec<_> = list("ruleTypes")
        .filter_map(|kind| {
            let at = kinds.iter().position(|(name, ..)| kind == name)?;
            let outer = list(kinds[at].1).nth(taken[at])?;
            taken[at] += 1;
            Some(phrase!("{}{}", kinds[at].2, Untrusted::from(outer.as_str().or(outer["text"].as_str())?).clip(200)))
        })
        .collect();
    within.reverse();
    Rule {
        kind: "rule",
        selector: Untrusted::join(matching.iter().map(|selector| text(&selector["text"])), ", ").clip(300),
        source: if is_default { "user agent stylesheet" } else { "injected stylesheet" }.into(),
        within,
        properties: style.declarations(),
        layer: list("layers").map(|layer| text(&layer["text"])).collect(),
        is_default,
        place: Some((
            text(&rule["styleSheetId"]),
            number("startLine").unwrap_or(0),
            number("startColumn").unwrap_or(0),
        )),
        ..Rule::default()
    }
}

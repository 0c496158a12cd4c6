//! The rules that reach an element, and where each was written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::css::{self, AtRule, MatchedStyles, RuleMatch, Style, StyleSheetAdded, StyleSheetHeader};
use tabscope_cdp::{Session, dom};
use tabscope_chrome::Subscription;
use tabscope_injected as js;
use tabscope_model::{Reveal, Untrusted, phrase};
use tabscope_page::{Element, Page, Result};
use tabscope_scripts::{SheetSources, Sources};
use tabscope_source::Position;
use tokio::time::{Instant, timeout_at};

use crate::cascade::{Declaration, Rule, RulePlace, Status, declarations, settle};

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

#[derive(Deserialize)]
struct Lineage {
    labels: Vec<Untrusted>,
    bounds: Option<[f64; 4]>,
}

impl Styles {
    /// The rule that decides a property, and its declaration.
    pub fn winner(&self, property: &str) -> Option<(&Rule, &Declaration)> {
        let rules = self.rules.iter().filter(|rule| rule.pseudo_element.is_none());
        let mut all = rules.flat_map(|rule| rule.properties.iter().map(move |declaration| (rule, declaration)));
        all.find(|(_, it)| it.status == Status::Active && it.bears_on(property))
    }
}

pub async fn of(element: &Element) -> Result<Styles> {
    StyleReader::open(&element.page, &element.frame.session).await?.read(element).await
}

/// Reads the styles of several elements of one session. Opening it is what takes the time.
pub(crate) struct StyleReader {
    session: Session,
    sheets: Arc<Mutex<HashMap<String, Arc<StyleSheetHeader>>>>,
    origins: HashMap<String, SheetSources>,
    _listener: Subscription,
}

/// Left on, these domains report every change of the DOM.
impl Drop for StyleReader {
    fn drop(&mut self) {
        self.session.call(css::Disable {}).ignore();
        self.session.call(dom::Disable {}).ignore();
    }
}

impl StyleReader {
    pub async fn open(page: &Page, session: &Session) -> Result<Self> {
        let sheets = Arc::new(Mutex::new(HashMap::new()));
        let announced = sheets.clone();
        let _listener = page.listen(move |_, event| {
            if let Some(StyleSheetAdded { header }) = event.parse() {
                announced.lock().insert(header.style_sheet_id.clone(), Arc::new(header));
            }
        });
        let reader = Self { session: session.clone(), sheets, origins: HashMap::new(), _listener };
        session.call(dom::GetDocument { depth: 0 }).await?;
        session.call(css::Enable {}).await?;
        Ok(reader)
    }

    pub async fn read(&mut self, element: &Element) -> Result<Styles> {
        let (page, Self { session, sheets, origins, .. }) = (&element.page, self);
        let own = element.related(js::element_of()).await?;
        let element = own.as_ref().unwrap_or(element);
        let node_id = session.call(dom::RequestNode { object_id: element.object_id().into() }).await?.node_id;
        let matched = session.call(css::GetMatchedStylesForNode { node_id });
        let computed = session.call(css::GetComputedStyleForNode { node_id }).await?.computed_style;
        let Lineage { labels, bounds } = element.call(js::style_lineage()).await?;

        let mut rules = cascade(matched.await?, &labels);
        let deadline = Instant::now() + MAP_TIMEOUT;
        for rule in &mut rules {
            let Some(place) = &rule.place else { continue };
            let Some(sheet) = &sheets.lock().get(&place.sheet_id).cloned() else { continue };
            if !origins.contains_key(&place.sheet_id) {
                let origin = timeout_at(deadline, Sources::of(page).of_sheet(session, sheet)).await;
                origins.insert(place.sheet_id.clone(), origin.unwrap_or_default());
            }
            rule.source = origins[&place.sheet_id].source(sheet, &place.selector, place.start);
        }
        let computed = computed.into_iter().map(|property| (property.name, property.value.into()));
        Ok(Styles {
            selector: labels.first().cloned().unwrap_or_default(),
            rules,
            computed: computed.collect(),
            bounds,
        })
    }
}

fn cascade(matched: MatchedStyles, labels: &[Untrusted]) -> Vec<Rule> {
    let mut settled = HashSet::new();
    let mut all = rules_of(matched.inline_style, matched.attributes_style, matched.matched_rules);
    settle(&mut all, &mut settled);
    for pseudo in matched.pseudo_elements {
        let name = Some(format!("::{}", pseudo.pseudo_type));
        let mut rules = rules_of(Style::default(), Style::default(), pseudo.matches);
        settle(&mut rules, &mut HashSet::new());
        all.extend(
            rules.into_iter().filter(|rule| !rule.is_default).map(|rule| Rule { pseudo_element: name.clone(), ..rule }),
        );
    }
    for (at, ancestor) in matched.inherited.into_iter().enumerate() {
        let mut rules = rules_of(ancestor.inline_style, Style::default(), ancestor.matched_rules);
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
fn rules_of(inline: Style, attributes: Style, matches: Vec<RuleMatch>) -> Vec<Rule> {
    let unwritten = |kind, selector: &str, source: &str, style: Style| Rule {
        kind,
        selector: selector.into(),
        source: source.into(),
        properties: declarations(style),
        ..Rule::default()
    };
    let (defaults, authored): (Vec<_>, Vec<_>) = matches.into_iter().rev().map(rule).partition(|rule| rule.is_default);
    let inline = unwritten("inline", "element.style", "style attribute", inline);
    let attributes = unwritten("attributes", "element", "other attributes", attributes);
    [inline]
        .into_iter()
        .chain(authored)
        .chain([attributes])
        .chain(defaults)
        .filter(|rule| !rule.properties.is_empty())
        .collect()
}

fn rule(RuleMatch { rule, matching_selectors }: RuleMatch) -> Rule {
    let is_default = rule.origin == "user-agent";
    let matching: Vec<_> = matching_selectors.iter().filter_map(|at| rule.selector_list.selectors.get(*at)).collect();
    let start = matching.first().and_then(|selector| selector.range.clone()).unwrap_or_default();
    let start =
        Position::from_zero_based(start.start_line.try_into().unwrap_or(0), start.start_column.try_into().unwrap_or(0));
    let selector = matching.first().map(|selector| selector.text.clone()).unwrap_or_default();
    Rule {
        kind: "rule",
        selector: Untrusted::join(matching.iter().map(|selector| &selector.text), ", ").clip(300),
        source: if is_default { "user agent stylesheet" } else { "injected stylesheet" }.into(),
        within: surroundings(&rule),
        properties: declarations(rule.style),
        layer: texts(&rule.layers),
        is_default,
        place: Some(RulePlace { sheet_id: rule.style_sheet_id, selector, start }),
        ..Rule::default()
    }
}

/// The at-rules and outer selectors around a rule, outermost first.
fn surroundings(rule: &css::Rule) -> Vec<Untrusted> {
    let mut kinds = [
        ("MediaRule", "@media ", texts(&rule.media)),
        ("SupportsRule", "@supports ", texts(&rule.supports)),
        ("ContainerRule", "@container ", texts(&rule.container_queries)),
        ("LayerRule", "@layer ", texts(&rule.layers)),
        ("ScopeRule", "@scope ", texts(&rule.scopes)),
        ("StyleRule", "", rule.nesting_selectors.clone()),
    ]
    .map(|(name, keyword, texts)| (name, keyword, texts.into_iter()));
    let next_of = |kind: &String| {
        let (_, keyword, texts) = kinds.iter_mut().find(|(name, ..)| kind == name)?;
        Some(phrase!("{keyword}{}", Untrusted::from(texts.next()?).clip(200)))
    };
    let mut within: Vec<_> = rule.rule_types.iter().filter_map(next_of).collect();
    within.reverse();
    within
}

fn texts(at_rules: &[AtRule]) -> Vec<String> {
    at_rules.iter().map(|at_rule| at_rule.text.clone()).collect()
}

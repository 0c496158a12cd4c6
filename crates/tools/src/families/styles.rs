//! Why an element looks as it does.

use std::collections::BTreeMap;

use tabscope_inspect::styles::Styles;
use tabscope_inspect::{Rule, Status};
use tabscope_page::element;

use crate::prelude::*;

const DEFAULT_PAGE_SIZE: usize = 10;

pub fn tools() -> Vec<Tool> {
    let description =
        "Show an element's box and the CSS rules that reach it, with their sources and what is overridden.";
    vec![Tool::on_page("get_css_styles", &DEBUGGING, description, get_css_styles).read_only()]
}

#[derive(Deserialize, JsonSchema)]
struct GetCssStyles {
    uid: String,
    /// Only these properties, with their computed values
    #[serde(default)]
    properties: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    pagination: Pagination,
    matched_styles: Matched<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Matched<'a> {
    element: Subject<'a>,
    box_model: Untrusted,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    computed: BTreeMap<&'a str, Untrusted>,
    rules: &'a [Rule],
}

#[derive(Serialize)]
struct Subject<'a> {
    uid: &'a str,
    selector: &'a Untrusted,
}

impl Section for Report<'_> {
    fn render(&self, out: &mut Text) {
        let Matched { element, box_model, computed, rules } = &self.matched_styles;
        self.pagination.render(out);
        out.line(phrase!("Styles for {} (uid: {}):", element.selector, quoted(element.uid)));
        out.line(phrase!("Box: {}", box_model));
        computed.iter().for_each(|(name, value)| out.line(phrase!("Computed {name}: {}", value.clip(500))));
        let mut last_heading = None;
        for rule in *rules {
            let inherited = rule.inherited_from.as_ref().map(|from| phrase!("Inherited from {}:", from));
            let heading = inherited.or(rule.pseudo_element.as_ref().map(|name| phrase!("Pseudo-element {name}:")));
            out.line("");
            if heading != last_heading
                && let Some(heading) = &heading
            {
                out.line(phrase!("  {}", heading));
            }
            let indent = |depth: usize| "  ".repeat(depth + 1 + usize::from(heading.is_some()));
            let own = phrase!("{} ({})", &rule.selector, &rule.source);
            let openers = || rule.within.iter().chain([&own]).enumerate();
            openers().for_each(|(depth, opener)| out.line(phrase!("{}{} {{", indent(depth), opener)));
            for property in &rule.properties {
                let mark = match property.status {
                    Status::Active => "",
                    Status::Overloaded => "[overloaded] ",
                    Status::Invalid => "[invalid] ",
                };
                out.line(phrase!("{}{mark}{}: {};", indent(rule.within.len() + 1), &property.name, &property.value));
            }
            (0..=rule.within.len()).rev().for_each(|depth| out.line(format_args!("{}}}", indent(depth))));
            last_heading = heading;
        }
    }
}

fn box_model(Styles { computed, bounds, .. }: &Styles) -> Untrusted {
    let value = |name: &str| computed.get(name).cloned().unwrap_or_default();
    let Some([x, y, width, height]) = bounds.map(|bounds| bounds.map(|it| (it * 100.0).round() / 100.0)) else {
        return phrase!("not rendered; display {}", value("display"));
    };
    let sides = |(name, suffix): (&str, &str)| {
        let mut sides =
            ["top", "right", "bottom", "left"].map(|side| value(&format!("{name}-{side}{suffix}"))).to_vec();
        sides.truncate(if sides[..2] != sides[2..] { 4 } else { 1 + usize::from(sides[0] != sides[1]) });
        phrase!("{name} {}", Untrusted::join(sides, " "))
    };
    let edges = Untrusted::join([("padding", ""), ("border", "-width"), ("margin", "")].map(sides), "; ");
    let (display, position, sizing) = (value("display"), value("position"), value("box-sizing"));
    phrase!("{width}x{height} at ({x}, {y}); {}; display {}; position {}; {}", edges, display, position, sizing)
}

async fn get_css_styles(cx: Cx, page: Arc<Page>, args: GetCssStyles) -> Result {
    let element = element::to_read(&page, &args.uid).await?;
    let mut styles = tabscope_inspect::styles::of(&element).await?;
    let wanted: Vec<_> = args
        .properties
        .iter()
        .map(|it| if it.starts_with("--") { it.clone() } else { it.trim().to_lowercase() })
        .collect();
    let extends =
        |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    if !wanted.is_empty() {
        styles
            .rules
            .iter_mut()
            .for_each(|rule| rule.properties.retain(|it| wanted.iter().any(|name| it.bears_on(name))));
        styles.rules.retain(|rule| !rule.properties.is_empty());
    }
    let mut computed = BTreeMap::new();
    for name in &wanted {
        let is_exact = styles.computed.contains_key(name);
        let found =
            styles.computed.iter().filter(|(other, _)| if is_exact { *other == name } else { extends(other, name) });
        let found: Vec<_> = found.map(|(name, value)| (name.as_str(), value.clone())).collect();
        computed.extend(if found.is_empty() {
            vec![(name.as_str(), "(no such property, or not set)".into())]
        } else {
            found
        });
    }
    let bytes = |rule: &Rule| 200 + rule.properties.iter().map(|it| it.name.len() + it.value.len() + 24).sum::<usize>();
    let (rules, pagination) = args.paging.or_size(DEFAULT_PAGE_SIZE).cut(&styles.rules, cx.room(), bytes);
    let element = Subject { uid: &element.uid, selector: &styles.selector };
    cx.add(Report { pagination, matched_styles: Matched { element, box_model: box_model(&styles), computed, rules } });
    Ok(())
}

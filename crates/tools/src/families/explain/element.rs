//! `inspect_element`.

use tabscope_explain::{Component, Handler, Inspection, Value};
use tabscope_inspect::sight::{self, Hindrance};
use tabscope_page::element;

use super::steps::EXPLAIN_STEPS;
use super::telling::assignments;
use crate::prelude::*;
use crate::sections::hindrance_line;

const MAX_COMPONENTS: usize = 6;
const MAX_DETAILED: usize = 3;

#[derive(Deserialize, JsonSchema)]
pub struct InspectElement {
    uid: String,
}

#[derive(Serialize)]
struct Report {
    element: Details,
}

#[derive(Serialize)]
struct Details {
    uid: String,
    role: String,
    name: Untrusted,
    #[serde(rename = "box")]
    bounds: Option<[f64; 4]>,
    hindrances: Vec<Hindrance>,
    #[serde(flatten)]
    inspection: Inspection,
}

impl Section for Report {
    fn render(&self, out: &mut Text) {
        let Details { uid, role, name, bounds, hindrances, inspection } = &self.element;
        let Inspection { framework, components, handlers, library_events, lacks } = inspection;
        let place = bounds.map(|[x, y, width, height]| format!(" at {x:.0},{y:.0} {width:.0}x{height:.0}"));
        let name = (!name.is_empty()).then(|| name.clip(100).quoted());
        let label =
            [format!("uid={uid}").into()].into_iter().chain((!role.is_empty()).then(|| role.into())).chain(name);
        out.line(phrase!("{}{}", Untrusted::join::<Untrusted>(label, " "), place.unwrap_or_default()));
        hindrances.iter().for_each(|hindrance| out.line(hindrance_line(hindrance)));
        let owners = components.iter().map(|it| phrase!("{} ({})", &it.name, it.position.file_and_line()));
        match framework {
            _ if !components.is_empty() => out.line(phrase!("Rendered by {}", Untrusted::join(owners, " in "))),
            Some(framework) if lacks.is_none() => {
                out.line(format_args!("Rendered by {framework} components of a library"))
            }
            _ => {}
        }
        handlers.iter().for_each(|handler| out.line(handler_line(handler)));
        if handlers.is_empty() {
            out.line("No handler of the app's own was found on it or on its ancestors.");
        }
        if !library_events.is_empty() {
            let events = Untrusted::join(library_events, ", ");
            out.line(phrase!(
                "A library listens to it for {}, and may call the app; {EXPLAIN_STEPS} shows what runs.",
                events
            ));
        }
        components.iter().filter_map(component_line).take(MAX_DETAILED).for_each(|line| out.line(line));
        lacks.iter().for_each(|lacks| out.line(lacks));
    }
}

fn handler_line(Handler { event, on, position, variables }: &Handler) -> Untrusted {
    let on = on.as_ref().map(|ancestor| phrase!(" on {}", ancestor)).unwrap_or_default();
    let sees =
        if variables.is_empty() { Untrusted::default() } else { phrase!(", which sees {}", assignments(variables)) };
    phrase!("{}{}: {} ({}){}", event, on, position.function.or("a callback"), position.file_and_line(), sees)
}

fn component_line(Component { name, props, state, .. }: &Component) -> Option<Untrusted> {
    // Not every hook of React has a name.
    let field =
        |Value { name, text }: &Value| if name.is_empty() { text.clone() } else { phrase!("{}: {}", name, text) };
    let listed = |values: &[Value]| phrase!("{{{}}}", Untrusted::join(values.iter().map(field), ", "));
    let parts = [("props", props), ("state", state)].into_iter().filter(|(_, values)| !values.is_empty());
    let parts: Vec<_> = parts.map(|(kind, values)| phrase!("{kind} {}", listed(values))).collect();
    (!parts.is_empty()).then(|| phrase!("{}: {}", name, Untrusted::join(parts, ", ")))
}

pub async fn inspect_element(cx: Cx, page: Arc<Page>, args: InspectElement) -> Result {
    let element = element::to_read(&page, &args.uid).await?;
    let (bounds, hindrances, mut inspection) = tokio::try_join!(
        sight::border_box(&element),
        sight::hindrances(&element),
        tabscope_explain::inspect(&element)
    )?;
    inspection.components.truncate(MAX_COMPONENTS);
    // A page's variables may hold a secret that it keeps in storage too.
    cx.survey().await;
    let (uid, role, name) = (element.uid.clone(), element.role.clone(), element.name());
    cx.add(Report { element: Details { uid, role, name, bounds, hindrances, inspection } });
    Ok(())
}

//! Logging from a line of the source without changing it.

use tabscope_scripts::Place;
use tabscope_scripts::logpoints::{Binding, Logpoint};

use crate::options::browser::JAVASCRIPT;
use crate::prelude::*;

pub fn tools() -> Vec<Tool> {
    let description = "Log expressions to the console whenever a source line runs. Replaces all logpoints; [] clears.";
    vec![Tool::on_page("set_logpoints", &DEBUGGING, description, set_logpoints).needs(&JAVASCRIPT)]
}

#[derive(Deserialize, JsonSchema)]
struct SetLogpoints {
    /// Each like: src/cart.ts:42 'total', cart.total
    #[schemars(length(max = 100))]
    logpoints: Vec<String>,
}

/// `file:line[:column] expression`. The file may hold colons and spaces, so the first place that fits decides.
fn parse(text: &str) -> Logpoint {
    let text = text.trim();
    let parsed = text.match_indices(char::is_whitespace).find_map(|(at, _)| {
        Some(Logpoint {
            place: Place::parse(&text[..at])?,
            expression: text[at..].trim().into(),
            binding: Binding::Waiting,
        })
    });
    parsed.unwrap_or_else(|| {
        let binding = Binding::Refused("write it as file:line expression, with lines from 1".into());
        Logpoint { place: Place { file: clip(text, 200), ..Place::default() }, expression: String::new(), binding }
    })
}

async fn set_logpoints(cx: Cx, page: Arc<Page>, args: SetLogpoints) -> Result {
    let points =
        tabscope_scripts::logpoints::set(&page, args.logpoints.iter().map(|text| parse(text)).collect()).await?;
    let bound = points.iter().filter(|point| matches!(point.binding, Binding::Bound { .. })).count();
    match bound {
        0 => cx.say("No logpoints are set on the page."),
        _ => cx.say(format_args!("{bound} logpoint(s) set on the page:")),
    }
    for Logpoint { place: Place { file, line, .. }, expression, binding } in &points {
        let asked = if *line == 0 { file.clone() } else { format!("{file}:{line}") };
        cx.say(match binding {
            Binding::Bound { at, generated: Some(place) } => {
                phrase!("- {} logging `{expression}` [bound via source map at {}]", at, place)
            }
            Binding::Bound { at, generated: None } => phrase!("- {} logging `{expression}` [bound]", at),
            Binding::Waiting => {
                phrase!("- {asked} is not bound: no loaded script has that file and line. It binds if the page loads one; a server's or a worker's code never does.")
            }
            Binding::Refused(why) => phrase!("- {asked} is not set: {}.", why),
        });
    }
    if !points.is_empty() && points.iter().all(|point| matches!(point.binding, Binding::Refused(_))) {
        return Err(Failure::new("No logpoint could be set.").next("Correct them as said above."));
    }
    Ok(())
}

//! Logging from a line of the source without changing it.

use tabscope_scripts::logpoints::{self, Binding, Logpoint, Refusal};
use tabscope_source::FileLine;

use crate::options::browser::JAVASCRIPT;
use crate::prelude::*;
use crate::sentences::line_error;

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
fn parse(text: &str) -> Option<Logpoint> {
    let text = text.trim();
    text.match_indices(char::is_whitespace).find_map(|(at, _)| {
        let line = FileLine::parse(&text[..at])?;
        Some(Logpoint { line, expression: text[at..].trim().into(), binding: Binding::Waiting })
    })
}

fn refusal_text(refusal: &Refusal) -> Untrusted {
    match refusal {
        Refusal::Line(error) => line_error(error),
        Refusal::Taken => "another logpoint is at the same place; join their expressions".into(),
        Refusal::Browser(why) => why.clone(),
    }
}

async fn set_logpoints(cx: Cx, page: Arc<Page>, args: SetLogpoints) -> Result {
    let points = logpoints::set(&page, args.logpoints.iter().filter_map(|text| parse(text)).collect()).await?;
    let bound = points.iter().filter(|point| matches!(point.binding, Binding::Bound { .. })).count();
    match bound {
        0 => cx.say("No logpoints are set on the page."),
        _ => cx.say(format_args!("{bound} logpoint(s) set on the page:")),
    }
    for Logpoint { line, expression, binding } in &points {
        let asked = format!("{}:{}", line.file, line.line());
        cx.say(match binding {
            Binding::Bound { at, generated: Some(place) } => {
                phrase!("- {} logging `{expression}` [bound via source map at {}]", at, place)
            }
            Binding::Bound { at, generated: None } => phrase!("- {} logging `{expression}` [bound]", at),
            Binding::Waiting => {
                phrase!("- {asked} is not bound: no loaded script has that file and line. It binds if the page loads one; a server's or a worker's code never does.")
            }
            Binding::Refused(why) => phrase!("- {asked} is not set: {}.", refusal_text(why)),
        });
    }
    for text in args.logpoints.iter().filter(|text| parse(text).is_none()) {
        cx.say(format_args!(
            "- {} is not set: write it as file:line expression, with lines from 1.",
            clip(text.trim(), 200)
        ));
    }
    if !args.logpoints.is_empty() && points.iter().all(|point| matches!(point.binding, Binding::Refused(_))) {
        return Err(Failure::new("No logpoint could be set.").next("Correct them as said above."));
    }
    Ok(())
}

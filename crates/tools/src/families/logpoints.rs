//! Logging from a line of the source without changing it.

use tabscope_scripts::logpoints::{self, Binding, Logpoint, Refusal};
use tabscope_servers::ServerBinding;
use tabscope_source::{FileLine, LineError};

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

/// `server` is `None` if no server is followed.
fn point_line(Logpoint { line, expression, binding }: &Logpoint, server: Option<&ServerBinding>) -> Untrusted {
    let asked = format!("{}:{}", line.file, line.line());
    let refused = |why: &Refusal| phrase!("- {asked} is not set: {}.", refusal_text(why));
    let also = if matches!(server, Some(ServerBinding::Bound(_))) { ", and on the server" } else { "" };
    match (binding, server) {
        (Binding::Bound { at, generated: Some(place) }, _) => {
            phrase!("- {} logging `{expression}` [bound via source map at {}{also}]", at, place)
        }
        (Binding::Bound { at, generated: None }, _) => phrase!("- {} logging `{expression}` [bound{also}]", at),
        (_, Some(ServerBinding::Bound(at))) => phrase!("- {} logging `{expression}` [bound on the server]", at.place()),
        (_, Some(ServerBinding::Refused(why))) => refused(&Refusal::Line(why.clone())),
        (_, Some(ServerBinding::Taken)) => refused(&Refusal::Taken),
        (Binding::Refused(why), _) if !may_bind_later(binding, server) => refused(why),
        (_, Some(ServerBinding::Waiting)) => {
            phrase!(
                "- {asked} is not bound: no loaded script has that file and line. It binds if the page or a Node server loads one."
            )
        }
        (_, None) => {
            phrase!(
                "- {asked} is not bound: no loaded script has that file and line. It binds if the page loads one; a worker's code never does, and a Node server's only under `tabscope run`."
            )
        }
    }
}

fn may_bind_later(binding: &Binding, server: Option<&ServerBinding>) -> bool {
    match (binding, server) {
        (_, Some(ServerBinding::Refused(_) | ServerBinding::Taken)) => false,
        (Binding::Refused(Refusal::Line(LineError::OnServer(_) | LineError::LeftOut { .. })), server) => {
            server.is_some()
        }
        (binding, _) => *binding == Binding::Waiting,
    }
}

async fn set_logpoints(cx: Cx, page: Arc<Page>, args: SetLogpoints) -> Result {
    let points = logpoints::set(&page, args.logpoints.iter().filter_map(|text| parse(text)).collect()).await?;
    // An expression that does not compile is refused on any side.
    let compiles = |point: &&Logpoint| !matches!(point.binding, Binding::Refused(Refusal::Browser(_)));
    let for_server: Vec<_> = points.iter().filter(compiles).map(|it| (&it.line, it.expression.as_str())).collect();
    let mut on_server = tabscope_servers::set_logpoints(&page, &for_server).await?.into_iter().flatten();
    let points: Vec<_> =
        points.iter().map(|point| (point, if compiles(&point) { on_server.next() } else { None })).collect();
    let is_bound = |(point, server): &&(&Logpoint, Option<ServerBinding>)| {
        matches!(point.binding, Binding::Bound { .. }) || matches!(server, Some(ServerBinding::Bound(_)))
    };
    let bound = points.iter().filter(is_bound).count();
    match bound {
        0 => cx.say("No logpoints are set on the page."),
        _ => cx.say(format_args!("{bound} logpoint(s) set on the page:")),
    }
    points.iter().for_each(|(point, server)| cx.say(point_line(point, server.as_ref())));
    for text in args.logpoints.iter().filter(|text| parse(text).is_none()) {
        cx.say(format_args!(
            "- {} is not set: write it as file:line expression, with lines from 1.",
            clip(text.trim(), 200)
        ));
    }
    let is_waiting = points.iter().any(|(point, server)| may_bind_later(&point.binding, server.as_ref()));
    if !args.logpoints.is_empty() && bound == 0 && !is_waiting {
        return Err(Failure::new("No logpoint could be set.").next("Correct them as said above."));
    }
    Ok(())
}

//! Several calls in one. Each step takes the same path as a call of its own, so every switch and guard holds.

use futures::FutureExt;
use serde_json::{Map, Value, json};

use super::pages::{NEW_PAGE, SELECT_PAGE};
use crate::prelude::*;
use crate::reply::Reply;
use crate::tool::Routing;
use crate::toolbox;

const RUN_STEPS: &str = "run_steps";

pub fn tools() -> Vec<Tool> {
    let description =
        "Run several tool calls in order, stopping at the first failure. Use role and name for elements still to come.";
    vec![
        Tool::new(RUN_STEPS, &INPUT, description, run_steps)
            .routing(Routing::IfClear)
            .access(Access::Steps)
            .deadline(600),
    ]
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Step {
    tool: String,
    /// JSON object
    arguments: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct RunSteps {
    #[schemars(length(min = 1, max = 100))]
    steps: Vec<Step>,
}

#[derive(Default, Serialize)]
struct Report {
    steps: Vec<Value>,
    #[serde(skip)]
    text: Text,
}

impl Section for Report {
    fn render(&self, out: &mut Text) {
        out.append(self.text.clone());
    }

    fn rest_hint(&self) -> &'static str {
        "The steps did run. Read less in one call."
    }
}

impl Report {
    fn add(&mut self, number: usize, tool: &str, reply: &Reply) {
        let parts = || reply.status.iter().chain(&reply.sections);
        let mut data: Map<_, _> = parts().flat_map(|part| part.data.clone()).collect();
        data.extend([("tool".into(), tool.into()), ("ok".into(), reply.error.is_none().into())]);
        data.extend(
            (!reply.message.is_empty()).then(|| ("message".into(), json!(clip(&reply.message.to_string(), 10_000)))),
        );
        self.steps.push(data.into());
        let outcome = if reply.error.is_some() {
            " failed"
        } else if reply.message.is_empty() {
            ""
        } else {
            ": "
        };
        self.text.append(reply.message.clone().prefixed(&format!("{number}. {tool}{outcome}")));
        parts().for_each(|part| self.text.append(part.text.clone()));
    }
}

async fn run_steps(cx: Cx, args: RunSteps) -> Result {
    let mut report = Report::default();
    let outcome = run(&cx, &args.steps, |number, tool, _, mut reply| {
        report.add(number, tool, &reply);
        cx.with_reply(|own| own.images.append(&mut reply.images));
    });
    let outcome = outcome.await;
    if outcome.is_ok() {
        cx.say(format_args!("Ran all {} steps.", args.steps.len()));
    }
    cx.add(report);
    if let Some(page) = cx.page() {
        super::input::add_outcome(&cx, &page, false).await;
    }
    outcome
}

/// Runs the steps on the call's page, or on the one that a step opens or selects, and hands the context and reply
/// of each to `each`. All are checked before the first runs.
pub async fn run(cx: &Cx, steps: &[Step], mut each: impl FnMut(usize, &str, &Cx, Reply)) -> Result {
    if cx.is_step() {
        return Err(Failure::new("Steps cannot hold further steps.").next("Put them all in one list."));
    }
    let mut calls = Vec::new();
    for (number, step) in (1..).zip(steps) {
        let text = step.arguments.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("{}");
        let arguments = serde_json::from_str(text)
            .map_err(|error| Failure::new(format!("Its arguments are no JSON object: {error}.")));
        let prepared = arguments.and_then(|arguments| toolbox::prepare(cx, &step.tool, arguments));
        calls.push(
            prepared.map_err(|failure| failure.after(format_args!("No step was run, because of step {number}.")))?,
        );
    }
    let mut page = cx.page();
    for (number, (tool, arguments)) in (1..).zip(calls) {
        cx.progress(number as f64, Some(steps.len() as f64), tool.name);
        let step = cx.for_step(page.clone());
        // Boxed, because a step's future holds this one's type.
        toolbox::run(&step, tool.name, arguments, None).boxed().await;
        if page.is_none() || [NEW_PAGE, SELECT_PAGE].contains(&tool.name) {
            page = step.page();
            page.iter().for_each(|page| cx.set_page(page));
        }
        let reply = step.with_reply(std::mem::take);
        let error = reply.error.as_ref().map(Text::to_string);
        each(number, tool.name, &step, reply);
        if let Some(error) = error {
            let mut lines = error.trim_start_matches("Error: ").lines().map(|line| line.trim().to_owned());
            let progress =
                format!("Step {number} of {} ({}) failed; the {} before it ran.", steps.len(), tool.name, number - 1);
            return Err(Failure::new(lines.next().unwrap_or_default()).after(progress).details(lines));
        }
    }
    Ok(())
}

//! Several calls in one. Each step takes the same path as a call of its own, so every switch and guard holds.

use futures::FutureExt;
use tabscope_reply::{Data, data};

use crate::dispatch;
use crate::output::Answer;
use crate::prelude::*;
pub use crate::step::Step;
use crate::tool::Routing;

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

#[derive(Deserialize, JsonSchema)]
struct RunSteps {
    #[schemars(length(min = 1, max = 100))]
    steps: Vec<Step>,
}

#[derive(Default, Serialize)]
struct Report {
    steps: Vec<Data>,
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
    fn add(&mut self, number: usize, tool: &str, Answer { reply, failure, .. }: &Answer) {
        let parts = || reply.status.iter().chain(&reply.sections);
        let message = (!reply.message.is_empty()).then(|| data!({"message": reply.message.joined().clip(10_000)}));
        let own = [data!({"tool": tool, "ok": failure.is_none()})].into_iter().chain(message);
        self.steps.push(Data::merge(parts().map(|part| part.data.clone()).chain(own)));
        let outcome = if failure.is_some() {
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
    if let Some(page) = cx.page() {
        cx.read_changes(&page).await;
        cx.with_answer(|answer| answer.observed.earlier_changes = answer.changes.take().unwrap_or_default());
    }
    let outcome = run(&cx, &args.steps, |number, tool, _, mut answer| {
        report.add(number, tool, &answer);
        cx.with_answer(|own| own.images.append(&mut answer.images));
    });
    let outcome = outcome.await;
    if outcome.is_ok() {
        cx.say(format_args!("Ran all {} steps.", args.steps.len()));
    }
    cx.add(report);
    if let Some(page) = cx.page() {
        cx.read_changes(&page).await;
    }
    outcome
}

/// Runs the steps on the call's page, or on the one that a step opens or selects, and hands the context and reply
/// of each to `each`. All are checked before the first runs.
pub async fn run(cx: &Cx, steps: &[Step], mut each: impl FnMut(usize, &str, &Cx, Answer)) -> Result {
    if cx.is_step() {
        return Err(Failure::new("Steps cannot hold further steps.").next("Put them all in one list."));
    }
    let mut calls = Vec::new();
    for (number, step) in (1..).zip(steps) {
        let arguments =
            step.arguments().map_err(|error| Failure::new(format!("Its arguments are no JSON object: {error}.")));
        let prepared = arguments.and_then(|arguments| dispatch::prepare(cx, &step.tool, arguments));
        calls.push(
            prepared.map_err(|failure| failure.after(format_args!("No step was run, because of step {number}.")))?,
        );
    }
    let mut page = cx.page();
    for (number, (tool, arguments)) in (1..).zip(calls) {
        cx.progress(number as f64, Some(steps.len() as f64), tool.name);
        let step = cx.for_step(page.clone());
        // Boxed, because a step's future holds this one's type.
        dispatch::run(&step, tool.name, arguments, None).boxed().await;
        if page.is_none() || [NEW_PAGE, SELECT_PAGE].contains(&tool.name) {
            page = step.page();
            page.iter().for_each(|page| cx.set_page(page));
        }
        let answer = step.with_answer(std::mem::take);
        let failure = answer.failure.clone();
        each(number, tool.name, &step, answer);
        if let Some(failure) = failure {
            let progress =
                format!("Step {number} of {} ({}) failed; the {} before it ran.", steps.len(), tool.name, number - 1);
            return Err(Failure::new(failure.cause).after(progress).details(failure.details));
        }
    }
    Ok(())
}

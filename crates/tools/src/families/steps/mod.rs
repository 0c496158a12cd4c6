//! Several calls in one. Each step takes the same path as a call of its own, so every switch and guard holds.

mod errors;
mod export;
pub mod file;
mod runner;
pub mod stable;

use errors::ErrorWatch;
use export::Export;
pub use runner::{Ran, Runner, run};
use tabscope_reply::{Data, data};

use crate::FailureKind;
use crate::output::Answer;
use crate::prelude::*;
use crate::step::MAX_STEPS;
pub use crate::step::Step;
use crate::tool::Routing;

pub fn tools() -> Vec<Tool> {
    let description = "Run several tool calls in order, stopping at the first failure. A uid may be a role and name, for elements still to come.";
    vec![
        Tool::new(RUN_STEPS, &INPUT, description, run_steps)
            .routing(Routing::IfClear)
            .access(Access::Steps)
            .positional(&["pageId", "steps"])
            .writes_files()
            .deadline(600),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RunSteps {
    #[schemars(length(min = 1, max = MAX_STEPS))]
    steps: Option<Vec<Step>>,
    /// Read the steps from this file
    file_path: Option<FilePath>,
    /// Fail on an uncaught error or a failed request
    fail_on_errors: Option<bool>,
    /// Also write them as a Playwright test, or as .json
    test_file_path: Option<FilePath>,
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
        let (outcome, colon) =
            (if failure.is_some() { " failed" } else { "" }, if reply.message.is_empty() { "" } else { ": " });
        self.text.append(reply.message.clone().prefixed(&format!("{number}. {tool}{outcome}{colon}")));
        parts().for_each(|part| self.text.append(part.text.clone()));
    }
}

async fn run_steps(cx: Cx, args: RunSteps) -> Result {
    let (steps, is_strict) = match (args.steps, &args.file_path) {
        (Some(steps), None) => (steps, false),
        (None, Some(path)) => file::read(&cx, path)?,
        _ => return Err(Failure::invalid_arguments(RUN_STEPS, "give either steps or filePath")),
    };
    let is_strict = args.fail_on_errors.unwrap_or(is_strict);
    let is_from_file = args.file_path.is_some();
    let mut runner = Runner::new(&cx, &steps)
        .map_err(|it| if is_from_file { it.of_kind(FailureKind::InvalidArguments) } else { it })?;
    let mut export = args.test_file_path.map(|path| Export::new(&cx, path, runner.upcoming())).transpose()?;
    if let Some(page) = cx.page() {
        cx.read_earlier_changes(&page).await;
    }
    let (mut report, mut errors) = (Report::default(), is_strict.then(ErrorWatch::default));
    let mut outcome = run_watched(&cx, &mut runner, &mut report, errors.as_mut(), export.as_mut()).await;
    if outcome.is_ok() {
        cx.say(format_args!("Ran all {} steps.", steps.len()));
    }
    if let Some(export) = export {
        outcome = match outcome {
            Ok(()) => export.write(&cx, is_strict).await,
            Err(failure) => Err(failure.after("No test was written, since it would lack a part of the flow.")),
        };
    }
    cx.add(report);
    if let Some(page) = cx.page() {
        cx.read_changes(&page).await;
    }
    outcome
}

async fn run_watched(
    cx: &Cx,
    runner: &mut Runner<'_>,
    report: &mut Report,
    mut errors: Option<&mut ErrorWatch>,
    mut export: Option<&mut Export>,
) -> Result {
    while let Some(coming) = { runner.upcoming().next().cloned() } {
        let page = match coming.page_id() {
            Some(id) => cx.workspace().await?.page(id),
            None => runner.page(),
        };
        if let Some((errors, page)) = errors.as_mut().zip(page.as_ref()) {
            errors.follow(page);
        }
        if let Some(export) = &mut export {
            export.begin_step(page, coming).await;
        }
        let Some(Ran { number, tool, step, mut answer }) = runner.next().await else { break };
        let next = runner.upcoming().next().map(|next| &next.action);
        if answer.failure.is_none()
            && let Some(export) = export.as_mut()
        {
            export.end_step(step.page(), next).await;
        }
        if answer.failure.is_none()
            && let Some(errors) = errors.as_mut()
        {
            answer.failure = errors.check(&step, next.is_none()).await;
        }
        report.add(number, tool, &answer);
        cx.with_answer(|own| own.images.append(&mut answer.images));
        runner.outcome(tool, &answer)?;
    }
    Ok(())
}

//! Several calls in one. Each step takes the same path as a call of its own, so every switch and guard holds.

mod errors;
mod export;
pub mod file;
pub mod stable;

use std::collections::VecDeque;

use errors::ErrorWatch;
use export::Export;
use futures::FutureExt;
use serde_json::{Map, Value};
use tabscope_reply::{Data, data};

use crate::output::Answer;
use crate::prelude::*;
pub use crate::step::Step;
use crate::tool::Routing;
use crate::{FailureKind, dispatch};

const RUN_STEPS: &str = "run_steps";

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

pub const MAX_STEPS: usize = 100;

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
    let mut export = args.test_file_path.map(|path| Export::new(&cx, path, runner.calls.iter())).transpose()?;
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
    while let Some((tool, arguments)) = runner.calls.front().cloned() {
        let named = arguments.get("pageId").and_then(Value::as_u64).and_then(|id| u32::try_from(id).ok());
        let page = if let Some(id) = named { cx.workspace().await?.page(id) } else { runner.page.clone() };
        errors.iter_mut().zip(&page).for_each(|(errors, page)| errors.follow(page));
        if let Some(export) = &mut export {
            export.begin_step(page, tool, arguments).await;
        }
        let Some(Ran { number, tool, step, mut answer }) = runner.next().await else { break };
        let next = runner.calls.front().map(|(tool, _)| tool.name);
        if let Some(export) = export.as_mut().filter(|_| answer.failure.is_none()) {
            export.end_step(step.page(), next).await;
        }
        if let Some(errors) = errors.as_mut().filter(|_| answer.failure.is_none()) {
            answer.failure = errors.check(&step, next.is_none()).await;
        }
        report.add(number, tool, &answer);
        cx.with_answer(|own| own.images.append(&mut answer.images));
        runner.outcome(tool, &answer)?;
    }
    Ok(())
}

/// Runs the steps on the call's page, or on the one that a step opens or selects, and hands the context and reply
/// of each to `each`. All are checked before the first runs.
pub async fn run(cx: &Cx, steps: &[Step], mut each: impl FnMut(usize, &str, &Cx, Answer)) -> Result {
    let mut runner = Runner::new(cx, steps)?;
    while let Some(Ran { number, tool, step, answer }) = runner.next().await {
        let outcome = runner.outcome(tool, &answer);
        each(number, tool, &step, answer);
        outcome?;
    }
    Ok(())
}

/// For a call that has work of its own between its steps.
pub struct Runner<'a> {
    cx: &'a Cx,
    calls: VecDeque<(&'static Tool, Map<String, Value>)>,
    total: usize,
    page: Option<Arc<Page>>,
}

pub struct Ran {
    pub number: usize,
    pub tool: &'static str,
    pub step: Cx,
    pub answer: Answer,
}

impl<'a> Runner<'a> {
    /// Checks every step.
    pub fn new(cx: &'a Cx, steps: &[Step]) -> Result<Self> {
        if cx.is_step() {
            return Err(Failure::new("Steps cannot hold further steps.").next("Put them all in one list."));
        }
        let prepare = |(number, step): (usize, &Step)| {
            let arguments =
                step.arguments().map_err(|error| Failure::new(format!("Its arguments are no JSON object: {error}.")));
            let prepared = arguments.and_then(|arguments| dispatch::prepare(cx, &step.tool, arguments));
            prepared.map_err(|failure| failure.after(format_args!("No step was run, because of step {number}.")))
        };
        Ok(Self {
            cx,
            calls: (1..).zip(steps).map(prepare).collect::<Result<_>>()?,
            total: steps.len(),
            page: cx.page(),
        })
    }

    pub async fn next(&mut self) -> Option<Ran> {
        let (tool, arguments) = self.calls.pop_front()?;
        let number = self.total - self.calls.len();
        self.cx.progress(number as f64, Some(self.total as f64), tool.name);
        let step = self.cx.for_step(self.page.clone());
        // Boxed, because a step's future holds this one's type.
        dispatch::run(&step, tool.name, arguments, None).boxed().await;
        if self.page.is_none() || [NEW_PAGE, SELECT_PAGE].contains(&tool.name) {
            self.page = step.page();
            self.page.iter().for_each(|page| self.cx.set_page(page));
        }
        Some(Ran { number, tool: tool.name, answer: step.with_answer(std::mem::take), step })
    }

    /// The failure of the call, if the step that ran last has failed.
    pub fn outcome(&self, tool: &str, answer: &Answer) -> Result {
        let Some(failure) = answer.failure.clone() else { return Ok(()) };
        let number = self.total - self.calls.len();
        let progress = format!("Step {number} of {} ({tool}) failed; the {} before it ran.", self.total, number - 1);
        Err(Failure::new(failure.cause).after(progress).details(failure.details))
    }
}

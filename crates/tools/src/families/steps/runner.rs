//! Checks steps, and runs them one by one.

use std::collections::VecDeque;

use futures::FutureExt;
use serde_json::{Map, Value};

use crate::action::Action;
use crate::dispatch;
use crate::output::Answer;
use crate::prelude::*;
use crate::step::Step;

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

/// A step whose tool is offered, and takes its arguments.
#[derive(Clone)]
pub struct CheckedStep {
    pub action: Action,
    pub is_read_only: bool,
    /// With those that no handler sees, such as `pageId`.
    pub arguments: Map<String, Value>,
}

impl CheckedStep {
    fn of(cx: &Cx, step: &Step) -> Result<Self> {
        let arguments =
            step.arguments().map_err(|error| Failure::new(format!("Its arguments are no JSON object: {error}.")))?;
        let (tool, arguments) = dispatch::prepare(cx, &step.tool, arguments)?;
        let action = Action::parse(tool.name, &arguments)
            .map_err(|error| Failure::invalid_arguments(tool.name, &error.to_string()))?;
        Ok(Self { action, is_read_only: tool.read_only, arguments })
    }

    pub fn page_id(&self) -> Option<u32> {
        self.arguments.get("pageId")?.as_u64()?.try_into().ok()
    }
}

/// For a call that has work of its own between its steps.
pub struct Runner<'a> {
    cx: &'a Cx,
    upcoming: VecDeque<CheckedStep>,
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
        let check = |(number, step)| {
            CheckedStep::of(cx, step).map_err(|it| it.after(format_args!("No step was run, because of step {number}.")))
        };
        let upcoming = (1_usize..).zip(steps).map(check).collect::<Result<_>>()?;
        Ok(Self { cx, upcoming, total: steps.len(), page: cx.page() })
    }

    /// The steps that have yet to run.
    pub fn upcoming(&self) -> impl Iterator<Item = &CheckedStep> {
        self.upcoming.iter()
    }

    /// The page that the next step means if it names none.
    pub fn page(&self) -> Option<Arc<Page>> {
        self.page.clone()
    }

    pub async fn next(&mut self) -> Option<Ran> {
        let CheckedStep { action, arguments, .. } = self.upcoming.pop_front()?;
        let (number, tool) = (self.total - self.upcoming.len(), action.tool());
        self.cx.progress(number as f64, Some(self.total as f64), tool);
        let step = self.cx.for_step(self.page.clone());
        // Boxed, because a step's future holds this one's type.
        dispatch::run(&step, tool, arguments, None).boxed().await;
        if self.page.is_none() || action.switches_page() {
            self.page = step.page();
            if let Some(page) = &self.page {
                self.cx.set_page(page);
            }
        }
        Some(Ran { number, tool, answer: step.with_answer(std::mem::take), step })
    }

    /// The failure of the call, if the step that ran last has failed.
    pub fn outcome(&self, tool: &str, answer: &Answer) -> Result {
        let Some(failure) = answer.failure.clone() else { return Ok(()) };
        let number = self.total - self.upcoming.len();
        let progress = format!("Step {number} of {} ({tool}) failed; the {} before it ran.", self.total, number - 1);
        Err(Failure::new(failure.cause).after(progress).details(failure.details))
    }
}

//! `testFilePath`: follows the steps as they run, and then writes them down so that they run anywhere.

mod actions;
mod assertions;
mod code;
mod observe;
mod playwright;
mod run;
mod steps_file;
mod writer;

use std::io::Write;

use observe::{Observer, TextHolder};
use run::{FinishedStep, Run, Start};
use tabscope_inspect::edits;
use tabscope_interact::transcript::{self, Gesture, Transcript};
use tabscope_page::{Cursor, emulation, journal};

use super::runner::CheckedStep;
use super::stable::Censor;
use crate::action::{Action, WaitFor};
use crate::files::Destination;
use crate::prelude::*;

struct RunningStep {
    step: CheckedStep,
    page: Option<Arc<Page>>,
    transcript: Option<Transcript>,
    gestures: Vec<Gesture>,
    cursor: Cursor,
    url: Untrusted,
}

pub struct Export {
    destination: Destination,
    is_steps_file: bool,
    running: Option<RunningStep>,
    run: Run,
    observer: Observer,
}

impl Export {
    pub fn new<'a>(cx: &Cx, path: FilePath, steps: impl Iterator<Item = &'a CheckedStep>) -> Result<Self> {
        let path = path.or_extension("spec.ts");
        let is_steps_file = path.extension().as_deref() == Some("json");
        if !is_steps_file && !matches!(path.extension().as_deref(), None | Some("ts" | "js" | "mjs" | "mts")) {
            return Err(Failure::invalid_arguments(RUN_STEPS, "testFilePath must end in .ts, .js or .json"));
        }
        let mut refusals = (1..).zip(steps).filter_map(|(number, step)| Some((number, actions::refusal(step)?)));
        if !is_steps_file && let Some((number, what)) = refusals.next() {
            let cause = format!("No step was run: step {number} has {what}, which cannot be written as a test.");
            return Err(Failure::new(cause).next("Leave that step out, or give a .json path for a file of steps."));
        }
        let destination = cx.destination(&path, FileKind::Data)?;
        Ok(Self { destination, is_steps_file, running: None, run: Run::default(), observer: Observer::default() })
    }

    pub async fn begin_step(&mut self, page: Option<Arc<Page>>, step: CheckedStep) {
        let page = if step.action.switches_page() { None } else { page };
        let (cursor, url) = Default::default();
        let mut running = RunningStep { step, page, transcript: None, gestures: Vec::new(), cursor, url };
        if let Some(page) = &running.page {
            self.note_start(page).await;
            // An element that is waited for to go can be located only now.
            running.gestures.extend(awaited_element(&running.step.action, page).await);
            if !self.is_steps_file {
                self.observer.before(page).await;
            }
            running.transcript = Some(transcript::start(page));
            running.cursor = journal::end(page);
            running.url = page.url();
        }
        self.running = Some(running);
    }

    async fn note_start(&mut self, page: &Arc<Page>) {
        if self.run.start.is_none() {
            let has_cookies =
                async { tabscope_inspect::storage::cookies(page).await.is_ok_and(|cookies| !cookies.is_empty()) };
            let (size, has_cookies) =
                observe::briefly(page, async { tokio::join!(emulation::size(page), has_cookies) }).await.unzip();
            let may_have_state =
                has_cookies == Some(true) || page.status().is_on_web && edits::edited_field(page).await.is_some();
            self.run.start =
                Some(Start { size: size.and_then(Result::ok), emulation: page.emulation(), may_have_state });
        }
    }

    /// For a step that has succeeded. `next` is the one to come.
    pub async fn end_step(&mut self, page: Option<Arc<Page>>, next: Option<&Action>) {
        let Some(mut running) = self.running.take() else { return };
        let CheckedStep { action, arguments, .. } = running.step;
        let mut gestures = running.transcript.map(Transcript::finish).unwrap_or_default();
        let Some(page) = page.or(running.page) else { return };
        self.note_start(&page).await;
        gestures.extend(awaited_element(&action, &page).await);
        gestures.append(&mut running.gestures);
        let facts = journal::facts_since(&page, &mut running.cursor);
        let facts = facts.into_iter().filter(|(_, cause)| cause.is_some()).map(|(fact, _)| fact).collect();
        let (mut observations, mut text_holder) = (Vec::new(), None);
        if !self.is_steps_file && (action.is_input() || matches!(action, Action::EvaluateScript(_))) {
            observations = self.observer.after(&page).await;
        }
        let (opened_dialog, urls, emulation) = (page.dialog().is_some(), [running.url, page.url()], page.emulation());
        if !self.is_steps_file
            && let Action::WaitFor(wait) = &action
        {
            let texts: Vec<_> = wait.text.iter().map(String::as_str).collect();
            text_holder = observe::briefly(&page, TextHolder::find(&page, &texts)).await.flatten();
        }
        self.run.steps.push(FinishedStep {
            action,
            arguments,
            page,
            gestures,
            facts,
            urls,
            opened_dialog,
            observations,
            text_holder,
            emulation,
        });
        // A wait may be for something that shows only for a moment.
        if !matches!(next, Some(Action::WaitFor(_) | Action::HandleDialog(_))) {
            self.observer.find_restless().await;
        }
    }

    pub async fn write(mut self, cx: &Cx, is_strict: bool) -> Result {
        cx.survey().await;
        let mut censor = Censor::new(cx);
        for step in &mut self.run.steps {
            step.observations.retain(|observation| !self.observer.is_restless(observation));
            censor.typed.extend(step.action.typed_texts().into_iter().map(String::from));
        }
        let unwritten = |failure: Failure| failure.after("The steps ran, but could not be written down.");
        if self.is_steps_file {
            let (steps, secrets) = steps_file::steps(&self.run.steps, &censor).map_err(unwritten)?;
            let path = super::file::write(cx, &self.destination, &steps, is_strict).await.map_err(unwritten)?;
            cx.say(format_args!("Wrote {} steps to {}.", steps.len(), path.display()));
            if !secrets.is_empty() {
                cx.say(format_args!("They need --secrets with: {}.", secrets.join(", ")));
            }
            return Ok(());
        }
        let test = playwright::write(cx, &self.run, self.destination.path(), &censor, is_strict).map_err(unwritten)?;
        let path = cx.save(&self.destination, move |file| file.write_all(test.source.as_bytes())).await?;
        cx.say(format_args!("Wrote a Playwright test with {} assertions to {}.", test.assertions, path.display()));
        test.notes.into_iter().for_each(|note| cx.say(note));
        Ok(())
    }
}

async fn awaited_element(action: &Action, page: &Arc<Page>) -> Option<Gesture> {
    let Action::WaitFor(WaitFor { uid: Some(wanted), .. }) = action else { return None };
    observe::briefly(page, transcript::look_up_now(page, wanted)).await?
}

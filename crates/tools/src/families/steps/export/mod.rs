//! `testFilePath`: follows the steps as they run, and then writes them down so that they run anywhere.

mod actions;
mod assertions;
mod code;
mod observe;
mod playwright;
mod steps_file;

use std::io::Write;

use observe::{Observation, Observer, TextHolder};
use serde_json::{Map, Value};
use tabscope_inspect::edits;
use tabscope_interact::locator::Locator;
use tabscope_interact::transcript::{self, Gesture, Transcript};
use tabscope_page::{Cursor, Emulation, Fact, emulation, journal};

use super::stable::Censor;
use crate::files::Destination;
use crate::prelude::*;

const WAIT_FOR: &str = "wait_for";

/// A step that has run, and what was seen of it.
struct Performed {
    tool: &'static Tool,
    arguments: Map<String, Value>,
    page: Arc<Page>,
    gestures: Vec<Gesture>,
    /// Those that an action caused.
    facts: Vec<Fact>,
    /// Of the page, before and after the step.
    urls: [Untrusted; 2],
    opened_dialog: bool,
    observations: Vec<Observation>,
    text_holder: Option<TextHolder>,
    emulation: Emulation,
}

impl Performed {
    /// What `press_key` typed into a password field, with that field.
    fn keyed_secret(&self) -> Option<(String, &Locator)> {
        let ("press_key", [Gesture::Typing(field), presses @ ..]) = (self.tool.name, &self.gestures[..]) else {
            return None;
        };
        let character = self.text("key")?.chars().next_back()?;
        Some((character.to_string().repeat(presses.len()), field))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.arguments.get(name)?.as_str()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.arguments.get(name)?.as_f64()
    }

    fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.arguments.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// The element that the step called `wanted`, and its lasting names.
    fn lookup(&self, wanted: &str) -> Option<(&Locator, &[Untrusted])> {
        self.gestures.iter().find_map(|gesture| match gesture {
            Gesture::Lookup(name, locator, names) if name == wanted => Some((locator, &names[..])),
            _ => None,
        })
    }

    /// The uid and the value of each field that it fills.
    fn fields(&self) -> Vec<(&str, &str)> {
        let listed = self.arguments.get("elements").and_then(Value::as_array).into_iter().flatten();
        let listed = listed.filter_map(|field| field["uid"].as_str().zip(field["value"].as_str()));
        listed.chain(self.text("uid").zip(self.text("value")).filter(|_| self.tool.name == "fill")).collect()
    }
}

struct Begun {
    tool: &'static Tool,
    arguments: Map<String, Value>,
    page: Option<Arc<Page>>,
    transcript: Option<Transcript>,
    gestures: Vec<Gesture>,
    cursor: Cursor,
    url: Untrusted,
}

pub struct Export {
    destination: Destination,
    is_steps_file: bool,
    begun: Option<Begun>,
    performed: Vec<Performed>,
    observer: Observer,
    /// That of the first page, when the steps began.
    start: Option<Start>,
}

struct Start {
    size: Option<(u32, u32)>,
    emulation: Emulation,
    /// It had input before the steps, or cookies.
    may_have_state: bool,
}

impl Export {
    pub fn new<'a>(
        cx: &Cx,
        path: FilePath,
        calls: impl Iterator<Item = &'a (&'static Tool, Map<String, Value>)>,
    ) -> Result<Self> {
        let path = path.or_extension("spec.ts");
        let is_steps_file = path.extension().as_deref() == Some("json");
        if !is_steps_file && !matches!(path.extension().as_deref(), None | Some("ts" | "js" | "mjs" | "mts")) {
            return Err(Failure::invalid_arguments(super::RUN_STEPS, "testFilePath must end in .ts, .js or .json"));
        }
        let refusals = (1..).zip(calls).filter_map(|(at, (tool, given))| Some((at, actions::refusal(tool, given)?)));
        if let Some((number, what)) = refusals.into_iter().find(|_| !is_steps_file) {
            let cause = format!("No step was run: step {number} has {what}, which cannot be written as a test.");
            return Err(Failure::new(cause).next("Leave that step out, or give a .json path for a file of steps."));
        }
        let destination = cx.destination(&path, FileKind::Data)?;
        Ok(Self {
            destination,
            is_steps_file,
            begun: None,
            performed: Vec::new(),
            observer: Observer::default(),
            start: None,
        })
    }

    pub async fn begin_step(&mut self, page: Option<Arc<Page>>, tool: &'static Tool, arguments: Map<String, Value>) {
        let mut begun = Begun {
            tool,
            page: page.clone().filter(|_| ![NEW_PAGE, SELECT_PAGE].contains(&tool.name)),
            transcript: None,
            gestures: Vec::new(),
            cursor: Cursor::default(),
            url: Untrusted::default(),
            arguments,
        };
        if let Some(page) = begun.page.clone() {
            self.note_start(&page).await;
            // An element that is waited for to go can be located only now.
            begun.gestures.extend(awaited_element(&begun, &page).await);
            if !self.is_steps_file {
                self.observer.before(&page).await;
            }
            (begun.transcript, begun.cursor, begun.url) =
                (Some(transcript::start(&page)), journal::end(&page), page.url());
        }
        self.begun = Some(begun);
    }

    async fn note_start(&mut self, page: &Arc<Page>) {
        if self.start.is_none() {
            let has_cookies =
                async { tabscope_inspect::storage::cookies(page).await.is_ok_and(|cookies| !cookies.is_empty()) };
            let (size, has_cookies) =
                observe::briefly(page, async { tokio::join!(emulation::size(page), has_cookies) }).await.unzip();
            let may_have_state =
                has_cookies == Some(true) || page.status().is_on_web && edits::edited_field(page).await.is_some();
            self.start = Some(Start { size: size.and_then(Result::ok), emulation: page.emulation(), may_have_state });
        }
    }

    /// For a step that has succeeded. `next` is the tool of the one to come.
    pub async fn end_step(&mut self, page: Option<Arc<Page>>, next: Option<&str>) {
        let Some(mut begun) = self.begun.take() else { return };
        let mut gestures = begun.transcript.take().map(Transcript::finish).unwrap_or_default();
        let Some(page) = page.or(begun.page.clone()) else { return };
        self.note_start(&page).await;
        gestures.extend(awaited_element(&begun, &page).await);
        let Begun { tool, arguments, mut cursor, url, .. } = begun;
        gestures.append(&mut begun.gestures);
        let facts = journal::facts_since(&page, &mut cursor)
            .into_iter()
            .filter_map(|(fact, cause)| cause.map(|_| fact))
            .collect();
        let is_action = tool.category.title == INPUT.title || tool.name == "evaluate_script";
        let observations = if is_action && !self.is_steps_file { self.observer.after(&page).await } else { Vec::new() };
        let (opened_dialog, urls, emulation) = (page.dialog().is_some(), [url, page.url()], page.emulation());
        let mut step = Performed {
            tool,
            arguments,
            page,
            gestures,
            facts,
            urls,
            opened_dialog,
            observations,
            text_holder: None,
            emulation,
        };
        if tool.name == WAIT_FOR && !self.is_steps_file {
            let texts: Vec<_> = step.texts("text").collect();
            step.text_holder = observe::briefly(&step.page, TextHolder::find(&step.page, &texts)).await.flatten();
        }
        self.performed.push(step);
        // A wait may be for something that shows only for a moment.
        if ![Some(WAIT_FOR), Some(HANDLE_DIALOG)].contains(&next) {
            self.observer.find_restless().await;
        }
    }

    pub async fn write(mut self, cx: &Cx, is_strict: bool) -> Result {
        cx.survey().await;
        let mut censor = Censor::new(cx);
        for step in &mut self.performed {
            step.observations.retain(|observation| !self.observer.is_restless(observation));
            censor
                .typed
                .extend(step.fields().into_iter().map(|(_, value)| value).chain(step.text("text")).map(String::from));
        }
        let unwritten = |failure: Failure| failure.after("The steps ran, but could not be written down.");
        if self.is_steps_file {
            let (steps, secrets) = steps_file::steps(&self.performed, &censor).map_err(unwritten)?;
            let path = super::file::write(cx, &self.destination, &steps, is_strict).await.map_err(unwritten)?;
            cx.say(format_args!("Wrote {} steps to {}.", steps.len(), path.display()));
            secrets
                .first()
                .iter()
                .for_each(|_| cx.say(format_args!("They need --secrets with: {}.", secrets.join(", "))));
            return Ok(());
        }
        let test = playwright::write(cx, &self, &censor, is_strict).map_err(unwritten)?;
        let path = cx.save(&self.destination, move |file| file.write_all(test.source.as_bytes())).await?;
        cx.say(format_args!("Wrote a Playwright test with {} assertions to {}.", test.assertions, path.display()));
        test.notes.into_iter().for_each(|note| cx.say(note));
        Ok(())
    }
}

async fn awaited_element(step: &Begun, page: &Arc<Page>) -> Option<Gesture> {
    let wanted = step.arguments.get("uid").and_then(Value::as_str).filter(|_| step.tool.name == WAIT_FOR)?;
    observe::briefly(page, transcript::look_up_now(page, wanted)).await?
}

//! The input that tools give, with the ways to find its elements again, for writing it down as a test.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::Untrusted;

use crate::input::{Click, Element};
use crate::page::Extension;
use crate::snapshot::{Care, Line, Traits, plain_uid};
use crate::{Page, Result};

pub(crate) const LOCATORS: Extension = Extension { name: "locators", scripts: &[tabscope_injected::LOCATORS] };

/// One call of Playwright's, such as `getByRole`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub by: By,
    /// A name, a label, an id or a selector. Empty for a role alone.
    pub text: Untrusted,
    pub role: Option<Untrusted>,
    #[serde(default)]
    pub exact: bool,
    pub has_text: Option<Untrusted>,
    /// From 0.
    pub nth: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum By {
    Role,
    Label,
    Placeholder,
    TestId,
    Text,
    Css,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Locator {
    /// Each led to the element alone. The best comes first.
    pub chains: Vec<Vec<Query>>,
    /// The `<iframe>` of each frame around it, the outermost first.
    #[serde(skip)]
    pub frames: Vec<Locator>,
    /// Its text, or the start of that.
    pub text: Untrusted,
    pub is_text_whole: bool,
    /// What a field is for.
    pub label: Untrusted,
    pub is_password: bool,
    pub is_input: bool,
    pub is_shown: bool,
    pub is_select: bool,
    /// Those of `expanded`, `pressed` and `selected` that it has as ARIA attributes.
    pub aria_states: Vec<String>,
    /// Where it takes a press, if not in its middle.
    pub point: Option<(i32, i32)>,
    traits: Traits,
}

#[derive(Clone)]
pub enum Gesture {
    /// A tool has looked an element up. With what it was called, and the names that will find it in another run.
    Lookup(String, Locator, Vec<Untrusted>),
    Click {
        target: Locator,
        click: Click,
        is_tap: bool,
    },
    /// With its text selected.
    Focus(Locator),
    /// Keys are about to be typed into it.
    Typing(Locator),
    Insert(String),
    /// Such as `Control+a`.
    Press(String),
    /// A select, or an input with a picker of the browser's, got these values.
    Assign(Locator, Vec<String>),
    DragBy(Locator, f64, f64),
    /// A file input got the files.
    Files(Locator),
    /// The files were dropped on the element.
    Drop,
}

/// `None` unless the page is being transcribed.
#[derive(Default)]
struct Gestures(Mutex<Option<Vec<Gesture>>>);

/// Notes the gestures on one page until it is finished or dropped.
pub struct Transcript(Arc<Gestures>);

impl Transcript {
    pub fn finish(self) -> Vec<Gesture> {
        self.0.0.lock().take().unwrap_or_default()
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.0.0.lock().take();
    }
}

impl Page {
    pub fn transcribe(&self) -> Transcript {
        let gestures = self.slot::<Gestures>();
        *gestures.0.lock() = Some(Vec::new());
        Transcript(gestures)
    }

    fn is_transcribed(&self) -> bool {
        self.slot::<Gestures>().0.lock().is_some()
    }

    pub(crate) fn note_gesture(&self, gesture: impl FnOnce() -> Gesture) {
        if let Some(gestures) = &mut *self.slot::<Gestures>().0.lock() {
            gestures.push(gesture());
        }
    }

    pub async fn note_typing(&self) {
        let page =
            self.is_transcribed().then(|| self.browser().pages().into_iter().find(|it| std::ptr::eq(&**it, self)));
        if let Some(page) = page.flatten()
            && let Some((frame, _)) = self.keyboard().focused().await
            && let Ok(field) = page.element_from(&frame, "focusedElement").await
        {
            // Without its field, typed text is judged by itself.
            let _ = field.note_gesture(Gesture::Typing).await;
        }
    }

    /// The lookup of an element that is there now, and is the only one to fit.
    pub async fn look_up_now(self: &Arc<Self>, wanted: &str) -> Option<Gesture> {
        if plain_uid(wanted).is_none() {
            let root = self.snapshots().look(Care::Quick).await.ok()?;
            (self.matches(&root, wanted.trim()).await.ok()?.nodes.len() == 1).then_some(())?;
        }
        self.element_to_read(wanted).await.ok()?.lookup(wanted).await.ok()
    }

    /// A query that matched a line of the main frame by `part` of its name, and matches nothing that shows now.
    pub async fn absence_of(&self, line: &Line, part: &str) -> Option<Query> {
        let frame = self.main_frame().ok().filter(|frame| frame.document == line.key.document)?;
        self.extend_world(&frame, &LOCATORS).await.ok()?;
        self.call_in(&frame, "absenceOf", json!([line.role, part])).await.ok()?
    }
}

impl Element {
    pub async fn locator(&self) -> Result<Locator> {
        self.locator_by("locatorOf").await
    }

    /// Whether Playwright finds one of the texts in the element's document.
    pub async fn shows_text(&self, texts: &[&str]) -> Result<bool> {
        self.page().extend_world(&self.frame, &LOCATORS).await?;
        self.page().call_in(&self.frame, "hasAnyText", json!([texts])).await
    }

    async fn locator_by(&self, function: &str) -> Result<Locator> {
        let mut locator = self.locator_in_frame(function).await?;
        for step in self.way_out().await?.iter().rev() {
            locator.frames.push(step.owner.locator_in_frame("locatorOf").await?);
        }
        Ok(locator)
    }

    async fn locator_in_frame(&self, function: &str) -> Result<Locator> {
        self.page().extend_world(&self.frame, &LOCATORS).await?;
        self.call(function, json!([])).await
    }

    async fn lookup(&self, wanted: &str) -> Result<Gesture> {
        let (locator, root) = (self.locator().await?, self.page().snapshots().look(Care::Quick).await?);
        let names = locator.traits.lasting_names(&root, self.frame.document, false).1;
        Ok(Gesture::Lookup(wanted.to_owned(), locator, names))
    }

    pub(crate) async fn note_lookup(&self, wanted: &str) -> Result<()> {
        if self.page().is_transcribed() {
            let lookup = self.lookup(wanted).await?;
            self.page().note_gesture(|| lookup);
        }
        Ok(())
    }

    pub(crate) async fn note_gesture(&self, gesture: impl FnOnce(Locator) -> Gesture) -> Result<()> {
        self.note_gesture_by("locatorOf", gesture).await
    }

    /// For the node that stands for it, which has just been aimed at.
    pub(crate) async fn note_aimed(&self, gesture: impl FnOnce(Locator) -> Gesture) -> Result<()> {
        self.note_gesture_by("locatorOfAim", gesture).await
    }

    async fn note_gesture_by(&self, function: &str, gesture: impl FnOnce(Locator) -> Gesture) -> Result<()> {
        if self.page().is_transcribed() {
            let locator = self.locator_by(function).await?;
            self.page().note_gesture(|| gesture(locator));
        }
        Ok(())
    }
}

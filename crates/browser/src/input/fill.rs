//! Gives a field a value in the way that its kind needs, and reads it back.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};
use tokio::time::{Instant, sleep};

use super::aim::Purpose;
use super::{Chord, Element};
use crate::Result;

/// How long suggestions get to appear, beyond the requests that fetch them.
const SUGGESTION_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Plan {
    Refuse(Untrusted),
    /// Typed; `true` if it suggests options.
    Text(bool),
    Rich,
    /// A select, or an input whose value is picked in the browser's own widget, which takes no page input.
    Assign,
    /// How many clicks are needed.
    Toggle(u8),
    /// A control that opens a list; `true` if that is showing.
    Choose(bool),
}

#[derive(Deserialize)]
struct Reading {
    /// Whether the field holds what was asked for.
    exact: bool,
    /// Whether it differs only as formatting does.
    alike: bool,
    /// `None` for a password.
    value: Option<Untrusted>,
}

impl Reading {
    fn held(&self) -> Untrusted {
        self.value.as_ref().map_or("something else".into(), |value| value.clip(300).quoted())
    }
}

/// What has become of a value since its field took it.
pub enum Verdict {
    Kept,
    /// The page changed only its form, or no suggestion was picked. With a sentence that says so.
    Adjusted(Untrusted),
    /// The page has put something else in its place.
    Replaced(crate::Error),
}

/// A field that has taken its value.
pub struct Filled {
    field: Element,
    value: String,
    /// Some controls show the choice somewhere else than in themselves.
    picked: bool,
    unpicked: Vec<Untrusted>,
}

fn list(options: &[Untrusted]) -> Untrusted {
    phrase!("[{}]", Untrusted::join(options.iter().cloned().map(Untrusted::quoted), ", "))
}

impl Element {
    pub async fn fill(&self, value: &str) -> Result<Filled> {
        self.page.note_delivery(false);
        let field = self.related("fieldOf", json!([])).await?.ok_or_else(|| self.stale())?;
        let mut filled = Filled { field, value: value.to_owned(), picked: false, unpicked: Vec::new() };
        let field = &filled.field;
        match field.call("planFill", json!([value])).await? {
            Plan::Refuse(reason) => return Err(self.refusal(reason)),
            Plan::Toggle(clicks) => {
                for click in 1..=clicks {
                    self.page.note_delivery(click == clicks);
                    field.click(1).await?;
                }
            }
            Plan::Assign => {
                field.reach(Purpose::Type).await?;
                self.page.note_input();
                self.page.note_delivery(true);
                field.call::<()>("assignValue", json!([value])).await?;
            }
            Plan::Rich => field.replace_rich_text(value).await?,
            Plan::Text(suggests) => {
                field.replace_text(value).await?;
                if suggests && !value.is_empty() {
                    (filled.picked, filled.unpicked) = field.pick(value).await?;
                }
            }
            Plan::Choose(is_open) => {
                if !is_open {
                    field.click(1).await?;
                }
                let (picked, others) = field.pick(value).await?;
                if !picked {
                    return Err(self.refusal(phrase!("It offers no option {value:?}. Options: {}.", list(&others))));
                }
                filled.picked = true;
            }
        }
        self.page.note_delivery(true);
        let mut reading = filled.read().await;
        // A page may put the value in place only after a timer or a request.
        if reading.as_ref().is_some_and(|reading| !reading.alike) && self.page.is_action_settling() {
            self.page.await_reactions().await;
            reading = filled.read().await;
        }
        match reading.filter(|reading| !reading.alike) {
            Some(reading) => {
                Err(self.refusal(phrase!("The page did not take the value: the field now holds {}.", reading.held())))
            }
            None => Ok(filled),
        }
    }

    /// Reaches the field and gives it the focus, which also clicks it if the page wants that first.
    async fn enter(&self) -> Result<()> {
        self.reach(Purpose::Type).await?;
        if !self.call::<bool>("focusAndSelect", json!([])).await? {
            self.click(1).await?;
            if !self.call::<bool>("focusAndSelect", json!([])).await? {
                return Err(self.refusal("It does not keep the focus, so text would go elsewhere."));
            }
        }
        Ok(())
    }

    async fn replace_text(&self, value: &str) -> Result<()> {
        self.enter().await?;
        let is_timed = self.page.is_measured();
        match value.char_indices().next_back() {
            None => {
                self.page.note_delivery(true);
                self.page.keyboard().press(&Chord::parse("Delete")?).await
            }
            // Chrome does not time the handlers of inserted text.
            Some((at, last)) if is_timed && !last.is_control() => {
                if at > 0 {
                    self.page.keyboard().insert_text(&value[..at]).await?;
                }
                self.page.keyboard().press(&Chord(vec![super::keys::Key::typing(last)])).await
            }
            Some(_) => self.page.keyboard().insert_text(value).await,
        }
    }

    /// An editor keeps its own selection and may show only part of its text, so it is told by key to select all.
    /// Pasting is what it takes literally, with no bracket closed and no line indented.
    async fn replace_rich_text(&self, value: &str) -> Result<()> {
        self.enter().await?;
        let select_all = Chord::parse(if self.call("isApple", json!([])).await? { "Meta+a" } else { "Control+a" })?;
        self.page.keyboard().press_with(&select_all, Some("selectAll")).await?;
        self.page.note_delivery(true);
        if value.is_empty() {
            return self.page.keyboard().press(&Chord::parse("Backspace")?).await;
        }
        if !self.call::<bool>("offerPaste", json!([value])).await? {
            self.page.keyboard().insert_text(value).await?;
        }
        self.page.call_in(&self.frame, "nextFrame", json!([])).await
    }

    /// Clicks the option that matches exactly, once it shows. Else gives those that did show.
    async fn pick(&self, value: &str) -> Result<(bool, Vec<Untrusted>)> {
        let time_limit = self.page.stretch(SUGGESTION_TIMEOUT);
        let (mut deadline, limit) = (Instant::now() + time_limit, Instant::now() + time_limit * 6);
        while Instant::now() < deadline.min(limit) {
            if let Some(option) = self.related("findOption", json!([value])).await? {
                self.page.note_delivery(true);
                match option.click(1).await {
                    // The list was drawn again as more results came.
                    Err(crate::Error::Stale { .. }) => continue,
                    clicked => return clicked.map(|_| (true, Vec::new())),
                }
            }
            if self.page.is_action_settling() {
                deadline = Instant::now() + time_limit;
            }
            sleep(Duration::from_millis(25)).await;
        }
        Ok((false, self.call("listOptions", json!([])).await?))
    }
}

impl Filled {
    /// `None` when there is nothing to read: the page has moved on.
    async fn read(&self) -> Option<Reading> {
        let reading = self.field.page.unless_leaving(self.field.call("readBack", json!([self.value]))).await;
        reading.and_then(Result::ok).flatten().filter(|_| !self.picked)
    }

    /// Takes the focus away, as moving on does: the field commits its value and closes its popup.
    pub async fn leave(&self) {
        self.field.page.unless_leaving(self.field.call::<()>("leaveField", json!([]))).await;
    }

    /// A field that has gone, or whose page has, counts as having kept its value: the page has acted on it.
    pub async fn verdict(&self) -> Verdict {
        let uid = &self.field.uid;
        match self.read().await.filter(|reading| !reading.exact) {
            Some(reading) if !reading.alike => {
                let why =
                    phrase!("The page took the value and then replaced it: the field now holds {}.", reading.held());
                Verdict::Replaced(self.field.refusal(why))
            }
            Some(reading) => Verdict::Adjusted(phrase!("The page changed the value of {uid} to {}.", reading.held())),
            None if self.unpicked.is_empty() => Verdict::Kept,
            None => Verdict::Adjusted(phrase!(
                "No suggestion of {uid} matches exactly, so none was picked. It offers {}.",
                list(&self.unpicked)
            )),
        }
    }
}

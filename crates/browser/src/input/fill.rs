//! Gives a field a value in the way that its kind needs.

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};

use super::aim::Purpose;
use super::choose::{Choice, Offer};
use super::filled::{Filled, Reading, Way, quoted};
use super::lists::{labels_in, list_in};
use super::{Chord, Element};
use crate::Result;
use crate::transcript::Gesture;

/// A longer value is not typed again key by key.
const MAX_RETYPED_CHARACTERS: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Plan {
    Refuse(Untrusted),
    /// What it takes is known only once it is enabled.
    Disabled,
    Text {
        /// It says that it offers options.
        suggests: bool,
        /// It is for a number, and may bring this one within its bounds when it is left.
        may_clamp: bool,
    },
    /// A day for a text field, in each of the ways that the field may want it typed.
    Day(Vec<String>),
    Rich,
    /// A select, or an input whose value is picked in the browser's own widget, which takes no page input.
    Assign,
    /// How many clicks are needed.
    Toggle(u8),
    /// A control that opens a list or a calendar.
    Choose,
    /// It shows that option already.
    Chosen,
    /// One character for each box, and how many boxes hold an earlier code.
    Code {
        characters: Vec<String>,
        filled: usize,
    },
    /// What to type into each of the segments that share the value.
    Parts(Vec<String>),
    /// A spin button that is no input, with what to type into it.
    Segment(String),
    Slide(f64),
}

impl Element {
    pub async fn fill(&self, value: &str) -> Result<Filled> {
        self.page.note_delivery(false);
        let field = self.related("fieldOf", json!([])).await?.ok_or_else(|| self.stale())?;
        let mut plan = field.call("planFill", json!([value])).await?;
        if matches!(plan, Plan::Disabled) {
            field.reach(Purpose::Type).await?;
            plan = field.call("planFill", json!([value])).await?;
        }
        let keys = match &plan {
            Plan::Text { suggests: false, may_clamp: false } => Some(value.to_owned()),
            Plan::Day(spellings) => spellings.first().cloned(),
            _ => None,
        };
        let is_typed = matches!(plan, Plan::Text { .. });
        let is_assigned = matches!(plan, Plan::Assign);
        let way = field.follow(plan, value).await?;
        if is_assigned
            && let Some(Ok(Some(widget))) = self.page.unless_leaving(field.related("staleStandIn", json!([]))).await
        {
            return Box::pin(widget.fill(&field.call::<String>("chosenLabels", json!([])).await?)).await;
        }
        let mut remarks = Vec::new();
        match &way {
            Way::Chosen(options) if list_in(value).is_some() => field.keep_only(options).await?,
            // One label may have been meant as plain text.
            Way::Chosen(_) if is_typed => remarks.push(phrase!("Clicked the suggestion {}.", quoted(value))),
            _ => {}
        }
        if matches!(way, Way::Chosen(_) | Way::Picked) {
            remarks.extend(field.confirm_choice().await?);
        }
        let filled = Filled { way, field, value: value.to_owned(), remarks };
        self.page.note_delivery(true);
        if !matches!(filled.way, Way::Entered | Way::Picked) {
            return Ok(filled);
        }
        let mut reading = filled.settled_reading().await;
        // A mask may take its characters only one at a time.
        if let Some(keys) = keys
            && reading.as_ref().is_some_and(Reading::is_wrong)
            && matches!(filled.way, Way::Entered)
            && self.may_retype(value)
        {
            match filled.field.retype(&keys).await {
                Ok(()) => reading = filled.settled_reading().await,
                Err(crate::Error::Stale { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        match reading.filter(Reading::is_wrong) {
            Some(reading) => {
                Err(self.refusal(phrase!("The page did not take the value: the field now holds {}.", reading.held())))
            }
            None => Ok(filled),
        }
    }

    async fn follow(&self, plan: Plan, value: &str) -> Result<Way> {
        match plan {
            Plan::Refuse(reason) => return Err(self.refusal(reason)),
            Plan::Disabled => return Err(self.refusal("It is disabled. Do what enables it first.")),
            Plan::Text { suggests, may_clamp } => return self.enter_text(value, suggests, may_clamp).await,
            Plan::Day(spellings) => return self.enter_day(value, &spellings).await,
            Plan::Choose => return self.open_and_choose(value).await,
            Plan::Toggle(clicks) => {
                for click in 1..=clicks {
                    self.page.note_delivery(click == clicks);
                    self.click_once().await?;
                }
            }
            Plan::Assign => {
                self.reach(Purpose::Type).await?;
                self.note_gesture(|field| Gesture::Assign(field, labels_in(value.trim()))).await?;
                self.page.note_input();
                self.page.note_delivery(true);
                self.call::<()>("assignValue", json!([value])).await?;
            }
            Plan::Rich => self.replace_rich_text(value).await?,
            Plan::Chosen => return Ok(Way::Chosen(vec![vec![value.to_owned()]])),
            Plan::Code { characters, filled } => {
                // A page takes a code as soon as no box is empty.
                for index in (0..filled).rev() {
                    self.part(index).await?.enter().await?;
                    self.page.keyboard().press(&Chord::parse("Backspace")?).await?;
                }
                self.type_parts(&characters).await?;
            }
            Plan::Parts(texts) => self.type_parts(&texts).await?,
            Plan::Segment(keys) => {
                self.enter().await?;
                self.page.note_delivery(true);
                self.type_keys(&keys).await?;
                if let Ok(number) = value.trim().parse()
                    && self.call::<Option<Reading>>("readBack", json!([value])).await?.is_some_and(|it| it.is_wrong())
                {
                    self.step_to(number).await?;
                }
            }
            Plan::Slide(number) => {
                self.enter().await?;
                self.step_to(number).await?;
            }
        }
        Ok(Way::Entered)
    }

    async fn part(&self, index: usize) -> Result<Self> {
        self.related("partAt", json!([index])).await?.ok_or_else(|| self.stale())
    }

    async fn type_parts(&self, texts: &[String]) -> Result<()> {
        for (index, text) in texts.iter().enumerate() {
            self.part(index).await?.enter().await?;
            self.page.note_delivery(index + 1 == texts.len());
            self.type_keys(text).await?;
        }
        Ok(())
    }

    async fn enter_text(&self, value: &str, suggests: bool, may_clamp: bool) -> Result<Way> {
        let mut chosen = Vec::new();
        let labels = if suggests { labels_in(value) } else { vec![value.to_owned()] };
        let is_list = suggests && list_in(value).is_some();
        if is_list {
            self.drop_bare_tags(&labels).await?;
        }
        for label in labels {
            if is_list && self.call("isTagged", json!([label])).await? {
                chosen.push(vec![label]);
                continue;
            }
            self.replace_text(&label).await?;
            if may_clamp {
                self.call::<()>("leaveAndReturn", json!([])).await?;
            }
            if label.is_empty() || may_clamp || !(suggests || self.has_popup_soon().await) {
                return Ok(Way::Entered);
            }
            // The days of a calendar are no options.
            if self.call("isCalendarOpen", json!([])).await? {
                return self.commit_draft().await;
            }
            let mut choice = self.choose(&label).await?;
            // A list may gather its filter from the keys, and never read the field.
            if suggests && matches!(&choice, Choice::Lacking(offer) if !offer.has_popup) && self.may_retype(&label) {
                self.retype(&label).await?;
                choice = self.choose(&label).await?;
            }
            match choice {
                Choice::Made(names) => chosen.push(names),
                // The calendar has come up late.
                Choice::Lacking(_) if self.call("isCalendarOpen", json!([])).await? => {
                    return self.commit_draft().await;
                }
                Choice::Lacking(offer) if !is_list => {
                    return Ok(if offer.is_empty() && !suggests { Way::Entered } else { Way::Unchosen(offer) });
                }
                // Any text can be a tag there.
                Choice::Lacking(offer) if !offer.has_popup && self.call("hasTags", json!([])).await? => {
                    self.page.keyboard().press(&Chord::parse("Enter")?).await?;
                    chosen.push(vec![label]);
                }
                Choice::Lacking(offer) => {
                    self.replace_text("").await?;
                    return Err(self.lacks_option(&label, &offer, chosen.len()));
                }
            }
        }
        Ok(Way::Chosen(chosen))
    }

    /// A field with a calendar may read its text only when it is left.
    async fn commit_draft(&self) -> Result<Way> {
        self.call::<()>("leaveAndReturn", json!([])).await?;
        Ok(Way::Entered)
    }

    /// Text in a field with a calendar may be no more than a draft, so the day is clicked too.
    async fn enter_day(&self, day: &str, spellings: &[String]) -> Result<Way> {
        for spelling in spellings {
            self.replace_text(spelling).await?;
            let Some(Ok(true)) = self.page.unless_leaving(self.await_calendar()).await else { return Ok(Way::Entered) };
            if self.choose_day(day).await? {
                return Ok(Way::Picked);
            }
        }
        Err(self.lacks_day(day))
    }

    fn lacks_day(&self, day: &str) -> crate::Error {
        let why = "The day is out of range, or no button was found that turns the month. Click your way there.";
        self.refusal(phrase!("Its calendar does not lead to {}. {why}", quoted(day)))
    }

    /// For a field that does not say that it offers anything.
    async fn has_popup_soon(&self) -> bool {
        let look = async || {
            self.page.unless_leaving(self.call("hasSuggestions", json!([]))).await.is_some_and(|it| it.unwrap_or(false))
        };
        if !self.page.is_action_settling() {
            return look().await;
        }
        self.page.await_reactions().await;
        let _ = self.page.unless_leaving(self.next_frame()).await;
        look().await
    }

    async fn open_and_choose(&self, value: &str) -> Result<Way> {
        let (mut chosen, labels) = (Vec::new(), labels_in(value));
        // Only an open list shows all that is to be dropped.
        if labels.is_empty() && !self.call::<bool>("isOpen", json!([])).await? {
            self.click_once().await?;
            self.await_popup().await?;
        }
        for label in labels {
            if !self.call::<bool>("isOpen", json!([])).await? && (chosen.is_empty() || !self.offer().await?.has_popup) {
                self.click_once().await?;
            }
            let has_popup = self.await_popup().await?;
            if !has_popup && self.call("isPlainlyReadOnly", json!([])).await? {
                return Err(self.refusal("It is read-only."));
            }
            if self.call("isCalendarOpen", json!([])).await? {
                if !self.call::<bool>("isDay", json!([value])).await? {
                    return Err(self.refusal("It has a calendar. Write a day like 2026-03-31."));
                }
                return self.choose_day(value).await?.then_some(Way::Picked).ok_or_else(|| self.lacks_day(value));
            }
            match self.choose(&label).await? {
                Choice::Made(names) => chosen.push(names),
                Choice::Lacking(offer) => return Err(self.lacks_option(&label, &offer, chosen.len())),
            }
        }
        Ok(Way::Chosen(chosen))
    }

    fn lacks_option(&self, label: &str, offer: &Offer, chosen: usize) -> crate::Error {
        let before = if chosen > 0 { format!(" The {chosen} before it were chosen.") } else { String::new() };
        self.refusal(phrase!("It offers no option {}. Options: {}.{before}", quoted(label), offer.list()))
    }

    /// Reaches the field and gives it the focus, which also clicks it if the page wants that first.
    pub(super) async fn enter(&self) -> Result<()> {
        self.reach(Purpose::Type).await?;
        if !self.call::<bool>("focusAndSelect", json!([])).await? {
            self.click_once().await?;
            if !self.call::<bool>("focusAndSelect", json!([])).await? {
                return Err(self.refusal("It does not keep the focus, so text would go elsewhere."));
            }
        }
        self.note_gesture(Gesture::Focus).await
    }

    async fn type_keys(&self, text: &str) -> Result<()> {
        if text.is_empty() {
            return self.page.keyboard().press(&Chord::parse("Delete")?).await;
        }
        for character in text.chars() {
            self.page.keyboard().press(&Chord(vec![super::keys::Key::typing(character)])).await?;
        }
        Ok(())
    }

    /// A value that was sent somewhere is not sent twice.
    fn may_retype(&self, value: &str) -> bool {
        value.chars().count() <= MAX_RETYPED_CHARACTERS
            && !value.contains(char::is_control)
            && !self.page.has_action_fetched()
    }

    async fn retype(&self, value: &str) -> Result<()> {
        self.enter().await?;
        self.page.keyboard().press(&Chord::parse("Backspace")?).await?;
        self.next_frame().await?;
        self.type_keys(value).await
    }

    pub(super) async fn replace_text(&self, value: &str) -> Result<()> {
        self.enter().await?;
        let Some((at, last)) = value.char_indices().next_back() else {
            self.page.note_delivery(true);
            return self.type_keys("").await;
        };
        let (start, end) = value.split_at(at);
        if is_long(value) {
            self.page.note_input();
            self.page.note_delivery(true);
            self.page.note_gesture(|| Gesture::Insert(value.into()));
            self.call("assignText", json!([value])).await
        } else if self.page.is_measured() && !last.is_control() {
            // Chrome does not time the handlers of inserted text.
            if at > 0 {
                self.page.keyboard().insert_text(start).await?;
            }
            self.type_keys(end).await
        } else {
            self.page.keyboard().insert_text(value).await
        }
    }

    /// An editor keeps its own selection and may show only part of its text, so it is told by key to select all.
    /// Pasting is what it takes literally, with no bracket closed and no line indented.
    async fn replace_rich_text(&self, value: &str) -> Result<()> {
        self.enter().await?;
        if self.call("canSelectAll", json!([])).await? {
            let select_all = Chord::parse(if self.call("isApple", json!([])).await? { "Meta+a" } else { "Control+a" })?;
            self.page.keyboard().press_with(&select_all, Some("selectAll")).await?;
        }
        self.page.note_delivery(true);
        if value.is_empty() {
            return self.page.keyboard().press(&Chord::parse("Backspace")?).await;
        }
        if self.call::<bool>("offerPaste", json!([value, is_long(value)])).await? {
            self.page.note_gesture(|| Gesture::Insert(value.into()));
        } else {
            self.page.keyboard().insert_text(value).await?;
        }
        self.next_frame().await
    }
}

/// Any real edit of a field takes Chrome a time that is quadratic in its lines.
fn is_long(text: &str) -> bool {
    text.matches('\n').nth(50).is_some()
}

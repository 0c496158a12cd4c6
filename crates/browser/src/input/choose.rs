//! Chooses an option from the list that a field offers, or a day from its calendar.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};
use tokio::time::{Instant, sleep};

use super::Element;
use super::filled::quoted;
use crate::{Error, Result};

/// How long options get to appear, beyond the timers and requests that bring them.
const QUIET_TIME: Duration = Duration::from_millis(500);
const MAX_WAIT: Duration = Duration::from_secs(6);
const MAX_TURNING_TIME: Duration = Duration::from_secs(20);

/// What a field offers.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Offer {
    pub has_popup: bool,
    is_loading: bool,
    labels: Vec<Untrusted>,
    count: usize,
    /// One of them has the label that was asked for.
    #[serde(skip)]
    pub has_command: bool,
}

impl Offer {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub fn list(&self) -> Untrusted {
        let more = Some(self.count.saturating_sub(self.labels.len())).filter(|more| *more > 0);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        phrase!("[{}]{more}", Untrusted::join(self.labels.iter().cloned().map(Untrusted::quoted), ", "))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    names: Vec<String>,
    is_disabled: bool,
    /// It is a link or a command under a search field, which only a caller's own click may follow.
    is_command: bool,
    is_chosen: bool,
    may_be_chosen: bool,
}

pub(super) enum Choice {
    /// With the names by which the widget may show it.
    Made(Vec<String>),
    Lacking(Offer),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shown {
    pub is_chosen: bool,
    pub shown: Untrusted,
}

impl Element {
    pub(super) async fn offer(&self) -> Result<Offer> {
        self.call("surveyOptions", json!([])).await
    }

    /// Clicks the option with this label once it shows.
    pub(super) async fn choose(&self, label: &str) -> Result<Choice> {
        let (quiet_time, began) = (self.page.stretch(QUIET_TIME), Instant::now());
        let (mut deadline, mut has_sought) = (began + quiet_time, false);
        loop {
            let is_late = Instant::now() > deadline.min(began + self.page.stretch(MAX_WAIT));
            let finder = if is_late && !std::mem::replace(&mut has_sought, true) { "seekOption" } else { "findOption" };
            match self.related(finder, json!([label])).await? {
                Some(option) => match self.take(&option, label).await {
                    // The list was drawn again as more results came.
                    Err(Error::Stale { .. }) if began.elapsed() < self.page.stretch(MAX_WAIT * 3) => {}
                    taken => return taken,
                },
                None if is_late => return Ok(Choice::Lacking(self.offer().await?)),
                None if self.page.is_action_settling() || self.offer().await?.is_loading => {
                    deadline = Instant::now() + quiet_time
                }
                None => {}
            }
            sleep(Duration::from_millis(25)).await;
        }
    }

    async fn take(&self, option: &Element, label: &str) -> Result<Choice> {
        let Found { names, is_disabled, is_command, is_chosen, may_be_chosen } =
            self.call_with("describeOption", option).await?;
        if is_command {
            return Ok(Choice::Lacking(Offer { has_command: true, ..self.offer().await? }));
        } else if is_disabled && !is_chosen {
            return Err(self.refusal(phrase!("The option {} is disabled.", quoted(label))));
        }
        self.page.note_delivery(true);
        if !is_chosen {
            option.click_once().await?;
        }
        // Only the click shows whether the option was chosen before, and has now been dropped.
        if may_be_chosen
            && !is_chosen
            && self.shown_choice(&names).await.is_some_and(|it| !it.is_chosen)
            && let Some(option) = self.related("findOption", json!([label])).await?
        {
            option.click_once().await?;
        }
        Ok(Choice::Made(names))
    }

    /// `None` if the widget has gone.
    pub(super) async fn shown_choice(&self, names: &[String]) -> Option<Shown> {
        self.page.unless_leaving(self.call("readChoice", json!([names]))).await?.ok()?
    }

    /// Turns the calendar that shows to the day, and clicks that. Gives whether it could.
    pub(super) async fn choose_day(&self, day: &str) -> Result<bool> {
        let mut has_missed = false;
        let deadline = Instant::now() + self.page.stretch(MAX_TURNING_TIME);
        while Instant::now() < deadline {
            let Some(step) = self.related("nextCalendarStep", json!([day])).await? else { break };
            let is_day: bool = step.call("isDayCell", json!([])).await?;
            self.page.note_delivery(is_day);
            match step.click_once().await {
                Ok(()) if is_day && step.stays_unchosen().await => {
                    if std::mem::replace(&mut has_missed, true) {
                        return Err(self.refusal("Its calendar does not take a click on that day."));
                    }
                    // A calendar that has just been scrolled may take the click for the end of the scrolling.
                    sleep(self.page.stretch(QUIET_TIME)).await;
                }
                Ok(()) if is_day => return Ok(true),
                // The month that was sliding out has gone.
                Ok(()) | Err(Error::Stale { .. }) => self.next_frame().await?,
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    async fn stays_unchosen(&self) -> bool {
        matches!(self.page.unless_leaving(self.call("staysUnchosen", json!([]))).await, Some(Ok(true)))
    }

    /// Some popups take a choice only with a press of their OK button.
    pub(super) async fn confirm_choice(&self) -> Result<Option<Untrusted>> {
        let Some(Ok(Some(button))) = self.page.unless_leaving(self.related("confirmingButton", json!([]))).await else {
            return Ok(None);
        };
        let name: Untrusted = button.call("describeElement", json!([])).await?;
        match button.click_once().await {
            Err(Error::Stale { .. }) => Ok(None),
            clicked => clicked.map(|()| Some(phrase!("The choice was confirmed with {}.", name))),
        }
    }

    /// Gives whether a calendar shows, once the field has had the time to open the one that it announces.
    pub(super) async fn await_calendar(&self) -> Result<bool> {
        self.page.await_reactions().await;
        let is_announced: bool = self.call("announcesCalendar", json!([])).await?;
        let deadline = Instant::now() + self.page.stretch(QUIET_TIME);
        loop {
            self.next_frame().await?;
            let is_open = self.call("isCalendarOpen", json!([])).await?;
            if is_open || !is_announced || Instant::now() > deadline {
                return Ok(is_open);
            }
        }
    }

    /// Gives whether a popup came up.
    pub(super) async fn await_popup(&self) -> Result<bool> {
        let deadline = Instant::now() + self.page.stretch(QUIET_TIME);
        while !self.offer().await?.has_popup {
            if Instant::now() > deadline {
                return Ok(false);
            }
            self.next_frame().await?;
        }
        Ok(true)
    }
}

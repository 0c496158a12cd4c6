//! Chooses an option from the list that a field offers, or a day from its calendar.

use std::time::Duration;

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, action, loading};
use tokio::time::{Instant, sleep};

use crate::click;
use crate::error::{Refusal, Result, refusal};
use crate::offer::Offer;

/// How long options get to appear, beyond the timers and requests that bring them.
const QUIET_TIME: Duration = Duration::from_millis(500);
const MAX_WAIT: Duration = Duration::from_secs(6);
const MAX_TURNING_TIME: Duration = Duration::from_secs(20);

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

pub(crate) enum Choice {
    /// With the names by which the widget may show it.
    Made(Vec<String>),
    Lacking(Offer),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Shown {
    pub is_chosen: bool,
    pub shown: Untrusted,
}

pub(crate) async fn read_offer(field: &Element) -> Result<Offer> {
    Ok(field.call(js::survey_options()).await?)
}

/// Clicks the option with this label once it shows.
pub(crate) async fn option(field: &Element, label: &str) -> Result<Choice> {
    let (quiet_time, began) = (field.page.stretch(QUIET_TIME), Instant::now());
    let (mut deadline, mut has_sought) = (began + quiet_time, false);
    loop {
        let is_late = Instant::now() > deadline.min(began + field.page.stretch(MAX_WAIT));
        let finder =
            if is_late && !std::mem::replace(&mut has_sought, true) { js::seek_option } else { js::find_option };
        match field.related(finder(label)).await? {
            Some(option) => match take(field, &option, label).await {
                // The list was drawn again as more results came.
                Err(error) if error.is_stale() && began.elapsed() < field.page.stretch(MAX_WAIT * 3) => {}
                taken => return taken,
            },
            None if is_late => return Ok(Choice::Lacking(read_offer(field).await?)),
            None if action::is_settling(&field.page) || read_offer(field).await?.is_loading => {
                deadline = Instant::now() + quiet_time
            }
            None => {}
        }
        sleep(Duration::from_millis(25)).await;
    }
}

async fn take(field: &Element, option: &Element, label: &str) -> Result<Choice> {
    let Found { names, is_disabled, is_command, is_chosen, may_be_chosen } =
        field.call(js::describe_option(option.handle())).await?;
    if is_command {
        return Ok(Choice::Lacking(Offer { has_command: true, ..read_offer(field).await? }));
    } else if is_disabled && !is_chosen {
        return Err(refusal(field, Refusal::OptionDisabled(label.into())));
    }
    action::note_delivery(&field.page, true);
    if !is_chosen {
        click::once(option).await?;
    }
    // Only the click shows whether the option was chosen before, and has now been dropped.
    if may_be_chosen
        && !is_chosen
        && shown_choice(field, &names).await.is_some_and(|it| !it.is_chosen)
        && let Some(option) = field.related(js::find_option(label)).await?
    {
        click::once(&option).await?;
    }
    Ok(Choice::Made(names))
}

/// `None` if the widget has gone.
pub(crate) async fn shown_choice(field: &Element, names: &[String]) -> Option<Shown> {
    loading::unless_leaving(&field.page, field.call(js::read_choice(names))).await?.ok()?
}

/// Turns the calendar that shows to the day, and clicks that. Gives whether it could.
pub(crate) async fn day(field: &Element, day: &str) -> Result<bool> {
    let mut has_missed = false;
    let deadline = Instant::now() + field.page.stretch(MAX_TURNING_TIME);
    while Instant::now() < deadline {
        let Some(step) = field.related(js::next_calendar_step(day)).await? else { break };
        let is_day: bool = step.call(js::is_day_cell()).await?;
        action::note_delivery(&field.page, is_day);
        match click::once(&step).await {
            Ok(()) if is_day && stays_unchosen(&step).await => {
                if std::mem::replace(&mut has_missed, true) {
                    return Err(refusal(field, Refusal::IgnoresDay));
                }
                // A calendar that has just been scrolled may take the click for the end of the scrolling.
                sleep(field.page.stretch(QUIET_TIME)).await;
            }
            Ok(()) if is_day => return Ok(true),
            // A stale step is in the month that was sliding out.
            Err(error) if !error.is_stale() => return Err(error),
            _ => field.next_frame().await?,
        }
    }
    Ok(false)
}

async fn stays_unchosen(field: &Element) -> bool {
    matches!(loading::unless_leaving(&field.page, field.call(js::stays_unchosen())).await, Some(Ok(true)))
}

/// Some popups take a choice only with a press of their OK button. Gives the button that was pressed.
pub(crate) async fn confirm_choice(field: &Element) -> Result<Option<Untrusted>> {
    let Some(Ok(Some(button))) = loading::unless_leaving(&field.page, field.related(js::confirming_button())).await
    else {
        return Ok(None);
    };
    let name: Untrusted = button.call(js::describe_element()).await?;
    match click::once(&button).await {
        Err(error) if error.is_stale() => Ok(None),
        clicked => clicked.map(|()| Some(name)),
    }
}

/// Gives whether a calendar shows, once the field has had the time to open the one that it announces.
pub(crate) async fn await_calendar(field: &Element) -> Result<bool> {
    action::await_reactions(&field.page).await;
    let is_announced: bool = field.call(js::announces_calendar()).await?;
    let deadline = Instant::now() + field.page.stretch(QUIET_TIME);
    loop {
        field.next_frame().await?;
        let is_open = field.call(js::is_calendar_open()).await?;
        if is_open || !is_announced || Instant::now() > deadline {
            return Ok(is_open);
        }
    }
}

/// Gives whether a popup came up.
pub(crate) async fn await_popup(field: &Element) -> Result<bool> {
    let deadline = Instant::now() + field.page.stretch(QUIET_TIME);
    while !read_offer(field).await?.has_popup {
        if Instant::now() > deadline {
            return Ok(false);
        }
        field.next_frame().await?;
    }
    Ok(true)
}

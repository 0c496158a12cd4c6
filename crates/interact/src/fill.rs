//! Gives a field a value in the way that its kind needs.

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, action, loading};

use crate::aim::{self, Purpose};
use crate::choose::{self, Choice};
use crate::error::{Refusal, Result, refusal};
use crate::filled::{Filled, Reading, Remark, Way};
use crate::keys::Chord;
use crate::lists::{self, labels_in, list_in};
use crate::transcript::{self, Gesture};
use crate::{click, entry, keyboard, slider};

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

pub async fn field(element: &Element, value: &str) -> Result<Filled> {
    action::note_delivery(&element.page, false);
    let field = element.related(js::field_of()).await?.ok_or_else(|| element.stale())?;
    let mut plan = field.call(js::plan_fill(value)).await?;
    if matches!(plan, Plan::Disabled) {
        aim::reach(&field, Purpose::Type).await?;
        plan = field.call(js::plan_fill(value)).await?;
    }
    let keys = match &plan {
        Plan::Text { suggests: false, may_clamp: false } => Some(value.to_owned()),
        Plan::Day(spellings) => spellings.first().cloned(),
        _ => None,
    };
    let is_typed = matches!(plan, Plan::Text { .. });
    let is_assigned = matches!(plan, Plan::Assign);
    let way = follow(&field, plan, value).await?;
    if is_assigned
        && let Some(Ok(Some(widget))) = loading::unless_leaving(&field.page, field.related(js::stale_stand_in())).await
    {
        return Box::pin(self::field(&widget, &field.call::<String>(js::chosen_labels()).await?)).await;
    }
    let mut remarks = Vec::new();
    match &way {
        Way::Chosen(options) if list_in(value).is_some() => lists::keep_only(&field, options).await?,
        // One label may have been meant as plain text.
        Way::Chosen(_) if is_typed => remarks.push(Remark::ClickedSuggestion(value.into())),
        _ => {}
    }
    if matches!(way, Way::Chosen(_) | Way::Picked) {
        remarks.extend(choose::confirm_choice(&field).await?.map(Remark::ConfirmedWith));
    }
    let filled = Filled { way, field, value: value.to_owned(), remarks };
    action::note_delivery(&element.page, true);
    if !matches!(filled.way, Way::Entered | Way::Picked) {
        return Ok(filled);
    }
    let mut reading = filled.settled_reading().await;
    // A mask may take its characters only one at a time.
    if let Some(keys) = keys
        && reading.as_ref().is_some_and(Reading::is_wrong)
        && matches!(filled.way, Way::Entered)
        && entry::may_retype(element, value)
    {
        match entry::retype(&filled.field, &keys).await {
            Ok(()) => reading = filled.settled_reading().await,
            Err(error) if error.is_stale() => {}
            Err(error) => return Err(error),
        }
    }
    match reading.filter(Reading::is_wrong) {
        Some(reading) => Err(refusal(element, Refusal::RejectsValue(reading.value))),
        None => Ok(filled),
    }
}

/// As [`field`], while a text field of `origin` has the focus. It is a password field from then on.
pub async fn secret(element: &Element, value: &str, origin: &str) -> Result<Filled> {
    if !element.call::<bool>(js::takes_text()).await? {
        return Err(refusal(element, Refusal::NoTextField));
    }
    let _confined = keyboard::confine_to(&element.page, origin);
    field(element, value).await
}

async fn follow(field: &Element, plan: Plan, value: &str) -> Result<Way> {
    match plan {
        Plan::Refuse(reason) => return Err(refusal(field, Refusal::Described(reason))),
        Plan::Disabled => return Err(refusal(field, Refusal::Disabled)),
        Plan::Text { suggests, may_clamp } => return enter_text(field, value, suggests, may_clamp).await,
        Plan::Day(spellings) => return enter_day(field, value, &spellings).await,
        Plan::Choose => return open_and_choose(field, value).await,
        Plan::Toggle(clicks) => {
            for click in 1..=clicks {
                action::note_delivery(&field.page, click == clicks);
                click::once(field).await?;
            }
        }
        Plan::Assign => {
            aim::reach(field, Purpose::Type).await?;
            transcript::note_on(field, |field| Gesture::Assign(field, labels_in(value.trim()))).await?;
            action::note_input(&field.page);
            action::note_delivery(&field.page, true);
            field.call::<()>(js::assign_value(value)).await?;
        }
        Plan::Rich => entry::replace_rich_text(field, value).await?,
        Plan::Chosen => return Ok(Way::Chosen(vec![vec![value.to_owned()]])),
        Plan::Code { characters, filled } => {
            // A page takes a code as soon as no box is empty.
            for index in (0..filled).rev() {
                entry::enter(&part(field, index).await?).await?;
                keyboard::press(&field.page, &Chord::parse("Backspace")?).await?;
            }
            type_parts(field, &characters).await?;
        }
        Plan::Parts(texts) => type_parts(field, &texts).await?,
        Plan::Segment(keys) => {
            entry::enter(field).await?;
            action::note_delivery(&field.page, true);
            entry::type_keys(field, &keys).await?;
            if let Ok(number) = value.trim().parse()
                && field.call::<Option<Reading>>(js::read_back(value)).await?.is_some_and(|it| it.is_wrong())
            {
                slider::step_to(field, number).await?;
            }
        }
        Plan::Slide(number) => {
            entry::enter(field).await?;
            slider::step_to(field, number).await?;
        }
    }
    Ok(Way::Entered)
}

async fn part(field: &Element, index: usize) -> Result<Element> {
    Ok(field.related(js::part_at(index)).await?.ok_or_else(|| field.stale())?)
}

async fn type_parts(field: &Element, texts: &[String]) -> Result<()> {
    for (index, text) in texts.iter().enumerate() {
        entry::enter(&part(field, index).await?).await?;
        action::note_delivery(&field.page, index + 1 == texts.len());
        entry::type_keys(field, text).await?;
    }
    Ok(())
}

async fn enter_text(field: &Element, value: &str, suggests: bool, may_clamp: bool) -> Result<Way> {
    let mut chosen = Vec::new();
    let labels = if suggests { labels_in(value) } else { vec![value.to_owned()] };
    let is_list = suggests && list_in(value).is_some();
    if is_list {
        lists::drop_bare_tags(field, &labels).await?;
    }
    for label in labels {
        if is_list && field.call(js::is_tagged(&label)).await? {
            chosen.push(vec![label]);
            continue;
        }
        entry::replace_text(field, &label).await?;
        if may_clamp {
            field.call::<()>(js::leave_and_return()).await?;
        }
        if label.is_empty() || may_clamp || !(suggests || has_popup_soon(field).await) {
            return Ok(Way::Entered);
        }
        // The days of a calendar are no options.
        if field.call(js::is_calendar_open()).await? {
            return commit_draft(field).await;
        }
        let mut choice = choose::option(field, &label).await?;
        // A list may gather its filter from the keys, and never read the field.
        if suggests && matches!(&choice, Choice::Lacking(offer) if !offer.has_popup) && entry::may_retype(field, &label)
        {
            entry::retype(field, &label).await?;
            choice = choose::option(field, &label).await?;
        }
        match choice {
            Choice::Made(names) => chosen.push(names),
            // The calendar has come up late.
            Choice::Lacking(_) if field.call(js::is_calendar_open()).await? => {
                return commit_draft(field).await;
            }
            Choice::Lacking(offer) if !is_list => {
                return Ok(if offer.labels.is_empty() && !suggests { Way::Entered } else { Way::Unchosen(offer) });
            }
            // Any text can be a tag there.
            Choice::Lacking(offer) if !offer.has_popup && field.call(js::has_tags()).await? => {
                keyboard::press(&field.page, &Chord::parse("Enter")?).await?;
                chosen.push(vec![label]);
            }
            Choice::Lacking(offer) => {
                entry::replace_text(field, "").await?;
                return Err(refusal(field, Refusal::NoSuchOption { label, offer, chosen: chosen.len() }));
            }
        }
    }
    Ok(Way::Chosen(chosen))
}

/// A field with a calendar may read its text only when it is left.
async fn commit_draft(field: &Element) -> Result<Way> {
    field.call::<()>(js::leave_and_return()).await?;
    Ok(Way::Entered)
}

/// Text in a field with a calendar may be no more than a draft, so the day is clicked too.
async fn enter_day(field: &Element, day: &str, spellings: &[String]) -> Result<Way> {
    for spelling in spellings {
        entry::replace_text(field, spelling).await?;
        let Some(Ok(true)) = loading::unless_leaving(&field.page, choose::await_calendar(field)).await else {
            return Ok(Way::Entered);
        };
        if choose::day(field, day).await? {
            return Ok(Way::Picked);
        }
    }
    Err(refusal(field, Refusal::DayOutOfReach(day.into())))
}

/// For a field that does not say that it offers anything.
async fn has_popup_soon(field: &Element) -> bool {
    let look = async || {
        loading::unless_leaving(&field.page, field.call(js::has_suggestions()))
            .await
            .is_some_and(|it| it.unwrap_or(false))
    };
    if !action::is_settling(&field.page) {
        return look().await;
    }
    action::await_reactions(&field.page).await;
    let _ = loading::unless_leaving(&field.page, field.next_frame()).await;
    look().await
}

async fn open_and_choose(field: &Element, value: &str) -> Result<Way> {
    let (mut chosen, labels) = (Vec::new(), labels_in(value));
    // Only an open list shows all that is to be dropped.
    if labels.is_empty() && !field.call::<bool>(js::is_open()).await? {
        click::once(field).await?;
        choose::await_popup(field).await?;
    }
    for label in labels {
        if !field.call::<bool>(js::is_open()).await?
            && (chosen.is_empty() || !choose::read_offer(field).await?.has_popup)
        {
            click::once(field).await?;
        }
        let has_popup = choose::await_popup(field).await?;
        if !has_popup && field.call(js::is_plainly_read_only()).await? {
            return Err(refusal(field, Refusal::ReadOnly));
        }
        if field.call(js::is_calendar_open()).await? {
            if !field.call::<bool>(js::is_day(value)).await? {
                return Err(refusal(field, Refusal::NotADay));
            }
            if !choose::day(field, value).await? {
                return Err(refusal(field, Refusal::DayOutOfReach(value.into())));
            }
            return Ok(Way::Picked);
        }
        match choose::option(field, &label).await? {
            Choice::Made(names) => chosen.push(names),
            Choice::Lacking(offer) => {
                return Err(refusal(field, Refusal::NoSuchOption { label, offer, chosen: chosen.len() }));
            }
        }
    }
    Ok(Way::Chosen(chosen))
}

//! Puts text into a field, in place of what it holds.

use tabscope_injected as js;
use tabscope_page::{Element, action};

use crate::aim::{self, Purpose};
use crate::error::{Refusal, Result, refusal};
use crate::keys::{Chord, Key};
use crate::transcript::{self, Gesture};
use crate::{click, keyboard};

/// A longer value is not typed again key by key.
const MAX_RETYPED_CHARACTERS: usize = 100;

/// Reaches the field and gives it the focus, which also clicks it if the page wants that first.
pub(crate) async fn enter(field: &Element) -> Result<()> {
    aim::reach(field, Purpose::Type).await?;
    if !field.call::<bool>(js::focus_and_select()).await? {
        click::once(field).await?;
        if !field.call::<bool>(js::focus_and_select()).await? {
            return Err(refusal(field, Refusal::LosesFocus));
        }
    }
    Ok(transcript::note_on(field, Gesture::Focus).await?)
}

pub(crate) async fn type_keys(field: &Element, text: &str) -> Result<()> {
    if text.is_empty() {
        return keyboard::press(&field.page, &Chord::parse("Delete")?).await;
    }
    for character in text.chars() {
        keyboard::press(&field.page, &Chord(vec![Key::typing(character)])).await?;
    }
    Ok(())
}

/// A value that was sent somewhere is not sent twice.
pub(crate) fn may_retype(field: &Element, value: &str) -> bool {
    value.chars().count() <= MAX_RETYPED_CHARACTERS
        && !value.contains(char::is_control)
        && !action::has_fetched(&field.page)
}

pub(crate) async fn retype(field: &Element, value: &str) -> Result<()> {
    enter(field).await?;
    keyboard::press(&field.page, &Chord::parse("Backspace")?).await?;
    field.next_frame().await?;
    type_keys(field, value).await
}

pub(crate) async fn replace_text(field: &Element, value: &str) -> Result<()> {
    enter(field).await?;
    let Some((at, last)) = value.char_indices().next_back() else {
        action::note_delivery(&field.page, true);
        return type_keys(field, "").await;
    };
    let (start, end) = value.split_at(at);
    if is_long(value) {
        action::note_input(&field.page);
        action::note_delivery(&field.page, true);
        transcript::note(&field.page, || Gesture::Insert(value.into()));
        Ok(field.call(js::assign_text(value)).await?)
    } else if action::is_measured(&field.page) && !last.is_control() {
        // Chrome does not time the handlers of inserted text.
        if at > 0 {
            keyboard::insert_text(&field.page, start).await?;
        }
        type_keys(field, end).await
    } else {
        keyboard::insert_text(&field.page, value).await
    }
}

/// An editor keeps its own selection and may show only part of its text, so it is told by key to select all.
/// Pasting is what it takes literally, with no bracket closed and no line indented.
pub(crate) async fn replace_rich_text(field: &Element, value: &str) -> Result<()> {
    enter(field).await?;
    if field.call(js::can_select_all()).await? {
        let select_all = Chord::parse(if field.call(js::is_apple()).await? { "Meta+a" } else { "Control+a" })?;
        keyboard::press_with(&field.page, &select_all, Some("selectAll")).await?;
    }
    action::note_delivery(&field.page, true);
    if value.is_empty() {
        return keyboard::press(&field.page, &Chord::parse("Backspace")?).await;
    }
    if field.call::<bool>(js::offer_paste(value, is_long(value))).await? {
        transcript::note(&field.page, || Gesture::Insert(value.into()));
    } else {
        keyboard::insert_text(&field.page, value).await?;
    }
    Ok(field.next_frame().await?)
}

/// Any real edit of a field takes Chrome a time that is quadratic in its lines.
fn is_long(text: &str) -> bool {
    text.matches('\n').nth(50).is_some()
}

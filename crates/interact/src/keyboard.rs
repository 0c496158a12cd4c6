//! Presses keys and enters text.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::input::{DispatchKeyEvent, InsertText};
use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_page::{Page, action, loading, witness, world};

use crate::error::{Error, Result};
use crate::focus::{self, Focus};
use crate::keys::{Chord, Key};
use crate::sending::{self, Stroke};
use crate::transcript::{self, Gesture};

pub async fn press(page: &Page, chord: &Chord) -> Result<()> {
    if chord.pastes() && page.status().is_private {
        return Err(Error::SharedClipboard);
    }
    let command = if page.chrome().release().runs_on_macos { chord.macos_command() } else { None };
    press_with(page, chord, command.as_deref()).await
}

pub(crate) async fn press_with(page: &Page, Chord(keys): &Chord, command: Option<&str>) -> Result<()> {
    let mut events: Vec<_> = Key::downs(keys).collect();
    if let (Some(last), Some(command)) = (events.last_mut(), command) {
        last.commands = Some(vec![command.to_owned()]);
    }
    events.extend(Key::ups(keys));
    transcript::note(page, || Gesture::Press(keys.iter().map(|it| &*it.key).collect::<Vec<_>>().join("+")));
    check_confinement(page).await?;
    action::note_input(page);
    sending::send(page, events.into_iter().map(Stroke::Key)).await
}

/// One key press for each character. Gives what had the focus.
pub async fn type_text(page: &Arc<Page>, text: &str) -> Result<Option<Focus>> {
    const MAX_CHARACTERS: usize = 2000;
    if text.chars().count() > MAX_CHARACTERS {
        return Err(Error::TooMuchToType { limit: MAX_CHARACTERS });
    }
    let focus = focus::of(page).await;
    // A frame without scripts does not report what is typed into it.
    if focus.as_ref().is_some_and(|focus| focus.is_password && focus.content.is_empty()) {
        witness::tell_password(page, text.split(['\n', '\r', '\t']).next().unwrap_or_default());
    }
    let mut may_have_moved = true;
    for character in text.replace("\r\n", "\n").chars() {
        if std::mem::replace(&mut may_have_moved, character.is_control()) {
            transcript::note_typing(page).await;
        }
        press(page, &Chord(vec![Key::typing(character)])).await?;
    }
    // Enter may have sent the text, and Tab moved on.
    let Some(field) = focus.as_ref().filter(|it| it.is_editable && !it.is_drawn && !text.contains(['\n', '\r', '\t']))
    else {
        return Ok(focus);
    };
    let is_unchanged = |now: &Focus| {
        now.description == field.description && now.content == field.content && !now.content.contains(text)
    };
    // An editor draws its text a frame later.
    let _ = loading::unless_leaving(page, world::call::<()>(page, &page.main_frame()?, js::next_frame())).await;
    let took_none =
        loading::unless_leaving(page, focus::of(page)).await.flatten().is_some_and(|now| is_unchanged(&now));
    Ok(focus.map(|focus| Focus { took_none, ..focus }))
}

/// Enters text in one piece, between two key events, as an input method does.
pub(crate) async fn insert_text(page: &Page, text: &str) -> Result<()> {
    let session = page.session()?;
    let key = |kind| DispatchKeyEvent { kind, key: "Unidentified".into(), ..DispatchKeyEvent::default() };
    transcript::note(page, || Gesture::Insert(text.into()));
    action::note_input(page);
    session.call(key("rawKeyDown")).await?;
    check_confinement(page).await?;
    action::note_delivery(page, true);
    session.call(InsertText { text: text.to_owned() }).await?;
    session.call(key("keyUp")).await?;
    Ok(())
}

/// As [`type_text`], while a text field of `origin` has the focus. It is a password field from then on.
pub async fn type_secret(page: &Arc<Page>, text: &str, origin: &str) -> Result<Option<Focus>> {
    let _confined = confine_to(page, origin);
    type_text(page, text).await
}

/// While a secret is being typed, its origin.
#[derive(Default)]
struct Confinement(Mutex<Option<String>>);

pub(crate) fn confine_to<'a>(page: &'a Page, origin: &str) -> impl Send + use<'a> {
    *page.slot::<Confinement>().0.lock() = Some(origin.to_owned());
    OnDrop(move || drop(page.slot::<Confinement>().0.lock().take()))
}

/// Called before each key, since a page can move the focus or navigate between two.
async fn check_confinement(page: &Page) -> Result<()> {
    let Some(origin) = page.slot::<Confinement>().0.lock().clone() else { return Ok(()) };
    match focus::with_frame(page).await {
        Some((frame, focus)) if focus.origin == origin && focus.is_editable => {
            Ok(world::call(page, &frame, js::conceal_focused()).await?)
        }
        _ => Err(Error::FocusLeft { origin }),
    }
}

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::Untrusted;
use tokio::time::timeout;

use super::keys::{Chord, Key, SHIFT};
use super::sending::Stroke;
use crate::cdp::input::{DispatchKeyEvent, InsertText};
use crate::page::Frame;
use crate::transcript::Gesture;
use crate::{Error, Page, Result};

/// What has the keyboard.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Focus {
    pub description: Untrusted,
    pub is_editable: bool,
    pub is_password: bool,
    /// Of its document.
    pub origin: String,
    content: String,
    is_drawn: bool,
    /// After typing: its content is as it was.
    #[serde(skip)]
    pub took_none: bool,
}

fn key_event(kind: &'static str, key: &Key, modifiers: u8) -> DispatchKeyEvent {
    let modifiers = modifiers | if key.needs_shift { SHIFT } else { 0 };
    let location = if key.code.starts_with("Numpad") {
        3
    } else if key.modifier == 0 {
        0
    } else {
        1 + u8::from(key.code.ends_with("Right"))
    };
    let types = kind == "keyDown" && !key.text.is_empty();
    DispatchKeyEvent {
        kind: if kind == "keyDown" && !types { "rawKeyDown" } else { kind },
        key: key.key.clone(),
        code: Some(key.code.clone()),
        text: types.then(|| key.text.clone()),
        windows_virtual_key_code: Some(key.key_code),
        modifiers,
        location: location % 3,
        is_keypad: location == 3,
        commands: None,
    }
}

impl Key {
    /// The protocol's bits for those of the keys that are modifiers.
    pub(super) fn held(keys: &[Self]) -> u8 {
        keys.iter().fold(0, |all, key| all | key.modifier)
    }

    pub(super) fn downs(keys: &[Self]) -> impl Iterator<Item = DispatchKeyEvent> {
        keys.iter().enumerate().map(|(at, key)| key_event("keyDown", key, Self::held(&keys[..=at])))
    }

    pub(super) fn ups(keys: &[Self]) -> impl Iterator<Item = DispatchKeyEvent> {
        keys.iter().enumerate().rev().map(|(at, key)| key_event("keyUp", key, Self::held(&keys[..at])))
    }
}

/// A page's keyboard and focus.
#[derive(Clone, Copy)]
pub struct Keyboard<'a> {
    pub(crate) page: &'a Page,
}

impl Page {
    pub fn keyboard(&self) -> Keyboard<'_> {
        Keyboard { page: self }
    }
}

impl Keyboard<'_> {
    /// `None` when no element has the focus. The action under way then waits for that element's frame too.
    pub async fn focus(self) -> Option<Focus> {
        Some(self.focused().await?.1)
    }

    pub(crate) async fn focused(self) -> Option<(Frame, Focus)> {
        let frames = self.page.frames();
        let ask = |frame| {
            timeout(
                self.page.stretch(Duration::from_secs(1)),
                self.page.call_in::<Option<Focus>>(frame, "focusedHere", json!([])),
            )
        };
        let answers = join_all(frames.iter().map(ask)).await;
        let (frame, focus) =
            frames.iter().zip(answers).find_map(|(frame, answer)| Some((frame, answer.ok()?.ok()??)))?;
        self.page.watch(frame).await;
        Some((frame.clone(), focus))
    }

    pub async fn press(self, chord: &Chord) -> Result<()> {
        if chord.pastes() && self.page.state.lock().is_private {
            return Err(Error::Other(
                "On a shared server, all clients have one clipboard, so nothing may be pasted. Fill the field instead."
                    .into(),
            ));
        }
        let command = chord.macos_command().filter(|_| self.page.browser().release().runs_on_macos);
        self.press_with(chord, command.as_deref()).await
    }

    pub(super) async fn press_with(self, Chord(keys): &Chord, command: Option<&str>) -> Result<()> {
        let mut events: Vec<_> = Key::downs(keys).collect();
        if let (Some(last), Some(command)) = (events.last_mut(), command) {
            last.commands = Some(vec![command.to_owned()]);
        }
        events.extend(Key::ups(keys));
        self.page.note_gesture(|| Gesture::Press(keys.iter().map(|it| &*it.key).collect::<Vec<_>>().join("+")));
        self.check_confinement().await?;
        self.page.note_input();
        self.page.send_strokes(events.into_iter().map(Stroke::Key)).await
    }

    /// One key press for each character. Gives what had the focus.
    pub async fn type_text(self, text: &str) -> Result<Option<Focus>> {
        const MAX_CHARACTERS: usize = 2000;
        if text.chars().count() > MAX_CHARACTERS {
            return Err(Error::other(format!(
                "At most {MAX_CHARACTERS} characters are typed key by key. Fill the field instead."
            )));
        }
        let focus = self.focus().await;
        // A frame without scripts does not report what is typed into it.
        if focus.as_ref().is_some_and(|focus| focus.is_password && focus.content.is_empty()) {
            self.page.note_password(text.split(['\n', '\r', '\t']).next().unwrap_or_default());
        }
        let mut may_have_moved = true;
        for character in text.replace("\r\n", "\n").chars() {
            if std::mem::replace(&mut may_have_moved, character.is_control()) {
                self.page.note_typing().await;
            }
            self.press(&Chord(vec![Key::typing(character)])).await?;
        }
        // Enter may have sent the text, and Tab moved on.
        let Some(field) =
            focus.as_ref().filter(|it| it.is_editable && !it.is_drawn && !text.contains(['\n', '\r', '\t']))
        else {
            return Ok(focus);
        };
        let is_unchanged = |now: &Focus| {
            now.description == field.description && now.content == field.content && !now.content.contains(text)
        };
        // An editor draws its text a frame later.
        let _ =
            self.page.unless_leaving(self.page.call_in::<()>(&self.page.main_frame()?, "nextFrame", json!([]))).await;
        let took_none = self.page.unless_leaving(self.focus()).await.flatten().is_some_and(|now| is_unchanged(&now));
        Ok(focus.map(|focus| Focus { took_none, ..focus }))
    }

    /// Enters text in one piece, between two key events, as an input method does.
    pub(super) async fn insert_text(self, text: &str) -> Result<()> {
        let session = self.page.session()?;
        let key = |kind| DispatchKeyEvent { kind, key: "Unidentified".into(), ..DispatchKeyEvent::default() };
        self.page.note_gesture(|| Gesture::Insert(text.into()));
        self.page.note_input();
        session.call(key("rawKeyDown")).await?;
        self.check_confinement().await?;
        self.page.note_delivery(true);
        session.call(InsertText { text: text.to_owned() }).await?;
        session.call(key("keyUp")).await?;
        Ok(())
    }
}

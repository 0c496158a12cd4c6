//! Typing, and pressing keys.

use tabscope_interact::{Chord, Focus, keyboard, transcript};
use tabscope_page::Outcome;
use tabscope_reply::MASK;

use super::conclusion::conclude;
use crate::acting::interrupted;
use crate::action::{PressKey, TypeText};
use crate::prelude::*;
use crate::sign_in::secrets::{Piece, SecretsFile};

/// Gives what had the focus at the start.
async fn type_pieces(page: &Arc<Page>, pieces: &[Piece], secrets: &SecretsFile) -> Result<Option<Focus>> {
    let mut first = None;
    for piece in pieces {
        let focus = match piece {
            Piece::Plain(text) => keyboard::type_text(page, text).await?,
            Piece::Secret(name) => {
                let nowhere =
                    || Failure::new("No field has the focus, so the secret was not typed.").next("Click one.");
                let origin = tabscope_interact::focus::of(page).await.ok_or_else(nowhere)?.origin;
                tabscope_recording::note_secret_input(page);
                keyboard::type_secret(page, secrets.value(name, &origin)?, &origin).await?
            }
        };
        first.get_or_insert(focus);
    }
    Ok(if let Some(focus) = first { focus } else { tabscope_interact::focus::of(page).await })
}

pub async fn type_text(cx: Cx, page: Arc<Page>, args: TypeText) -> Result {
    let submit_key = args.submit_key.filter(|key| !key.is_empty());
    let submit = submit_key.as_deref().map(Chord::parse).transpose()?;
    let typed = std::sync::OnceLock::new();
    let pieces = Piece::split(&args.text);
    let secrets = SecretsFile::for_typing(cx.options(), &cx.masker(), &pieces)?;
    let work = async {
        let _ = typed.set(type_pieces(&page, &pieces, &secrets).await?);
        if let Some(chord) = &submit {
            keyboard::press(&page, chord).await?;
        }
        Ok::<_, Failure>(())
    };
    let focus = match (cx.give_input(&page, work).await?, typed.into_inner()) {
        (Outcome::Interrupted(interruption), None) => {
            return Err(interrupted(interruption, "all of the text was typed"));
        }
        (_, focus) => focus.flatten(),
    };
    // A tab may have led into a password field.
    let is_secret = focus.as_ref().is_some_and(|focus| focus.is_password) || args.text.contains('\t');
    let text = if is_secret { MASK.into() } else { Untrusted::from(&args.text).clip(200) };
    let done = phrase!("Typed text {}", submit_key.map_or(text.clone(), |key| phrase!("{} + {key}", text)).quoted());
    conclude(&cx, &page, done, false).await?;
    match focus {
        Some(focus) if focus.took_none => cx.say(phrase!("The content of {} did not change.", focus.description)),
        Some(focus) if focus.is_editable => {}
        Some(focus) => cx.say(phrase!("The keys went to {}, which is no text field.", focus.description)),
        None => cx.say("No element had the focus, so the keys went to the page. To enter text, click or fill a field."),
    }
    Ok(())
}

pub async fn press_key(cx: Cx, page: Arc<Page>, args: PressKey) -> Result {
    let chord = Chord::parse(&args.key)?;
    let (mut is_in_password, mut pressed, repeat) = (false, 0, args.repeat.unwrap_or(1));
    let work = async {
        is_in_password = tabscope_interact::focus::of(&page).await.is_some_and(|focus| focus.is_password);
        if is_in_password && chord.types_character() {
            transcript::note_typing(&page).await;
        }
        for _ in 0..repeat {
            pressed += 1;
            keyboard::press(&page, &chord).await?;
        }
        Ok::<_, Failure>(())
    };
    if let Outcome::Interrupted(interruption) = cx.give_input(&page, work).await?
        && pressed < repeat
    {
        return Err(interrupted(interruption, &format!("more than {pressed} of the {repeat} presses were made")));
    }
    let times = if repeat > 1 { format!(", {repeat} times") } else { String::new() };
    let key = if is_in_password && chord.types_character() { MASK } else { &args.key };
    conclude(&cx, &page, phrase!("Successfully pressed key: {}{times}", key), args.include_snapshot).await
}

//! `alert`, `confirm`, `prompt` and `beforeunload`. While one is open the page answers no command.

use tabscope_cdp::Session;
use tabscope_cdp::page::{JavascriptDialogClosed, JavascriptDialogOpening};
use tabscope_chrome::OnDrop;
use tabscope_model::{Reveal, Role, Time, Untrusted, clip};

use crate::state::State;
use crate::{Dialog, DialogAnswer, Error, Page, Result, journal, witness};

const MAX_MESSAGE_BYTES: usize = 20_000;
const MAX_PROMPT_WORDS: usize = 30;

pub(crate) fn on_opening(state: &mut State, now: Time, session: &Session, opening: JavascriptDialogOpening) {
    let message = clip(&opening.message, MAX_MESSAGE_BYTES).into();
    let origin = url::Url::parse(&opening.url).map_or("null".into(), |url| url.origin().ascii_serialization());
    let dialog = Dialog { kind: opening.kind, message, default_prompt: opening.default_prompt.into(), origin };
    state.dialogs.last_was_unload = dialog.kind == "beforeunload";
    let (unload, other) = &state.dialogs.standing;
    let Some(answer) = (if state.dialogs.last_was_unload { unload } else { other }) else {
        state.dialogs.open = Some(dialog);
        return;
    };
    session.call(dialog.command(answer)).ignore();
    let accepted = matches!(answer, DialogAnswer::Accept(_));
    // Counted here, because the navigation may report its end before the dialog does. Counted only here, or the
    // next call would take the dialog's closing for its own refusal.
    if std::mem::take(&mut state.dialogs.last_was_unload) && !accepted {
        state.stay();
    }
    state.record.apply(now, dialog.answered(accepted));
}

pub(crate) fn on_closed(state: &mut State, closed: JavascriptDialogClosed) {
    state.dialogs.open = None;
    if state.dialogs.last_was_unload && !closed.result {
        state.stay();
    }
}

/// Resolves once a dialog is open.
pub async fn opened(page: &Page) -> Dialog {
    page.until(|state| state.dialogs.open.clone()).await
}

/// Without waiting for what the page then does.
pub(crate) async fn send_answer(page: &Page, answer: &DialogAnswer) -> Result<()> {
    let dialog = page.dialog().ok_or(Error::NoDialog)?;
    if let DialogAnswer::Accept(Some(text)) = answer {
        // Any word of a prompt may say that it asks for a credential.
        let message = dialog.message.reveal();
        let words = message.split_whitespace().take(MAX_PROMPT_WORDS);
        words.for_each(|word| witness::tell(page, &Untrusted::with_role(text, Role::Field(word.into()))));
    }
    let answered = page.session()?.call(dialog.command(answer));
    // Before the answer comes, since the page may open its next dialog at once.
    page.update(|state| state.dialogs.open = None);
    answered.await?;
    Ok(())
}

/// Dismisses the open dialog, if any, and notes that among the effects.
pub async fn dismiss(page: &Page) -> Result<()> {
    let Some(dialog) = page.dialog() else { return Ok(()) };
    journal::add(page, dialog.answered(false));
    send_answer(page, &DialogAnswer::Dismiss).await
}

/// Answers dialogs as they open, until the guard is dropped. `None` keeps what stands for that kind.
pub fn answer_all(
    page: &Page,
    before_unload: Option<DialogAnswer>,
    others: Option<DialogAnswer>,
) -> impl Send + use<'_> {
    let standing = &mut page.state.lock().dialogs.standing;
    let earlier = standing.clone();
    *standing = (before_unload.or(earlier.0.clone()), others.or(earlier.1.clone()));
    OnDrop(move || page.state.lock().dialogs.standing = earlier.clone())
}

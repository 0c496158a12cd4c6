//! `alert`, `confirm`, `prompt` and `beforeunload`. While one is open the page answers no command.

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Reveal, Role, Untrusted};

use super::{Effect, OnDrop, Page, State};
use crate::cdp::Session;
use crate::{Error, Result};

const MAX_MESSAGE_BYTES: usize = 20_000;
const MAX_PROMPT_WORDS: usize = 30;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: Untrusted,
    #[serde(default)]
    pub default_prompt: Untrusted,
}

impl From<Dialog> for Error {
    fn from(dialog: Dialog) -> Self {
        Self::Dialog { kind: dialog.kind, message: dialog.message }
    }
}

#[derive(Clone)]
pub enum DialogAnswer {
    Dismiss,
    /// With the text for a prompt; without, a prompt gets its default.
    Accept(Option<String>),
}

#[derive(Default)]
pub(crate) struct Dialogs {
    pub open: Option<Dialog>,
    /// How often the page has been let stay.
    pub stays: u64,
    /// Standing answers: for `beforeunload`, and for the other kinds.
    standing: (Option<DialogAnswer>, Option<DialogAnswer>),
    last_was_unload: bool,
}

#[derive(Deserialize)]
pub(super) struct Closed {
    result: bool,
}

fn answer_params(dialog: &Dialog, answer: &DialogAnswer) -> serde_json::Value {
    match answer {
        DialogAnswer::Dismiss => json!({"accept": false}),
        DialogAnswer::Accept(text) => {
            json!({"accept": true, "promptText": text.as_ref().map_or_else(|| dialog.default_prompt.reveal(), Into::into)})
        }
    }
}

impl State {
    pub(super) fn on_dialog(&mut self, session: &Session, mut dialog: Dialog) {
        dialog.message = crate::clip(&dialog.message.reveal(), MAX_MESSAGE_BYTES).into();
        self.dialogs.last_was_unload = dialog.kind == "beforeunload";
        let (unload, other) = &self.dialogs.standing;
        let Some(answer) = (if self.dialogs.last_was_unload { unload } else { other }) else {
            self.dialogs.open = Some(dialog);
            return;
        };
        session.send("Page.handleJavaScriptDialog", answer_params(&dialog, answer));
        let accepted = matches!(answer, DialogAnswer::Accept(_));
        // Counted here, because the navigation may report its end before the dialog does. Counted only here, or the
        // next call would take the dialog's closing for its own refusal.
        if std::mem::take(&mut self.dialogs.last_was_unload) && !accepted {
            self.dialogs.stays += 1;
            self.load.requested = None;
        }
        self.effects.push(Effect::Answered { dialog, accepted });
    }

    pub(super) fn on_dialog_closed(&mut self, closed: Closed) {
        self.dialogs.open = None;
        if self.dialogs.last_was_unload && !closed.result {
            self.dialogs.stays += 1;
            self.load.requested = None;
        }
    }
}

impl Page {
    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialogs.open.clone()
    }

    /// Resolves once a dialog is open.
    pub async fn dialog_opened(&self) -> Dialog {
        self.until(|state| state.dialogs.open.clone()).await
    }

    /// Answers the open dialog, and waits for what the page then does.
    pub async fn answer_and_settle(&self, answer: &DialogAnswer) -> Result<()> {
        let action = self.begin_action();
        self.answer_dialog(answer).await?;
        action.settle().await;
        Ok(())
    }

    async fn answer_dialog(&self, answer: &DialogAnswer) -> Result<()> {
        let dialog =
            self.dialog().ok_or_else(|| Error::Other("No open dialog found. The page needs no answer.".into()))?;
        if let DialogAnswer::Accept(Some(text)) = answer {
            // Any word of a prompt may say that it asks for a credential.
            let message = dialog.message.reveal();
            let words = message.split_whitespace().take(MAX_PROMPT_WORDS);
            words.for_each(|word| self.witness(&Untrusted::with_role(text, Role::Field(word.into()))));
        }
        let answered = self.session()?.run("Page.handleJavaScriptDialog", answer_params(&dialog, answer));
        // Before the answer comes, since the page may open its next dialog at once.
        self.update(|state| state.dialogs.open = None);
        answered.await?;
        Ok(())
    }

    /// Dismisses the open dialog, if any, and notes that among the effects.
    pub async fn dismiss_dialog(&self) -> Result<()> {
        let Some(dialog) = self.dialog() else { return Ok(()) };
        self.update(|state| state.effects.push(Effect::Answered { dialog, accepted: false }));
        self.answer_dialog(&DialogAnswer::Dismiss).await
    }

    /// Answers dialogs as they open, until the guard is dropped. `None` keeps what stands for that kind.
    pub fn answer_dialogs(
        &self,
        before_unload: Option<DialogAnswer>,
        others: Option<DialogAnswer>,
    ) -> impl Send + use<'_> {
        let standing = &mut self.state.lock().dialogs.standing;
        let earlier = standing.clone();
        *standing = (before_unload.or(earlier.0.clone()), others.or(earlier.1.clone()));
        OnDrop(move || self.state.lock().dialogs.standing = earlier.clone())
    }
}

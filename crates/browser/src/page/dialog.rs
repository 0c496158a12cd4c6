//! `alert`, `confirm`, `prompt` and `beforeunload`. While one is open the page answers no command.

use tabscope_model::{ActionKind, Event, Fact, Reveal, Role, Time, Untrusted};

use super::{Observed, OnDrop, Page, State};
use crate::cdp::Session;
use crate::cdp::page::{HandleJavaScriptDialog, JavascriptDialogClosed, JavascriptDialogOpening};
use crate::{Error, Result};

const MAX_MESSAGE_BYTES: usize = 20_000;
const MAX_PROMPT_WORDS: usize = 30;

#[derive(Clone)]
pub struct Dialog {
    pub kind: String,
    pub message: Untrusted,
    pub default_prompt: Untrusted,
    /// Of the frame that opened it.
    pub origin: String,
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

impl Dialog {
    fn command(&self, answer: &DialogAnswer) -> HandleJavaScriptDialog {
        let prompt_text = match answer {
            DialogAnswer::Dismiss => None,
            DialogAnswer::Accept(text) => Some(text.clone().unwrap_or_else(|| self.default_prompt.reveal().into())),
        };
        HandleJavaScriptDialog { accept: prompt_text.is_some(), prompt_text }
    }

    fn answered(self, accepted: bool) -> Event {
        Event::Fact(Fact::DialogAnswered { kind: self.kind, message: self.message, accepted })
    }
}

impl State {
    pub(super) fn on_dialog(&mut self, now: Time, session: &Session, opening: JavascriptDialogOpening) {
        let message = crate::clip(&opening.message, MAX_MESSAGE_BYTES).into();
        let origin = url::Url::parse(&opening.url).map_or("null".into(), |url| url.origin().ascii_serialization());
        let dialog = Dialog { kind: opening.kind, message, default_prompt: opening.default_prompt.into(), origin };
        self.dialogs.last_was_unload = dialog.kind == "beforeunload";
        let (unload, other) = &self.dialogs.standing;
        let Some(answer) = (if self.dialogs.last_was_unload { unload } else { other }) else {
            self.dialogs.open = Some(dialog);
            return;
        };
        session.call(dialog.command(answer)).ignore();
        let accepted = matches!(answer, DialogAnswer::Accept(_));
        // Counted here, because the navigation may report its end before the dialog does. Counted only here, or the
        // next call would take the dialog's closing for its own refusal.
        if std::mem::take(&mut self.dialogs.last_was_unload) && !accepted {
            self.dialogs.stays += 1;
            self.load.requested = None;
        }
        self.record.apply(now, dialog.answered(accepted));
    }

    pub(super) fn on_dialog_closed(&mut self, closed: JavascriptDialogClosed) {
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
    pub async fn answer_and_settle(&self, label: Untrusted, answer: &DialogAnswer) -> Result<Observed> {
        let (running, mut observed) = (self.begin_action(ActionKind::Input, label), Observed::default());
        self.journal(Event::Input);
        self.answer_dialog(answer).await?;
        running.settle(true, &mut observed).await;
        Ok(observed)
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
        let answered = self.session()?.call(dialog.command(answer));
        // Before the answer comes, since the page may open its next dialog at once.
        self.update(|state| state.dialogs.open = None);
        answered.await?;
        Ok(())
    }

    /// Dismisses the open dialog, if any, and notes that among the effects.
    pub async fn dismiss_dialog(&self) -> Result<()> {
        let Some(dialog) = self.dialog() else { return Ok(()) };
        self.journal(dialog.answered(false));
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

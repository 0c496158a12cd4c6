//! The dialog that is open, and the answers that stand ready for the next.

use tabscope_cdp::page::HandleJavaScriptDialog;
use tabscope_model::{Event, Fact, Reveal, Untrusted};

use crate::Error;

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
    pub standing: (Option<DialogAnswer>, Option<DialogAnswer>),
    pub last_was_unload: bool,
}

impl Dialog {
    pub(crate) fn command(&self, answer: &DialogAnswer) -> HandleJavaScriptDialog {
        let prompt_text = match answer {
            DialogAnswer::Dismiss => None,
            DialogAnswer::Accept(text) => Some(text.clone().unwrap_or_else(|| self.default_prompt.reveal().into())),
        };
        HandleJavaScriptDialog { accept: prompt_text.is_some(), prompt_text }
    }

    pub(crate) fn answered(self, accepted: bool) -> Event {
        Event::Fact(Fact::DialogAnswered { kind: self.kind, message: self.message, accepted })
    }
}

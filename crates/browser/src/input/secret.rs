//! Typing a secret, which only a frame of one origin may get.

use parking_lot::Mutex;
use serde_json::json;

use super::{Element, Filled, Focus, Keyboard};
use crate::page::OnDrop;
use crate::{Error, Result};

/// While a secret is being typed, its origin.
#[derive(Default)]
struct Confinement(Mutex<Option<String>>);

impl<'a> Keyboard<'a> {
    fn confine_to(self, origin: &str) -> impl Send + use<'a> {
        *self.page.slot::<Confinement>().0.lock() = Some(origin.to_owned());
        OnDrop(move || drop(self.page.slot::<Confinement>().0.lock().take()))
    }

    /// Called before each key, since a page can move the focus or navigate between two.
    pub(super) async fn check_confinement(self) -> Result<()> {
        let Some(origin) = self.page.slot::<Confinement>().0.lock().clone() else { return Ok(()) };
        match self.focused().await.filter(|(_, focus)| focus.origin == origin && focus.is_editable) {
            Some((frame, _)) => self.page.call_in(&frame, "concealFocused", json!([])).await,
            None => Err(Error::other(format!(
                "No text field of {origin} has the focus, so no more of the secret was typed. Check the page."
            ))),
        }
    }

    /// As [`Self::type_text`]. The field is a password field from then on.
    pub async fn type_secret(self, text: &str, origin: &str) -> Result<Option<Focus>> {
        let _confined = self.confine_to(origin);
        self.type_text(text).await
    }
}

impl Element {
    /// Of its document. `null` for one that has none, as in a sandboxed frame.
    pub async fn origin(&self) -> Result<String> {
        self.page.call_isolated(&self.frame, "() => self.origin", json!([])).await
    }

    /// As [`Self::fill`]. The field is a password field from then on.
    pub async fn fill_secret(&self, value: &str, origin: &str) -> Result<Filled> {
        if !self.call::<bool>("takesText", json!([])).await? {
            return Err(self.refusal("It is no text field, and a secret goes nowhere else."));
        }
        let _confined = self.page.keyboard().confine_to(origin);
        self.fill(value).await
    }
}

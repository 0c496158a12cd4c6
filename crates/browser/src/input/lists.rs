//! Makes a field with several values hold exactly a given list.

use serde_json::json;
use tabscope_model::{Untrusted, phrase};

use super::{Chord, Click, Element, Modifiers};
use crate::Result;

/// Several labels are given as a JSON list.
pub(super) fn list_in(value: &str) -> Option<Vec<String>> {
    serde_json::from_str(value).ok()
}

pub(super) fn labels_in(value: &str) -> Vec<String> {
    list_in(value).unwrap_or_else(|| vec![value.to_owned()])
}

pub(super) fn first_quoted(labels: Vec<Untrusted>) -> Untrusted {
    Untrusted::join(labels.into_iter().take(15).map(Untrusted::quoted), ", ")
}

impl Element {
    /// Leaves exactly the options that were just chosen, each given by its names.
    pub(super) async fn keep_only(&self, options: &[Vec<String>]) -> Result<()> {
        self.drop_other_choices(&options.concat()).await?;
        match self.page.unless_leaving(self.call("showsWholeList", json!([]))).await {
            Some(Ok(true)) => self.regain_choices(options).await,
            _ => Ok(()),
        }
    }

    /// Drops each choice that has none of the names in `wanted`.
    async fn drop_other_choices(&self, wanted: &[String]) -> Result<()> {
        let (mut click, mut earlier) = (Click::default(), usize::MAX);
        loop {
            let left = self.page.unless_leaving(self.call::<Vec<Untrusted>>("surplusLabels", json!([wanted]))).await;
            let Some(left) = left.and_then(Result::ok).filter(|it| !it.is_empty()) else { return Ok(()) };
            if std::mem::replace(&mut earlier, left.len()) <= left.len() {
                if !click.modifiers.0.is_empty() {
                    return Err(
                        self.refusal(phrase!("A click does not drop what else is chosen: {}.", first_quoted(left)))
                    );
                }
                click = self.toggling_click().await?;
            }
            if let Some(control) = self.related("firstSurplus", json!([wanted])).await? {
                control.click(&click).await?;
                self.page.await_reactions().await;
            }
        }
    }

    /// Tags without a control of their own go with Backspace, the last one first. Those that are wanted may go too.
    pub(super) async fn drop_bare_tags(&self, wanted: &[String]) -> Result<()> {
        const MAX_IDLE_PRESSES: usize = 2;
        self.replace_text("").await?;
        let (mut shown, mut idle_presses) = (self.bare_surplus(&[]).await.len(), 0);
        // The first press may only mark a tag.
        while idle_presses < MAX_IDLE_PRESSES && !self.bare_surplus(wanted).await.is_empty() {
            self.page.keyboard().press(&Chord::parse("Backspace")?).await?;
            let earlier = std::mem::replace(&mut shown, self.bare_surplus(&[]).await.len());
            idle_presses = if shown < earlier { 0 } else { idle_presses + 1 };
        }
        Ok(())
    }

    /// The texts before the field that look like tags, and are not among `wanted`.
    pub(super) async fn bare_surplus(&self, wanted: &[String]) -> Vec<Untrusted> {
        let found = self.page.unless_leaving(self.call("bareSurplus", json!([wanted]))).await;
        found.and_then(Result::ok).unwrap_or_default()
    }

    /// Chooses again the options, each given by its names, that a later click has dropped.
    async fn regain_choices(&self, options: &[Vec<String>]) -> Result<()> {
        for names in options {
            if self.shown_choice(names).await.is_some_and(|it| !it.is_chosen)
                && let Some(option) = self.related("findOption", json!([names.first()])).await?
            {
                option.click(&self.toggling_click().await?).await?;
            }
        }
        Ok(())
    }

    /// For a list that works like one of files, where a plain click chooses one item alone.
    async fn toggling_click(&self) -> Result<Click> {
        let is_apple = self.call("isApple", json!([])).await?;
        Ok(Click { modifiers: Modifiers::named([if is_apple { "Meta" } else { "Control" }]), ..Click::default() })
    }
}

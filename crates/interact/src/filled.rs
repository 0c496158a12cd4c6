//! Reads a field back, to tell what has become of its value.

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, action, loading};

use crate::error::{Error, Refusal, refusal};
use crate::keys::Chord;
use crate::lists::{self, list_in};
use crate::offer::Offer;
use crate::{choose, keyboard};

#[derive(Deserialize)]
pub(crate) struct Reading {
    /// Whether the field holds what was asked for.
    exact: bool,
    /// Whether it differs only as formatting does.
    alike: bool,
    /// Only what the widget draws could be read, which need not be all that it holds.
    #[serde(default)]
    drawn: bool,
    /// `None` for a password.
    pub value: Option<Untrusted>,
}

impl Reading {
    pub fn is_wrong(&self) -> bool {
        !self.alike && !self.drawn
    }
}

/// What has become of a value since its field took it. What a field holds is `None` for a password.
pub enum Verdict {
    Kept,
    /// The page changed only its form, to this.
    Adjusted(Option<Untrusted>),
    /// The text is in the field, but none of its options was chosen.
    Unchosen {
        held: Option<Untrusted>,
        offer: Offer,
    },
    /// The field has left the page.
    Gone,
    /// An option was clicked, and the widget shows something else.
    NotShown {
        option: String,
        shown: Untrusted,
    },
    /// The widget also shows these, which were not in the list.
    Surplus(Vec<Untrusted>),
    /// The field draws its own text, which need not be all that it holds.
    Drawn(Option<Untrusted>),
    /// The page has put something else in its place.
    Replaced(Error),
}

/// What else was clicked.
pub enum Remark {
    ClickedSuggestion(String),
    /// The button of a popup.
    ConfirmedWith(Untrusted),
}

/// A field that has taken its value.
pub struct Filled {
    pub(crate) field: Element,
    pub(crate) value: String,
    pub(crate) way: Way,
    pub remarks: Vec<Remark>,
}

pub(crate) enum Way {
    Entered,
    /// A day was clicked.
    Picked,
    /// The names of each option that was clicked.
    Chosen(Vec<Vec<String>>),
    Unchosen(Offer),
}

impl Filled {
    pub fn uid(&self) -> &str {
        &self.field.uid
    }

    /// `None` when there is nothing to read: the page has moved on.
    async fn read(&self) -> Option<Reading> {
        loading::unless_leaving(&self.field.page, self.field.call(js::read_back(&self.value))).await?.ok()?
    }

    /// A page may put the value in place only after a timer or a request.
    pub(crate) async fn settled_reading(&self) -> Option<Reading> {
        let reading = self.read().await?;
        if reading.alike || !action::is_settling(&self.field.page) {
            return Some(reading);
        }
        action::await_reactions(&self.field.page).await;
        self.read().await
    }

    /// Takes the focus away, as moving on does: the field commits its value and closes its popup.
    pub async fn leave(&self) {
        loading::unless_leaving(&self.field.page, self.field.call::<()>(js::leave_field())).await;
        if matches!(self.way, Way::Chosen(_)) && self.field.call(js::is_still_open()).await.unwrap_or(false) {
            // A list that takes several values stays open, over the other fields.
            let _ = async { keyboard::press(&self.field.page, &Chord::parse("Escape")?).await }.await;
        }
    }

    pub async fn verdict(&self) -> Verdict {
        if let Way::Chosen(options) = &self.way {
            return self.verdict_on_choices(options).await;
        }
        let Some(Reading { exact, alike, drawn, value }) = self.read().await else { return Verdict::Gone };
        match &self.way {
            Way::Unchosen(offer) => Verdict::Unchosen { held: value, offer: offer.clone() },
            _ if exact => Verdict::Kept,
            _ if drawn => Verdict::Drawn(value),
            _ if alike => Verdict::Adjusted(value),
            _ => Verdict::Replaced(refusal(&self.field, Refusal::ReplacesValue(value))),
        }
    }

    async fn verdict_on_choices(&self, options: &[Vec<String>]) -> Verdict {
        for names in options {
            let Some(seen) = choose::shown_choice(&self.field, names).await else { return Verdict::Gone };
            if !seen.is_chosen {
                return Verdict::NotShown { option: names.first().cloned().unwrap_or_default(), shown: seen.shown };
            }
        }
        if list_in(&self.value).is_none() {
            return Verdict::Kept;
        }
        let others = lists::bare_surplus(&self.field, &options.concat()).await;
        if others.is_empty() { Verdict::Kept } else { Verdict::Surplus(others) }
    }
}

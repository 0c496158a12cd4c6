//! Reads a field back, to tell what has become of its value.

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};

use super::choose::Offer;
use super::lists::{first_quoted, list_in};
use super::{Chord, Element};

#[derive(Deserialize)]
pub(super) struct Reading {
    /// Whether the field holds what was asked for.
    exact: bool,
    /// Whether it differs only as formatting does.
    alike: bool,
    /// Only what the widget draws could be read, which need not be all that it holds.
    #[serde(default)]
    drawn: bool,
    /// `None` for a password.
    value: Option<Untrusted>,
}

impl Reading {
    pub fn held(&self) -> Untrusted {
        self.value.as_ref().map_or("something else".into(), |value| value.clip(300).quoted())
    }

    pub fn is_wrong(&self) -> bool {
        !self.alike && !self.drawn
    }
}

/// What has become of a value since its field took it.
pub enum Verdict {
    Kept,
    /// The page changed only its form. With a sentence that says so.
    Adjusted(Untrusted),
    /// The text is in the field, but none of its options was chosen.
    Unchosen(Untrusted),
    /// With what was seen.
    Unverified(Untrusted),
    /// The page has put something else in its place.
    Replaced(crate::Error),
}

/// A field that has taken its value.
pub struct Filled {
    pub(super) field: Element,
    pub(super) value: String,
    pub(super) way: Way,
    /// What else was clicked.
    pub remarks: Vec<Untrusted>,
}

pub(super) enum Way {
    Entered,
    /// A day was clicked.
    Picked,
    /// The names of each option that was clicked.
    Chosen(Vec<Vec<String>>),
    Unchosen(Offer),
}

impl Filled {
    /// `None` when there is nothing to read: the page has moved on.
    async fn read(&self) -> Option<Reading> {
        self.field.page.unless_leaving(self.field.call("readBack", json!([self.value]))).await?.ok()?
    }

    /// A page may put the value in place only after a timer or a request.
    pub(super) async fn settled_reading(&self) -> Option<Reading> {
        let reading = self.read().await?;
        if reading.alike || !self.field.page.is_action_settling() {
            return Some(reading);
        }
        self.field.page.await_reactions().await;
        self.read().await
    }

    /// Takes the focus away, as moving on does: the field commits its value and closes its popup.
    pub async fn leave(&self) {
        self.field.page.unless_leaving(self.field.call::<()>("leaveField", json!([]))).await;
        if matches!(self.way, Way::Chosen(_)) && self.field.call("isStillOpen", json!([])).await.unwrap_or(false) {
            // A list that takes several values stays open, over the other fields.
            let _ = async { self.field.page.keyboard().press(&Chord::parse("Escape")?).await }.await;
        }
    }

    pub async fn verdict(&self) -> Verdict {
        let uid = &self.field.uid;
        let gone =
            || Verdict::Unverified(phrase!("The field {uid} has left the page, so its value could not be read."));
        if let Way::Chosen(options) = &self.way {
            for names in options {
                match self.field.shown_choice(names).await {
                    Some(seen) if seen.is_chosen => {}
                    Some(seen) => {
                        let option = quoted(names.first().map_or("", String::as_str));
                        return Verdict::Unverified(phrase!(
                            "The option {} was clicked, but {uid} shows {}.",
                            option,
                            seen.shown.quoted()
                        ));
                    }
                    None => return gone(),
                }
            }
            if list_in(&self.value).is_none() {
                return Verdict::Kept;
            }
            let others = self.field.bare_surplus(&options.concat()).await;
            if others.is_empty() {
                return Verdict::Kept;
            }
            return Verdict::Unverified(phrase!(
                "{uid} also shows {}, which the list does not have.",
                first_quoted(others)
            ));
        }
        let Some(reading) = self.read().await else { return gone() };
        match &self.way {
            Way::Unchosen(offer) if offer.is_empty() => {
                Verdict::Unchosen(phrase!("{uid} holds {}, and offers no options for that.", reading.held()))
            }
            Way::Unchosen(offer) if offer.has_command => Verdict::Unchosen(phrase!(
                "The matching item of {uid} may be a link or a command, so click it if you mean it. It offers {}.",
                offer.list()
            )),
            Way::Unchosen(offer) => Verdict::Unchosen(phrase!(
                "No suggestion of {uid} matches exactly, so none was picked. It offers {}.",
                offer.list()
            )),
            _ if reading.exact => Verdict::Kept,
            _ if reading.drawn => {
                Verdict::Unverified(phrase!("{uid} draws its own text, and shows {}.", reading.held()))
            }
            _ if reading.alike => {
                Verdict::Adjusted(phrase!("The page changed the value of {uid} to {}.", reading.held()))
            }
            _ => {
                let why =
                    phrase!("The page took the value and then replaced it: the field now holds {}.", reading.held());
                Verdict::Replaced(self.field.refusal(why))
            }
        }
    }
}

pub(super) fn quoted(text: &str) -> Untrusted {
    Untrusted::from(text).clip(200).quoted()
}

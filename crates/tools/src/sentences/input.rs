//! Why input was refused, and what became of it.

use tabscope_interact::click::Shortfall;
use tabscope_interact::{Error, Offer, Refusal, Remark, Verdict};
use tabscope_reply::{Untrusted, clip, phrase};

use crate::failure::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let no_such_key = |name: &str, what: &str| {
            Self::new(format!("{:?} is not {what}.", clip(name, 40)))
                .next("Write one key, after any of Control, Shift, Alt and Meta: Enter, ArrowDown, Control+A.")
        };
        match error {
            Error::Page(error) => error.into(),
            Error::Refused { uid, why } => super::page::refused(&uid, reason(why)),
            Error::OutsideViewport { x, y } => Self::new(format!("({x}, {y}) is outside the viewport."))
                .next("Coordinates are CSS pixels from its top left."),
            Error::UnknownKey(name) => no_such_key(&name, "a key"),
            Error::NotAModifier(name) => no_such_key(&name, "a further modifier"),
            Error::TooMuchToType { limit } => {
                Self::new(format!("At most {limit} characters are typed key by key.")).next("Fill the field instead.")
            }
            Error::SharedClipboard => {
                Self::new("On a shared server, all clients have one clipboard, so nothing may be pasted.")
                    .next("Fill the field instead.")
            }
            Error::FocusLeft { origin } => {
                Self::new(format!("No text field of {origin} has the focus, so no more of the secret was typed."))
                    .next("Check the page.")
            }
            Error::InputDropped => {
                Self::new("The page kept pausing, and dropped the input.").next("Use run_steps for these steps.")
            }
        }
    }
}

fn reason(refusal: Refusal) -> Untrusted {
    match refusal {
        Refusal::Described(reason) => reason,
        Refusal::BuildError(error) => phrase!("The app does not build: {}. Mend that first.", error),
        Refusal::Disabled => "It is disabled. Do what enables it first.".into(),
        Refusal::ReadOnly => "It is read-only.".into(),
        Refusal::LosesFocus => "It does not keep the focus, so text would go elsewhere.".into(),
        Refusal::KeptMissing(Some(other)) => {
            phrase!("Each time, {} got in the way just before the press. Nothing was clicked.", other)
        }
        Refusal::KeptMissing(None) => {
            "Each time, it moved away between the press and the release. Nothing was clicked.".into()
        }
        Refusal::RejectsDrop(why) => phrase!("It does not accept the drop: {}.", why),
        Refusal::OutOfViewDuringDrag => "It could not be brought into view during the drag.".into(),
        Refusal::RejectsValue(value) => {
            phrase!("The page did not take the value: the field now holds {}.", held(&value))
        }
        Refusal::ReplacesValue(value) => {
            phrase!("The page took the value and then replaced it: the field now holds {}.", held(&value))
        }
        Refusal::NoTextField => "It is no text field, and a secret goes nowhere else.".into(),
        Refusal::OptionDisabled(label) => phrase!("The option {} is disabled.", quoted(&label)),
        Refusal::NoSuchOption { label, offer, chosen } => {
            let before = if chosen > 0 { format!(" The {chosen} before it were chosen.") } else { String::new() };
            phrase!("It offers no option {}. Options: {}.{before}", quoted(&label), options(&offer))
        }
        Refusal::KeepsChoices(labels) => {
            phrase!("A click does not drop what else is chosen: {}.", first_quoted(&labels))
        }
        Refusal::NotADay => "It has a calendar. Write a day like 2026-03-31.".into(),
        Refusal::DayOutOfReach(day) => {
            let why = "The day is out of range, or no button was found that turns the month. Click your way there.";
            phrase!("Its calendar does not lead to {}. {why}", quoted(&day))
        }
        Refusal::IgnoresDay => "Its calendar does not take a click on that day.".into(),
        Refusal::StepsTooSlowly { after, value } => {
            phrase!("Its keys move it too slowly: after {after:?} it is at {value}.")
        }
        Refusal::TakesNoFiles => "It is no file input, the click on it opened none, and it takes no drop.".into(),
        Refusal::OpensFilePicker => {
            "It opens the picker of the File System Access API (showOpenFilePicker), which Chrome \
            lets no program answer. Use a file input or a drop zone, if the page has one."
                .into()
        }
        Refusal::FileInputDisabled => "It is disabled.".into(),
        Refusal::TakesOneFolder => "It takes one folder.".into(),
        Refusal::TakesNoFolder => "It takes files, not a folder. Give the files in it.".into(),
        Refusal::TakesOneFile { given } => phrase!("It takes one file, not {given}."),
    }
}

pub fn shortfall(shortfall: Shortfall) -> Untrusted {
    match shortfall {
        Shortfall::OnlyOnce => "It was gone after the first click, so there was no second.".into(),
        Shortfall::MovedAway => "It got the press, but no click event: it moved away before the release.".into(),
        Shortfall::Covered(other) => {
            phrase!("It got the press, but no click event: {} covered it before the release.", other)
        }
    }
}

pub fn remark(remark: &Remark) -> Untrusted {
    match remark {
        Remark::ClickedSuggestion(label) => phrase!("Clicked the suggestion {}.", quoted(label)),
        Remark::ConfirmedWith(button) => phrase!("The choice was confirmed with {}.", button),
    }
}

/// `None` for a value that was kept, and for one that was replaced, which is an error.
pub fn verdict(uid: &str, verdict: &Verdict) -> Option<Untrusted> {
    Some(match verdict {
        Verdict::Kept | Verdict::Replaced(_) => return None,
        Verdict::Adjusted(value) => phrase!("The page changed the value of {uid} to {}.", held(value)),
        Verdict::Unchosen { held: value, offer } if offer.labels.is_empty() => {
            phrase!("{uid} holds {}, and offers no options for that.", held(value))
        }
        Verdict::Unchosen { offer, .. } if offer.has_command => {
            phrase!(
                "The matching item of {uid} may be a link or a command, so click it if you mean it. It offers {}.",
                options(offer)
            )
        }
        Verdict::Unchosen { offer, .. } => {
            phrase!("No suggestion of {uid} matches exactly, so none was picked. It offers {}.", options(offer))
        }
        Verdict::Gone => phrase!("The field {uid} has left the page, so its value could not be read."),
        Verdict::NotShown { option, shown } => {
            phrase!("The option {} was clicked, but {uid} shows {}.", quoted(option), shown.clone().quoted())
        }
        Verdict::Surplus(labels) => phrase!("{uid} also shows {}, which the list does not have.", first_quoted(labels)),
        Verdict::Drawn(value) => phrase!("{uid} draws its own text, and shows {}.", held(value)),
    })
}

fn held(value: &Option<Untrusted>) -> Untrusted {
    value.as_ref().map_or("something else".into(), |value| value.clip(300).quoted())
}

fn quoted(text: &str) -> Untrusted {
    Untrusted::from(text).clip(200).quoted()
}

fn first_quoted(labels: &[Untrusted]) -> Untrusted {
    Untrusted::join(labels.iter().take(15).cloned().map(Untrusted::quoted), ", ")
}

fn options(Offer { labels, count, .. }: &Offer) -> Untrusted {
    let more = match count.saturating_sub(labels.len()) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    phrase!("[{}]{more}", Untrusted::join(labels.iter().cloned().map(Untrusted::quoted), ", "))
}

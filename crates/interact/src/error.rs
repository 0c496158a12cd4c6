//! Why input was not given.

use std::time::Duration;

use tabscope_model::Untrusted;
use tabscope_page::Element;

use crate::offer::Offer;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    Refused {
        uid: String,
        why: Refusal,
    },
    OutsideViewport {
        x: f64,
        y: f64,
    },
    UnknownKey(String),
    /// A key before the last of a chord is no modifier, or comes twice.
    NotAModifier(String),
    TooMuchToType {
        limit: usize,
    },
    /// Clients that must not see each other would share the clipboard.
    SharedClipboard,
    /// A secret is being typed, and no text field of its origin has the focus.
    FocusLeft {
        origin: String,
    },
    /// The debugger paused the page at each attempt.
    InputDropped,
}

/// Why an element does not take the input.
#[derive(Debug)]
pub enum Refusal {
    /// As the page script describes it, such as what covers the element.
    Described(Untrusted),
    BuildError(Untrusted),
    Disabled,
    ReadOnly,
    LosesFocus,
    /// Each of several clicks missed. With what got in the way, unless the element itself moved.
    KeptMissing(Option<Untrusted>),
    RejectsDrop(Untrusted),
    OutOfViewDuringDrag,
    /// With what the field holds instead, unless that is a password.
    RejectsValue(Option<Untrusted>),
    /// As `RejectsValue`, but the field took the value at first.
    ReplacesValue(Option<Untrusted>),
    NoTextField,
    OptionDisabled(String),
    /// `chosen` counts the labels before this one.
    NoSuchOption {
        label: String,
        offer: Offer,
        chosen: usize,
    },
    /// A click does not drop these choices.
    KeepsChoices(Vec<Untrusted>),
    NotADay,
    DayOutOfReach(String),
    IgnoresDay,
    /// A slider has only got to `value`.
    StepsTooSlowly {
        after: Duration,
        value: f64,
    },
    TakesNoFiles,
    /// It opens the picker of the File System Access API.
    OpensFilePicker,
    FileInputDisabled,
    TakesOneFolder,
    TakesNoFolder,
    TakesOneFile {
        given: usize,
    },
}

pub(crate) fn refusal(element: &Element, why: Refusal) -> Error {
    Error::Refused { uid: element.uid.clone(), why }
}

impl Error {
    pub(crate) fn is_stale(&self) -> bool {
        matches!(self, Self::Page(tabscope_page::Error::Stale { .. }))
    }
}

tabscope_page::wraps_page_error!(Error);

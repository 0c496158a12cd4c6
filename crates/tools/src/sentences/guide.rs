//! The errors of guiding a person.

use tabscope_guide::Error;
use tabscope_page::Error::{Stale, UnknownUid};
use tabscope_reply::phrase;

use crate::failure::{Failure, FailureKind};
use crate::names::{GUIDE_SNAPSHOT, HIGHLIGHT, TAKE_SNAPSHOT};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let lost = |cause| {
            Self::new(cause)
                .of_kind(FailureKind::ElementLost)
                .next_with(TAKE_SNAPSHOT, format!("Call {TAKE_SNAPSHOT} to see where they are, and highlight anew."))
                .next_with(GUIDE_SNAPSHOT, format!("Call {GUIDE_SNAPSHOT} to see where they are, and highlight anew."))
        };
        match error {
            Error::Page(error @ (UnknownUid { .. } | Stale { .. })) => {
                Self::from(error).next_with(GUIDE_SNAPSHOT, format!("Call {GUIDE_SNAPSHOT} for the current ids."))
            }
            Error::Page(error) => error.into(),
            Error::Hidden(uid) => {
                Self::new(format!("The element with uid {uid} is not visible, so there is nothing to point at."))
                    .of_kind(FailureKind::Absent)
                    .next("Highlight what opens it first, such as its menu or tab.")
            }
            Error::NothingToWaitFor => {
                Self::new("Nothing is highlighted on this page, so there is nothing to wait for.")
                    .next(format!("Call {HIGHLIGHT} first."))
            }
            Error::BadSelector(selector) => Self::new(format!("{selector:?} is not a valid CSS selector."))
                .next("Correct it; XPath and text selectors are not taken."),
            Error::Left => lost("The element left the page before the person used it.".into()),
            Error::Navigated(url) => {
                lost(phrase!("The element went before the person used it: the page navigated to {}.", url.clip(300)))
            }
        }
    }
}

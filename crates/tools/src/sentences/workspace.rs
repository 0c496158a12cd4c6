//! The errors and notices of a client's pages and saved state.

use tabscope_reply::{Untrusted, phrase};
use tabscope_workspace::saved_state::{Omission, SavedState};
use tabscope_workspace::{Error, Notice};

use crate::failure::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Page(error) => error.into(),
            Error::TooManyPages { limit } => Self::new(format!("A client may have {limit} pages open at most.")).next("Close one first."),
            Error::TooManyContexts { limit } => {
                Self::new(format!("A client may make {limit} isolated contexts at most.")).next("Use one again.")
            }
            Error::CannotOpen(cause) => Self::new(format!(
                "{cause}. An Electron app, or a browser under a policy, lets no program open a tab or an isolated context."
            ))
            .next("Use a page that is open."),
            Error::StateFile(cause) => Self::new(cause).next("Mend that file, or save it again."),
            Error::StateTimedOut => Self::new("The saved state did not load in time.").next("Try again, or save a smaller one."),
            Error::Storage { url, why } => {
                let unreadable = "it holds text that is not valid Unicode, or a value that is nested too deep";
                let why = why.map_or(unreadable.into(), |why| why.clip(300));
                Self::new(phrase!("The storage of {} could not be saved or loaded: {}.", url.clip(100), why)).next("Check that part.")
            }
        }
    }
}

/// `None` for one that is not worth telling.
pub fn notice(notice: Notice) -> Option<Untrusted> {
    Some(match notice {
        Notice::Start(notice) => super::start::notice(notice)?.into(),
        Notice::BrowserRestarted => {
            "the browser exited or disconnected, and has been restarted or reconnected. Earlier \
            page ids and uids are void."
                .into()
        }
        Notice::SessionReplaced => "the WebDriver session ended: its machine was lost, or it timed out. This is a new \
            browser, without the earlier pages and sign-ins."
            .into(),
        Notice::SelectedPageClosed(id) => phrase!("the selected page, {id}, was closed."),
        Notice::PageCrashed(id) => phrase!("page {id} crashed."),
        Notice::ExcessTabClosed(limit) => {
            phrase!("a new tab was closed, as a client may have {limit} pages open at most.")
        }
        Notice::StateLacking(what) => phrase!("not all of --storageState was loaded. {}", omission(what)),
    })
}

pub fn omission(omission: Omission) -> Untrusted {
    let cookies = |why: &str, names: Vec<Untrusted>| {
        phrase!(
            "Cookies {why} ({}): {}.",
            names.len(),
            Untrusted::join(names.iter().take(10).map(|name| name.clip(60)), ", ")
        )
    };
    match omission {
        Omission::ExpiredCookies(names) => cookies("that have expired", names),
        Omission::RefusedCookies(names) => cookies("that the browser refused", names),
        Omission::Passkeys(count) => phrase!("Passkeys (credentials) were left out: {count}."),
        Omission::NotAnOrigin(given) => {
            phrase!("{} is no http or https origin, and was left out.", given.clip(100).quoted())
        }
        Omission::RuledOut(origin) => {
            phrase!("The storage of {origin} was left out, as the URL guards rule out {origin}/.")
        }
        Omission::Files(origin) => {
            phrase!("The files of {origin} in the origin private file system (opfs) were left out.")
        }
        Omission::Records { origin, holding } => {
            phrase!("Records of {origin} were left out, as they hold: {}.", Untrusted::join(holding, ", "))
        }
    }
}

/// Says which Playwright a state needs, if an earlier one would garble a record without a word.
pub fn needed_playwright(state: &SavedState) -> Option<String> {
    let (version, what) = state.needed_playwright()?;
    Some(format!("Playwright reads the state only from version 1.{version} on, as a record holds {what}."))
}

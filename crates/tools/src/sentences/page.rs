//! The errors of a page.

use tabscope_page::logs::NoBody;
use tabscope_page::{Error, NavigationError, Staleness};
use tabscope_reply::{Untrusted, phrase};

use crate::failure::{Failure, FailureKind};
use crate::names::{LIST_PAGES, NAVIGATE_PAGE, TAKE_SNAPSHOT};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        failure(error.clone()).caused_by(error)
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Chrome(error) => super::chrome::failure(error),
        Error::Closed => Failure::new("The page was closed.")
            .next_with(LIST_PAGES, format!("Call {LIST_PAGES} for those that are open.")),
        Error::Crashed => Failure::new("The page crashed.")
            .next_with(NAVIGATE_PAGE, format!("Call {NAVIGATE_PAGE} with type \"reload\" to bring it back.")),
        // The reply's section on the dialog has the next step.
        Error::Dialog { kind, message } => {
            Failure::new(phrase!("A dialog is open ({kind}: {}).", message.clip(300))).of_kind(FailureKind::NotReady)
        }
        Error::NoDialog => Failure::new("No open dialog found.").next("The page needs no answer."),
        Error::Unreadable => Failure::new("The page could not be read."),
        Error::UnknownUid { uid, page } => absent(phrase!("Element uid {uid:?} not found on page {page}.")),
        Error::Stale { uid, why } => stale(&uid, why),
        Error::NoSingleMatch { wanted, several, candidates } => no_single_match(wanted, several, candidates),
        Error::UnknownRole(role) => Failure::new(phrase!("{} is no role.", role)).next("Write it as a snapshot does."),
        Error::InvalidSelector(selector) => {
            Failure::new(phrase!("{} is not a valid CSS selector.", selector)).next("Correct it, or give a uid.")
        }
        Error::NodeGone => Failure::new("The node is no longer in the page."),
        Error::NotVisible { uid } => refused(&uid, "It is not visible."),
        Error::FrameNotDisplayed { uid } => refused(&uid, "The frame that it is in is not displayed."),
        Error::PasswordUnread => {
            Failure::new("The value of a password field is not read.").next("Wait for something that it causes.")
        }
        Error::Navigation(why) => {
            Failure::new(format!("Unable to navigate in the selected page: {}.", navigation_reason(why)))
        }
        Error::Stayed => {
            Failure::new("The page asked to stay (beforeunload), perhaps over unsaved changes, so it was not left.")
                .next_with(NAVIGATE_PAGE, "To leave anyway, pass handleBeforeUnload: \"accept\".")
        }
        Error::ElementsInSeveralFrames => {
            Failure::new("The elements in args are in different frames.").next("Pass those of one frame.")
        }
        Error::NavigatedDuringScript => Failure::new("The page navigated before the script had a result."),
        Error::UnknownTimezone => Failure::new("That timezone is unknown.").next("Write it like Europe/Berlin."),
        Error::OverrideInUse => Failure::new("Another tab in the same process has a locale or a timezone.")
            .next("Reset it there, or open this page with isolatedContext."),
        Error::SharedClipboard => {
            Failure::new("On a shared server, all clients have one clipboard, so no page may use it.")
                .next("Leave that permission out.")
        }
        Error::NoOriginForPermissions => {
            Failure::new("Permissions go to the page's origin, and it has none yet.").next("Open the page first.")
        }
    }
}

pub(super) fn refused(uid: &str, reason: impl Into<Untrusted>) -> Failure {
    Failure::new(phrase!("Failed to interact with the element with uid {uid}. {}", reason))
}

fn absent(cause: Untrusted) -> Failure {
    let step = format!("Call {TAKE_SNAPSHOT} for the current uids, or give a role and name: button \"Save\".");
    Failure::new(cause).of_kind(FailureKind::Absent).next_with(TAKE_SNAPSHOT, step)
}

fn stale(uid: &str, why: Staleness) -> Failure {
    let gone =
        |how: &str| absent(phrase!("Element with uid {uid} no longer exists on the page. {how} since the snapshot."));
    match why {
        Staleness::Navigated => gone("The page or its frame navigated"),
        Staleness::Removed => gone("The node was removed or replaced"),
        Staleness::Relabelled { was, now } => Failure::new(phrase!(
            "Element with uid {uid} was relabelled since you saw it: {} is now {}. Nothing was done.",
            was,
            now
        ))
        .of_kind(FailureKind::Absent)
        .next("Repeat the call if you still mean this element."),
    }
}

fn no_single_match(wanted: Untrusted, several: bool, candidates: Vec<Untrusted>) -> Failure {
    if several {
        return Failure::new(phrase!("Several elements match {}.", wanted))
            .next("Give the uid of one:")
            .details(candidates);
    }
    let failure = Failure::new(phrase!("No element matches {}.", wanted)).of_kind(FailureKind::Absent);
    if candidates.is_empty() {
        failure.next_with(TAKE_SNAPSHOT, format!("Call {TAKE_SNAPSHOT} to see what is there."))
    } else {
        failure.next("The nearest:").details(candidates)
    }
}

fn navigation_reason(error: NavigationError) -> String {
    match error {
        NavigationError::Failed(None) => "the page failed to load".into(),
        NavigationError::Failed(Some(code)) => match meaning_of(&code) {
            Some(meaning) => format!("{code} ({meaning})"),
            None => code,
        },
        NavigationError::TimedOut(waited) => {
            format!("timed out after {} ms with no answer from the server", waited.as_millis())
        }
        NavigationError::NoEarlierEntry => "its history has no earlier entry".into(),
        NavigationError::NoLaterEntry => "its history has no later entry".into(),
        NavigationError::NotAWebPage => "on a shared server, only web pages may be opened".into(),
    }
}

fn meaning_of(code: &str) -> Option<&'static str> {
    Some(match code.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => "nothing listens there; check that the server is running, and its port",
        "NAME_NOT_RESOLVED" => "the host name is unknown; check its spelling",
        "TOO_MANY_REDIRECTS" => "the redirects go round in a loop",
        "FILE_NOT_FOUND" => "there is no such file",
        "UNSAFE_PORT" => "Chrome refuses that port; serve on another",
        "INTERNET_DISCONNECTED" => {
            "the page is offline, or --blockedUrlPattern or --allowedUrlPattern rules the address out"
        }
        "BLOCKED_BY_CLIENT" => {
            "it led to an address that --blockedUrlPattern, --allowedUrlPattern or an extension rules out"
        }
        "INVALID_AUTH_CREDENTIALS" => {
            "the server asks for a user and a password; emulate takes them as httpCredentials"
        }
        "ABORTED" => "the server sent no content, or another navigation took over",
        other if other.starts_with("CERT_") => "the certificate is not trusted; --acceptInsecureCerts accepts it",
        _ => return None,
    })
}

pub fn no_body(why: NoBody) -> &'static str {
    match why {
        NoBody::Evicted => "the browser does not have it any more; repeat the request",
        NoBody::NoResponse => "there is no response",
        NoBody::Redirect => "the browser keeps no body of a redirect",
        NoBody::StillLoading => "it is still loading",
    }
}

//! An error gives its cause, the state of the page, and the next step.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabscope_browser::sources::CallFrame;
use tabscope_browser::{Error, Page, Staleness, cdp, clip};

use crate::context::Cx;
use crate::families::navigation::NAVIGATE_PAGE;
use crate::families::pages::{CLOSE_PAGE, LIST_PAGES};
use crate::families::snapshot::TAKE_SNAPSHOT;
use crate::reply::mask::Masker;
use crate::reply::{Stack, Text};

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// What a program may want to tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FailureKind {
    InvalidArguments,
    /// The element is not there, or not visible.
    Absent,
    /// The page is loading, busy or behind a dialog.
    NotReady,
    /// The element that a wait was for went before the person used it.
    ElementLost,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug)]
pub struct Failure(Box<Parts>);

#[derive(Clone, Debug, Default)]
struct Parts {
    kind: FailureKind,
    cause: String,
    /// Each with the tool that it names, so that it is left out where that tool is not offered.
    next: Vec<(Option<&'static str>, String)>,
    details: Vec<String>,
    stack: Vec<CallFrame>,
    /// It came from the protocol, and a broken page would explain it better.
    is_symptom: bool,
    /// Its cause holds what a script threw or a dialog says.
    quotes_page: bool,
}

impl Failure {
    /// `cause` is one or more whole sentences.
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Parts { cause: cause.into(), ..Parts::default() }))
    }

    pub fn of_kind(mut self, kind: FailureKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn kind(&self) -> FailureKind {
        self.0.kind
    }

    pub fn next(mut self, step: impl Into<String>) -> Self {
        self.0.next.push((None, step.into()));
        self
    }

    /// A next step that needs `tool`.
    pub fn next_with(mut self, tool: &'static str, step: impl Into<String>) -> Self {
        self.0.next.push((Some(tool), step.into()));
        self
    }

    /// Lines to follow, such as the choices that there are.
    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.details.extend(lines);
        self
    }

    /// Says first how far the work had got.
    pub fn after(mut self, progress: impl std::fmt::Display) -> Self {
        self.0.cause = format!("{progress} {}", self.0.cause);
        self
    }

    pub fn invalid_arguments(tool: &str, why: &str) -> Self {
        Self::new(format!("Invalid arguments for tool {tool}: {why}.")).of_kind(FailureKind::InvalidArguments)
    }

    pub(crate) fn stuck(page: &Page) -> Self {
        match page.pending_navigation() {
            Some(url) => {
                Self::new(format!("The page is still waiting for {}, and answers nothing until then.", clip(&url, 200)))
                    .next_with(NAVIGATE_PAGE, format!("Try again, or give up on it with {NAVIGATE_PAGE}."))
            }
            None => Self::new("The page is not responding: a script keeps it busy, or the tab is frozen.").next_with(
                NAVIGATE_PAGE,
                format!("{NAVIGATE_PAGE} with type \"reload\" stops the script; {CLOSE_PAGE} works too."),
            ),
        }
        .of_kind(FailureKind::NotReady)
    }

    pub(crate) async fn late(deadline: Duration, page: Option<&Page>) -> Self {
        let waited = format!("Timed out after waiting {}ms.", deadline.as_millis());
        match page {
            Some(page) if !page.responds(Duration::from_millis(300)).await => Self::stuck(page).after(waited),
            _ => Self::new(waited).next("What had been begun may have taken effect, so check before repeating it."),
        }
        .of_kind(FailureKind::NotReady)
    }

    pub(crate) fn in_view_of(self, page: Option<&Page>) -> Self {
        let broken =
            page.filter(|_| self.0.is_symptom).and_then(|page| futures::FutureExt::now_or_never(page.broken()));
        broken.map_or(self, Self::from)
    }

    pub(crate) async fn render(self, cx: &Cx, page: Option<&Arc<Page>>) -> Text {
        let Parts { kind, cause, next, details, stack, quotes_page, .. } = *self.0;
        let heading = if kind == FailureKind::InvalidArguments { "Input validation error" } else { "Error" };
        let next =
            next.iter().filter(|(tool, _)| tool.is_none_or(|tool| cx.offers(tool))).map(|(_, step)| format!(" {step}"));
        let cause = if quotes_page { Masker::new(cx.options()).logged(&cause) } else { cause.into() };
        let mut text = Text::default();
        text.line(format_args!("{heading}: {cause}{}", next.collect::<String>()));
        details.iter().for_each(|line| text.line(format_args!("  {line}")));
        if let Some(page) = page.filter(|_| !stack.is_empty()) {
            Stack::of(page, &stack).await.render(&mut text, "  ");
        }
        text
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.0.cause)?;
        self.0.next.iter().try_for_each(|(_, step)| write!(out, " {step}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut failure = Self::new(error.to_string()).of_kind(match error {
            Error::UnknownUid { .. } | Error::Stale { .. } | Error::NoSingleMatch { several: false, .. } => {
                FailureKind::Absent
            }
            Error::Cdp(_) | Error::Dialog { .. } => FailureKind::NotReady,
            _ => FailureKind::Other,
        });
        failure.0.quotes_page = matches!(error, Error::Script { .. } | Error::Dialog { .. });
        let fresh_uids =
            format!("Call {TAKE_SNAPSHOT} for the current uids, or give a role and name: button \"Save\".");
        match error {
            Error::Cdp(cdp::Error::Disconnected) | Error::BrowserGone => Self::new(Error::BrowserGone.to_string())
                .next("The next call starts it or connects again; open your page anew then."),
            Error::Cdp(_) => {
                failure.0.is_symptom = true;
                failure.next("The page may have been changing; try again.")
            }
            Error::Start { fix, .. } => failure.next(fix),
            Error::Unguarded(refusal) => {
                refusal.mark_reported();
                failure.next(
                    "Update the browser, or use one (and a proxy, if there is one) that allows the command. \
                     --executablePath names another.",
                )
            }
            Error::Closed => failure.next_with(LIST_PAGES, format!("Call {LIST_PAGES} for those that are open.")),
            Error::Crashed => {
                failure.next_with(NAVIGATE_PAGE, format!("Call {NAVIGATE_PAGE} with type \"reload\" to bring it back."))
            }
            Error::Stale { why: Staleness::Relabelled { .. }, .. } => {
                failure.next("Repeat the call if you still mean this element.")
            }
            Error::UnknownUid { .. } | Error::Stale { .. } => failure.next_with(TAKE_SNAPSHOT, fresh_uids),
            Error::NoSingleMatch { candidates, .. } if candidates.is_empty() => {
                failure.next_with(TAKE_SNAPSHOT, format!("Call {TAKE_SNAPSHOT} to see what is there."))
            }
            Error::NoSingleMatch { several, candidates, .. } => {
                failure.next(if several { "Give the uid of one:" } else { "The nearest:" }).details(candidates)
            }
            Error::Stayed => failure.next_with(NAVIGATE_PAGE, "To leave anyway, pass handleBeforeUnload: \"accept\"."),
            Error::Script { stack, .. } => {
                failure.0.stack = stack;
                failure
            }
            // The reply's section on the dialog has the next step, and the others carry their own.
            Error::Dialog { .. }
            | Error::Interaction { .. }
            | Error::Navigation(_)
            | Error::Forbidden { .. }
            | Error::Other(_) => failure,
        }
    }
}

impl From<cdp::Error> for Failure {
    fn from(error: cdp::Error) -> Self {
        Error::from(error).into()
    }
}

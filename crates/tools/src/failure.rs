//! An error gives its cause, the state of the page, and the next step.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabscope_browser::sources::CallFrame;
use tabscope_browser::{Error, Page, Staleness};
use tabscope_reply::{Masker, Text, Untrusted, phrase};

use crate::context::Cx;
use crate::names::{CLOSE_PAGE, LIST_PAGES, NAVIGATE_PAGE, TAKE_SNAPSHOT};
use crate::sections::Stack;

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
    cause: Untrusted,
    /// Each with the tool that it names, so that it is left out where that tool is not offered.
    next: Vec<(Option<&'static str>, String)>,
    details: Vec<Untrusted>,
    stack: Vec<CallFrame>,
    /// It came from the protocol, and a broken page would explain it better.
    is_symptom: bool,
}

/// A failure as its reply tells it.
#[derive(Clone)]
pub struct Explained {
    pub kind: FailureKind,
    /// With the next step.
    pub cause: Untrusted,
    pub details: Vec<Untrusted>,
}

impl Explained {
    pub fn text(&self) -> Text {
        let heading = if self.kind == FailureKind::InvalidArguments { "Input validation error" } else { "Error" };
        let mut text = Text::default();
        text.line(phrase!("{heading}: {}", &self.cause));
        self.details.iter().for_each(|line| text.line(phrase!("  {}", line)));
        text
    }
}

impl Failure {
    /// `cause` is one or more whole sentences.
    pub fn new(cause: impl Into<Untrusted>) -> Self {
        Self(Box::new(Parts { cause: cause.into(), ..Parts::default() }))
    }

    pub fn of_kind(mut self, kind: FailureKind) -> Self {
        self.0.kind = kind;
        self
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
    pub fn details(mut self, lines: impl IntoIterator<Item = impl Into<Untrusted>>) -> Self {
        self.0.details.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Says first how far the work had got.
    pub fn after(mut self, progress: impl Into<Untrusted>) -> Self {
        self.0.cause = phrase!("{} {}", progress, &self.0.cause);
        self
    }

    pub fn invalid_arguments(tool: &str, why: &str) -> Self {
        Self::new(format!("Invalid arguments for tool {tool}: {why}.")).of_kind(FailureKind::InvalidArguments)
    }

    pub(crate) fn stuck(page: &Page) -> Self {
        match page.pending_navigation() {
            Some(url) => {
                Self::new(phrase!("The page is still waiting for {}, and answers nothing until then.", url.clip(200)))
                    .next_with(NAVIGATE_PAGE, format!("Try again, or give up on it with {NAVIGATE_PAGE}."))
            }
            None => Self::new("The page is not responding: a script keeps it busy, or the tab is frozen.").next_with(
                NAVIGATE_PAGE,
                format!("{NAVIGATE_PAGE} with type \"reload\" stops the script; {CLOSE_PAGE} works too."),
            ),
        }
        .of_kind(FailureKind::NotReady)
    }

    pub(crate) fn silent_browser() -> Self {
        Self::new("The browser is not responding: it may be suspended or hung.")
            .next("Resume or end its process. If it has ended, the next call starts it or connects again.")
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

    /// The cause, and the next steps whose tools `is_offered` accepts.
    fn with_steps(&self, is_offered: impl Fn(&str) -> bool) -> Untrusted {
        let steps = self.0.next.iter().filter(|(tool, _)| tool.is_none_or(&is_offered));
        Untrusted::join([self.0.cause.clone()].into_iter().chain(steps.map(|(_, step)| step.into())), " ")
    }

    /// The cause and the next steps, to be told within another message.
    pub fn sentence(&self) -> Untrusted {
        self.with_steps(|_| true)
    }

    /// As [`Self::sentence`], for a command that has no client and so knows no secret.
    pub(crate) fn masked(&self) -> String {
        Masker::default().show(&self.sentence())
    }

    pub(crate) async fn explain(self, cx: &Cx, page: Option<&Arc<Page>>) -> Explained {
        let cause = self.with_steps(|tool| cx.offers(tool));
        let Parts { kind, mut details, stack, .. } = *self.0;
        if let Some(page) = page.filter(|_| !stack.is_empty()) {
            details.extend(Stack::of(page, &stack).await.lines());
        }
        Explained { kind, cause, details }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut failure = Self::new(error.cause()).of_kind(match error {
            Error::UnknownUid { .. } | Error::Stale { .. } | Error::NoSingleMatch { several: false, .. } => {
                FailureKind::Absent
            }
            Error::Cdp(ref cause) if cause.is_about_a_change() => FailureKind::NotReady,
            Error::Dialog { .. } => FailureKind::NotReady,
            _ => FailureKind::Other,
        });
        let fresh_uids =
            format!("Call {TAKE_SNAPSHOT} for the current uids, or give a role and name: button \"Save\".");
        match error {
            Error::Cdp(cause) if cause.is_disconnection() => Error::BrowserGone.into(),
            Error::BrowserGone => Self::new(Error::BrowserGone.cause())
                .next("The next call starts it or connects again; open your page anew then."),
            Error::Cdp(cause) => {
                failure.0.is_symptom = true;
                failure.next(match cause {
                    _ if cause.is_about_a_change() => {
                        "The page changed during the call; check it before repeating that."
                    }
                    _ if cause.is_about_arguments() => "Check the arguments against that reason.",
                    _ => "Update the browser, or name another with --executablePath.",
                })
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

//! An error gives its cause, the state of the page, and the next step.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabscope_page::{CallFrame, Error, Page};
use tabscope_reply::{Masker, Text, Untrusted, phrase};

use crate::names::{CLOSE_PAGE, NAVIGATE_PAGE};
use crate::stack::Stack;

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
    /// The page's error, if that is what it tells.
    of_page: Option<Error>,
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

    pub(crate) fn with_stack(mut self, stack: Vec<CallFrame>) -> Self {
        self.0.stack = stack;
        self
    }

    pub(crate) fn caused_by(mut self, error: Error) -> Self {
        self.0.of_page = Some(error);
        self
    }

    /// The cause alone, without any next step.
    pub fn cause(&self) -> Untrusted {
        self.0.cause.clone()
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
        // A broken page explains a failed command better.
        let is_symptom = self.0.of_page.as_ref().and_then(Error::of_command).is_some_and(|it| !it.is_disconnection());
        match page.and_then(|page| futures::FutureExt::now_or_never(page.broken())) {
            Some(why) if is_symptom => why.into(),
            _ => self,
        }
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

    pub(crate) async fn explain(self, is_offered: impl Fn(&str) -> bool, page: Option<&Arc<Page>>) -> Explained {
        let cause = self.with_steps(is_offered);
        let Parts { kind, mut details, stack, .. } = *self.0;
        if !stack.is_empty()
            && let Some(page) = page
        {
            details.extend(Stack::of(page, &stack).await.lines());
        }
        Explained { kind, cause, details }
    }
}

impl tabscope_page::Cause for Failure {
    fn of_page(&self) -> Option<&Error> {
        self.0.of_page.as_ref()
    }
}

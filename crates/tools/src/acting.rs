//! How a handler acts on a page, so that its reply tells what that caused.

use std::sync::Arc;
use std::time::Duration;

use tabscope_page::action::{self, Intent, Observed, Wait};
use tabscope_page::{ActionKind, Interrupter, Interruption, Outcome, Page, dialog, snapshot};
use tokio::time::timeout;

use crate::context::Cx;
use crate::failure::{Failure, Result};

/// The changed lines must not hold up the reply.
const CHANGES_TIMEOUT: Duration = Duration::from_secs(2);

impl Cx {
    /// For pointer and keyboard input. The reply says so if it changed nothing.
    pub async fn give_input<T>(
        &self,
        page: &Page,
        work: impl Future<Output = Result<T, impl Into<Failure>>>,
    ) -> Result<Outcome<T>> {
        self.perform_input(page, Wait::ForFrame, work).await
    }

    /// As [`Self::give_input`], without the wait for what is known to change nothing.
    pub async fn give_click<T>(
        &self,
        page: &Page,
        work: impl Future<Output = Result<T, impl Into<Failure>>>,
    ) -> Result<Outcome<T>> {
        self.perform_input(page, Wait::ForWhatMatters, work).await
    }

    async fn perform_input<T>(
        &self,
        page: &Page,
        wait: Wait,
        work: impl Future<Output = Result<T, impl Into<Failure>>>,
    ) -> Result<Outcome<T>> {
        let outcome = self.perform(page, ActionKind::Input, wait, work).await?;
        self.with_answer(|answer| answer.tells_no_change = !matches!(outcome, Outcome::Interrupted(_)));
        Ok(outcome)
    }

    /// For any other change to the page.
    pub async fn act<T>(
        &self,
        page: &Page,
        wait: Wait,
        work: impl Future<Output = Result<T, impl Into<Failure>>>,
    ) -> Result<Outcome<T>> {
        self.perform(page, ActionKind::Other, wait, work).await
    }

    async fn perform<T>(
        &self,
        page: &Page,
        kind: ActionKind,
        wait: Wait,
        work: impl Future<Output = Result<T, impl Into<Failure>>>,
    ) -> Result<Outcome<T>> {
        let tells_changes = !self.is_step() && kind == ActionKind::Input;
        let (intent, mut observed) = (Intent { label: self.label(), kind, wait, tells_changes }, Observed::default());
        let outcome = action::perform(page, intent, &mut observed, async { work.await.map_err(Into::into) }).await;
        self.with_answer(|answer| answer.observed = observed);
        outcome
    }

    /// For a call that measures the page.
    pub fn warn_if_recorded(&self, page: &Page) {
        crate::sentences::distortion(page).into_iter().for_each(|warning| self.say(warning));
    }

    /// Sets apart what has changed before a call's steps.
    pub async fn read_earlier_changes(&self, page: &Arc<Page>) {
        action::outlast_excused(page).await;
        self.read_changes(page).await;
        self.with_answer(|answer| answer.observed.earlier_changes = answer.changes.take().unwrap_or_default());
    }

    /// Has the reply tell the lines that have changed, unless reading them would disturb a measurement. A step leaves
    /// that to its call.
    pub async fn read_changes(&self, page: &Arc<Page>) {
        if !self.is_step() && !action::is_measured(page) {
            let seen = self.with_answer(|answer| answer.observed.outline.take());
            let changes =
                while_readable(page, timeout(page.stretch(CHANGES_TIMEOUT), snapshot::changes(page, seen))).await;
            self.with_answer(|answer| answer.changes = changes.and_then(Result::ok).flatten());
        }
    }
}

/// `read`, unless the page is leaving, opens a dialog or breaks.
pub async fn while_readable<T>(page: &Page, read: impl Future<Output = T>) -> Option<T> {
    if page.pending_navigation().is_some() {
        return None;
    }
    tokio::select! {
        biased;
        _ = dialog::opened(page) => None,
        _ = page.broken() => None,
        value = read => Some(value),
    }
}

/// For an action that the page cut short. `what` is the thing that did not happen, as in "the file was given".
pub fn interrupted(Interruption { by, .. }: Interruption, what: &str) -> Failure {
    match by {
        Interrupter::Dialog => Failure::new(format!("Interrupted: the page opened a dialog before {what}."))
            .next("Answer the dialog, and then check the page or repeat the call."),
        Interrupter::Closing => Failure::new(format!("Interrupted: the page closed before {what}.")),
    }
}

/// The value of an action that must run to its end to be of any use.
pub fn finished<T>(outcome: Outcome<T>, what: &str) -> Result<T> {
    match outcome {
        Outcome::Done(value) | Outcome::Unverified(value) => Ok(value),
        Outcome::Interrupted(interruption) => Err(interrupted(interruption, what)),
    }
}

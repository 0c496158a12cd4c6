//! Checks that a target takes the commands which the URL guards rely on, and keeps it from running if it does not.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tokio::time::{sleep, timeout};

use super::{Page, State};
use crate::cdp::runtime::{Evaluate, RunIfWaitingForDebugger};
use crate::cdp::target::CloseTarget;
use crate::cdp::{self, Command, Done, Session};
use crate::error::GuardRefusal;
use crate::{Error, Result};

/// How long a target that has refused a command gets to turn out to be ending, which also fails commands.
const DETACH_TIMEOUT: Duration = Duration::from_millis(500);
/// How long a call waits for the check of a tab that was already open, which may be hung or behind a dialog.
const CHECK_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_RETRIES: usize = 20;
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Sends the commands that guards rely on to one session, and keeps their answers if there are URL patterns.
pub(super) struct GuardCommands {
    session: Session,
    answers: Option<Vec<Answer>>,
    /// A command holds a copy for as long as it is being sent again.
    retrying: Arc<()>,
}

type Answer = BoxFuture<'static, Result<Done, cdp::Error>>;

impl GuardCommands {
    pub fn new(page: &Page, session: &Session) -> Self {
        Self {
            session: session.clone(),
            answers: page.browser.settings.policy.has_patterns().then(Vec::new),
            retrying: Arc::default(),
        }
    }

    pub fn call(&mut self, command: impl Command + Clone + Send + Sync + 'static) {
        let first = self.session.call(command.clone()).without_result();
        let Some(answers) = &mut self.answers else { return first.ignore() };
        let (session, retrying) = (self.session.clone(), Arc::downgrade(&self.retrying));
        let answer = async move {
            let mut outcome = first.await;
            let _retrying = retrying.upgrade();
            for _ in 0..MAX_RETRIES {
                // Chrome says this for a moment, while a navigation hands the frame to its next document.
                if !outcome.as_ref().is_err_and(|error| error.says("Not attached to an active page")) {
                    break;
                }
                sleep(RETRY_INTERVAL).await;
                outcome =
                    timeout(DETACH_TIMEOUT, session.call(command.clone()).without_result()).await.unwrap_or(outcome);
            }
            outcome
        };
        answers.push(answer.boxed());
    }
}

impl Page {
    /// Lets a target run once it has taken `commands`. The last of them must be one that every paused target answers.
    pub(super) fn resume_when_guarded(self: &Arc<Self>, commands: GuardCommands) {
        let GuardCommands { session, answers, retrying } = commands;
        let mut answers = answers.unwrap_or_default();
        let Some(last) = answers.pop() else { return resume(&session) };
        let page = self.clone();
        tokio::spawn(async move {
            // A popup without an opener has no renderer until it is resumed, so some answers can only come later.
            let mut refusal = last.await.err();
            loop {
                answers.retain_mut(|answer| {
                    let outcome = tokio::task::unconstrained(answer).now_or_never();
                    let is_pending = outcome.is_none();
                    refusal = outcome.and_then(Result::err).or(refusal.take());
                    is_pending
                });
                if Arc::strong_count(&retrying) == 1 {
                    break;
                }
                sleep(RETRY_INTERVAL).await;
            }
            if let Some(error) = refusal.filter(is_refusal) {
                if !page.holds_within(DETACH_TIMEOUT, |state| !state.sessions.has(&session)).await {
                    // Closing a shared or service worker would end its pause too.
                    page.stop_unguarded(error, !page.is_worker);
                }
            } else {
                resume(&session);
            }
            page.update(|state| state.sessions.is_checking &= !state.sessions.is_main(&session));
            let mut late: FuturesUnordered<_> = answers.into_iter().collect();
            while let Some(answer) = late.next().await {
                answer.err().filter(is_refusal).into_iter().for_each(|error| page.stop_unguarded(error, true));
            }
        });
    }

    /// For a guard's command to a target that is already running. Stops the page if the command was refused, unless
    /// `has_gone` shows that its subject was going anyway.
    pub(super) async fn check_refusal(&self, error: cdp::Error, has_gone: impl Fn(&State) -> bool) {
        let matters = self.browser.settings.policy.has_patterns() && is_refusal(&error);
        if matters && !self.holds_within(DETACH_TIMEOUT, has_gone).await {
            self.stop_unguarded(error, true);
        }
    }

    /// Resolves when the main session has taken its guards, or with the reason why the page has ended.
    pub(crate) async fn guarded(&self) -> Result<()> {
        self.until(|state| state.ended.clone().map(Err).or((!state.sessions.is_checking).then_some(Ok(())))).await
    }

    /// As [`Self::guarded`], but a page that does not answer is let through, so that it can be recovered.
    pub(super) async fn guarded_or_silent(&self) -> Result<()> {
        timeout(CHECK_TIMEOUT, self.guarded()).await.unwrap_or(Ok(()))
    }

    pub(crate) fn is_new_popup(&self) -> bool {
        let state = self.state.lock();
        state.info.opener_id.is_some() && !state.was_open_before
    }

    fn holds_opener(&self) -> bool {
        self.is_new_popup() && self.state.lock().sessions.is_checking
    }

    /// A person's own tab is only put out of use, never closed.
    fn stop_unguarded(&self, error: cdp::Error, closes: bool) {
        if self.has_ended() {
            return;
        }
        let refusal = GuardRefusal::new(error);
        self.browser.report_refusal(&self.context_id, &refusal);
        self.end(Error::Unguarded(refusal));
        if closes && !self.state.lock().was_open_before {
            // A paused popup holds its opener's process even after it is closed. Its tab stays paused, so nothing
            // loads, but the opener's script gets its blank window for a moment.
            if let Some(session) = self.session().ok().filter(|_| self.holds_opener()) {
                let expression = "delete window.WebSocket; delete window.WebSocketStream; delete window.WebTransport";
                session.call(Evaluate::new(expression)).ignore();
                resume(&session);
            }
            self.browser.session().call(CloseTarget { target_id: self.target_id.clone() }).ignore();
        }
    }
}

/// A crashed page runs nothing, and must stay open to be reloaded.
fn is_refusal(error: &cdp::Error) -> bool {
    matches!(error, cdp::Error::Refused { .. }) && !error.says("Target crashed")
}

pub(crate) fn resume(session: &Session) {
    session.call(RunIfWaitingForDebugger {}).ignore();
}

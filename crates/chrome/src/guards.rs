//! Has the browser enforce the policy.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tabscope_cdp::fetch::{ContinueRequest, FailRequest, RequestPattern, RequestPaused};
use tabscope_cdp::runtime::RunIfWaitingForDebugger;
use tabscope_cdp::{self as cdp, Command, Done, Event, Session, fetch};
use tabscope_injected as js;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::policy::is_viewer;
use crate::{Capability, Error, Policy, Release, Result, StartError, network_rules};

/// How long a target that has refused a command gets to turn out to be ending, which also fails commands.
pub const DETACH_TIMEOUT: Duration = Duration::from_millis(500);

const MAX_RETRIES: usize = 20;
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Intercepting on the browser's own session covers every page and worker, attached or not, and each redirect.
pub(crate) async fn enforce(policy: &Policy, root: &Session, release: &Release) -> Result<()> {
    if policy.has_patterns() && !release.has(Capability::NetworkRules) {
        return Err(StartError::TooOldForPatterns { product: release.product.clone() }.into());
    }
    if policy.has_patterns() || policy.no_files || policy.secrets_file.is_some() {
        let url_pattern = if policy.has_patterns() { "*" } else { "file:*" };
        let enable = fetch::Enable {
            patterns: Some(vec![RequestPattern { url_pattern, ..Default::default() }]),
            handle_auth_requests: false,
        };
        root.call(enable).await.map_err(Error::of_guard)?;
    }
    Ok(())
}

/// Answers each request that the browser's own session has paused. One whose answer is refused goes nowhere.
pub(crate) fn answer_paused(policy: &Policy, root: &Session, event: Event) {
    let Some(RequestPaused { request_id, request, .. }) = event.parse() else { return };
    // The browser's own pages, such as the error page that explains a block, load from inside it.
    let internal = |url: &Url| url.scheme() == "chrome" || is_viewer(url);
    if Url::parse(&request.url).is_ok_and(|url| internal(&url) || policy.check_request(&url).is_ok()) {
        root.call(ContinueRequest { request_id, headers: None }).ignore();
    } else {
        root.call(FailRequest { request_id, error_reason: "BlockedByClient" }).ignore();
    }
}

/// For the connections that network rules do not reach.
pub fn guard_script(policy: &Policy) -> Option<String> {
    if !policy.has_patterns() {
        return None;
    }
    Some(js::named(&js::guard_connections(&network_rules::rules(policy, None)).expression(), "guard"))
}

/// Sends the commands that guards rely on to one session, and keeps their answers if there are URL patterns.
pub struct GuardCommands {
    session: Session,
    answers: Option<Vec<Answer>>,
    /// A command holds a copy for as long as it is being sent again.
    retrying: Arc<()>,
}

type Answer = BoxFuture<'static, Result<Done, cdp::Error>>;

impl GuardCommands {
    pub fn new(policy: &Policy, session: &Session) -> Self {
        Self { session: session.clone(), answers: policy.has_patterns().then(Vec::new), retrying: Arc::default() }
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

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether there is anything to wait for before the target may run.
    pub fn are_checked(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| !answers.is_empty())
    }

    /// Waits for the answers that a paused target gives, and gives a refusal among them. The last command must be one
    /// that every paused target answers.
    pub async fn early_refusal(&mut self) -> Option<cdp::Error> {
        let answers = self.answers.as_mut()?;
        let mut failure = answers.pop()?.await.err();
        loop {
            answers.retain_mut(|answer| {
                let outcome = tokio::task::unconstrained(answer).now_or_never();
                let is_pending = outcome.is_none();
                failure = outcome.and_then(Result::err).or(failure.take());
                is_pending
            });
            if Arc::strong_count(&self.retrying) == 1 {
                return failure.filter(is_refusal);
            }
            sleep(RETRY_INTERVAL).await;
        }
    }

    /// A popup without an opener has no renderer until it is resumed, so some answers can only come after that.
    pub async fn late_refusal(self) -> Option<cdp::Error> {
        let mut late: FuturesUnordered<_> = self.answers?.into_iter().collect();
        while let Some(answer) = late.next().await {
            if let Some(refusal) = answer.err().filter(is_refusal) {
                return Some(refusal);
            }
        }
        None
    }
}

/// A crashed page runs nothing, and must stay open to be reloaded.
pub fn is_refusal(error: &cdp::Error) -> bool {
    matches!(error, cdp::Error::Refused { .. }) && !error.says("Target crashed")
}

/// Lets a target run that has attached paused.
pub fn resume(session: &Session) {
    session.call(RunIfWaitingForDebugger {}).ignore();
}

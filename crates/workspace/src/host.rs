//! Starts the browser at its first use, and again after it has died.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tabscope_chrome::Error::BrowserGone;
use tabscope_chrome::{QUEUE_TIMEOUT, Settings, Source, StartError};
use tabscope_page::{Browser, Listener, Result, targets};
use tokio::time::timeout;

use crate::saved_state::StateReader;

/// The features that follow every page from its start.
const FEATURES: &[Listener] = &[
    crate::secrets::on_event,
    crate::saved_state::on_event,
    tabscope_intercept::on_event,
    tabscope_scripts::on_event,
    tabscope_recording::on_event,
    tabscope_servers::on_event,
    tabscope_interact::transcript::on_event,
];

type Attempt = Shared<BoxFuture<'static, Result<Arc<Browser>>>>;

/// Callers share one attempt to start the browser.
pub struct Host {
    settings: Arc<Settings>,
    /// Gives the state from which each new browser context starts.
    pub(crate) saved_state: Option<StateReader>,
    state: Mutex<State>,
}

enum State {
    Idle,
    Started(Attempt, tokio::task::AbortHandle),
    ShutDown,
}

impl Host {
    pub fn new(settings: Settings, saved_state: Option<StateReader>) -> Arc<Self> {
        Arc::new(Self { settings: Arc::new(settings), saved_state, state: Mutex::new(State::Idle) })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub async fn browser(&self) -> Result<Arc<Browser>> {
        let attempt = self.attempt()?;
        let Source::WebDriver(how) = &self.settings.source else { return attempt.await };
        timeout(QUEUE_TIMEOUT, attempt)
            .await
            .unwrap_or_else(|_| Err(StartError::StillQueued { place: how.place() }.into()))
    }

    /// A host for one client alone, where there are browsers enough for that.
    pub(crate) fn for_one_client(&self) -> Option<Arc<Self>> {
        matches!(self.settings.source, Source::WebDriver(_))
            .then(|| Self::new(Settings::clone(&self.settings), self.saved_state.clone()))
    }

    fn attempt(&self) -> Result<Attempt> {
        let mut state = self.state.lock();
        match &*state {
            State::ShutDown => return Err(BrowserGone.into()),
            State::Started(attempt, _) => match attempt.clone().now_or_never() {
                Some(Err(_)) => {}
                Some(Ok(browser)) if browser.chrome().is_gone() => {}
                _ => return Ok(attempt.clone()),
            },
            State::Idle => {}
        }
        // A task of its own, so that it goes on when the call that began it is cancelled.
        let task = tokio::spawn(targets::start(self.settings.clone(), FEATURES));
        let abort = task.abort_handle();
        let attempt = task.map(|joined| joined.unwrap_or(Err(BrowserGone.into()))).boxed().shared();
        *state = State::Started(attempt.clone(), abort);
        Ok(attempt)
    }

    /// Ends a browser that was started for us, or lets go of an attached one.
    pub async fn shutdown(&self) {
        let State::Started(attempt, abort) = std::mem::replace(&mut *self.state.lock(), State::ShutDown) else {
            return;
        };
        abort.abort();
        if let Ok(browser) = attempt.await {
            targets::close(&browser).await;
        }
    }
}

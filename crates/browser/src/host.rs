use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::time::timeout;

use crate::start::webdriver;
use crate::{Browser, Error, Result, Settings, Source};

type Attempt = Shared<BoxFuture<'static, Result<Arc<Browser>>>>;

/// Starts the browser on first use, and again after it has died. Callers share one attempt.
pub struct Host {
    settings: Arc<Settings>,
    state: Mutex<State>,
}

enum State {
    Idle,
    Started(Attempt, tokio::task::AbortHandle),
    ShutDown,
}

impl Host {
    pub fn new(settings: Settings) -> Arc<Self> {
        Arc::new(Self { settings: Arc::new(settings), state: Mutex::new(State::Idle) })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub async fn browser(&self) -> Result<Arc<Browser>> {
        let attempt = self.attempt()?;
        let Source::WebDriver(how) = &self.settings.source else { return attempt.await };
        timeout(webdriver::QUEUE_TIMEOUT, attempt).await.unwrap_or_else(|_| Err(webdriver::still_queued(how)))
    }

    /// A host for one client alone, where there are browsers enough for that.
    pub(crate) fn for_one_client(&self) -> Option<Arc<Self>> {
        matches!(self.settings.source, Source::WebDriver(_)).then(|| Self::new(Settings::clone(&self.settings)))
    }

    fn attempt(&self) -> Result<Attempt> {
        let mut state = self.state.lock();
        match &*state {
            State::ShutDown => return Err(Error::BrowserGone),
            State::Started(attempt, _) => match attempt.clone().now_or_never() {
                Some(Err(_)) => {}
                Some(Ok(browser)) if browser.is_gone() => {}
                _ => return Ok(attempt.clone()),
            },
            State::Idle => {}
        }
        // A task of its own, so that it goes on when the call that began it is cancelled.
        let task = tokio::spawn(Browser::start(self.settings.clone()));
        let abort = task.abort_handle();
        let attempt = task.map(|joined| joined.unwrap_or(Err(Error::BrowserGone))).boxed().shared();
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
            browser.close().await;
        }
    }
}

//! One connection to one browser, from start to end.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_cdp::browser::{Close, GetVersion};
use tabscope_cdp::security::SetIgnoreCertificateErrors;
use tabscope_cdp::target::{
    CloseTarget, GetBrowserContexts, GetTargets, SetAutoAttach, SetDiscoverTargets, TargetInfo,
};
use tabscope_cdp::{Connection, Event, Session};

use crate::guest::Guests;
use crate::start::launch::Process;
use crate::start::webdriver;
use crate::{
    Capability, Downloads, Error, GuardRefusal, Guest, Link, Policy, Release, Result, Settings, StartError,
    StartNotice, guards,
};

pub struct Chrome {
    root: Session,
    settings: Arc<Settings>,
    release: OnceLock<Release>,
    executable: Option<PathBuf>,
    process: tokio::sync::Mutex<Option<Process>>,
    webdriver: Option<webdriver::Session>,
    downloads: Downloads,
    guests: Arc<Guests>,
    notices: Mutex<Vec<StartNotice>>,
    /// The latest refusal of a guard's command in each browser context.
    refusals: Mutex<HashMap<String, GuardRefusal>>,
}

impl Chrome {
    /// `on_event` must first offer each event to [`Self::take_event`].
    pub fn new(link: Link, on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let Link { settings, transport, process, webdriver, notices } = link;
        let (root, program) = (Connection::open(transport, on_event).root(), process.as_ref().map(|it| &it.program));
        Self {
            downloads: Downloads::new(root.clone(), &settings.source, program.and_then(|it| it.shared_folder.clone())),
            executable: program.map(|program| program.path.clone()),
            root,
            settings,
            release: OnceLock::new(),
            process: tokio::sync::Mutex::new(process),
            webdriver,
            guests: Arc::default(),
            notices: Mutex::new(notices),
            refusals: Mutex::default(),
        }
    }

    /// Puts the guards in force, and then has the browser announce its targets.
    ///
    /// Auto-attach is asked for tabs, not pages. A new tab then waits until its page is configured, while a tab that was
    /// already open is left alone until it is used: the session of a tab does not reach its renderer.
    pub async fn configure(&self) -> Result<()> {
        let release = Release::of(self.root.call(GetVersion {}).await.unwrap_or_default());
        if let Some(major) = release.major
            && !release.lacking.is_empty()
        {
            self.notices.lock().push(StartNotice::OldBrowser(major, release.lacking.clone()));
        }
        guards::enforce(self.policy(), &self.root, self.release.get_or_init(|| release)).await?;
        if self.settings.accept_insecure_certs {
            self.root.call(SetIgnoreCertificateErrors { ignore: true }).await?;
        }
        self.downloads.watch(None, None);
        let discover = self.root.call(SetDiscoverTargets { discover: true });
        let attach = self.root.call(SetAutoAttach::paused(&["tab", "service_worker", "shared_worker"]));
        discover.await?;
        attach.await.map_err(if self.policy().has_patterns() { Error::of_guard } else { Error::from })?;
        Ok(())
    }

    /// Gives up on a browser that [`Self::configure`] did not get ready. `None` if that never ended.
    pub async fn explain_failure(&self, error: Option<Error>) -> Error {
        let cause = match error {
            Some(error @ (Error::Unguarded(_) | Error::Start(_))) => {
                self.close().await;
                return error;
            }
            Some(Error::Cdp(cause)) => Some(cause),
            _ => None,
        };
        self.root.connection().close();
        let process = self.process.lock().await.take();
        match process {
            Some(process) => process.explain_failure().await,
            None => StartError::NotDrivable(cause).into(),
        }
    }

    /// Answers a request that a guard has paused. Gives whether the event was a guest's, which no page may take in.
    pub fn take_event(&self, event: Event) -> bool {
        if event.session_id.is_none() {
            guards::answer_paused(self.policy(), &self.root, event);
        }
        self.guests.take(event)
    }

    /// Resolves once the connection has ended, or the machine of a WebDriver's browser is lost.
    pub async fn gone(&self) {
        if let Some(session) = &self.webdriver {
            tokio::select! {
                () = session.until_lost(|| self.ping()) => self.root.connection().close(),
                () = self.root.connection().closed() => {}
            }
        }
        self.root.connection().closed().await;
    }

    /// Ends the connection, and a browser that was started for us.
    pub async fn close(&self) {
        if self.is_launched() && !self.is_gone() {
            let _ = tokio::time::timeout(Duration::from_secs(1), self.root.call(Close {})).await;
        }
        self.root.connection().close();

        // Held throughout, so that a second caller waits for the first.
        let mut process = self.process.lock().await;
        if let Some(process) = process.take() {
            process.end().await;
        }
        if let Some(session) = &self.webdriver {
            session.end().await;
        }
    }

    /// Keeps a refusal for the next call, as none may be waiting on a popup or worker.
    pub fn report_refusal(&self, context_id: &str, refusal: &GuardRefusal) {
        self.refusals.lock().insert(context_id.to_owned(), refusal.clone());
    }

    /// A refusal in one of the browser contexts that `owns` accepts, unless a call has already failed with it.
    pub fn unreported_refusal(&self, owns: impl Fn(&str) -> bool) -> Option<Error> {
        let mut refusals = self.refusals.lock();
        refusals.retain(|_, refusal| !refusal.is_reported());
        refusals.iter().find(|(context_id, _)| owns(context_id)).map(|(_, refusal)| Error::Unguarded(refusal.clone()))
    }

    /// The browser's own session.
    pub fn session(&self) -> &Session {
        &self.root
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn policy(&self) -> &Policy {
        &self.settings.policy
    }

    pub fn downloads(&self) -> &Downloads {
        &self.downloads
    }

    pub fn take_notices(&self) -> Vec<StartNotice> {
        std::mem::take(&mut self.notices.lock())
    }

    /// Whether we started it, and so reach it over a pipe and share its disk.
    pub fn is_launched(&self) -> bool {
        self.executable.is_some()
    }

    /// Whether it was started for us, here or by WebDriver, so that no tab or sign-in in it is a person's own.
    pub fn is_ours(&self) -> bool {
        self.settings.source.switches().is_some()
    }

    pub fn executable(&self) -> Option<&Path> {
        self.executable.as_deref()
    }

    pub fn is_gone(&self) -> bool {
        self.root.connection().is_closed()
    }

    /// Resolves when the browser answers or has gone.
    pub async fn ping(&self) {
        let _ = self.root.call(GetVersion {}).await;
    }

    /// Known before the first page is.
    pub fn release(&self) -> &Release {
        self.release.get_or_init(Release::default)
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.release().has(capability)
    }

    pub async fn list_targets(&self) -> Result<Vec<TargetInfo>> {
        Ok(self.root.call(GetTargets::default()).await?.target_infos)
    }

    /// Does not wait for it to go.
    pub fn close_target(&self, target_id: &str) {
        self.root.call(CloseTarget { target_id: target_id.into() }).ignore();
    }

    /// A context's id as commands take it. They refuse that of the default context, and mean it by `None`.
    pub async fn context_parameter(&self, context_id: &str) -> Result<Option<String>> {
        Ok(self.root.call(GetBrowserContexts {}).await?.browser_context_ids.into_iter().find(|id| id == context_id))
    }

    /// `listener` gets the events of the new session and of those attached beneath it. It must not wait for anything.
    pub async fn attach_guest(
        &self,
        target_id: &str,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Guest> {
        self.guests.attach(&self.root, target_id, Arc::new(listener)).await
    }

    /// The path under which the browser finds a file of this machine, which is copied to its own if need be.
    pub async fn share_file(&self, path: &Path) -> Result<String> {
        match &self.webdriver {
            Some(session) => session.upload(path).await,
            None => Ok(path.to_string_lossy().into_owned()),
        }
    }
}

//! One connection to one browser, from start to end.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabscope_model::Reveal;
use tokio::sync::watch;

use crate::cdp::browser::{Close, GetVersion};
use crate::cdp::security::SetIgnoreCertificateErrors;
use crate::cdp::{Connection, Event, Session};
use crate::downloads::Downloads;
use crate::error::GuardRefusal;
use crate::extend::{Listeners, Slots};
use crate::guest::Guests;
use crate::start::launch::Process;
use crate::start::{attach, launch, webdriver};
use crate::targets::Targets;
use crate::witness::Witnesses;
use crate::{Error, Lane, Notice, Page, Release, Result, Settings, Source, Subscription};

const FIRST_ANSWER: Duration = Duration::from_secs(40);
/// For each stage of leaving. A page that is stuck still gets its commands, and runs them if it recovers.
const LEAVING_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Browser {
    root: Session,
    pub(crate) settings: Arc<Settings>,
    pub(crate) targets: Mutex<Targets>,
    /// Bumped when a page appears.
    pub(crate) changed: watch::Sender<()>,
    pub(crate) downloads: Downloads,
    pub(crate) guests: Guests,
    pub(crate) witnesses: Witnesses,
    /// What the first caller should be told about how this browser started.
    pub(crate) notices: Mutex<Vec<Notice>>,
    /// The latest refusal of a guard's command in each browser context.
    refusals: Mutex<HashMap<String, GuardRefusal>>,
    executable: Option<PathBuf>,
    /// Where a snap can write, if it is one.
    pub(crate) shared_folder: Option<PathBuf>,
    release: OnceLock<Release>,
    process: tokio::sync::Mutex<Option<Process>>,
    pub(crate) webdriver: Option<webdriver::Session>,
    /// A task that outlives its call, and leaves something behind if it is cut short, has a place here.
    pub(crate) chores: Lane,
    listeners: Listeners,
    slots: Slots,
}

impl Browser {
    pub(crate) async fn start(settings: Arc<Settings>) -> Result<Arc<Self>> {
        let (mut notices, mut webdriver) = (Vec::new(), None);
        let (process, transport) = match &settings.source {
            Source::Launch(how) => {
                launch::launch(how, &settings.policy, &mut notices).map(|(process, pipe)| (Some(process), pipe))?
            }
            Source::WebDriver(how) => {
                let (session, socket) = webdriver::start(how, &settings.policy).await?;
                webdriver = Some(session);
                (None, socket)
            }
            Source::Url(url) => (None, attach::by_url(url).await?),
            Source::WebSocket { url, headers } => (None, attach::websocket(url, headers).await?),
            Source::Running { channel, profile } => (None, attach::by_profile(*channel, profile.as_deref()).await?),
        };
        let browser = Arc::new_cyclic(|weak: &Weak<Self>| {
            let weak = weak.clone();
            let on_event = move |event: Event| weak.upgrade().iter().for_each(|browser| browser.on_event(event));
            Self {
                root: Connection::open(transport, on_event).root(),
                settings,
                targets: Mutex::default(),
                changed: watch::Sender::new(()),
                downloads: Downloads::default(),
                guests: Guests::default(),
                witnesses: Witnesses::default(),
                notices: Mutex::new(notices),
                refusals: Mutex::default(),
                executable: process.as_ref().map(|process| process.program.path.clone()),
                shared_folder: process.as_ref().and_then(|process| process.program.shared_folder.clone()),
                release: OnceLock::new(),
                process: tokio::sync::Mutex::new(process),
                webdriver,
                chores: Lane::default(),
                listeners: Listeners::default(),
                slots: Slots::default(),
            }
        });
        let failure = match tokio::time::timeout(FIRST_ANSWER, browser.configure()).await {
            Ok(Ok(())) => {
                tokio::spawn(browser.clone().clear_up_when_gone());
                return Ok(browser);
            }
            Ok(Err(error @ (Error::Unguarded(_) | Error::Start { .. }))) => {
                browser.close().await;
                return Err(error);
            }
            Ok(Err(error)) => error.cause().reveal().into_owned(),
            Err(_) => "it does not answer.".to_owned(),
        };
        browser.root.connection().close();
        let process = browser.process.lock().await.take();
        Err(match process {
            Some(process) => process.explain_failure().await,
            None => Error::Start {
                cause: format!("Connected, but cannot drive the browser: {failure}"),
                fix: "Give the address of the whole browser (…/devtools/browser/…), not of one page.".into(),
            },
        })
    }

    async fn configure(&self) -> Result<()> {
        let release = Release::of(self.root.call(GetVersion {}).await.unwrap_or_default());
        self.notices.lock().extend(release.shortcomings().map(Notice::OldBrowser));
        self.settings.policy.enforce(&self.root, self.release.get_or_init(|| release)).await?;
        if self.settings.accept_insecure_certs {
            self.root.call(SetIgnoreCertificateErrors { ignore: true }).await?;
        }
        self.downloads.watch(self, None, None);
        self.follow_targets().await?;
        if self.is_ours() {
            // The first tab comes a moment after the first answer, and should be page 1.
            let _ = tokio::time::timeout(Duration::from_secs(10), self.page_where(|page| page.is_tab())).await;
        } else {
            self.pages().iter().for_each(|page| page.update(|state| state.was_open_before = true));
        }
        if self.is_gone() { Err(Error::BrowserGone) } else { Ok(()) }
    }

    async fn clear_up_when_gone(self: Arc<Self>) {
        if let Some(session) = &self.webdriver {
            tokio::select! {
                () = session.until_lost(|| self.ping()) => self.root.connection().close(),
                () = self.root.connection().closed() => {}
            }
        }
        self.root.connection().closed().await;
        let targets = std::mem::take(&mut *self.targets.lock());
        targets.pages.iter().for_each(|page| page.end(Error::BrowserGone));
        self.slots.clear();
        self.end_process().await;
    }

    pub(crate) async fn close(&self) {
        if self.is_launched() {
            let _ = tokio::time::timeout(Duration::from_secs(1), self.root.call(Close {})).await;
        } else if !self.is_ours() {
            self.leave_pages().await;
        }
        self.root.connection().close();
        self.end_process().await;
    }

    /// Lets all that undoes our work reach a person's tabs, before the connection ends.
    async fn leave_pages(&self) {
        let chores = async {
            self.chores.join().reached().await;
            join_all(self.pages().iter().map(async |page| page.lane().join().reached().await)).await;
        };
        let _ = tokio::time::timeout(LEAVING_TIMEOUT, chores).await;
        let pages = self.pages();
        let _ = tokio::time::timeout(LEAVING_TIMEOUT, join_all(pages.iter().map(|page| page.leave()))).await;
        let _ = tokio::time::timeout(LEAVING_TIMEOUT, self.ping()).await;
    }

    async fn end_process(&self) {
        // Held throughout, so that a second caller waits for the first.
        let mut process = self.process.lock().await;
        if let Some(process) = process.take() {
            process.end().await;
        }
        if let Some(session) = &self.webdriver {
            session.end().await;
        }
    }

    fn on_event(self: &Arc<Self>, event: Event) {
        if self.guests.take(event) {
            return;
        }
        if event.session_id.is_none() {
            self.settings.policy.on_event(&self.root, event);
            self.downloads.on_event(self, event);
        }
        self.route(event);
        if event.session_id.is_none() {
            self.listeners.notify(&self.root, event);
        }
    }

    /// Keeps a refusal for the next call, as none may be waiting on a popup or worker.
    pub(crate) fn report_refusal(&self, context_id: &str, refusal: &GuardRefusal) {
        self.refusals.lock().insert(context_id.to_owned(), refusal.clone());
    }

    /// A refusal in one of the browser contexts that `owns` accepts, unless a call has already failed with it.
    pub(crate) fn unreported_refusal(&self, owns: impl Fn(&str) -> bool) -> Option<Error> {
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

    /// Calls `listener` for each event of the browser's own session, in wire order. It must not wait for anything.
    pub fn listen(&self, listener: impl Fn(&Session, Event) + Send + Sync + 'static) -> Subscription {
        self.listeners.add(listener)
    }

    /// State that a feature keeps for as long as this browser lives.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.slots.get()
    }

    /// Every page and every service or shared worker, of every client, listed or not, oldest first.
    pub fn pages(&self) -> Vec<Arc<Page>> {
        self.targets.lock().pages.clone()
    }

    /// Waits until a page or worker that fits exists.
    pub async fn page_where(&self, fits: impl Fn(&Page) -> bool) -> Result<Arc<Page>> {
        let mut changes = self.changed.subscribe();
        loop {
            if let Some(page) = self.pages().into_iter().find(|page| fits(page)) {
                return Ok(page);
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = self.root.connection().closed() => return Err(Error::BrowserGone),
            }
        }
    }
}

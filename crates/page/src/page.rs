//! A page, and the browser that holds it.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tabscope_cdp::target::{AttachToTarget, TargetInfo};
use tabscope_cdp::{Event, Session};
use tabscope_chrome::{Chrome, Lane, Listeners, Slots, Subscription};
use tabscope_model::{Time, Untrusted};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::state::{Baselines, Mirrors, State};
use crate::{Dialog, Emulation, Error, Frame, PageEvent, Result};

/// How long a call waits for the guards of a tab that was already open, which may be hung or behind a dialog.
const GUARD_TIMEOUT: Duration = Duration::from_secs(3);

/// A feature's subscription to every page of a browser. It must not wait for anything.
pub type Listener = fn(&Arc<Page>, PageEvent);

/// A browser with its pages. `targets` keeps it up to date.
pub struct Browser {
    pub(crate) chrome: Chrome,
    pub(crate) features: &'static [Listener],
    pub(crate) pages: watch::Sender<Vec<Arc<Page>>>,
    /// A task that outlives its call, and leaves something behind if it is cut short, has a place here.
    pub chores: Lane,
    pub(crate) slots: Slots,
}

/// One tab, or one service or shared worker.
pub struct Page {
    this: Weak<Page>,
    pub(crate) browser: Arc<Browser>,
    pub(crate) target_id: String,
    pub(crate) context_id: String,
    pub(crate) is_worker: bool,
    /// Its id, and where its snapshots get their numbers, once a client has taken it in.
    pub(crate) adoption: OnceLock<(u32, Arc<AtomicU32>)>,
    /// What the times of its record count from.
    began: Instant,
    lane: Lane,
    pub(crate) state: Mutex<State>,
    /// Bumped after each change of `state`.
    pub(crate) changed: watch::Sender<()>,
    pub(crate) mirrors: Mutex<Mirrors>,
    pub(crate) baselines: Mutex<Baselines>,
    listeners: Listeners,
    slots: Slots,
}

/// What kind of page it is, and what it has been through.
#[derive(Clone, Copy)]
pub struct Status {
    pub is_tab: bool,
    pub is_attached: bool,
    /// It is at an http or https address.
    pub is_on_web: bool,
    /// It shows a file.
    pub is_local: bool,
    /// It is blank and has never shown anything.
    pub is_untouched: bool,
    /// It is the first page that its client saw of this browser.
    pub is_first_tab: bool,
    /// It was in an attached browser before we came.
    pub was_open_before: bool,
    /// It belongs to one of several clients that must not see each other.
    pub is_private: bool,
    /// A reload mends a crash, and leaves this count as it is.
    pub crashes: u64,
}

impl Browser {
    pub fn chrome(&self) -> &Chrome {
        &self.chrome
    }

    /// Every page and every service or shared worker, of every client, oldest first.
    pub fn pages(&self) -> Vec<Arc<Page>> {
        self.pages.borrow().clone()
    }

    pub fn page_of(&self, target_id: &str) -> Option<Arc<Page>> {
        self.pages.borrow().iter().find(|page| page.target_id == target_id).cloned()
    }

    /// Waits until a page or worker that fits exists.
    pub async fn page_where(&self, fits: impl Fn(&Page) -> bool) -> Result<Arc<Page>> {
        let mut changes = self.pages.subscribe();
        loop {
            if let Some(page) = self.pages().into_iter().find(|page| fits(page)) {
                return Ok(page);
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = self.chrome.session().connection().closed() => return Err(tabscope_chrome::Error::BrowserGone.into()),
            }
        }
    }

    /// The state of the feature `T` for this browser, made at its first use.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.slots.get()
    }
}

impl Page {
    pub(crate) fn new(browser: Arc<Browser>, info: TargetInfo) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            this: this.clone(),
            browser,
            target_id: info.target_id.clone(),
            context_id: info.browser_context_id.clone(),
            is_worker: info.is_shared_worker(),
            adoption: OnceLock::new(),
            began: Instant::now(),
            lane: Lane::default(),
            state: Mutex::new(State { info, ..State::default() }),
            changed: watch::Sender::new(()),
            mirrors: Mutex::default(),
            baselines: Mutex::default(),
            listeners: Listeners::default(),
            slots: Slots::default(),
        })
    }

    /// 0 until a client has taken it in.
    pub fn id(&self) -> u32 {
        self.adoption.get().map_or(0, |(id, _)| *id)
    }

    pub fn browser(&self) -> &Arc<Browser> {
        &self.browser
    }

    pub fn chrome(&self) -> &Chrome {
        &self.browser.chrome
    }

    /// Also the id of the main frame.
    pub fn target_id(&self) -> &str {
        &self.target_id
    }

    pub fn context_id(&self) -> &str {
        &self.context_id
    }

    pub fn is_worker(&self) -> bool {
        self.is_worker
    }

    pub fn lane(&self) -> &Lane {
        &self.lane
    }

    pub fn url(&self) -> Untrusted {
        self.address().into()
    }

    /// Empty if the page has none. Chrome then makes one of the URL, in a form that would hide a secret's name.
    pub fn title(&self) -> Untrusted {
        let info = &self.state.lock().info;
        if is_made_of_url(&info.title, &info.url) { Untrusted::default() } else { (&info.title).into() }
    }

    /// `None` for a page that has no web address.
    pub fn origin(&self) -> Option<String> {
        let origin = url::Url::parse(&self.address()).ok()?.origin();
        origin.is_tuple().then(|| origin.ascii_serialization())
    }

    pub fn status(&self) -> Status {
        let state = self.state.lock();
        let url = state.info.url.as_str();
        Status {
            is_tab: state.info.kind == "page",
            is_attached: state.sessions.main.is_some(),
            is_on_web: url.starts_with("http:") || url.starts_with("https:"),
            is_local: url.starts_with("file:"),
            // ChromeDriver's first tab is at "data:,".
            is_untouched: matches!(url, "" | "about:blank" | "data:," | "chrome://newtab/")
                && state.activity.inputs == 0,
            is_first_tab: state.is_first_tab,
            was_open_before: state.was_open_before,
            is_private: state.is_private,
            crashes: state.crashes,
        }
    }

    /// Attaches to a tab that was already open, at its first use. Sessions and frames exist from here on.
    pub async fn attach(&self) -> Result<()> {
        let Status { is_attached: was_attached, was_open_before, .. } = self.status();
        if !was_attached {
            // Its user may have gone back to a cached page since it was listed.
            self.chrome().policy().check_shown(&self.address())?;
        }
        let is_first = self
            .update(|state| state.sessions.main.is_none() && !std::mem::replace(&mut state.sessions.attaching, true));
        if is_first {
            let attached =
                self.chrome().session().call(AttachToTarget { target_id: self.target_id.clone(), flatten: true }).await;
            attached.inspect_err(|_| self.update(|state| state.sessions.attaching = false))?;
        }
        self.until_or_ended(|state| state.sessions.main.is_some()).await?;
        if was_attached && was_open_before {
            return Ok(());
        }
        // A page that does not answer is let through, so that it can be recovered.
        timeout(GUARD_TIMEOUT, self.until_or_ended(|state| !state.sessions.is_checking)).await.unwrap_or(Ok(()))
    }

    /// The session of the main frame.
    pub fn session(&self) -> Result<Session> {
        self.state.lock().sessions.main.clone().ok_or(Error::Closed)
    }

    /// The main session, then one for each frame in another process.
    pub fn frame_sessions(&self) -> Vec<Session> {
        let sessions = &self.state.lock().sessions;
        sessions.main.iter().chain(&sessions.frames).cloned().collect()
    }

    /// The main frame first; parents before their children.
    pub fn frames(&self) -> Vec<Frame> {
        self.state.lock().frames.all().to_vec()
    }

    pub fn frame(&self, id: &str) -> Option<Frame> {
        self.state.lock().frames.get(id).cloned()
    }

    pub fn main_frame(&self) -> Result<Frame> {
        self.frame(&self.target_id).ok_or(Error::Closed)
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialogs.open.clone()
    }

    /// The URL of a navigation that has begun and not committed.
    pub fn pending_navigation(&self) -> Option<Untrusted> {
        self.state.lock().load.requested.as_ref().map(Untrusted::from)
    }

    pub fn emulation(&self) -> Emulation {
        self.state.lock().emulation.clone()
    }

    /// `duration`, made longer by as much as the page is throttled.
    pub fn stretch(&self, duration: Duration) -> Duration {
        let emulation = &self.state.lock().emulation;
        duration.mul_f64(
            emulation.cpu_slowdown.unwrap_or(1.0) * emulation.network.map_or(1.0, |network| network.wait_factor),
        )
    }

    pub fn has_ended(&self) -> bool {
        self.state.lock().ended.is_some()
    }

    pub fn has_crashed(&self) -> bool {
        self.state.lock().crashed
    }

    /// Resolves when the page is closed or its browser is gone.
    pub async fn ended(&self) -> Error {
        self.until(|state| state.ended.clone()).await
    }

    /// Resolves when the page cannot answer commands: it has ended or crashed.
    pub async fn broken(&self) -> Error {
        self.until(|state| state.ended.clone().or(state.crashed.then_some(Error::Crashed))).await
    }

    /// Whether the page's main thread answers within `time_limit`. It is asked at once, before this is awaited.
    pub fn responds(&self, time_limit: Duration) -> impl Future<Output = bool> + use<> {
        let answer = self.session().ok().map(|session| tokio::time::timeout(time_limit, session.ping()));
        async { futures::future::OptionFuture::from(answer).await.is_some_and(|answer| answer.is_ok()) }
    }

    /// Calls `listener` for each event of the page, its frames and its workers, in wire order, after the page's own
    /// state has taken it in. It must not wait for anything.
    pub fn listen(&self, listener: impl Fn(&Session, Event) + Send + Sync + 'static) -> Subscription {
        self.listeners.add(listener)
    }

    /// The state of the feature `T` for this page, made at its first use and dropped when the page ends.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.slots.get()
    }

    pub(crate) fn emit(&self, event: PageEvent) {
        let Some(page) = self.this.upgrade() else { return };
        self.browser.features.iter().for_each(|listener| listener(&page, event));
        if let PageEvent::Protocol(session, event) = event {
            self.listeners.notify(session, event);
        }
    }

    pub(crate) fn now(&self) -> Time {
        self.began.elapsed()
    }

    pub(crate) fn address(&self) -> String {
        self.state.lock().info.url.clone()
    }

    pub(crate) fn end(&self, why: Error) {
        self.update(|state| _ = state.ended.get_or_insert(why));
        self.slots.clear();
    }

    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.send_replace(());
        result
    }

    pub(crate) async fn until<T>(&self, check: impl Fn(&State) -> Option<T>) -> T {
        let mut changes = self.changed.subscribe();
        loop {
            if let Some(found) = check(&self.state.lock()) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }

    /// Resolves when `holds` comes true, or with the reason why the page has ended.
    pub(crate) async fn until_or_ended(&self, holds: impl Fn(&State) -> bool) -> Result<()> {
        self.until(|state| state.ended.clone().map(Err).or(holds(state).then_some(Ok(())))).await
    }

    /// Whether `holds` came true within `time_limit`.
    pub(crate) async fn holds_within(&self, time_limit: Duration, holds: impl Fn(&State) -> bool) -> bool {
        timeout(time_limit, self.until(|state| holds(state).then_some(()))).await.is_ok()
    }
}

fn is_made_of_url(title: &str, url: &str) -> bool {
    let bare = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = bare.split(['/', '?', '#']).next().unwrap_or_default();
    let after_host = title.strip_prefix(host).or_else(|| title.strip_prefix(host.strip_prefix("www.")?));
    title == url
        || !host.is_empty() && after_host.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
}

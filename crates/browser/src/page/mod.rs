//! One tab (or one service or shared worker), and everything known about it.

mod action;
pub(crate) mod cache;
mod credentials;
mod dialog;
mod edits;
mod effects;
mod emulation;
mod evaluate;
mod events;
pub(crate) mod frames;
pub(crate) mod guards;
mod inherit;
pub(crate) mod interception;
mod loaded;
mod navigate;
pub(crate) mod network_rules;
mod outputs;
pub(crate) mod passwords;
mod permissions;
mod posted;
mod screenshot;
mod sessions;
mod settle;
mod sign_in;
mod site;
mod trials;
mod wait;
mod world;
pub(crate) mod wrappers;

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use action::{Intent, Observed, Wait};
pub use credentials::Credentials;
pub use dialog::{Dialog, DialogAnswer};
pub(crate) use effects::session_id;
pub use emulation::{Emulation, NetworkProfile, Viewport};
pub use evaluate::Script;
pub use frames::Frame;
pub use navigate::{Arrival, Destination, Navigation};
use parking_lot::Mutex;
pub use permissions::PERMISSIONS;
pub use screenshot::{Area, Camera, Lacking, Region};
pub use tabscope_model::{
    ActionId, ActionKind, Cursor, Earlier, Effects, Fact, Interrupter, Interruption, Outcome, Output, UnderWay,
};
use tabscope_model::{Record, Untrusted};
use tokio::sync::watch;
pub use wait::{Condition, Finding, Unmet, WantedState};
pub(crate) use world::{Extension, WORLD_NAME};

use crate::cdp::target::ActivateTarget;
use crate::cdp::{Event, Session};
use crate::extend::{Listeners, Slots};
use crate::snapshot::Uids;
use crate::{Browser, Error, Lane, Result, Subscription, TargetInfo};

pub struct Page {
    browser: Arc<Browser>,
    target_id: String,
    context_id: String,
    is_worker: bool,
    /// Its id, and where its snapshots get their numbers, once a workspace has taken it in.
    adoption: OnceLock<(u32, Arc<AtomicU32>)>,
    /// What the times of its record count from.
    began: Instant,
    lane: Lane,
    world: crate::isolated::World,
    pub(crate) state: Mutex<State>,
    /// Bumped after each change of `state`.
    changed: watch::Sender<()>,
    listeners: Listeners,
    slots: Slots,
}

#[derive(Default)]
pub(crate) struct State {
    pub info: TargetInfo,
    pub sessions: sessions::Sessions,
    pub frames: frames::Frames,
    pub load: navigate::Load,
    pub dialogs: dialog::Dialogs,
    pub record: Record,
    pub activity: action::Activity,
    /// How the page was when the last trial began. See `trials.rs`.
    pub trial: Option<trials::Start>,
    /// When the animations end that a click did not wait for.
    pub excused_animation_end: Option<tabscope_model::Time>,
    pub emulation: Emulation,
    pub credentials: credentials::Scope,
    /// A viewport size that the window itself could not give.
    pub fixed_size: Option<(u32, u32)>,
    pub uids: Uids,
    pub is_first_tab: bool,
    /// It was in an attached browser before we came.
    pub was_open_before: bool,
    /// It belongs to one of several clients that must not see each other.
    pub is_private: bool,
    /// It serves our own work, and no client sees it.
    pub is_scratch: bool,
    pub crashed: bool,
    pub crash_is_news: bool,
    pub crashes: u64,
    pub ended: Option<Error>,
}

impl Page {
    pub(crate) fn new(browser: Arc<Browser>, info: TargetInfo) -> Arc<Self> {
        Arc::new(Self {
            browser,
            target_id: info.target_id.clone(),
            context_id: info.browser_context_id.clone(),
            is_worker: info.is_shared_worker(),
            adoption: OnceLock::new(),
            began: Instant::now(),
            lane: Lane::default(),
            world: world::new(),
            state: Mutex::new(State { info, ..State::default() }),
            changed: watch::Sender::new(()),
            listeners: Listeners::default(),
            slots: Slots::default(),
        })
    }

    /// 0 until a workspace has listed it.
    pub fn id(&self) -> u32 {
        self.adoption.get().map_or(0, |(id, _)| *id)
    }

    pub(crate) fn adopt(&self, id: u32, snapshot_numbers: Arc<AtomicU32>) {
        let _ = self.adoption.set((id, snapshot_numbers));
    }

    pub(crate) fn snapshot_numbers(&self) -> Arc<AtomicU32> {
        self.adoption.get().map(|(_, numbers)| numbers.clone()).unwrap_or_default()
    }

    pub fn browser(&self) -> &Arc<Browser> {
        &self.browser
    }

    /// Also the id of the main frame.
    pub fn target_id(&self) -> &str {
        &self.target_id
    }

    pub fn context_id(&self) -> &str {
        &self.context_id
    }

    pub fn lane(&self) -> &Lane {
        &self.lane
    }

    pub(crate) fn address(&self) -> String {
        self.state.lock().info.url.clone()
    }

    pub fn url(&self) -> Untrusted {
        self.address().into()
    }

    /// Empty if the page has none. Chrome then makes one of the URL, in a form that would hide a secret's name.
    pub fn title(&self) -> Untrusted {
        let info = &self.state.lock().info;
        if is_made_of_url(&info.title, &info.url) { Untrusted::default() } else { (&info.title).into() }
    }

    pub fn is_on_web(&self) -> bool {
        ["http:", "https:"].iter().any(|scheme| self.state.lock().info.url.starts_with(scheme))
    }

    pub fn is_local(&self) -> bool {
        self.state.lock().info.url.starts_with("file:")
    }

    pub(crate) fn describe(&self, info: TargetInfo) {
        self.update(|state| state.info = info);
    }

    pub fn is_worker(&self) -> bool {
        self.is_worker
    }

    pub(crate) fn is_tab(&self) -> bool {
        self.state.lock().info.kind == "page"
    }

    pub(crate) fn is_listed(&self) -> bool {
        let listing = self.browser.settings.listing;
        let is_attached = self.is_attached();
        let State { info, is_scratch, .. } = &*self.state.lock();
        match info.kind.as_str() {
            _ if self.is_worker || *is_scratch || info.url == crate::saved_state::SCRATCH_URL => false,
            _ if !is_attached && self.browser.settings.policy.check_shown(&info.url).is_err() => false,
            _ if info.url.starts_with("devtools:") => listing.devtools,
            "page" if info.url.starts_with("chrome-extension:") => listing.extensions || listing.all,
            "page" => true,
            _ => listing.all,
        }
    }

    /// Whether it is blank and has never shown anything.
    pub fn is_untouched(&self) -> bool {
        let state = self.state.lock();
        // ChromeDriver's first tab is at "data:,".
        matches!(state.info.url.as_str(), "" | "about:blank" | "data:," | "chrome://newtab/")
            && state.activity.inputs == 0
    }

    /// Whether it is the first page that its workspace saw of this browser.
    pub fn is_first_tab(&self) -> bool {
        self.state.lock().is_first_tab
    }

    pub(crate) fn opener(&self) -> Option<Arc<Self>> {
        let opener = self.state.lock().info.opener_id.clone()?;
        self.browser.pages().into_iter().find(|page| page.target_id == opener)
    }

    pub fn has_ended(&self) -> bool {
        self.state.lock().ended.is_some()
    }

    pub fn has_crashed(&self) -> bool {
        self.state.lock().crashed
    }

    /// A reload mends a crash, and leaves this as it is.
    pub fn crash_count(&self) -> u64 {
        self.state.lock().crashes
    }

    pub(crate) fn take_crash_news(&self) -> bool {
        std::mem::take(&mut self.state.lock().crash_is_news)
    }

    pub(crate) fn end(&self, why: Error) {
        self.update(|state| _ = state.ended.get_or_insert(why));
        self.slots.clear();
    }

    /// Takes back what we have put into a tab that will outlive us, and waits until that has been done.
    pub(crate) async fn leave(&self) {
        self.order_frames(wrappers::Order::Leave, None);
        self.end(Error::BrowserGone);
        if self.dialog().is_none() && !self.has_crashed() {
            futures::future::join_all(self.frame_sessions().iter().map(Session::ping)).await;
        }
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

    pub async fn bring_to_front(&self) -> Result<()> {
        self.browser.session().call(ActivateTarget { target_id: self.target_id.clone() }).await?;
        Ok(())
    }

    /// Calls `listener` for each event of the page, its frames and its workers, in wire order, after the page's own
    /// state has taken it in. It must not wait for anything. `Target.attachedToTarget` comes while the new frame or
    /// worker is still paused, so what is sent to it then takes effect before its first script.
    pub fn listen(&self, listener: impl Fn(&Session, Event) + Send + Sync + 'static) -> Subscription {
        self.listeners.add(listener)
    }

    pub(crate) fn notify_listeners(&self, session: &Session, event: Event) {
        self.listeners.notify(session, event);
    }

    /// State that a feature keeps for this page. Dropped when the page ends.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.slots.get()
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

    /// Whether `holds` came true within `time_limit`.
    pub(crate) async fn holds_within(&self, time_limit: Duration, holds: impl Fn(&State) -> bool) -> bool {
        tokio::time::timeout(time_limit, self.until(|state| holds(state).then_some(()))).await.is_ok()
    }
}

fn is_made_of_url(title: &str, url: &str) -> bool {
    let bare = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = bare.split(['/', '?', '#']).next().unwrap_or_default();
    let after_host = title.strip_prefix(host).or_else(|| title.strip_prefix(host.strip_prefix("www.")?));
    title == url
        || !host.is_empty() && after_host.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
}

/// Runs its closure when dropped: clean-up that also happens when a call is cancelled.
pub struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> OnDrop<F> {
    /// For a closure that only borrows.
    pub fn cancel(self) {
        std::mem::forget(self);
    }
}

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

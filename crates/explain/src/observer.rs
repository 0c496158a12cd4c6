//! Observes one page while steps run. Dropping it undoes all that it did to the page.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Event;
use tabscope_cdp::debugger::{Paused, RemoveBreakpoint, SetBlackboxPatterns, SetPauseOnExceptions};
use tabscope_cdp::network::{LoadingFailed, ResponseReceived};
use tabscope_cdp::runtime::ConsoleApiCalled;
use tabscope_chrome::Subscription;
use tabscope_chrome::events::{OWN_CONSOLE, frames_of};
use tabscope_injected as js;
use tabscope_model::{CallFrame, Untrusted};
use tabscope_page::{Element, Page, Result};
use tabscope_profiling::Counters;
use tabscope_scripts::{AsyncStacks, Pauses, Place, Sources, Spot, async_stacks, debugger};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::account::{Account, Accountant, UnrenderedNote};
use crate::notes::{Heard, MAX_FRAMES, Note};
use crate::pauses::{self, Log};
use crate::remote::Remote;

const MAX_HEARD: usize = 800;
/// A page that is busy for longer is not asked what it did.
const READ_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Observer {
    remote: Arc<Remote>,
    log: Arc<Mutex<Log>>,
    places: Vec<Place>,
    /// Our probes, and the document that they are in.
    probes: Option<(String, u64)>,
    /// A framework tells of its renders.
    hears_renders: bool,
    accountant: Accountant,
    counters: Counters,
    attendant: tokio::task::AbortHandle,
    _listener: Subscription,
    _pauses: Pauses,
    _async_stacks: AsyncStacks,
}

/// A place of `at` that has no code to stop at.
pub struct Unplaced {
    pub place: Place,
    /// `None` if no script that has loaded holds its file.
    pub why: Option<Untrusted>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ending {
    /// A probe has thrown, so some renders may not have been heard.
    has_failed: bool,
    /// An app has started, whose first render was not heard.
    has_new_app: bool,
    skipped: u64,
    unrendered: Vec<UnrenderedNote>,
}

impl Observer {
    /// `places` are the lines at which to keep the variables.
    pub async fn start(page: &Arc<Page>, places: Vec<Place>) -> Result<Self> {
        let session = page.session()?;
        let (remote, log) = (Arc::new(Remote::new(page, &session)), Arc::<Mutex<Log>>::default());
        let (sender, pauses) = mpsc::unbounded_channel();
        let (own, shared) = (session.clone(), log.clone());
        let _listener = page.listen(move |session, event| match event.parse::<Paused>() {
            _ if *session != own => {}
            Some(paused) => drop(sender.send(paused)),
            None => drop(hear(&shared, event)),
        });
        let counters = Counters::start(page, true).await?;
        let _pauses = debugger::allow_pauses(page, &session).await;
        let attendant = tokio::spawn(pauses::attend(remote.clone(), log.clone(), pauses)).abort_handle();
        let accountant = Accountant::new(page);
        Ok(Self {
            remote,
            log,
            places,
            probes: None,
            hears_renders: false,
            accountant,
            counters,
            attendant,
            _listener,
            _pauses,
            _async_stacks: async_stacks::record(page),
        })
    }

    pub fn sees_branches(&self) -> bool {
        self.counters.counts_blocks()
    }

    /// Has writes to an element of the main frame reported under this index, for as long as its document lasts.
    pub async fn watch(&mut self, element: &Element, index: usize) -> Result<()> {
        let node = element.in_page_world(&self.remote.group).await?;
        let probes = self.probes().await?;
        self.remote.run(self.remote.command(js::explain::watch_node(js::Handle(&node), index), &probes)).await?;
        Ok(())
    }

    async fn probes(&mut self) -> Result<String> {
        let (remote, document) = (&self.remote, self.remote.page.main_frame()?.document);
        if let Some((probes, _)) = self.probes.as_ref().filter(|(_, of)| *of == document) {
            return Ok(probes.clone());
        }
        let loses_resizes = tabscope_page::pauses::has_unknown_observers(&remote.page);
        let probes = remote.create(js::explain::new_probes(OWN_CONSOLE, loses_resizes)).await?;
        self.probes = Some((probes.clone(), document));
        Ok(probes)
    }

    /// Gives the places of `at` that this step cannot stop at.
    pub async fn begin_step(&mut self) -> Vec<Unplaced> {
        if self.remote.page.dialog().is_some() {
            return Vec::new();
        }
        self.remove_breakpoints();
        let arm = async {
            let probes = self.probes().await.ok()?;
            self.remote.value(self.remote.command(js::explain::begin_step(), &probes)).await.ok()
        };
        self.hears_renders = timeout(READ_TIMEOUT, arm).await.ok().flatten().unwrap_or_default();
        let (session, mut unplaced) = (&self.remote.session, Vec::new());
        let scripts = debugger::scripts_in(&self.remote.page, session);
        let mut taken = Vec::new();
        for place in &self.places {
            let why = match Sources::of(&self.remote.page).spots(session, &scripts, place).await {
                Ok(spots) if spots.is_empty() => None,
                Ok(spots) if self.stop_at(&spots, &mut taken).await => continue,
                Ok(_) => Some("a logpoint is there".into()),
                Err(why) => Some(why),
            };
            unplaced.push(Unplaced { place: place.clone(), why });
        }
        session.call(SetPauseOnExceptions { state: "all" }).ignore();
        unplaced
    }

    /// Two places may lead to one spot, which is then among `taken`.
    async fn stop_at(&self, spots: &[Spot], taken: &mut Vec<CallFrame>) -> bool {
        for spot in spots {
            if taken.contains(&spot.frame) {
                continue;
            }
            taken.push(spot.frame.clone());
            let Ok(set) = self.remote.session.call(spot.breakpoint(String::new())).await else { return false };
            self.log.lock().hits.insert(set.breakpoint_id, 0);
        }
        true
    }

    /// What has happened since the last call.
    pub async fn end_step(&mut self) -> Account {
        let remote = &self.remote;
        let read = async {
            let coverage = self.counters.take();
            let (mut ending, mut kept) = (Ending::default(), Default::default());
            if let Some((probes, _)) = &self.probes {
                ending = remote.value(remote.command(js::explain::end_step(), probes)).await.unwrap_or_default();
                let functions = remote.run(remote.command(js::explain::kept_by(), probes)).await;
                kept = remote.items(&functions.unwrap_or_default()).await;
            }
            Some((coverage.await.ok()?, ending, kept))
        };
        let is_readable = remote.page.dialog().is_none() && !remote.page.has_crashed();
        let read = if is_readable { timeout(READ_TIMEOUT, read).await.ok().flatten() } else { None };
        let is_complete = read.is_some();
        let has_left =
            self.probes.as_ref().map(|(_, document)| *document) != remote.page.main_frame().ok().map(|it| it.document);
        let (scripts, Ending { has_failed, has_new_app, skipped, unrendered }, kept) = read.unwrap_or_default();
        let (heard, has_stopped_exceptions, has_stopped_hits) = {
            let mut log = self.log.lock();
            let hits = log.hits.clone();
            let has_stopped_hits = hits.values().any(|hits| *hits >= pauses::MAX_HITS);
            let taken = std::mem::take(&mut *log);
            log.hits = hits;
            (taken.heard, taken.has_stopped_exceptions, has_stopped_hits)
        };
        Account {
            events: self.accountant.events(remote, heard, &kept, self.hears_renders).await,
            unrendered: join_all(unrendered.into_iter().map(|it| it.traced(remote, &kept)))
                .await
                .into_iter()
                .flatten()
                .collect(),
            coverage: crate::coverage::read(remote, scripts).await,
            hears_renders: self.hears_renders && !has_failed && !has_new_app && !has_left,
            has_left,
            has_frames: remote.page.frames().len() > 1,
            is_complete,
            skipped,
            has_stopped_exceptions,
            has_stopped_hits,
        }
    }

    fn remove_breakpoints(&self) {
        for (breakpoint_id, _) in self.log.lock().hits.drain() {
            self.remote.session.call(RemoveBreakpoint { breakpoint_id }).ignore();
        }
    }
}

fn hear(log: &Mutex<Log>, event: Event) -> Option<()> {
    let answered = event
        .parse::<ResponseReceived>()
        .map(|it| it.request_id)
        .or_else(|| Some(event.parse::<LoadingFailed>()?.request_id));
    let (what, frames) = match answered {
        Some(id) => (Note::Answered(id), Vec::new()),
        None => {
            let call = event.parse::<ConsoleApiCalled>().filter(|call| call.context.starts_with(OWN_CONSOLE))?;
            let note = serde_json::from_str(call.args.first()?.value.as_str()?).ok()?;
            // A note whose stack would mislead is sent in another way.
            (
                note,
                call.stack_trace
                    .filter(|_| call.kind == "trace")
                    .map(|it| frames_of(it, MAX_FRAMES))
                    .unwrap_or_default(),
            )
        }
    };
    let mut log = log.lock();
    let variables =
        if matches!(what, Note::Update { .. }) { std::mem::take(&mut log.next_variables) } else { Vec::new() };
    (log.heard.len() < MAX_HEARD).then(|| log.heard.push(Heard { what, frames, variables }))
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.attendant.abort();
        self.remove_breakpoints();
        let session = &self.remote.session;
        self.probes
            .iter()
            .for_each(|(probes, _)| session.call(self.remote.command(js::explain::stop_probes(), probes)).ignore());
        session.call(SetBlackboxPatterns { patterns: Vec::new() }).ignore();
    }
}

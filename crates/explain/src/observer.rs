//! Observes one page while steps run. Dropping it undoes all that it did to the page.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Event;
use tabscope_cdp::debugger::{Paused, SetBlackboxPatterns, SetPauseOnExceptions};
use tabscope_cdp::profiler::ScriptCoverage;
use tabscope_cdp::runtime::ConsoleApiCalled;
use tabscope_chrome::Subscription;
use tabscope_chrome::events::{OWN_CONSOLE, frames_of, session_id};
use tabscope_debugger::BreakSite;
use tabscope_injected as js;
use tabscope_model::{CallFrame, Cursor, Entry, Fact, Time};
use tabscope_page::{Element, Page, Result, journal, logs};
use tabscope_profiling::Counters;
use tabscope_scripts::Sources;
use tabscope_scripts::debuggers::{self, AsyncStacks, Pauses};
use tabscope_source::{FileLine, LineError};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::explanation::Explanation;
use crate::notes::{MAX_FRAMES, Note, Observation, UnrenderedNote};
use crate::pauses::{self, Log};
use crate::remote::{Kept, Remote};
use crate::resolver::{self, Resolver};

const MAX_OBSERVATIONS: usize = 800;
/// A page that is busy for longer is not asked what it did.
const READ_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Observer {
    remote: Arc<Remote>,
    log: Arc<Mutex<Log>>,
    lines: Vec<FileLine>,
    /// How far the journal has been read, and the reqids that it has told of.
    cursor: Cursor,
    answered: HashSet<u32>,
    /// Our probes, and the document that they are in.
    probes: Option<(String, u64)>,
    /// A framework tells of its renders.
    hears_renders: bool,
    resolver: Resolver,
    counters: Counters,
    pause_handler: tokio::task::AbortHandle,
    _listener: Subscription,
    _pauses: Pauses,
    _async_stacks: AsyncStacks,
}

/// A line of `at` that cannot be stopped at.
pub struct UnboundLine {
    pub line: FileLine,
    pub why: Unbound,
}

pub enum Unbound {
    /// No script that has loaded holds its file.
    NotLoaded,
    HasLogpoint,
    Line(LineError),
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
    /// `lines` are those at which to keep the variables.
    pub async fn start(page: &Arc<Page>, lines: Vec<FileLine>) -> Result<Self> {
        let session = page.session()?;
        let (remote, log) = (Arc::new(Remote::new(page, &session)), Arc::<Mutex<Log>>::default());
        let (sender, pauses) = mpsc::unbounded_channel();
        let (own, shared, weak) = (session.clone(), log.clone(), Arc::downgrade(page));
        let _listener = page.listen(move |session, event| match event.parse::<Paused>() {
            _ if *session != own => {}
            Some(paused) => drop(sender.send(paused)),
            None => drop(weak.upgrade().and_then(|page| hear(&shared, event, journal::now(&page)))),
        });
        let counters = Counters::start(page, true).await?;
        let _pauses = debuggers::allow_pauses(page, &session).await;
        let pause_handler = tokio::spawn(pauses::handle_all(remote.clone(), log.clone(), pauses)).abort_handle();
        let resolver = Resolver::new(page);
        Ok(Self {
            remote,
            log,
            lines,
            cursor: journal::end(page),
            answered: HashSet::new(),
            probes: None,
            hears_renders: false,
            resolver,
            counters,
            pause_handler,
            _listener,
            _pauses,
            _async_stacks: debuggers::record_async_stacks(page),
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

    /// Gives the lines of `at` that this step cannot stop at.
    pub async fn begin_step(&mut self) -> Vec<UnboundLine> {
        if self.remote.page.dialog().is_some() {
            return Vec::new();
        }
        self.log.lock().breakpoints.clear();
        let arm = async {
            let probes = self.probes().await.ok()?;
            self.remote.value(self.remote.command(js::explain::begin_step(), &probes)).await.ok()
        };
        self.hears_renders = timeout(READ_TIMEOUT, arm).await.ok().flatten().unwrap_or_default();
        let (debugger, mut unbound, mut taken) = (&self.remote.debugger, Vec::new(), Vec::new());
        let scripts = debugger.scripts();
        for line in &self.lines {
            let why = match Sources::of(&self.remote.page).break_sites(debugger, &scripts, line).await {
                Ok(sites) if sites.is_empty() => Unbound::NotLoaded,
                Ok(sites) if self.stop_at(&sites, &mut taken).await => continue,
                Ok(_) => Unbound::HasLogpoint,
                Err(why) => Unbound::Line(why),
            };
            unbound.push(UnboundLine { line: line.clone(), why });
        }
        self.remote.session.call(SetPauseOnExceptions { state: "all" }).ignore();
        unbound
    }

    /// Two lines may lead to one site, which is then among `taken`.
    async fn stop_at(&self, sites: &[BreakSite], taken: &mut Vec<CallFrame>) -> bool {
        for site in sites {
            if taken.contains(&site.frame()) {
                continue;
            }
            taken.push(site.frame());
            let Ok(Some(breakpoint)) = self.remote.debugger.set_breakpoint(site, String::new()).await else {
                return false;
            };
            self.log.lock().breakpoints.push((breakpoint, 0));
        }
        true
    }

    /// The fetches of the observed session that the journal has newly told of.
    fn new_answers(&mut self) -> Vec<Observation> {
        let (page, session) = (&self.remote.page, session_id(&self.remote.session));
        let mut answers = Vec::new();
        for Entry { time, fact, .. } in journal::entries_since(page, &mut self.cursor) {
            if let Fact::Request(id) = fact
                && let Some(request) = logs::request(page, id)
                && request.session == session
                && request.is_fetch()
                && !request.is_for_dev_server()
                && self.answered.insert(id)
            {
                let frames = request.initiator.stack.clone();
                answers.push(Observation { time, note: Note::Answered(request), frames, variables: Vec::new() });
            }
        }
        answers
    }

    /// What the page has counted and kept since the last call.
    async fn read_page(&self) -> Option<(Vec<ScriptCoverage>, Ending, Kept)> {
        let remote = &self.remote;
        let coverage = self.counters.take();
        let (mut ending, mut kept) = (Ending::default(), Default::default());
        if let Some((probes, _)) = &self.probes {
            ending = remote.value(remote.command(js::explain::end_step(), probes)).await.unwrap_or_default();
            let functions = remote.run(remote.command(js::explain::kept_by(), probes)).await;
            kept = remote.items(&functions.unwrap_or_default()).await;
        }
        Some((coverage.await.ok()?, ending, kept))
    }

    /// What has happened since the last call.
    pub async fn end_step(&mut self) -> Explanation {
        let is_readable = self.remote.page.dialog().is_none() && !self.remote.page.has_crashed();
        let read = if is_readable { timeout(READ_TIMEOUT, self.read_page()).await.ok().flatten() } else { None };
        let is_complete = read.is_some();
        let has_left = self.probes.as_ref().map(|(_, document)| *document)
            != self.remote.page.main_frame().ok().map(|it| it.document);
        let (scripts, Ending { has_failed, has_new_app, skipped, unrendered }, kept) = read.unwrap_or_default();
        let Log { mut observations, has_stopped_exceptions, has_stopped_hits, .. } = {
            let mut log = self.log.lock();
            let mut taken = std::mem::take(&mut *log);
            log.breakpoints.append(&mut taken.breakpoints);
            taken
        };
        observations.extend(self.new_answers());
        observations.sort_by_key(|observation| observation.time);
        let remote = &self.remote;
        let unrendered = unrendered.into_iter().map(|note| resolver::unrendered(remote, note, &kept));
        Explanation {
            events: self.resolver.events(remote, observations, &kept, self.hears_renders).await,
            unrendered: join_all(unrendered).await.into_iter().flatten().collect(),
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
}

/// Takes in a note of the probes.
fn hear(log: &Mutex<Log>, event: Event, time: Time) -> Option<()> {
    let call = event.parse::<ConsoleApiCalled>().filter(|call| call.context.starts_with(OWN_CONSOLE))?;
    let note = serde_json::from_str(call.args.first()?.value.as_str()?).ok()?;
    // A note whose stack would mislead is not sent as a trace.
    let frames = match call.stack_trace {
        Some(stack) if call.kind == "trace" => frames_of(stack, MAX_FRAMES),
        _ => Vec::new(),
    };
    let mut log = log.lock();
    let variables =
        if matches!(note, Note::Update { .. }) { std::mem::take(&mut log.next_variables) } else { Vec::new() };
    if log.observations.len() < MAX_OBSERVATIONS {
        log.observations.push(Observation { time, note, frames, variables });
    }
    Some(())
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.pause_handler.abort();
        self.log.lock().breakpoints.clear();
        let session = &self.remote.session;
        if let Some((probes, _)) = &self.probes {
            session.call(self.remote.command(js::explain::stop_probes(), probes)).ignore();
        }
        session.call(SetBlackboxPatterns { patterns: Vec::new() }).ignore();
    }
}

//! Observes one page while steps run. Dropping it undoes all that it did to the page.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{OptionFuture, join_all};
use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Event;
use tabscope_cdp::profiler::ScriptCoverage;
use tabscope_cdp::runtime::ConsoleApiCalled;
use tabscope_chrome::Subscription;
use tabscope_chrome::events::{OWN_CONSOLE, frames_of, session_id};
use tabscope_debugger::Lease;
use tabscope_injected as js;
use tabscope_model::{CallFrame, Cursor, Entry, Fact, Time};
use tabscope_page::{Element, Page, Result, journal, logs};
use tabscope_scripts::debuggers::{self, AsyncStacks};
use tabscope_source::FileLine;
use tokio::time::timeout;

use crate::explanation::Explanation;
use crate::lines::UnboundLine;
use crate::notes::{Heard, MAX_FRAMES, Note, Observation, UnrenderedNote, WatchNote};
use crate::remote::{Kept, Remote};
use crate::resolver::{self, Resolver};
use crate::sampler::{Sampled, Sampler};

const MAX_OBSERVATIONS: usize = 800;
/// A page that is busy for longer is not asked what it did.
const READ_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Observer {
    remote: Arc<Remote>,
    heard: Arc<Mutex<Heard>>,
    /// How far the journal has been read, and the reqids that it has told of.
    cursor: Cursor,
    answered: HashSet<u32>,
    /// Our probes, and the document that they are in.
    probes: Option<(String, u64)>,
    /// A framework tells of its renders.
    hears_renders: bool,
    resolver: Resolver,
    sampler: Option<Sampler>,
    _listener: Subscription,
    _enabled: Lease,
    _async_stacks: AsyncStacks,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ending {
    /// A probe has thrown, so some renders may not have been heard.
    has_failed: bool,
    /// An app has started, whose first render was not heard.
    has_new_app: bool,
    unheard: Vec<String>,
    skipped: u64,
    unrendered: Vec<UnrenderedNote>,
}

impl Observer {
    /// Hears renders, requests and writes, which takes no pause.
    pub async fn start(page: &Arc<Page>) -> Result<Self> {
        let session = page.session()?;
        let (remote, heard) = (Arc::new(Remote::new(page, &session)), Arc::<Mutex<Heard>>::default());
        let (shared, weak) = (heard.clone(), Arc::downgrade(page));
        let _listener = page.listen(move |of, event| {
            if *of == session
                && let Some(page) = weak.upgrade()
            {
                hear(&shared, event, journal::now(&page));
            }
        });
        Ok(Self {
            _enabled: remote.debugger.enable().await,
            remote,
            heard,
            cursor: journal::end(page),
            answered: HashSet::new(),
            probes: None,
            hears_renders: false,
            resolver: Resolver::new(page),
            sampler: None,
            _listener,
            _async_stacks: debuggers::record_async_stacks(page),
        })
    }

    /// From now on, also counts the functions that run, and pauses for the variables at exceptions, at updates and at
    /// these lines.
    pub async fn sample(&mut self, lines: &[FileLine]) -> Result<()> {
        if self.sampler.is_none() {
            self.sampler = Some(Sampler::start(&self.remote, &self.heard, lines.to_vec()).await?);
        }
        Ok(())
    }

    pub fn stop_sampling(&mut self) {
        self.sampler = None;
    }

    /// Has the writes to the present document kept, so that [`Self::watch`] can tell how a later element came to be.
    pub async fn expect_elements(&mut self) -> Result<()> {
        let probes = self.probes().await?;
        self.remote.run(self.remote.command(js::explain::keep_writes(), &probes)).await?;
        Ok(())
    }

    /// Has writes to an element of the main frame reported under this index, for as long as its document lasts.
    /// For one that `is_late`, so are those since [`Self::expect_elements`].
    pub async fn watch(&mut self, element: &Element, index: usize, is_late: bool) -> Result<()> {
        let node = element.in_page_world(&self.remote.group).await?;
        let probes = self.probes().await?;
        self.remote
            .run(self.remote.command(js::explain::watch_node(js::Handle(&node), index, is_late), &probes))
            .await?;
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
        let arm = async {
            let probes = self.probes().await.ok()?;
            self.remote.value(self.remote.command(js::explain::begin_step(), &probes)).await.ok()
        };
        self.hears_renders = timeout(READ_TIMEOUT, arm).await.ok().flatten().unwrap_or_default();
        match &self.sampler {
            Some(sampler) => sampler.begin_step().await,
            None => Vec::new(),
        }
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
    async fn read_page(&self) -> Option<(Option<Vec<ScriptCoverage>>, Ending, Kept)> {
        let remote = &self.remote;
        let counts = OptionFuture::from(self.sampler.as_ref().map(Sampler::take_counts));
        let (mut ending, mut kept) = (Ending::default(), Default::default());
        if let Some((probes, _)) = &self.probes {
            ending = remote.value(remote.command(js::explain::end_step(), probes)).await.unwrap_or_default();
            let functions = remote.run(remote.command(js::explain::kept_by(), probes)).await;
            kept = remote.items(&functions.unwrap_or_default()).await;
        }
        Some((counts.await.transpose().ok()?, ending, kept))
    }

    /// What has happened since the last call.
    pub async fn end_step(&mut self) -> Explanation {
        let is_readable = self.remote.page.dialog().is_none() && !self.remote.page.has_crashed();
        let read = if is_readable { timeout(READ_TIMEOUT, self.read_page()).await.ok().flatten() } else { None };
        let is_complete = read.is_some();
        let has_left = self.probes.as_ref().map(|(_, document)| *document)
            != self.remote.page.main_frame().ok().map(|it| it.document);
        let (counts, Ending { has_failed, has_new_app, unheard, skipped, unrendered }, kept) = read.unwrap_or_default();
        let Sampled { runs, has_stopped_exceptions, has_stopped_hits } =
            self.sampler.as_ref().map(Sampler::end_step).unwrap_or_default();
        let mut observations = std::mem::take(&mut *self.heard.lock()).observations;
        observations.extend(runs);
        observations.extend(self.new_answers());
        observations.sort_by_key(|observation| observation.time);
        let remote = &self.remote;
        let unrendered = unrendered.into_iter().map(|note| resolver::unrendered(remote, note, &kept));
        let hears_all = self.hears_renders && unheard.is_empty();
        let mut events = self.resolver.events(remote, observations, &kept, hears_all).await;
        let ran = OptionFuture::from(counts.map(|counts| crate::ran::read(remote, counts, &mut events))).await;
        Explanation {
            events,
            unrendered: join_all(unrendered).await.into_iter().flatten().collect(),
            ran,
            hears_renders: hears_all && !has_failed && !has_new_app && !has_left,
            unheard,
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
fn hear(heard: &Mutex<Heard>, event: Event, time: Time) -> Option<()> {
    let call = event.parse::<ConsoleApiCalled>().filter(|call| call.context.starts_with(OWN_CONSOLE))?;
    let note: Note = serde_json::from_str(call.args.first()?.value.as_str()?).ok()?;
    // A note whose stack would mislead is not sent as a trace.
    let frames = match (&note, call.stack_trace) {
        (Note::WatchedWrite(WatchNote { stack: Some(stack), .. }), _) => CallFrame::split_stack(stack).1,
        (_, Some(stack)) if call.kind == "trace" => frames_of(stack, MAX_FRAMES),
        _ => Vec::new(),
    };
    let mut heard = heard.lock();
    let variables =
        if matches!(note, Note::Update { .. }) { std::mem::take(&mut heard.next_variables) } else { Vec::new() };
    if heard.observations.len() < MAX_OBSERVATIONS {
        heard.observations.push(Observation { time, note, frames, variables });
    }
    Some(())
}

impl Drop for Observer {
    fn drop(&mut self) {
        if let Some((probes, _)) = &self.probes {
            self.remote.session.call(self.remote.command(js::explain::stop_probes(), probes)).ignore();
        }
    }
}

//! What a handler works with: its options, pages, files, and the reply that it fills.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::*;
use parking_lot::Mutex;
use tabscope_chrome::Turn;
use tabscope_page::{ActionId, Page, journal};
use tabscope_reply::{Masker, Part, Search, Section, Suspicion, Untrusted};
use tabscope_scripts::Sources;
use tabscope_workspace::{Survey, Workspace};
use tokio_util::sync::CancellationToken;

use crate::client::Client;
use crate::deadline::Deadline;
use crate::failure::{Failure, Result};
use crate::files::{Destination, FileKind, FilePath, Files, Saved};
use crate::output::{Answer, Image, Output};
use crate::tool::DEFAULT_DEADLINE;
use crate::{Caller, Options, Progress, Ticket};

pub type Tool = crate::tool::Tool<Cx>;
pub type Registry = crate::registry::Registry<Cx>;

/// Masking more than this would hold up the other calls of its thread.
const MAX_INLINE_BYTES: usize = 16 << 10;

/// How long a call waits for the calls before it on its page.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Cx {
    call: Arc<Shared>,
    own: Arc<Mutex<Own>>,
    deadline: Arc<Deadline>,
    is_step: bool,
}

/// Common to a call and its steps.
struct Shared {
    registry: &'static Registry,
    client: Arc<Client>,
    options: Arc<Options>,
    caller: Caller,
    cancellation: CancellationToken,
    last_progress: Mutex<(f64, Option<f64>)>,
    /// The one page whose lane the call is in. Holding two, two calls could each wait for the other.
    turn: Mutex<Option<(Arc<Page>, Arc<Turn>)>>,
}

#[derive(Default)]
struct Own {
    tool: Option<&'static Tool>,
    page: Option<Arc<Page>>,
    /// The page that a step means when it names none.
    page_of_steps: Option<Arc<Page>>,
    /// The first action that can be this call's, on the page that it acts on.
    first_action: Option<(Arc<Page>, ActionId)>,
    /// Names the call in a later reply.
    label: Untrusted,
    may_overwrite: bool,
    /// The page has been searched for secrets since the call last read from it.
    surveyed: Option<Survey>,
    /// The effects of its steps are told once, by the call itself.
    gathers_effects: bool,
    answer: Answer,
}

impl Cx {
    pub(crate) fn new(
        registry: &'static Registry,
        client: Arc<Client>,
        options: Arc<Options>,
        caller: Caller,
        cancellation: CancellationToken,
    ) -> Self {
        let call = Arc::new(Shared {
            registry,
            client,
            options,
            caller,
            cancellation,
            last_progress: Mutex::default(),
            turn: Mutex::default(),
        });
        Self { call, own: Arc::default(), deadline: Arc::new(Deadline::after(DEFAULT_DEADLINE)), is_step: false }
    }

    /// A context for one step of this call, with a reply of its own.
    pub(crate) fn for_step(&self, page: Option<Arc<Page>>) -> Self {
        let own = Own { page_of_steps: page, gathers_effects: self.own.lock().gathers_effects, ..Own::default() };
        let deadline = Arc::new(Deadline::after(DEFAULT_DEADLINE));
        Self { call: self.call.clone(), own: Arc::new(Mutex::new(own)), deadline, is_step: true }
    }

    /// A step leaves out what its call will say once at the end.
    pub fn is_step(&self) -> bool {
        self.is_step
    }

    /// Has this call's steps leave their effects to it.
    pub fn gather_effects_of_steps(&self) {
        self.own.lock().gathers_effects = true;
    }

    pub(crate) fn tells_effects(&self) -> bool {
        !(self.is_step && self.own.lock().gathers_effects)
    }

    pub fn options(&self) -> &Options {
        &self.call.options
    }

    pub(crate) fn caller(&self) -> &Caller {
        &self.call.caller
    }

    /// The caller's pages, with the browser started.
    pub async fn workspace(&self) -> Result<&Workspace> {
        let workspace = self.call.client.workspace.as_ref().map_err(Failure::clone)?;
        self.deadline.excluding(workspace.browser()).await?;
        Ok(workspace)
    }

    pub fn files(&self) -> Files {
        self.call.client.files(self.options(), &self.caller().folders)
    }

    /// Where a file of this kind may go. Ask before the work, so that a refusal wastes none.
    pub fn destination(&self, path: &FilePath, kind: FileKind) -> Result<Destination> {
        let Own { tool, may_overwrite, .. } = *self.own.lock();
        if !tool.is_some_and(|tool| tool.writes_files) {
            return Err(Failure::new("This tool does not declare that it writes files."));
        }
        self.files().destination(path, kind, may_overwrite)
    }

    /// For a file that the caller did not name, which can replace nothing.
    pub fn fresh_destination(&self, stem: &str, extension: &str, kind: FileKind) -> Result<Destination> {
        self.files().destination(&self.files().fresh(stem, extension)?, kind, false)
    }

    /// Writes a whole file, and gives its real path.
    pub async fn save(
        &self,
        destination: &Destination,
        write: impl FnOnce(&mut File) -> std::io::Result<()> + Send + 'static,
    ) -> Result<PathBuf> {
        Ok(self.tell_replacement(destination.save(write).await?))
    }

    pub fn tell_replacement(&self, Saved { path, replaced }: Saved) -> PathBuf {
        let note = replaced.map(|kind| format!("Replaced the {kind} that was at {}.", path.display()));
        self.own.lock().answer.notes.extend(note);
        path
    }

    /// For what is masked outside the reply: a file, or a search.
    pub fn masker(&self) -> Masker {
        self.call.client.masker(self.options().masks_credentials())
    }

    /// Learns the secrets that the page keeps and has not sent. A reply does this by itself if it shows a word that
    /// could be one; a file, a search and a script's result always need it.
    pub async fn survey(&self) {
        self.survey_as(Survey::Thorough).await;
    }

    pub async fn survey_as(&self, survey: Survey) {
        if self.options().masks_credentials()
            && let Some(page) = self.page()
        {
            tabscope_workspace::survey_secrets(&page, survey).await;
        }
        self.own.lock().surveyed = Some(survey);
    }

    /// Runs `work` with a search for `query`, if there is one, without holding up other calls.
    pub async fn searching<T>(&self, query: Option<&str>, work: impl FnOnce(Option<&Search>) -> T) -> T {
        let Some(query) = query.filter(|query| !query.is_empty()) else { return work(None) };
        self.survey().await;
        let masker = self.masker();
        tokio::task::block_in_place(|| work(Some(&Search::new(&masker, query))))
    }

    /// State that a family keeps for this client, whatever becomes of the browser.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.call.client.slots.get()
    }

    /// Cancelled when the call is over, however it ended. A handler is simply dropped; this is for its threads.
    pub fn cancellation(&self) -> &CancellationToken {
        &self.call.cancellation
    }

    /// Whether the caller can use the tool, so that a hint may name it.
    pub fn offers(&self, tool: &str) -> bool {
        self.registry().find(tool, self.options(), self.caller().all_categories).is_ok()
    }

    pub fn progress(&self, done: f64, total: Option<f64>, message: impl Into<String>) {
        let (message, mut last) = (message.into(), self.call.last_progress.lock());
        *last = (done.max(last.0 + 0.001), total);
        self.caller()
            .progress
            .iter()
            .for_each(|report| report(Progress { done: last.0, total, message: message.clone() }));
    }

    /// Some clients give up on a call that is silent.
    pub(crate) fn keep_alive(&self, elapsed: Duration) {
        let total = self.call.last_progress.lock().1;
        self.progress(0.0, total, format!("Still working after {} s", elapsed.as_secs()));
    }

    /// Adds a line to the reply's message.
    pub fn say(&self, line: impl Into<Untrusted>) {
        self.own.lock().answer.reply.message.line(line);
    }

    /// Adds fenced text to the reply's message.
    pub fn say_block(&self, language: &'static str, text: Untrusted) {
        self.own.lock().answer.reply.message.block(language, text);
    }

    pub fn add(&self, section: impl Section) {
        let part = self.part(&section);
        self.own.lock().answer.reply.sections.push(part);
    }

    pub(crate) fn part(&self, section: &impl Section) -> Part {
        Part::of(section, self.options().list_format(), !self.caller().text_only)
    }

    pub fn add_image(&self, mime_type: &str, bytes: &[u8]) {
        self.own
            .lock()
            .answer
            .images
            .push(Image { mime_type: mime_type.into(), base64: BASE64_STANDARD.encode(bytes) });
    }

    /// How many bytes of rows one page of a list may have.
    pub fn room(&self) -> usize {
        self.options().reply_cap() * 4 / 5 / if self.is_step { 2 } else { 1 }
    }

    /// The page whose state and effects the reply tells. A tool on a page has it set already.
    pub fn set_page(&self, page: &Arc<Page>) {
        let files = self.files();
        Sources::of(page).read_files_with(move |path| files.read_source_map(path));
        self.own.lock().page = Some(page.clone());
    }

    pub fn page(&self) -> Option<Arc<Page>> {
        self.own.lock().page.clone()
    }

    pub(crate) fn page_of_steps(&self) -> Option<Arc<Page>> {
        self.own.lock().page_of_steps.clone().filter(|page| !page.has_ended())
    }

    pub(crate) fn set_tool(&self, tool: &'static Tool, label: Untrusted, may_overwrite: bool) {
        let mut own = self.own.lock();
        (own.tool, own.label, own.may_overwrite) = (Some(tool), label, may_overwrite);
    }

    pub(crate) fn registry(&self) -> &'static Registry {
        self.call.registry
    }

    pub(crate) fn client(&self) -> &Client {
        &self.call.client
    }

    pub(crate) fn tool(&self) -> Option<&'static Tool> {
        self.own.lock().tool
    }

    pub(crate) fn deadline(&self) -> &Deadline {
        &self.deadline
    }

    pub(crate) fn label(&self) -> Untrusted {
        self.own.lock().label.clone()
    }

    /// Waits for the calls before this one on the page, and leaves any other page's lane. The ticket is given up once
    /// the call has its place.
    pub(crate) async fn take_turn(&self, page: &Arc<Page>, ticket: Option<Ticket>) -> Result {
        if !self.holds(page) {
            let turn = Arc::new(page.lane().join());
            *self.call.turn.lock() = Some((page.clone(), turn.clone()));
            drop(ticket);
            if self.deadline.excluding(tokio::time::timeout(QUEUE_TIMEOUT, turn.reached())).await.is_err() {
                self.leave_lane();
                let cause =
                    format!("Earlier calls on page {} are still running, so this one was not begun.", page.id());
                return Err(Failure::new(cause).next("Cancel them, or wait for their replies."));
            }
        }
        self.claim_actions(page);
        Ok(())
    }

    pub(crate) fn leave_lane(&self) {
        self.call.turn.lock().take();
    }

    pub(crate) fn holds(&self, page: &Arc<Page>) -> bool {
        self.call.turn.lock().as_ref().is_some_and(|(held, _)| Arc::ptr_eq(held, page))
    }

    /// The page's actions from now on are this call's.
    pub(crate) fn claim_actions(&self, page: &Arc<Page>) {
        self.own.lock().first_action = Some((page.clone(), journal::next_action(page)));
    }

    pub(crate) fn first_action(&self, page: &Arc<Page>) -> Option<ActionId> {
        self.own.lock().first_action.as_ref().filter(|(own, _)| Arc::ptr_eq(own, page)).map(|(_, action)| *action)
    }

    /// Resolves if the browser is running and gives no sign of life for `silence`.
    pub(crate) async fn browser_silence(&self, silence: Duration) {
        let browser = self.call.client.workspace.as_ref().ok().and_then(Workspace::running_browser);
        match browser {
            Some(browser) if tokio::time::timeout(silence, browser.chrome().ping()).await.is_err() => {}
            _ => std::future::pending().await,
        }
    }

    pub(crate) fn with_answer<T>(&self, change: impl FnOnce(&mut Answer) -> T) -> T {
        change(&mut self.own.lock().answer)
    }

    pub(crate) async fn finish(&self) -> Output {
        let Answer { mut reply, images, failure, .. } = self.with_answer(std::mem::take);
        reply.error = failure.as_ref().map(|failure| failure.text());
        let masker = self.masker();
        let write = || {
            let write = || reply.write(&masker, self.options().reply_cap());
            if reply.size() > MAX_INLINE_BYTES { tokio::task::block_in_place(write) } else { write() }
        };
        let mut written = write();
        let needed = match masker.suspicion_of(&written) {
            Suspicion::None => None,
            Suspicion::Slight => Some(Survey::Quick),
            Suspicion::Strong => Some(Survey::Thorough),
        };
        let surveyed = self.own.lock().surveyed;
        if needed > surveyed
            && let Some(survey) = needed
            && masker.learns_during(self.survey_as(survey)).await
        {
            written = write();
        }
        masker.note_shown(&written);
        let (is_error, error_kind) = (failure.is_some(), failure.map(|failure| failure.kind).unwrap_or_default());
        Output { text: written.text, images, structured: written.structured, is_error, error_kind }
    }
}

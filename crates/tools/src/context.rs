//! What a handler works with: its options, pages, files, and the reply that it fills.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::*;
use parking_lot::Mutex;
use tabscope_browser::{Page, Workspace};
use tokio_util::sync::CancellationToken;

use crate::failure::{Failure, FailureKind, Result};
use crate::files::Files;
use crate::reply::{self, Image, Output, Reply, Section};
use crate::tool::Tool;
use crate::{Caller, Options, Progress, Toolbox};

#[derive(Clone)]
pub struct Cx {
    call: Arc<Shared>,
    own: Arc<Mutex<Own>>,
    is_step: bool,
}

/// Common to a call and its steps.
struct Shared {
    toolbox: Arc<Toolbox>,
    options: Arc<Options>,
    caller: Caller,
    cancellation: CancellationToken,
    last_progress: Mutex<(f64, Option<f64>)>,
}

#[derive(Default)]
struct Own {
    tool: Option<&'static Tool>,
    page: Option<Arc<Page>>,
    /// The page that a step means when it names none.
    page_of_steps: Option<Arc<Page>>,
    /// The pages whose lanes this call, or the one that it is a step of, is at the front of.
    held: Vec<Arc<Page>>,
    reply: Reply,
}

impl Cx {
    pub(crate) fn new(
        toolbox: Arc<Toolbox>,
        options: Arc<Options>,
        caller: Caller,
        cancellation: CancellationToken,
    ) -> Self {
        let call = Arc::new(Shared { toolbox, options, caller, cancellation, last_progress: Mutex::default() });
        Self { call, own: Arc::default(), is_step: false }
    }

    /// A context for one step of this call, with a reply of its own.
    pub(crate) fn for_step(&self, page: Option<Arc<Page>>) -> Self {
        let own = Own { page_of_steps: page, held: self.own.lock().held.clone(), ..Own::default() };
        Self { call: self.call.clone(), own: Arc::new(Mutex::new(own)), is_step: true }
    }

    /// A step leaves out what its call will say once at the end.
    pub fn is_step(&self) -> bool {
        self.is_step
    }

    pub fn options(&self) -> &Options {
        &self.call.options
    }

    pub(crate) fn caller(&self) -> &Caller {
        &self.call.caller
    }

    /// The caller's pages, with the browser started.
    pub async fn workspace(&self) -> Result<&Workspace> {
        let workspace = self.call.toolbox.workspace.as_ref().map_err(Failure::clone)?;
        workspace.browser().await?;
        Ok(workspace)
    }

    pub fn files(&self) -> Files {
        Files::new(self.options(), self.caller(), self.call.toolbox.scratch.clone())
    }

    /// State that a family keeps for this client, whatever becomes of the browser.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.call.toolbox.slots.get()
    }

    /// Cancelled when the call is over, however it ended. A handler is simply dropped; this is for its threads.
    pub fn cancellation(&self) -> &CancellationToken {
        &self.call.cancellation
    }

    /// Whether the caller can use the tool, so that a hint may name it.
    pub fn offers(&self, tool: &str) -> bool {
        crate::families::find(tool, self.options(), self.caller().all_categories).is_ok()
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
    pub fn say(&self, line: impl std::fmt::Display) {
        self.own.lock().reply.message.line(line);
    }

    /// Adds fenced text to the reply's message.
    pub fn say_block(&self, language: &str, text: &str) {
        self.own.lock().reply.message.block(language, text);
    }

    pub fn add(&self, section: impl Section) {
        let rendered = reply::Rendered::of(&section, self);
        self.own.lock().reply.sections.push(rendered);
    }

    pub fn add_image(&self, mime_type: &str, bytes: &[u8]) {
        self.own.lock().reply.images.push(Image { mime_type: mime_type.into(), base64: BASE64_STANDARD.encode(bytes) });
    }

    /// How many bytes of rows one page of a list may have.
    pub fn room(&self) -> usize {
        reply::cap(self.options()) * 4 / 5 / if self.is_step { 2 } else { 1 }
    }

    /// The page whose state and effects the reply tells. A tool on a page has it set already.
    pub fn set_page(&self, page: &Arc<Page>) {
        let files = self.files();
        page.read_files_with(move |path| Box::pin(files.clone().read_source_map(path)));
        self.own.lock().page = Some(page.clone());
    }

    pub fn page(&self) -> Option<Arc<Page>> {
        self.own.lock().page.clone()
    }

    pub(crate) fn page_of_steps(&self) -> Option<Arc<Page>> {
        self.own.lock().page_of_steps.clone().filter(|page| !page.has_ended())
    }

    pub(crate) fn set_tool(&self, tool: &'static Tool) {
        self.own.lock().tool = Some(tool);
    }

    pub(crate) fn hold(&self, page: &Arc<Page>) {
        self.own.lock().held.push(page.clone());
    }

    pub(crate) fn holds(&self, page: &Arc<Page>) -> bool {
        self.own.lock().held.iter().any(|held| Arc::ptr_eq(held, page))
    }

    pub(crate) fn with_reply<T>(&self, change: impl FnOnce(&mut Reply) -> T) -> T {
        change(&mut self.own.lock().reply)
    }

    /// Adds what every reply tells: notices, the page's state, its effects, and the failure if there is one.
    pub(crate) async fn conclude(&self, outcome: Result) {
        let tool = self.own.lock().tool;
        let page = self.page();
        let mut reply = self.with_reply(std::mem::take);
        if let Err(failure) = outcome {
            reply.error_kind = failure.kind();
            reply.error = Some(failure.render(self, page.as_ref()).await);
        }
        // A wait never holds what the person typed, which effects could. The page's next reply tells them.
        let is_explained_by_status = reply.error.is_some() && reply.error_kind != FailureKind::ElementLost;
        if is_explained_by_status || tool.is_some_and(|tool| !tool.bare) {
            reply::add_status(&mut reply, self, self.call.toolbox.workspace.as_ref().ok(), page.as_ref()).await;
        }
        self.with_reply(|own| *own = reply);
    }

    pub(crate) fn finish(&self) -> Output {
        self.with_reply(std::mem::take).into_output(self.options())
    }
}

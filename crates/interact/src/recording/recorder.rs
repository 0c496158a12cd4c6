//! Records what a person does in a page, across its navigations and frames.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabscope_cdp::page::{FrameNavigated, JavascriptDialogClosed, JavascriptDialogOpening};
use tabscope_cdp::runtime::{AddBinding, BindingCalled};
use tabscope_cdp::{Event, Session};
use tabscope_chrome::Subscription;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::snapshot::{self, Depth};
use tabscope_page::world::{self, WORLD_NAME};
use tabscope_page::{Frame, Page, frames, loading};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::history::History;
use super::log::{Log, Report};
use super::step::{Entry, RecordedStep, UserInput};

const BINDING: &str = "tabscopeRecorder";
/// How often the page is read, for what a step causes.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

struct Shared {
    page: Arc<Page>,
    log: Mutex<Log>,
    history: Mutex<History>,
    /// The message of the dialog that is open, if that asks for text.
    prompt: Mutex<Option<Untrusted>>,
    has_new_document: Notify,
}

/// Ends when dropped.
pub struct Recording {
    shared: Arc<Shared>,
    task: JoinHandle<()>,
    _listener: Subscription,
}

impl Recording {
    /// The pages' scripts stop by themselves after `lifetime`. No more than `max_steps` are kept.
    pub async fn start(page: &Arc<Page>, lifetime: Duration, max_steps: usize) -> Self {
        let shared = Arc::new(Shared {
            page: page.clone(),
            log: Mutex::new(Log::new(page, max_steps)),
            history: Mutex::new(History::new(page)),
            prompt: Mutex::default(),
            has_new_document: Notify::new(),
        });
        let heard = shared.clone();
        let _listener = page.listen(move |session, event| _ = heard.hear(session, event));
        let mut armed = HashSet::new();
        shared.arm(&mut armed, lifetime).await;
        shared.look().await;
        let following = shared.clone();
        let task = tokio::spawn(async move {
            loop {
                let _ = timeout(LOOK_INTERVAL, following.has_new_document.notified()).await;
                following.arm(&mut armed, lifetime).await;
                following.look().await;
            }
        });
        Self { shared, task, _listener }
    }

    /// How many things the person has done.
    pub fn count(&self) -> usize {
        self.shared.log.lock().count()
    }

    pub fn is_full(&self) -> bool {
        self.shared.log.lock().is_full()
    }

    /// So far. The first opens the page.
    pub async fn steps(&self) -> Vec<RecordedStep> {
        self.shared.look().await;
        self.shared.log.lock().steps(&self.shared.page)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.task.abort();
        let page = &self.shared.page;
        page.frames().iter().for_each(|frame| world::tell(page, frame, js::stop_recorder()));
    }
}

impl Shared {
    async fn arm(&self, armed: &mut HashSet<u64>, lifetime: Duration) {
        let page = &self.page;
        let arm = |frame: Frame| async move {
            frame
                .session
                .call(AddBinding { name: BINDING.into(), execution_context_name: Some(WORLD_NAME.into()) })
                .await?;
            world::call::<()>(page, &frame, js::start_recorder(BINDING, lifetime.as_millis() as u64)).await
        };
        let frames = frames::readable(page);
        armed.retain(|document| frames.iter().any(|frame| frame.document == *document));
        let new: Vec<_> = frames.into_iter().filter(|frame| !armed.contains(&frame.document)).collect();
        let outcomes = join_all(new.iter().map(|frame| timeout(FRAME_TIMEOUT, arm(frame.clone())))).await;
        armed.extend(
            new.iter().zip(outcomes).filter(|(_, it)| matches!(it, Ok(Ok(())))).map(|(frame, _)| frame.document),
        );
    }

    async fn look(&self) {
        let page = &self.page;
        if page.dialog().is_some() || page.pending_navigation().is_some() {
            return;
        }
        let reports = self.log.lock().reports;
        let outline =
            loading::unless_leaving(page, timeout(FRAME_TIMEOUT * 2, snapshot::look(page, Depth::Quick))).await;
        // An outline that a report has overtaken would undo its changes.
        if let (Some(Ok(Ok(outline))), mut log) = (outline, self.log.lock())
            && log.reports == reports
        {
            log.see(outline);
        }
    }

    fn hear(&self, session: &Session, event: Event) -> Option<()> {
        let page = &self.page;
        let since_last_step = self.log.lock().since_last_step();
        let navigation = self.history.lock().hear(page, event, since_last_step);
        navigation.into_iter().for_each(|input| self.log.lock().add(page, input));
        match event.method {
            BindingCalled::METHOD => {
                let called = event.parse::<BindingCalled>().filter(|called| called.name == BINDING)?;
                let is_sender = |frame: &Frame| {
                    frame.session == *session
                        && world::entered(page, frame).is_some_and(|it| it.id == called.execution_context_id)
                };
                let (frame, report) =
                    (page.frames().into_iter().find(is_sender)?, serde_json::from_str::<Report>(&called.payload).ok()?);
                self.log.lock().hear(page, &frame, report);
            }
            FrameNavigated::METHOD => self.has_new_document.notify_one(),
            JavascriptDialogOpening::METHOD => {
                let dialog = event.parse::<JavascriptDialogOpening>()?;
                *self.prompt.lock() = (dialog.kind == "prompt").then(|| dialog.message.into());
            }
            JavascriptDialogClosed::METHOD => {
                let JavascriptDialogClosed { result, user_input } = event.parse()?;
                let label = self.prompt.lock().take().filter(|_| result);
                let text = label.map(|label| Entry { value: user_input.into(), label, is_secret: false });
                self.log.lock().add(page, UserInput::Answer { accepted: result, text });
            }
            _ => {}
        }
        None
    }
}

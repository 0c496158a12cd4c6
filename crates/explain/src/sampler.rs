//! Learns of the app's code through V8's counters and through pauses. Dropping it ends both.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use tabscope_cdp::Event;
use tabscope_cdp::debugger::{SetBlackboxPatterns, SetPauseOnExceptions};
use tabscope_cdp::profiler::ScriptCoverage;
use tabscope_cdp::runtime::RemoteObject;
use tabscope_chrome::Subscription;
use tabscope_profiling::Counters;
use tabscope_scripts::debuggers::{self, Pauses};
use tabscope_source::FileLine;
use tokio::sync::mpsc;

use crate::lines::{Lines, UnboundLine};
use crate::notes::{Heard, Observation};
use crate::pauses::{self, Log, Pause};
use crate::remote::Remote;

pub(crate) struct Sampler {
    remote: Arc<Remote>,
    log: Arc<Mutex<Log>>,
    lines: Vec<FileLine>,
    counters: Counters,
    pause_handler: tokio::task::AbortHandle,
    _listener: Subscription,
    _pauses: Pauses,
}

#[derive(Default)]
pub(crate) struct Sampled {
    /// Of the lines of `at`.
    pub runs: Vec<Observation>,
    pub has_stopped_exceptions: bool,
    pub has_stopped_hits: bool,
}

impl Sampler {
    /// Exceptions, and the variables of updates, go to `heard`.
    pub async fn start(
        remote: &Arc<Remote>,
        heard: &Arc<Mutex<Heard>>,
        lines: Vec<FileLine>,
    ) -> tabscope_page::Result<Self> {
        let (page, own, log) = (&remote.page, remote.session.clone(), Arc::<Mutex<Log>>::default());
        let (sender, pauses) = mpsc::unbounded_channel();
        let _listener = page.listen(move |session, event| {
            if *session == own
                && let Some(paused) = event.parse()
            {
                let _ = sender.send(Pause { paused, this: this_of(event).unwrap_or_default() });
            }
        });
        let counters = Counters::of_calls(page).await?;
        let _pauses = debuggers::allow_pauses(page, &remote.session).await;
        let handling = pauses::handle_all(remote.clone(), log.clone(), heard.clone(), pauses);
        let pause_handler = tokio::spawn(handling).abort_handle();
        Ok(Self { remote: remote.clone(), log, lines, counters, pause_handler, _listener, _pauses })
    }

    /// Gives the lines of `at` that this step cannot stop at.
    pub async fn begin_step(&self) -> Vec<UnboundLine> {
        // The earlier breakpoints must go first, since a place takes only one.
        self.log.lock().lines = Lines::default();
        let (lines, unbound) = Lines::bind(&self.remote, &self.lines).await;
        self.log.lock().lines = lines;
        self.remote.session.call(SetPauseOnExceptions { state: "all" }).ignore();
        unbound
    }

    /// Those since the last call. The command is sent at once.
    pub fn take_counts(&self) -> impl Future<Output = Result<Vec<ScriptCoverage>, tabscope_cdp::Error>> + use<> {
        self.counters.take()
    }

    /// What the pauses have come to since the last call.
    pub fn end_step(&self) -> Sampled {
        let mut log = self.log.lock();
        let Log { mut lines, has_stopped_exceptions, .. } = std::mem::take(&mut *log);
        let (runs, has_stopped_hits) = lines.take_runs();
        log.lines = lines;
        Sampled { runs, has_stopped_exceptions, has_stopped_hits }
    }
}

/// The `this` of the innermost frame of a pause.
fn this_of(event: Event) -> Option<RemoteObject> {
    #[derive(Deserialize)]
    struct Frame {
        this: RemoteObject,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Frames {
        call_frames: Vec<Frame>,
    }
    Some(serde_json::from_str::<Frames>(event.params).ok()?.call_frames.into_iter().next()?.this)
}

impl Drop for Sampler {
    fn drop(&mut self) {
        self.pause_handler.abort();
        self.log.lock().lines = Lines::default();
        self.remote.session.call(SetBlackboxPatterns { patterns: Vec::new() }).ignore();
    }
}

//! Reads the variables at each pause, and resumes. Pauses are few and short.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_cdp::debugger::{
    Paused, PausedFrame, RemoveBreakpoint, Resume, SetBlackboxPatterns, SetPauseOnExceptions,
};
use tabscope_cdp::runtime::RemoteObject;
use tabscope_chrome::events::frames_of;
use tabscope_chrome::script;
use tabscope_model::CallFrame;
use tabscope_scripts::is_library;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

use crate::Value;
use crate::notes::{Heard, MAX_FRAMES, Note};
use crate::remote::{Remote, SCRIPT_TIMEOUT};

const MAX_EXCEPTIONS: usize = 40;
const MAX_IDLE_THROWS: usize = 3;
pub(crate) const MAX_HITS: usize = 3;
/// Once exceptions have held a step up for this long, no more are followed.
const MAX_EXCEPTION_TIME: Duration = Duration::from_millis(600);
const MAX_PAUSE: Duration = Duration::from_secs(3);
/// How many lines away a variable may be used, to be shown.
const REACH: u32 = 6;
/// React calls a component with no props, only to see where that throws.
const PROBING_FUNCTION: &str = "DetermineComponentFrameRoot";

/// What has been heard in one step.
#[derive(Default)]
pub(crate) struct Log {
    pub heard: Vec<Heard>,
    /// Read in a pause of our probes, for the note that follows it.
    pub next_variables: Vec<Value>,
    /// The breakpoints of `at`, each with how often it was hit.
    pub hits: HashMap<String, usize>,
    pub has_stopped_exceptions: bool,
    exceptions: usize,
    exception_time: Duration,
    thrown_at: HashSet<CallFrame>,
}

pub(crate) async fn attend(remote: Arc<Remote>, log: Arc<Mutex<Log>>, mut pauses: mpsc::UnboundedReceiver<Paused>) {
    let mut libraries = QuietLibraries::default();
    while let Some(paused) = pauses.recv().await {
        let (began, is_exception) = (Instant::now(), is_exception(&paused));
        let thrower = paused.call_frames.first().map(|frame| frame.location.script_id.clone());
        let is_told = timeout(MAX_PAUSE, read(&remote, &log, paused)).await.is_ok_and(|told| told.is_some());
        if let Some(script_id) = thrower.filter(|_| is_exception && !is_told) {
            libraries.count(&remote, script_id).await;
        }
        let mut log = log.lock();
        if is_exception {
            (log.exceptions, log.exception_time) = (log.exceptions + 1, log.exception_time + began.elapsed());
            // The first may have had to wait for a source map.
            if log.exceptions >= MAX_EXCEPTIONS || log.exceptions > 5 && log.exception_time > MAX_EXCEPTION_TIME {
                log.has_stopped_exceptions = true;
                remote.session.call(SetPauseOnExceptions { state: "none" }).ignore();
            }
        }
        remote.session.call(Resume {}).ignore();
    }
}

/// The scripts of libraries that keep throwing for themselves, at which the debugger no longer stops.
#[derive(Default)]
struct QuietLibraries {
    throws: HashMap<String, usize>,
    patterns: Vec<String>,
}

impl QuietLibraries {
    async fn count(&mut self, remote: &Remote, script_id: String) -> Option<()> {
        let throws = self.throws.entry(script_id.clone()).or_default();
        *throws += 1;
        (*throws == MAX_IDLE_THROWS).then_some(())?;
        let url = remote.script_urls().remove(&script_id)?;
        let frame = [CallFrame { script_id, ..CallFrame::of("", &url, i64::from(u32::MAX), 0) }];
        (is_library(&url)
            || tabscope_scripts::scripts_of(&remote.page, &frame, SCRIPT_TIMEOUT).await.pop()??.is_library())
        .then_some(())?;
        self.patterns.push(url.replace(|it: char| !it.is_alphanumeric(), "."));
        remote.session.call(SetBlackboxPatterns { patterns: self.patterns.clone() }).ignore();
        Some(())
    }
}

fn is_exception(paused: &Paused) -> bool {
    matches!(paused.reason.as_str(), "exception" | "promiseRejection")
}

/// Gives whether it has added to what was heard.
async fn read(remote: &Remote, log: &Mutex<Log>, paused: Paused) -> Option<()> {
    let urls = remote.script_urls();
    let frame_of = |PausedFrame { function_name, location: at, .. }: &PausedFrame| {
        let url = urls.get(&at.script_id).cloned().unwrap_or_default();
        CallFrame {
            script_id: at.script_id.clone(),
            ..CallFrame::of(function_name, url, at.line_number, at.column_number)
        }
    };
    let mut frames: Vec<_> = paused.call_frames.iter().take(MAX_FRAMES).map(frame_of).collect();
    let note = if is_exception(&paused) {
        let thrown: RemoteObject = serde_json::from_value(paused.data.clone()).unwrap_or_default();
        let is_probing = paused.call_frames.iter().any(|frame| frame.function_name.contains(PROBING_FUNCTION));
        // A component suspends by throwing a promise.
        (!is_probing && thrown.subtype.as_deref() != Some("promise") && frames.first()?.has_url()).then_some(())?;
        Some(Note::Thrown {
            text: script::text_of(&thrown),
            is_uncaught: paused.reason == "exception" && paused.data["uncaught"] == true,
        })
    } else {
        count_hit(remote, log, &paused).then_some(Note::Reached)
    };
    // Anything else is a `debugger` statement: ours, whose script has no URL, or the page's.
    (note.is_some() || !frames.first()?.has_url()).then_some(())?;
    let own = match note {
        Some(Note::Reached) => 0,
        _ => remote.locate(&frames).await.iter().position(Option::is_some)?,
    };
    let script = tabscope_scripts::scripts_of(&remote.page, &frames[own..=own], SCRIPT_TIMEOUT).await.pop()??;
    let is_thrown = matches!(note, Some(Note::Thrown { .. }));
    // What a library throws, it mostly catches by itself.
    let is_uncaught = paused.data["uncaught"] == true;
    (!is_thrown || own == 0 || is_uncaught || script.is_trying(&frames[own])).then_some(())?;
    let mut variables = Vec::new();
    if !is_thrown || log.lock().thrown_at.insert(frames[own].clone()) {
        let scopes = paused.call_frames[own].scope_chain.iter().filter(|scope| scope.kind != "global");
        let scopes: Vec<_> = scopes.filter_map(|scope| scope.object.object_id.as_deref()).collect();
        let mut wanted = script.variables_near(&frames[own], if note.is_some() { REACH } else { 0 }, None);
        // Of those that the line itself does not use, only the function's own are of interest.
        let locals = paused.call_frames[own]
            .scope_chain
            .iter()
            .take_while(|it| matches!(&*it.kind, "block" | "catch" | "local"));
        let (near, far) = scopes.split_at(locals.count().min(scopes.len()));
        let (near, far) = tokio::join!(remote.in_scopes(near.iter().copied()), remote.in_scopes(far.iter().copied()));
        wanted.retain(|it| {
            !it.name.starts_with(['_', '$']) && (it.distance == 0 || near.iter().any(|(name, _)| *name == it.generated))
        });
        variables = remote.show(scopes.first()?, &[near, far].concat(), &wanted).await;
    }
    let Some(what) = note else {
        log.lock().next_variables = variables;
        return None;
    };
    let step = paused.async_stack_trace.as_ref().map(|it| it.description.clone().unwrap_or_default());
    let mut parents = paused.async_stack_trace.map(|trace| frames_of(trace, MAX_FRAMES)).unwrap_or_default();
    parents.iter_mut().take(1).for_each(|first| first.async_step = step.clone());
    frames.append(&mut parents);
    log.lock().heard.push(Heard { what, frames, variables });
    Some(())
}

/// Gives whether the pause is at a line of `at`.
fn count_hit(remote: &Remote, log: &Mutex<Log>, paused: &Paused) -> bool {
    let mut log = log.lock();
    let Some((id, hits)) = log.hits.iter_mut().find(|(id, _)| paused.hit_breakpoints.contains(id)) else {
        return false;
    };
    *hits += 1;
    if *hits >= MAX_HITS {
        remote.session.call(RemoveBreakpoint { breakpoint_id: id.clone() }).ignore();
    }
    true
}

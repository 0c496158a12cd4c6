//! Reads the variables at each pause, and resumes. Pauses are few and short.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_cdp::debugger::{Paused, PausedFrame, Resume, SetBlackboxPatterns, SetPauseOnExceptions};
use tabscope_cdp::runtime::{RemoteObject, StackTrace};
use tabscope_chrome::events::frames_of;
use tabscope_chrome::script;
use tabscope_model::CallFrame;
use tabscope_page::journal;
use tabscope_source::{Position, Reach, Script, is_library};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

use crate::Value;
use crate::lines::{Lines, REACH};
use crate::notes::{Heard, MAX_FRAMES, Note, Observation};
use crate::peek::Peek;
use crate::remote::Remote;

const MAX_EXCEPTIONS: usize = 40;
const MAX_IDLE_THROWS: usize = 3;
/// Once exceptions have held a step up for this long, no more are followed.
const MAX_EXCEPTION_TIME: Duration = Duration::from_millis(600);
const MAX_PAUSE: Duration = Duration::from_secs(3);
/// React calls a component with no props, only to see where that throws.
const PROBING_FUNCTIONS: [&str; 3] =
    ["DetermineComponentFrameRoot", "describeNativeComponentFrame", "describeBuiltInComponentFrame"];

pub(crate) struct Pause {
    pub paused: Paused,
    /// That of the innermost frame.
    pub this: RemoteObject,
}

/// What the pauses of one step have come to.
#[derive(Default)]
pub(crate) struct Log {
    pub lines: Lines,
    pub has_stopped_exceptions: bool,
    exceptions: usize,
    exception_time: Duration,
    thrown_at: HashSet<CallFrame>,
}

pub(crate) async fn handle_all(
    remote: Arc<Remote>,
    log: Arc<Mutex<Log>>,
    heard: Arc<Mutex<Heard>>,
    mut pauses: mpsc::UnboundedReceiver<Pause>,
) {
    let mut libraries = QuietLibraries::default();
    while let Some(Pause { paused, this }) = pauses.recv().await {
        if !is_exception(&paused) && !paused.hit_breakpoints.is_empty() {
            let _ = timeout(MAX_PAUSE, read_lines(&remote, &log, paused, this)).await;
            remote.session.call(Resume {}).ignore();
            continue;
        }
        let (began, is_exception) = (Instant::now(), is_exception(&paused));
        let thrower = paused.call_frames.first().map(|frame| frame.location.script_id.clone());
        let is_told = timeout(MAX_PAUSE, read(&remote, &log, &heard, paused)).await.is_ok_and(|told| told.is_some());
        if is_exception
            && !is_told
            && let Some(script_id) = thrower
        {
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
    async fn count(&mut self, remote: &Remote, script_id: String) {
        let throws = self.throws.entry(script_id.clone()).or_default();
        *throws += 1;
        if *throws != MAX_IDLE_THROWS {
            return;
        }
        let Some(url) = remote.url_of(&script_id) else { return };
        let frame = Position::END.frame("", &url, &script_id);
        if is_library(&url) || remote.script_of(&frame).await.is_some_and(|script| script.is_library()) {
            self.patterns.push(url.replace(|it: char| !it.is_alphanumeric(), "."));
            remote.session.call(SetBlackboxPatterns { patterns: self.patterns.clone() }).ignore();
        }
    }
}

fn is_exception(paused: &Paused) -> bool {
    matches!(paused.reason.as_str(), "exception" | "promiseRejection")
}

fn call_frames_of(remote: &Remote, paused: &Paused) -> Vec<CallFrame> {
    let frame_of = |PausedFrame { function_name, location: at, .. }: &PausedFrame| {
        let url = remote.url_of(&at.script_id).unwrap_or_default();
        CallFrame {
            script_id: at.script_id.clone(),
            ..CallFrame::of(function_name, url, at.line_number, at.column_number)
        }
    };
    paused.call_frames.iter().take(MAX_FRAMES).map(frame_of).collect()
}

fn with_parents(mut frames: Vec<CallFrame>, parent: Option<StackTrace>) -> Vec<CallFrame> {
    let Some(parent) = parent else { return frames };
    let (first, step) = (frames.len(), parent.description.clone().unwrap_or_default());
    frames.extend(frames_of(parent, MAX_FRAMES));
    if let Some(frame) = frames.get_mut(first) {
        frame.async_step = Some(step);
    }
    frames
}

/// At a breakpoint, which may be that of several lines of `at`.
async fn read_lines(remote: &Remote, log: &Mutex<Log>, mut paused: Paused, this: RemoteObject) -> Option<()> {
    let (began, time) = (Instant::now(), journal::now(&remote.page));
    let frames = with_parents(call_frames_of(remote, &paused), paused.async_stack_trace.take());
    let hits = log.lock().lines.hits(&paused.hit_breakpoints);
    let mut peek = Peek::new(remote, paused.call_frames.first()?, this);
    for hit in hits {
        let readings = peek.readings(&hit.operands).await;
        log.lock().lines.add(&hit, time, frames.clone(), readings);
    }
    log.lock().lines.spend(began.elapsed());
    Some(())
}

/// At an exception or a `debugger` statement. `None` unless it has added an observation.
async fn read(remote: &Remote, log: &Mutex<Log>, heard: &Mutex<Heard>, paused: Paused) -> Option<()> {
    let (time, frames) = (journal::now(&remote.page), call_frames_of(remote, &paused));
    // Our scripts have no URL here.
    let is_in_our_script = !frames.first()?.has_url();
    let note = match (is_exception(&paused), is_in_our_script) {
        (true, false) => Some(thrown_note(&paused)?),
        // Our probes are about to tell of an update.
        (false, true) => None,
        _ => return None,
    };
    let own = remote.locate(&frames).await.iter().position(Option::is_some)?;
    let (script, position) = (remote.script_of(&frames[own]).await?, Position::of_frame(&frames[own]));
    let Some(note) = note else {
        let variables = variables_at(remote, &paused.call_frames[own], &script, position, Reach::Lines(0)).await?;
        heard.lock().next_variables = variables;
        return None;
    };
    // What a library throws, it mostly catches by itself.
    if own > 0 && paused.data["uncaught"] != true && !script.is_caught_at(position) {
        return None;
    }
    let mut variables = Vec::new();
    if log.lock().thrown_at.insert(frames[own].clone()) {
        variables = variables_at(remote, &paused.call_frames[own], &script, position, Reach::Lines(REACH)).await?;
    }
    let frames = with_parents(frames, paused.async_stack_trace);
    heard.lock().observations.push(Observation { time, note, frames, variables });
    Some(())
}

/// `None` for what React throws, or has thrown, to steer itself.
fn thrown_note(paused: &Paused) -> Option<Note> {
    let thrown: RemoteObject = serde_json::from_value(paused.data.clone()).unwrap_or_default();
    let is_probing = |frame: &PausedFrame| PROBING_FUNCTIONS.iter().any(|name| frame.function_name.contains(name));
    // A component suspends by throwing a promise.
    if paused.call_frames.iter().any(is_probing) || thrown.subtype.as_deref() == Some("promise") {
        return None;
    }
    let is_uncaught = paused.reason == "exception" && paused.data["uncaught"] == true;
    Some(Note::Thrown { text: script::text_of(&thrown), is_uncaught })
}

async fn variables_at(
    remote: &Remote,
    frame: &PausedFrame,
    script: &Script,
    position: Position,
    reach: Reach,
) -> Option<Vec<Value>> {
    let scopes = frame.scope_chain.iter().filter(|scope| scope.kind != "global");
    let scopes: Vec<_> = scopes.filter_map(|scope| scope.object.object_id.as_deref()).collect();
    let locals = frame.scope_chain.iter().take_while(|it| matches!(&*it.kind, "block" | "catch" | "local")).count();
    let (local, outer) = scopes.split_at(locals.min(scopes.len()));
    let (local, outer) = tokio::join!(remote.in_scopes(local.iter().copied()), remote.in_scopes(outer.iter().copied()));
    let mut wanted = script.variables_near(position, reach);
    // Of those that the line itself does not use, only the function's own are of interest.
    wanted.retain(|it| it.distance == 0 || local.iter().any(|(name, _)| *name == it.generated));
    Some(remote.show(scopes.first()?, &[local, outer].concat(), &wanted).await)
}

//! The one owner of each session's debugger. It is on while anyone holds a lease, and never leaves the page paused.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::debugger::{
    Disable, Enable, Paused, Resume, ScriptFailedToParse, ScriptParsed, SetBreakpointsActive, SetPauseOnExceptions,
    SetSkipAllPauses,
};
use tabscope_cdp::runtime::ExecutionContextsCleared;
use tabscope_cdp::{Event, Session};
use tabscope_page::{Page, pauses};

use crate::async_stacks;

const MAX_SCRIPTS: usize = 10_000;

/// By session id.
#[derive(Default)]
struct Debuggers(Mutex<HashMap<String, Debugger>>);

struct Debugger {
    session: Session,
    leases: usize,
    /// How many users need breakpoints. Without any, they cost the page nothing.
    activations: usize,
    /// Someone looks at pauses, and ends them.
    allows_pauses: bool,

    /// Those with a URL that it has announced, oldest first.
    scripts: Vec<Arc<ScriptParsed>>,
    restore_async_stacks: Box<dyn Fn() + Send + Sync>,
}

/// Keeps a session's debugger on.
pub struct DebuggerLease(Arc<Debuggers>, Session);

/// Keeps the breakpoints of a session's debugger in force.
pub struct ActiveBreakpoints(Arc<Debuggers>, Session);

/// Lets a session's debugger pause. Its holder must resume each pause, and dropping it resumes the last.
pub struct Pauses {
    _breakpoints: ActiveBreakpoints,
    lease: DebuggerLease,
    _expected: Box<dyn Send + Sync>,
}

pub async fn allow_pauses(page: &Arc<Page>, session: &Session) -> Pauses {
    let lease = enable(page, session).await;
    let _expected = Box::new(pauses::expect(page, session));
    lease.set_pauses(true);
    Pauses { _breakpoints: activate_breakpoints(page, session), lease, _expected }
}

/// When this returns, [`parsed_scripts`] has the session's scripts.
pub async fn enable(page: &Page, session: &Session) -> DebuggerLease {
    let debuggers = page.slot::<Debuggers>();
    let enabled = {
        let mut all = debuggers.0.lock();
        let fresh = || Debugger {
            session: session.clone(),
            leases: 0,
            activations: 0,
            allows_pauses: false,

            scripts: Vec::new(),
            restore_async_stacks: Box::new(async_stacks::restorer(page, session)),
        };
        let debugger = all.entry(session.id().to_owned()).or_insert_with(fresh);
        debugger.leases += 1;
        // Before and after, so that no `debugger` statement gets in between.
        let skip = !debugger.allows_pauses;
        session.call(SetSkipAllPauses { skip }).ignore();
        let enabled = session.call(Enable { max_scripts_cache_size: None });
        session.call(SetSkipAllPauses { skip }).ignore();
        session.call(SetBreakpointsActive { active: debugger.activations > 0 }).ignore();
        enabled
    };
    let lease = DebuggerLease(debuggers, session.clone());
    // A session that refuses has no scripts to show, and its users find that out by themselves.
    let _ = enabled.await;
    lease
}

pub(crate) fn activate_breakpoints(page: &Page, session: &Session) -> ActiveBreakpoints {
    let debuggers = page.slot::<Debuggers>();
    if let Some(debugger) = debuggers.0.lock().get_mut(session.id()) {
        debugger.activations += 1;
        session.call(SetBreakpointsActive { active: true }).ignore();
    }
    ActiveBreakpoints(debuggers, session.clone())
}

/// The scripts of every session whose debugger is on.
pub(crate) fn parsed_scripts(page: &Page) -> Vec<(Session, Arc<ScriptParsed>)> {
    let all = page.slot::<Debuggers>();
    let all = all.0.lock();
    all.values().flat_map(|it| it.scripts.iter().map(|script| (it.session.clone(), script.clone()))).collect()
}

/// The scripts of one session. Empty while its debugger is off.
pub fn scripts_in(page: &Page, session: &Session) -> Vec<Arc<ScriptParsed>> {
    parsed_scripts(page).into_iter().filter(|(of, _)| of == session).map(|(_, script)| script).collect()
}

pub(crate) fn on_event(page: &Page, session: &Session, event: Event) -> Option<()> {
    let script = event.parse().or_else(|| event.parse::<ScriptFailedToParse>().map(ScriptParsed::from));
    let debuggers = page.slot::<Debuggers>();
    let mut all = debuggers.0.lock();

    // Chrome forgets to skip pauses when a navigation commits.
    if event.is::<Paused>() && !all.get(session.id()).is_some_and(|it| it.allows_pauses) {
        session.call(SetSkipAllPauses { skip: true }).ignore();
        session.call(Resume {}).ignore();
    }
    let scripts = &mut all.get_mut(session.id())?.scripts;
    scripts.extend(script.filter(|it| !it.url.is_empty() && !it.url.starts_with("tabscope:")).map(Arc::new));
    let excess =
        if event.is::<ExecutionContextsCleared>() { scripts.len() } else { scripts.len().saturating_sub(MAX_SCRIPTS) };
    scripts.drain(..excess);
    None
}

impl DebuggerLease {
    fn set_pauses(&self, allowed: bool) {
        let Self(debuggers, session) = self;
        debuggers.0.lock().get_mut(session.id()).into_iter().for_each(|debugger| debugger.allows_pauses = allowed);
        session.call(SetSkipAllPauses { skip: !allowed }).ignore();
    }
}

impl Drop for Pauses {
    fn drop(&mut self) {
        self.lease.set_pauses(false);
        self.lease.1.call(SetPauseOnExceptions { state: "none" }).ignore();
        self.lease.1.call(Resume {}).ignore();
    }
}

impl Drop for DebuggerLease {
    fn drop(&mut self) {
        let Self(debuggers, session) = self;
        let mut all = debuggers.0.lock();
        let Some(debugger) = all.get_mut(session.id()) else { return };
        debugger.leases -= 1;
        if debugger.leases == 0 {
            session.call(Disable {}).ignore();
            (debugger.restore_async_stacks)();
            all.remove(session.id());
        }
    }
}

impl Drop for ActiveBreakpoints {
    fn drop(&mut self) {
        let Self(debuggers, session) = self;
        if let Some(debugger) = debuggers.0.lock().get_mut(session.id()) {
            debugger.activations = debugger.activations.saturating_sub(1);
            session.call(SetBreakpointsActive { active: debugger.activations > 0 }).ignore();
        }
    }
}

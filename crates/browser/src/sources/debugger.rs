//! The one owner of each session's debugger. It is on while anyone holds a lease, and never leaves the page paused.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::Page;
use crate::cdp::debugger::{
    Disable, Enable, Paused, Resume, Resumed, ScriptFailedToParse, ScriptParsed, SetBreakpointsActive,
    SetPauseOnExceptions, SetSkipAllPauses,
};
use crate::cdp::runtime::ExecutionContextsCleared;
use crate::cdp::{Event, Session};
use crate::page::wrappers::Order;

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
    pauses: u64,
    is_paused: bool,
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
    page: Arc<Page>,
}

impl Page {
    pub async fn allow_pauses(self: &Arc<Self>, session: &Session) -> Pauses {
        let lease = self.debug(session).await;
        self.order_frames(Order::ExpectPauses(true), Some(session));
        lease.set_pauses(true);
        Pauses { _breakpoints: self.activate_breakpoints(session), lease, page: self.clone() }
    }

    /// When this returns, [`Self::parsed_scripts`] has the session's scripts.
    pub async fn debug(&self, session: &Session) -> DebuggerLease {
        let debuggers = self.slot::<Debuggers>();
        let enabled = {
            let mut all = debuggers.0.lock();
            let fresh = || Debugger {
                session: session.clone(),
                leases: 0,
                activations: 0,
                allows_pauses: false,
                pauses: 0,
                is_paused: false,
                scripts: Vec::new(),
                restore_async_stacks: Box::new(self.async_stack_restorer(session)),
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

    /// Whether a pause can lose a notification for good, as the document made its observers before we came.
    pub fn has_unknown_observers(&self) -> bool {
        let state = self.state.lock();
        state.was_open_before && state.record.documents_left() == 0
    }

    /// How often the page has paused. `None` unless it may.
    pub(crate) fn pause_count(&self) -> Option<u64> {
        self.slot::<Debuggers>().0.lock().values().find(|it| it.allows_pauses).map(|it| it.pauses)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.slot::<Debuggers>().0.lock().values().any(|it| it.allows_pauses && it.is_paused)
    }

    pub(crate) fn activate_breakpoints(&self, session: &Session) -> ActiveBreakpoints {
        let debuggers = self.slot::<Debuggers>();
        if let Some(debugger) = debuggers.0.lock().get_mut(session.id()) {
            debugger.activations += 1;
            session.call(SetBreakpointsActive { active: true }).ignore();
        }
        ActiveBreakpoints(debuggers, session.clone())
    }

    /// The scripts of every session whose debugger is on.
    pub(super) fn parsed_scripts(&self) -> Vec<(Session, Arc<ScriptParsed>)> {
        let all = self.slot::<Debuggers>();
        let all = all.0.lock();
        all.values().flat_map(|it| it.scripts.iter().map(|script| (it.session.clone(), script.clone()))).collect()
    }

    /// The scripts of one session. Empty while its debugger is off.
    pub fn scripts_in(&self, session: &Session) -> Vec<Arc<ScriptParsed>> {
        self.parsed_scripts().into_iter().filter(|(of, _)| of == session).map(|(_, script)| script).collect()
    }

    pub(crate) fn on_debugger_event(&self, session: &Session, event: Event) -> Option<()> {
        let script = event.parse().or_else(|| event.parse::<ScriptFailedToParse>().map(ScriptParsed::from));
        let debuggers = self.slot::<Debuggers>();
        let mut all = debuggers.0.lock();
        if event.is::<Paused>() {
            self.order_frames(Order::AfterPause, Some(session));
        }
        // Chrome forgets to skip pauses when a navigation commits.
        if event.is::<Paused>() && !all.get(session.id()).is_some_and(|it| it.allows_pauses) {
            session.call(SetSkipAllPauses { skip: true }).ignore();
            session.call(Resume {}).ignore();
        }
        let Debugger { scripts, pauses, is_paused, .. } = all.get_mut(session.id())?;
        *pauses += u64::from(event.is::<Paused>());
        *is_paused = event.is::<Paused>() || *is_paused && !event.is::<Resumed>();
        scripts.extend(script.filter(|it| !it.url.is_empty() && !it.url.starts_with("tabscope:")).map(Arc::new));
        let excess = if event.is::<ExecutionContextsCleared>() {
            scripts.len()
        } else {
            scripts.len().saturating_sub(MAX_SCRIPTS)
        };
        scripts.drain(..excess);
        None
    }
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
        self.page.order_frames(Order::ExpectPauses(false), Some(&self.lease.1));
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

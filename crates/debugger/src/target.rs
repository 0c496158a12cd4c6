//! The one owner of a target's debugger. Each of its settings slows the target, so it lasts only as long as a lease.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::debugger::{
    Disable, Enable, GetScriptSource, Paused, Resume, ScriptFailedToParse, ScriptParsed, SetBreakpointsActive,
    SetPauseOnExceptions, SetSkipAllPauses,
};
use tabscope_cdp::runtime::{ExecutionContextsCleared, SetAsyncCallStackDepth};
use tabscope_cdp::{Event, Session};
use tabscope_model::is_our_script;
use tabscope_source::Position;

const MAX_SCRIPTS: usize = 10_000;
const MAX_ASYNC_PARENTS: u32 = 8;

/// Make one for a session, and give it each of that session's events. Its clones share their state.
#[derive(Clone)]
pub struct Debugger {
    session: Session,
    /// It stays locked while a setting is sent, so that the last command on the wire fits the leases.
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// One entry for each lease.
    leases: Vec<Setting>,
    /// Those with a URL that V8 has announced, oldest first.
    scripts: VecDeque<Arc<ScriptParsed>>,
}

/// Each of the first three includes those before it.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Enabled,
    Breakpoints,
    Pauses,
    AsyncStacks,
}

/// Keeps a setting of a debugger on until it is dropped.
#[must_use = "the setting ends when this is dropped"]
pub struct Lease {
    debugger: Debugger,
    setting: Setting,
}

impl State {
    fn has(&self, setting: Setting) -> bool {
        self.leases.contains(&setting)
    }

    fn has_breakpoints(&self) -> bool {
        self.has(Setting::Breakpoints) || self.has(Setting::Pauses)
    }

    fn is_enabled(&self) -> bool {
        self.has(Setting::Enabled) || self.has_breakpoints()
    }
}

impl Debugger {
    pub fn new(session: Session) -> Self {
        Self { session, state: Arc::default() }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// When this returns, [`Self::scripts`] has the target's scripts. Nothing can pause the target.
    pub async fn enable(&self) -> Lease {
        self.switch_on(Setting::Enabled).await
    }

    /// As [`Self::enable`], and the conditions of breakpoints are evaluated.
    pub async fn activate_breakpoints(&self) -> Lease {
        self.switch_on(Setting::Breakpoints).await
    }

    /// As [`Self::activate_breakpoints`], and the target may pause. The holder must resume each pause, and dropping the
    /// lease resumes the last.
    pub async fn allow_pauses(&self) -> Lease {
        self.switch_on(Setting::Pauses).await
    }

    /// Recording asynchronous stacks makes every `await` many times slower. It does not need the debugger on.
    pub fn record_async_stacks(&self) -> Lease {
        let mut state = self.state.lock();
        state.leases.push(Setting::AsyncStacks);
        self.send_stack_depth(&state);
        Lease { debugger: self.clone(), setting: Setting::AsyncStacks }
    }

    async fn switch_on(&self, setting: Setting) -> Lease {
        let enabled = {
            let mut state = self.state.lock();
            state.leases.push(setting);
            // Before and after, so that no `debugger` statement gets in between.
            self.session.call(SetSkipAllPauses { skip: !state.has(Setting::Pauses) }).ignore();
            let enabled = self.session.call(Enable { max_scripts_cache_size: None });
            self.send_pausing(&state);
            enabled
        };
        let lease = Lease { debugger: self.clone(), setting };
        // A session that refuses has no scripts to show, and its users find that out by themselves.
        let _ = enabled.await;
        lease
    }

    fn release(&self, setting: Setting) {
        let mut state = self.state.lock();
        if let Some(at) = state.leases.iter().position(|other| *other == setting) {
            state.leases.swap_remove(at);
        }
        if setting == Setting::AsyncStacks {
            if !state.has(setting) {
                self.send_stack_depth(&state);
            }
            return;
        }
        if setting != Setting::Enabled {
            self.send_pausing(&state);
        }
        if setting == Setting::Pauses && !state.has(setting) {
            self.session.call(SetPauseOnExceptions { state: "none" }).ignore();
            self.session.call(Resume {}).ignore();
        }
        if !state.is_enabled() {
            state.scripts = VecDeque::new();
            self.session.call(Disable {}).ignore();
            // Switching the debugger off also ends the recording of stacks.
            if state.has(Setting::AsyncStacks) {
                self.send_stack_depth(&state);
            }
        }
    }

    fn send_pausing(&self, state: &State) {
        self.session.call(SetSkipAllPauses { skip: !state.has(Setting::Pauses) }).ignore();
        self.session.call(SetBreakpointsActive { active: state.has_breakpoints() }).ignore();
    }

    fn send_stack_depth(&self, state: &State) {
        let max_depth = if state.has(Setting::AsyncStacks) { MAX_ASYNC_PARENTS } else { 0 };
        self.session.call(SetAsyncCallStackDepth { max_depth }).ignore();
    }

    /// Takes in an event of its session. It waits for nothing.
    pub fn on_event(&self, event: Event) {
        let script = event.parse().or_else(|| event.parse::<ScriptFailedToParse>().map(ScriptParsed::from));
        let mut state = self.state.lock();
        if let Some(script) = script {
            if state.is_enabled() && !script.url.is_empty() && !is_our_script(&script.url) {
                if state.scripts.len() == MAX_SCRIPTS {
                    state.scripts.pop_front();
                }
                state.scripts.push_back(Arc::new(script));
            }
        } else if event.is::<ExecutionContextsCleared>() {
            state.scripts.clear();
        } else if event.is::<Paused>() && !state.has(Setting::Pauses) {
            // Chrome forgets to skip pauses when a navigation commits.
            self.session.call(SetSkipAllPauses { skip: true }).ignore();
            self.session.call(Resume {}).ignore();
        }
    }

    /// Oldest first, without ours and those that have no URL. Empty while the debugger is off.
    pub fn scripts(&self) -> Vec<Arc<ScriptParsed>> {
        self.state.lock().scripts.iter().cloned().collect()
    }

    /// One of [`Self::scripts`].
    pub fn script(&self, id: &str) -> Option<Arc<ScriptParsed>> {
        self.state.lock().scripts.iter().rfind(|script| script.script_id == id).cloned()
    }

    /// The command is sent at once, whether or not it is awaited. Needs the debugger on.
    pub fn text_of(&self, script: &ScriptParsed) -> impl Future<Output = Option<String>> + use<> {
        let source = self.session.call(GetScriptSource { script_id: script.script_id.clone() });
        async { Some(source.await.ok()?.script_source) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.debugger.release(self.setting);
    }
}

/// Where a script begins in its document. One that names itself counts its lines from its own start.
pub fn start_of(script: &ScriptParsed) -> Position {
    match script.has_source_url {
        true => Position::START,
        false => Position::from_zero_based(script.start_line, script.start_column),
    }
}

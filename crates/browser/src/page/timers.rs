//! Learns of the timers that an action's handlers set, and the permissions that they ask for, from breakpoints that never
//! pause. See `js/timers.js`.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use parking_lot::Mutex;
use tabscope_model::{Event, Fact, Task, TimerChange, TimerId};

use super::Page;
use crate::Result;
use crate::cdp::runtime::{BindingCalled, Evaluate, GetProperties, ReleaseObjectGroup};
use crate::cdp::{Session, debugger};
use crate::sources::{ActiveBreakpoints, DebuggerLease};

/// Switching the debugger on takes long on a large app, so it stays on between actions that come this close.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
/// Each report costs the page about 0.1 ms, so a handler that sets more is left alone.
const MAX_REPORTS_PER_ACTION: u32 = 1000;
const OBJECT_GROUP: &str = "tabscope-timers";

#[derive(Default)]
struct Following(Mutex<State>);

#[derive(Default)]
struct State {
    /// By session id.
    breakpoints: HashMap<String, Breakpoints>,
    active: Vec<ActiveBreakpoints>,
    reports: u32,
    idle: Option<tokio::task::AbortHandle>,
}

/// Removed when dropped, as another user may keep the debugger on.
struct Breakpoints {
    session: Session,
    ids: Vec<String>,
    _debugger: DebuggerLease,
}

impl Drop for Breakpoints {
    fn drop(&mut self) {
        for breakpoint_id in self.ids.drain(..) {
            self.session.call(debugger::RemoveBreakpoint { breakpoint_id }).ignore();
        }
    }
}

/// Tabs in one process share the timer functions, and so each other's breakpoints. The name keeps their reports apart.
fn binding_name(session: &Session) -> String {
    format!("tabscopeTimers{}", session.id())
}

pub(super) fn prepare(session: &Session) {
    super::sessions::add_reporter(session, &binding_name(session), "timers.js", include_str!("../../js/timers.js"));
}

impl Page {
    /// Has the session's timers reported until [`Self::pause_timer_reports`].
    pub(super) async fn follow_timers(&self, session: &Session) -> Result<()> {
        let following = self.slot::<Following>();
        following.0.lock().idle.take().inspect(|idle| idle.abort());
        if !following.0.lock().breakpoints.contains_key(session.id()) {
            let breakpoints = self.set_timer_breakpoints(session).await?;
            let mut state = following.0.lock();
            state.breakpoints.retain(|_, other| self.state.lock().sessions.has(&other.session));
            state.breakpoints.insert(session.id().to_owned(), breakpoints);
        }
        let active = self.activate_breakpoints(session);
        following.0.lock().active.push(active);
        Ok(())
    }

    async fn set_timer_breakpoints(&self, session: &Session) -> Result<Breakpoints> {
        let reporter = format!("Reflect[Symbol.for('{}')]", binding_name(session));
        let object_group = Some(OBJECT_GROUP.to_owned());
        let natives =
            session.call(Evaluate { object_group, silent: true, ..Evaluate::new(format!("{reporter}?.natives")) });
        let mut breakpoints =
            Breakpoints { session: session.clone(), ids: Vec::new(), _debugger: self.debug(session).await };
        // A document without scripts has no timers.
        let Some(object_id) = natives.await?.result.object_id else { return Ok(breakpoints) };
        let functions = session.call(GetProperties { object_id, own_properties: true }).await?.result;
        let set = functions.into_iter().filter_map(|function| {
            let handler = match function.name.get(..3)? {
                "set" => "onSet",
                "ask" => "onAsk",
                _ => "onClear",
            };
            let condition = Some(format!("void {reporter}?.{handler}(arguments, '{}')", function.name));
            Some(
                session
                    .call(debugger::SetBreakpointOnFunctionCall { object_id: function.value?.object_id?, condition }),
            )
        });
        breakpoints.ids = try_join_all(set).await?.into_iter().map(|set| set.breakpoint_id).collect();
        session.call(ReleaseObjectGroup { object_group: OBJECT_GROUP.into() }).ignore();
        Ok(breakpoints)
    }

    /// At the end of an action. The timers that were reported by then still report their firing.
    pub(super) fn pause_timer_reports(&self) {
        let following = self.slot::<Following>();
        let state = &mut *following.0.lock();
        (state.active, state.reports) = Default::default();
    }

    pub(super) fn stop_following_timers_when_idle(&self) {
        let following = self.slot::<Following>();
        let state = &mut *following.0.lock();
        if let Some(runtime) = tokio::runtime::Handle::try_current().ok().filter(|_| !state.breakpoints.is_empty()) {
            let following = Arc::downgrade(&following);
            let idle = runtime.spawn(async move {
                tokio::time::sleep(IDLE_TIMEOUT).await;
                drop(following.upgrade().map(|following| std::mem::take(&mut *following.0.lock())));
            });
            state.idle.replace(idle.abort_handle()).inspect(|earlier| earlier.abort());
        }
    }

    /// Switches the debugger off, so that a load or a measurement runs without it.
    pub(crate) fn stop_following_timers(&self) {
        let state = std::mem::take(&mut *self.slot::<Following>().0.lock());
        state.idle.inspect(|idle| idle.abort());
    }

    pub(super) fn on_timer_report(&self, session: &Session, call: &BindingCalled) -> Option<()> {
        let mut words = (call.name == binding_name(session)).then(|| call.payload.split(' '))?;
        let (kind, subject) = (words.next()?, words.next()?);
        if let Some(name) = super::PERMISSIONS.into_iter().find(|name| kind == "lacks" && *name == subject) {
            self.journal(Event::Fact(Fact::PermissionLacking(name.into())));
        }
        let number = subject.parse().ok()?;
        let change = match kind {
            "firing" => TimerChange::Firing,
            "over" => TimerChange::Over,
            _ => TimerChange::Set {
                delay: Duration::from_millis(words.next()?.parse::<u32>().ok()?.into()),
                during: match words.next()? {
                    "input" => Task::InputHandler,
                    "message" => Task::MessageHandler,
                    _ => Task::Other,
                },
            },
        };
        let following = self.slot::<Following>();
        let mut state = following.0.lock();
        state.reports = state.reports.saturating_add(1);
        if state.reports > MAX_REPORTS_PER_ACTION {
            state.active.clear();
        }
        drop(state);
        self.journal(Event::Timer(
            TimerId { session: super::session_id(session), context: call.execution_context_id, number },
            change,
        ));
        None
    }
}

//! The one owner of asynchronous stacks. Recording them makes every `await` many times slower, so it takes a lease.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::Page;
use crate::cdp::Session;
use crate::cdp::runtime::SetAsyncCallStackDepth;

const MAX_PARENTS: u32 = 8;

#[derive(Default)]
struct Recording(Mutex<State>);

#[derive(Default)]
struct State {
    leases: usize,
    /// Those that have been told to record.
    sessions: Vec<Session>,
}

/// Keeps the page's frames and workers recording asynchronous stacks.
pub struct AsyncStacks(Arc<Recording>);

impl Page {
    pub fn record_async_stacks(&self) -> AsyncStacks {
        let recording = self.slot::<Recording>();
        recording.0.lock().leases += 1;
        let sessions = [self.frame_sessions(), self.dedicated_workers()].concat();
        sessions.iter().for_each(|session| self.configure_stacks(session));
        AsyncStacks(recording)
    }

    /// For a session that is new, or whose debugger has been switched off, which also ends the recording.
    pub(crate) fn configure_stacks(&self, session: &Session) {
        self.async_stack_restorer(session)();
    }

    /// As [`Self::configure_stacks`], for later.
    pub(super) fn async_stack_restorer(&self, session: &Session) -> impl Fn() + Send + Sync + use<> {
        let (recording, session) = (self.slot::<Recording>(), session.clone());
        move || {
            let mut state = recording.0.lock();
            if state.leases > 0 {
                session.call(SetAsyncCallStackDepth { max_depth: MAX_PARENTS }).ignore();
                state.sessions.retain(|other| *other != session);
                state.sessions.push(session.clone());
            }
        }
    }
}

impl Drop for AsyncStacks {
    fn drop(&mut self) {
        let mut state = self.0.0.lock();
        state.leases -= 1;
        if state.leases == 0 {
            state.sessions.drain(..).for_each(|session| session.call(SetAsyncCallStackDepth { max_depth: 0 }).ignore());
        }
    }
}

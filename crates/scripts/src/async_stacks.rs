//! The one owner of asynchronous stacks. Recording them makes every `await` many times slower, so it takes a lease.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::SetAsyncCallStackDepth;
use tabscope_page::{Page, PageEvent, action, workers};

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

pub fn record(page: &Page) -> AsyncStacks {
    let recording = page.slot::<Recording>();
    recording.0.lock().leases += 1;
    let sessions = [page.frame_sessions(), workers::dedicated(page)].concat();
    sessions.iter().for_each(|session| configure(page, session));
    AsyncStacks(recording)
}

/// For a session that is new, or whose debugger has been switched off, which also ends the recording.
fn configure(page: &Page, session: &Session) {
    restorer(page, session)();
}

/// As [`configure`], for later.
pub(crate) fn restorer(page: &Page, session: &Session) -> impl Fn() + Send + Sync + use<> {
    let (recording, session) = (page.slot::<Recording>(), session.clone());
    move || {
        let mut state = recording.0.lock();
        if state.leases > 0 {
            session.call(SetAsyncCallStackDepth { max_depth: MAX_PARENTS }).ignore();
            state.sessions.retain(|other| *other != session);
            state.sessions.push(session.clone());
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

/// A lease for each open action. One that is measured has none.
#[derive(Default)]
struct OfActions(Mutex<Vec<Option<AsyncStacks>>>);

pub(crate) fn on_event(page: &Page, event: PageEvent) {
    match event {
        PageEvent::Attached(session, _) => configure(page, session),
        PageEvent::ActionBegan => {
            let lease = (!action::is_measured(page)).then(|| record(page));
            page.slot::<OfActions>().0.lock().push(lease);
        }
        PageEvent::ActionEnded => drop(page.slot::<OfActions>().0.lock().pop()),
        _ => {}
    }
}

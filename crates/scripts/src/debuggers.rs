//! The debugger of each session of a page, and the settings that hold for all of them.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::ExecutionContextsCleared;
use tabscope_debugger::{Debugger, Lease};
use tabscope_page::{Page, PageEvent, action, pauses, workers};

#[derive(Default)]
struct Debuggers {
    /// By session id.
    all: HashMap<String, Debugger>,
    /// How many [`AsyncStacks`] there are.
    stack_users: usize,
    /// By session id, while there is any.
    stack_leases: HashMap<String, Lease>,
}

impl Debuggers {
    fn of(&mut self, session: &Session) -> &Debugger {
        self.all.entry(session.id().to_owned()).or_insert_with(|| Debugger::new(session.clone()))
    }

    fn record_stacks_if_wanted(&mut self, session: &Session) {
        if self.stack_users > 0 && !self.stack_leases.contains_key(session.id()) {
            let lease = self.of(session).record_async_stacks();
            self.stack_leases.insert(session.id().to_owned(), lease);
        }
    }
}

pub fn of(page: &Page, session: &Session) -> Debugger {
    page.slot::<Mutex<Debuggers>>().lock().of(session).clone()
}

/// Lets a session pause. Its holder must resume each pause, and dropping it resumes the last.
pub struct Pauses {
    _lease: Lease,
    _expected: Box<dyn Send + Sync>,
}

pub async fn allow_pauses(page: &Arc<Page>, session: &Session) -> Pauses {
    let _expected = Box::new(pauses::expect(page, session));
    Pauses { _lease: of(page, session).allow_pauses().await, _expected }
}

/// Keeps the page's frames and workers recording asynchronous stacks, those that come later too.
pub struct AsyncStacks(Arc<Mutex<Debuggers>>);

pub fn record_async_stacks(page: &Page) -> AsyncStacks {
    let (slot, sessions) =
        (page.slot::<Mutex<Debuggers>>(), [page.frame_sessions(), workers::dedicated(page)].concat());
    let mut debuggers = slot.lock();
    debuggers.stack_users += 1;
    for session in &sessions {
        debuggers.record_stacks_if_wanted(session);
    }
    AsyncStacks(slot.clone())
}

impl Drop for AsyncStacks {
    fn drop(&mut self) {
        let mut debuggers = self.0.lock();
        debuggers.stack_users -= 1;
        if debuggers.stack_users == 0 {
            debuggers.stack_leases.clear();
        }
    }
}

/// One for each open action. An action that is measured records no stacks.
#[derive(Default)]
struct StacksOfActions(Mutex<Vec<Option<AsyncStacks>>>);

pub(crate) fn on_event(page: &Page, event: PageEvent) {
    match event {
        PageEvent::Protocol(session, event)
            if event.domain() == tabscope_cdp::debugger::DOMAIN || event.is::<ExecutionContextsCleared>() =>
        {
            of(page, session).on_event(event);
        }
        PageEvent::Attached(session, _) => page.slot::<Mutex<Debuggers>>().lock().record_stacks_if_wanted(session),
        PageEvent::Detached(session) => {
            let slot = page.slot::<Mutex<Debuggers>>();
            let mut debuggers = slot.lock();
            debuggers.all.remove(session.id());
            debuggers.stack_leases.remove(session.id());
        }
        PageEvent::ActionBegan { .. } => {
            let stacks = if action::is_measured(page) { None } else { Some(record_async_stacks(page)) };
            page.slot::<StacksOfActions>().0.lock().push(stacks);
        }
        PageEvent::ActionEnded => drop(page.slot::<StacksOfActions>().0.lock().pop()),
        _ => {}
    }
}

//! The page's record: what goes into it from outside its own events, and what a reply takes from it.

use std::sync::Arc;

use tabscope_model::{ActionId, Cursor, Download, Effects, Event, Fact, SessionId, Time};

use super::Page;
use super::world::WORLD_NAME;
use crate::cdp::Session;
use crate::cdp::runtime::{AddBinding, BindingCalled};

/// Through which `js/notices.js` reports.
const TEXT_BINDING: &str = "tabscopeTextPassed";

pub(super) fn prepare(session: &Session) {
    session.call(AddBinding { name: TEXT_BINDING.into(), execution_context_name: Some(WORLD_NAME.into()) }).ignore();
}

pub(crate) fn session_id(session: &Session) -> SessionId {
    SessionId(session.id().into())
}

impl Page {
    pub(crate) fn now(&self) -> Time {
        self.began.elapsed()
    }

    /// Adds an event to the page's record.
    pub(crate) fn journal(&self, event: Event) {
        self.update(|state| state.record.apply(self.now(), event));
    }

    /// The id that the page's next action will get. A call notes it, to know its own effects from earlier ones.
    pub fn next_action(&self) -> ActionId {
        self.state.lock().record.next_action()
    }

    /// All that no reply has told yet. The call's own actions are those from `first_own` on.
    pub fn take_effects(&self, first_own: Option<ActionId>) -> Effects {
        self.state.lock().record.take_effects(self.now(), first_own)
    }

    /// The facts from `cursor` on, each with its cause. They stay to be told, and the cursor moves past them.
    pub fn facts_since(&self, cursor: &mut Cursor) -> Vec<(Fact, Option<ActionId>)> {
        let state = self.state.lock();
        let (journal, mut facts) = (state.record.journal(), Vec::new());
        for entry in journal.since(std::mem::replace(cursor, journal.end())) {
            let fact = (entry.fact.clone(), entry.cause);
            facts.extend((!facts.contains(&fact)).then_some(fact));
        }
        facts
    }

    pub fn journal_end(&self) -> Cursor {
        self.state.lock().record.journal().end()
    }

    pub(super) fn on_text_report(&self, call: &BindingCalled) {
        if call.name == TEXT_BINDING {
            self.journal(Event::Fact(Fact::TextPassed(call.payload.as_str().into())));
        }
    }

    pub(crate) fn on_mock_failed(&self, why: &str) {
        self.journal(Event::Fact(Fact::MockFailed(why.to_owned())));
    }

    pub(crate) fn on_opened_tab(&self, tab: &Arc<Page>) {
        self.journal(Event::Fact(Fact::TabOpened { target_id: tab.target_id.clone() }));
    }

    pub(crate) fn on_download(&self, id: &str, download: Download) {
        self.journal(Event::Fact(Fact::Download { id: id.to_owned(), download }));
    }
}

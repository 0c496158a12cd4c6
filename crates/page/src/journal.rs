//! What goes into a page's journal from outside its own events, and what a reply takes from it.

use tabscope_model::{ActionId, Cursor, Effects, Entry, Event, Fact, Time};

use crate::Page;

/// The journal's clock, which starts with the page.
pub fn now(page: &Page) -> Time {
    page.now()
}

/// Adds an event to the page's record.
pub fn add(page: &Page, event: Event) {
    page.update(|state| state.record.apply(page.now(), event));
}

pub fn add_fact(page: &Page, fact: Fact) {
    add(page, Event::Fact(fact));
}

/// The id that the page's next action will get. A call notes it, to know its own effects from earlier ones.
pub fn next_action(page: &Page) -> ActionId {
    page.state.lock().record.next_action()
}

pub fn has_open_action(page: &Page) -> bool {
    page.state.lock().record.open_action().is_some()
}

/// All that no reply has told yet. The call's own actions are those from `first_own` on.
pub fn take_effects(page: &Page, first_own: Option<ActionId>) -> Effects {
    page.state.lock().record.take_effects(page.now(), first_own)
}

/// As [`entries_since`], but each fact with its cause only once.
pub fn facts_since(page: &Page, cursor: &mut Cursor) -> Vec<(Fact, Option<ActionId>)> {
    let mut facts = Vec::new();
    for Entry { fact, cause, .. } in entries_since(page, cursor) {
        let fact = (fact, cause);
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    facts
}

/// The entries from `cursor` on. They stay to be told, and the cursor moves past them.
pub fn entries_since(page: &Page, cursor: &mut Cursor) -> Vec<Entry> {
    let state = page.state.lock();
    let journal = state.record.journal();
    journal.since(std::mem::replace(cursor, journal.end())).cloned().collect()
}

pub fn end(page: &Page) -> Cursor {
    page.state.lock().record.journal().end()
}

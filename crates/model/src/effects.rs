//! Sorts the journal's new entries into what a call caused and what came before it.

use std::mem::discriminant;

use crate::{ActionId, Entry, Fact, Output, Record, Time, UnderWay, Untrusted};

const MAX_TOLD_REQUESTS: usize = 200;

#[derive(Default)]
pub struct Effects {
    /// What the call's own actions caused, in order.
    pub own: Vec<Fact>,
    /// What they started and is not over.
    pub under_way: Vec<UnderWay>,
    pub earlier: Vec<Earlier>,
    /// How many entries the journal dropped before they could be told.
    pub dropped: usize,
}

pub struct Earlier {
    pub fact: Fact,
    /// The label of the action that caused it, where that is known.
    pub action: Option<Untrusted>,
    /// It happened in a document that the page has left since.
    pub is_of_old_document: bool,
    /// It has no known cause, and came only after all effects of the call's own actions.
    pub is_late: bool,
}

impl Record {
    /// Everything that has not been told. The call's own actions are those from `first_own` on.
    ///
    /// Gives nothing while an action is open, as that one's reply will tell it all.
    pub fn take_effects(&mut self, now: Time, first_own: Option<ActionId>) -> Effects {
        if self.open_action().is_some() {
            return Effects::default();
        }
        let cursor = std::mem::replace(&mut self.told.cursor, self.journal.end());
        let is_own = |cause: Option<ActionId>| first_own.is_some() && cause >= first_own;
        let mut effects = Effects { dropped: self.journal.dropped_since(cursor), ..Effects::default() };
        let mut entries: Vec<Entry> = Vec::new();
        for mut entry in self.journal.since(cursor).cloned() {
            let is_about_same =
                |other: &Entry| is_own(other.cause) == is_own(entry.cause) && supersedes(&entry.fact, &other.fact);
            match entries.iter_mut().rev().find(|other| is_about_same(other)) {
                Some(other) => {
                    inherit_request(&mut entry.fact, &other.fact);
                    *other = entry;
                }
                None => entries.push(entry),
            }
        }
        entries.retain(|entry| self.is_news(&entry.fact, now));
        let last_own = entries.iter().rposition(|entry| is_own(entry.cause));
        for (at, Entry { cause, fact, document, .. }) in entries.into_iter().enumerate() {
            if is_own(cause) {
                effects.own.push(fact);
            } else {
                let action = cause.and_then(|id| self.causes.get(id)).map(|action| action.label.clone());
                let is_late = cause.is_none() && last_own.is_some_and(|own| at > own);
                effects.earlier.push(Earlier { fact, action, is_of_old_document: document < self.document, is_late });
            }
        }
        let own = first_own.map_or(0..0, |first| first.0..self.next_action().0);
        effects.under_way = own.flat_map(|id| self.under_way(ActionId(id), now)).collect();
        effects
    }

    /// Notes a request as told, unless it is still under way: its end will have an entry of its own.
    fn is_news(&mut self, fact: &Fact, now: Time) -> bool {
        let Fact::Request(id) = *fact else { return true };
        let Some(request) = self.network.get(id) else { return false };
        let (state, told) = ((id, request.has_failed()), &mut self.told.requests);
        if told.contains(&state) || request.is_unfinished(now) && !request.has_failed() {
            return false;
        }
        told.truncate(MAX_TOLD_REQUESTS - 1);
        told.push_front(state);
        true
    }
}

/// Whether `later` says all that `earlier` did.
fn supersedes(later: &Fact, earlier: &Fact) -> bool {
    match (later, earlier) {
        (Fact::Download { id, .. }, Fact::Download { id: other, .. }) => id == other,
        (Fact::Navigated { .. } | Fact::MockFailed(_), _) => discriminant(later) == discriminant(earlier),
        (Fact::Output(Output::Stored { store, .. }), Fact::Output(Output::Stored { store: other, .. })) => {
            store == other
        }
        // An update is announced before it is built.
        (Fact::BuildError(_), Fact::HotUpdate(_)) => true,
        (Fact::DialogAnswered { .. }, _) => false,
        _ => later == earlier,
    }
}

/// A router that tidies the URL after a load leaves the document's status as it was.
fn inherit_request(later: &mut Fact, earlier: &Fact) {
    if let (Fact::Navigated { request: request @ None, .. }, Fact::Navigated { request: before, .. }) = (later, earlier)
    {
        *request = *before;
    }
}

//! The tree of an action's calls, from the handlers down.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::answer::Answer;
use crate::rows::Row;
use crate::run::{CallId, Event, Run, is_input};
use crate::showing::Shower;
use crate::unfolding::{ASIDE, CALLEE, CHANGE, Siblings, Unfolder};

const RENDER: u32 = 25;
/// A handler with fewer notes under it has only found that the event is not for it.
const MIN_BUSY_NOTES: usize = 25;
const MAX_NAMED: usize = 6;

impl<'a> Run<'a> {
    fn is_busy(&self, call: CallId) -> bool {
        let (mut left, mut notes) = (vec![call], 0);
        while let Some(next) = left.pop().filter(|_| notes < MIN_BUSY_NOTES) {
            let own = self.calls[next].notes.iter().take(MIN_BUSY_NOTES);
            notes += own.len();
            left.extend(
                own.filter_map(|it| if let Event::Call(call) = self.notes[*it].event { Some(call) } else { None }),
            );
        }
        notes >= MIN_BUSY_NOTES
    }

    /// The calls of an action that have no parent in it: those that it led to, and those that also run without it.
    pub(crate) fn roots_of(&self, action: u32, calls: &[CallId]) -> (Vec<CallId>, Vec<CallId>) {
        let is_idle_root = |it: &&crate::run::Call| {
            it.phase.is_idle
                && it.root.is_some()
                && it.parent.is_none_or(|parent| self.calls[parent].phase.action < it.phase.action)
        };
        let mut idle = FxHashMap::<u32, u32>::default();
        for call in self.calls.iter().filter(is_idle_root).filter(|it| it.phase.action <= action) {
            *idle.entry(call.place.number).or_default() += 1;
        }
        let is_root = |id: &&CallId| self.calls[**id].parent.is_none_or(|parent| calls.binary_search(&parent).is_err());
        // An answer or a render may come late once. What runs by itself comes again and again.
        let is_background = |id: &CallId| {
            idle.get(&self.calls[*id].place.number).is_some_and(|count| *count >= 3)
                && !is_input(self.event_of(*id))
                && !self.is_render(*id)
        };
        let mut roots: Vec<_> = calls.iter().filter(is_root).copied().collect();
        // A server makes the document before the top levels of its scripts run.
        let first_of_page = roots.iter().copied().find(|it| self.request_of(*it).is_none()).unwrap_or(CallId::MAX);
        let stage = |id: CallId| (id >= first_of_page, !self.calls[id].is_top_level);
        roots.sort_by(|a, b| stage(*a).cmp(&stage(*b)).then(self.time_of(*a).total_cmp(&self.time_of(*b))));
        roots.into_iter().partition(|id| !is_background(id))
    }
}

/// Whether the event is one by which a person means to do something.
fn is_deliberate(event: &str) -> bool {
    is_input(event)
        && !["move", "over", "out", "enter", "leave", "focus", "focusin", "blur"].iter().any(|it| event.ends_with(it))
}

impl<'a> Shower<'a> {
    /// From the handlers down.
    pub fn tree(&'a self, action: u32) -> Answer<'a> {
        let (run, mut unfolder) = (self.run, Unfolder::new(self, action));
        let calls = run.calls_of(action);
        let (roots, background) = run.roots_of(action, &calls);
        let (renders, others): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|it| run.is_render(*it) && run.request_of(*it).is_none());
        let mut handlers: Vec<_> = others.iter().copied().filter(|it| is_deliberate(run.event_of(*it))).collect();
        if handlers.is_empty() {
            handlers.clone_from(&others);
        }
        handlers.retain(|it| run.request_of(*it).is_none());
        handlers.extend(others.iter().filter(|it| run.rank_of_served(**it) == Some(CHANGE)));
        unfolder.find_paths(&handlers, &calls);
        let mut siblings = Siblings::default();
        for root in others {
            let rank = match () {
                _ if unfolder.on_path.contains(&root) => 0,
                _ if let Some(rank) = run.rank_of_served(root) => rank,
                _ if !handlers.contains(&root) => ASIDE,
                _ if run.calls[root].is_top_level => ASIDE,
                _ if handlers.len() > MAX_NAMED && !run.is_busy(root) => ASIDE,
                _ => CHANGE,
            };
            unfolder.add_call(root, (None, 0), rank, false, &mut siblings);
        }
        let heading = (!renders.is_empty()).then(|| unfolder.answer.add(None, RENDER, Row::Renders));
        for root in renders {
            unfolder.add_call(root, (heading, 1), RENDER, false, &mut siblings);
        }
        let mut counts = FxHashMap::<u32, (u64, CallId)>::default();
        background.iter().for_each(|it| counts.entry(run.calls[*it].place.number).or_insert((0, *it)).0 += 1);
        let mut counts: Vec<_> = counts.into_values().collect();
        counts.sort_by_key(|(count, call)| (Reverse(*count), *call));
        if !counts.is_empty() {
            let named = counts.iter().take(MAX_NAMED).map(|(count, call)| (self.function(*call), *count)).collect();
            unfolder.answer.add(None, CALLEE, Row::Background(named, counts.len()));
        }
        unfolder.answer
    }

    /// How many calls an action had in all, and of how many functions.
    pub fn totals(&self, action: u32) -> (u64, usize) {
        let calls = || self.run.calls.iter().filter(|it| it.phase.action == action && !it.is_top_level);
        let functions: FxHashSet<_> = calls().map(|it| it.place.number).collect();
        let left = self.run.left_where(action, |site| functions.contains(&site));
        (calls().count() as u64 + left.folded + left.counted, functions.len())
    }
}

//! Reads a record's entries into a run, and finds what led to each call that nothing called.

use rustc_hash::FxHashMap;
use tabscope_source::rewrite::Form;

use crate::catalog::{Catalog, Place};
use crate::record::{Phase, Record};
use crate::requests::{Placed, place_requests};
use crate::run::{Call, CallId, Event, Note, NoteId, Run, SCHEDULERS, is_input};
use crate::stream::Entry;
use crate::value::Value;

/// How far up a callback is looked for that has scheduled itself again.
const MAX_LOOP_LINKS: usize = 8;

/// What is needed only while one phase is read.
#[derive(Default)]
struct Reading<'a> {
    /// By script.
    top_levels: FxHashMap<u32, CallId>,
    /// By a function's name, the last note that had it as an argument.
    given: FxHashMap<&'a str, NoteId>,
    /// By site: how many runs were kept, and how many there were and were looked at.
    runs: FxHashMap<u32, (u32, u32, u32)>,
}

impl<'a> Run<'a> {
    /// Of the actions from `first` on.
    pub fn new(record: &'a Record, catalog: &'a Catalog, first: u32) -> Self {
        let (calls, notes, top_levels, ids, left, first_holders) = Default::default();
        let mut run = Self { record, catalog, calls, notes, top_levels, ids, left, first_holders };
        let mut reading = Reading::default();
        let phases = &record.phases[record.phases.partition_point(|it| it.action < first)..];
        phases.chunk_by(|a, b| a.action == b.action).for_each(|of_action| run.read_action(of_action, &mut reading));
        run.link_messages();
        run
    }

    fn read_action(&mut self, phases: &'a [Phase], reading: &mut Reading<'a>) {
        let mut requests = place_requests(phases, self.catalog).into_iter().peekable();
        for (index, phase) in phases.iter().enumerate().filter(|(_, it)| it.request.is_none()) {
            for at in 0..=phase.entries.len() {
                while let Some(Placed { phase: served, sender, .. }) = requests.next_if(|it| it.before <= (index, at)) {
                    let sender = sender.and_then(|(call, site)| self.call_for(call, site, phase, reading));
                    self.read_request(served, sender);
                }
                phase.entries.get(at).and_then(|entry| self.read(entry, phase, reading));
            }
            self.end_phase(phase, reading);
        }
        requests.for_each(|it| self.read_request(it.phase, None));
    }

    /// Puts the outermost of a server's calls under the page's call that sent their request.
    fn read_request(&mut self, phase: &'a Phase, sender: Option<CallId>) {
        let (first, mut reading) = (self.calls.len(), Reading::default());
        phase.entries.iter().for_each(|entry| _ = self.read(entry, phase, &mut reading));
        self.end_phase(phase, &mut reading);
        let Some(sender) = sender else { return };
        for call in first..self.calls.len() {
            if self.calls[call].parent.is_none() {
                self.calls[call].parent = Some(sender);
                self.calls[sender].later.push(call);
            }
        }
    }

    fn end_phase(&mut self, phase: &Phase, reading: &mut Reading) {
        reading.top_levels.clear();
        for (site, (kept, total, seen)) in reading.runs.drain().filter(|(_, (_, total, _))| *total > 0) {
            let left = self.left.entry((phase.action, site)).or_default();
            left.folded += u64::from(seen.saturating_sub(kept));
            left.counted += u64::from(total.saturating_sub(seen));
        }
    }

    /// An entry of a call that has been taken back is passed over.
    fn read(&mut self, entry: &'a Entry, phase: &'a Phase, reading: &mut Reading<'a>) -> Option<()> {
        match entry {
            Entry::Value { site, call, value } => {
                let call = self.call_for(*call, *site, phase, reading)?;
                if let Value::Function(name) = value {
                    reading.given.insert(name.trim_start_matches("bound "), self.notes.len());
                }
                self.add_note(*site, Some(call), phase, Event::Value(value));
            }
            Entry::Call { site, id, definer, caller } => {
                let parent = self.call_with_id(phase.realm, *caller);
                let call = self.add_call(*site, (*id, *definer), phase, reading)?;
                self.calls[call].parent = parent;
                self.add_note(*site, parent, phase, Event::Call(call));
                self.calls[call].start = self.notes.len();
            }
            Entry::Root(root) => {
                let call = self.add_call(root.site, (root.id, root.definer), phase, reading)?;
                self.calls[call].root = Some(root);
                self.link_root(call, reading);
            }
            Entry::Suspended { site, call } => {
                let call = self.call_with_id(phase.realm, *call)?;
                self.calls[call].waits_at = self.catalog.place(*site);
            }
            Entry::Unwound { call } => {
                let call = self.call_with_id(phase.realm, *call)?;
                self.calls[call].is_unwound = true;
            }
            Entry::Iteration { site, call } => {
                reading.runs.entry(*site).or_default().0 += 1;
                let call = self.call_for(*call, *site, phase, reading)?;
                self.add_note(*site, Some(call), phase, Event::Iteration);
            }
            Entry::Write(write) => {
                let call = self.call_for(write.call, write.site, phase, reading);
                self.add_note(write.site, call, phase, Event::Write(write));
            }
            Entry::Count { site, total, seen } => {
                let runs = reading.runs.entry(*site).or_default();
                (runs.1, runs.2) = (*total, *seen);
            }
            Entry::Phase { .. } => {}
        }
        Some(())
    }

    fn add_note(&mut self, site: u32, call: Option<CallId>, phase: &'a Phase, event: Event<'a>) {
        if let Some(call) = call {
            self.calls[call].notes.push(self.notes.len());
            self.calls[call].waits_at = None;
        }
        self.notes.push(Note { site, call, phase, event });
    }

    fn new_call(&mut self, place: Place<'a>, is_top_level: bool, phase: &'a Phase) -> CallId {
        let (parent, given_to, definer, root, notes, later, is_unwound, waits_at) = Default::default();
        let start = self.notes.len();
        self.top_levels.extend(is_top_level.then_some(self.calls.len()));
        self.calls.push(Call {
            place,
            is_top_level,
            phase,
            parent,
            given_to,
            definer,
            root,
            start,
            notes,
            later,
            is_unwound,
            waits_at,
        });
        self.calls.len() - 1
    }

    fn add_call(
        &mut self,
        site: u32,
        (id, definer): (u32, u32),
        phase: &'a Phase,
        reading: &mut Reading,
    ) -> Option<CallId> {
        reading.runs.entry(site).or_default().0 += 1;
        let call = self.new_call(self.catalog.place(site)?, false, phase);
        self.calls[call].definer = self.call_with_id(phase.realm, definer);
        self.ids.insert((phase.realm, id), call);
        Some(call)
    }

    /// The top level of a script counts as one call in each phase.
    fn call_for(&mut self, id: u32, site: u32, phase: &'a Phase, reading: &mut Reading) -> Option<CallId> {
        if id != 0 {
            return self.call_with_id(phase.realm, id);
        }
        let first = self.catalog.place(site)?.sibling(0);
        Some(*reading.top_levels.entry(first.number).or_insert_with(|| self.new_call(first, true, phase)))
    }

    /// Finds the call that made a callback, or that last passed a function of its name on.
    fn link_root(&mut self, id: CallId, reading: &Reading) -> Option<()> {
        let call = &self.calls[id];
        let made =
            call.definer.filter(|_| !call.place.target().is_empty()).map(|definer| (definer, call.place.target()));
        let passed = || {
            let note = &self.notes[*reading.given.get(call.place.name()).filter(|_| !call.place.name().is_empty())?];
            let receiver = self
                .catalog
                .place(note.site)?
                .parent()
                .filter(|it| matches!(it.site.form, Form::Call | Form::Await))?;
            Some((note.call?, receiver.name()))
        };
        let (giver, given_to) = made.or_else(passed).or(call.definer.map(|definer| (definer, "")))?;
        // A module that a request has had loaded is not why its functions run.
        if self.is_loading_on_server(giver) && !SCHEDULERS.contains(&given_to) {
            return None;
        }
        let is_same_cause = self.calls[giver].phase.action == call.phase.action
            && (!is_input(self.event_of(id)) || self.event_of(giver) == self.event_of(id));
        if !is_same_cause && !SCHEDULERS.contains(&given_to) || self.calls[giver].phase.realm != call.phase.realm {
            return None;
        }
        // The turns of an animation or a poll lie side by side, and not within each other.
        let earlier_turn = self
            .and_ancestors(giver)
            .take(MAX_LOOP_LINKS)
            .find(|it| self.calls[*it].place.number == call.place.number && !self.calls[*it].is_top_level);
        let parent = earlier_turn.map_or(Some(giver), |turn| self.calls[turn].parent);
        self.adopt(parent?, id, given_to);
        Some(())
    }

    fn adopt(&mut self, parent: CallId, child: CallId, given_to: &'a str) {
        (self.calls[child].parent, self.calls[child].given_to) = (Some(parent), Some(given_to));
        self.calls[parent].later.push(child);
    }

    /// Puts each handler of a message under the last call of its action that had posted one by then.
    fn link_messages(&mut self) {
        let gets_message =
            |id: &CallId| self.calls[*id].parent.is_none() && self.calls[*id].root.is_some() && self.takes_message(*id);
        let handlers: Vec<_> = (0..self.calls.len()).filter(gets_message).collect();
        if handlers.is_empty() {
            return;
        }
        let is_post = |note: &&Note| {
            matches!(note.event, Event::Value(Value::Undefined))
                && self.catalog.place(note.site).is_some_and(|it| it.name() == "postMessage")
        };
        let mut posts: Vec<_> = self
            .notes
            .iter()
            .filter(is_post)
            .filter_map(|note| Some((note.phase.action, self.time_of(note.call?), note.call?)))
            .collect();
        posts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for handler in handlers {
            let (action, time) = (self.calls[handler].phase.action, self.time_of(handler));
            let before = &posts[..posts.partition_point(|it| (it.0, it.1) <= (action, time))];
            let is_cause =
                |it: &&(u32, f64, CallId)| it.0 == action && self.and_ancestors(it.2).all(|call| call != handler);
            if let Some((.., poster)) = before.iter().rev().take(MAX_LOOP_LINKS).find(is_cause) {
                self.adopt(*poster, handler, "postMessage");
            }
        }
    }

    fn takes_message(&self, call: CallId) -> bool {
        let first = self.calls[call].notes.first().and_then(|note| self.notes[*note].value());
        // A handler may take its event apart, and a worker does not know which event it handles.
        let takes_data =
            self.calls[call].notes.first().and_then(|note| self.place_of(*note)).is_some_and(|it| it.code() == "data");
        let is_message = matches!(first, Some(Value::Event(it)) if &**it == "message")
            || takes_data && matches!(self.event_of(call), "" | "message") && !self.is_render(call);
        is_message && self.request_of(call).is_none()
    }
}

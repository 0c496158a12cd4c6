//! Why some code did not run.

use rustc_hash::FxHashSet;
use tabscope_source::rewrite::{Form, Role};

use crate::answer::{Answer, Content};
use crate::catalog::Place;
use crate::rows::{Function, Reason, Row};
use crate::run::{CallId, NoteId, Run};
use crate::steps::Step;

const MAX_RUNS: usize = 3;
const MAX_CALL_SITES: usize = 2;
const MAX_DEPTH: u32 = 3;

impl<'a> Answer<'a> {
    /// For a function, tells why it was not called. `depth` counts the callers that have been gone through.
    pub(crate) fn add_absence(&mut self, place: Place<'a>, parent: Option<usize>, depth: u32) {
        let (run, action) = (self.shower().run, self.action);
        let function = if place.site.form == Form::Function { Some(place) } else { place.function() };
        let is_own = |site| {
            run.catalog.place(site).is_some_and(|it| {
                Some(it.number) == function.map(|it| it.number)
                    || it.site.form == Form::Loop
                        && it.script() == place.script()
                        && it.site.function == place.site.function
            })
        };
        let unseen = run.left_where(action, is_own).counted;
        let (reason, steps) = run.reason_for(place, function, action);
        let is_uncalled = matches!(reason, Reason::NotCalled(_));
        let (location, is_on_server) = (place.describe().location.clone(), place.is_on_server);
        let item = self.add(parent, depth, Row::NotRun { location, reason, unseen, is_on_server });
        for step in steps {
            let shown = self.add(Some(item), depth, Content::Step { step: step.clone(), names_function: true });
            self.add_slice(&step, Some(shown), depth + 4);
        }
        if let Some(function) = function.filter(|_| is_uncalled && depth < MAX_DEPTH) {
            run.missed_calls_of(function, action)
                .into_iter()
                .for_each(|site| self.add_absence(site, Some(item), depth + 1));
        }
    }
}

impl<'a> Run<'a> {
    fn reason_for(&self, place: Place<'a>, function: Option<Place<'a>>, action: u32) -> (Reason, Vec<Step<'a>>) {
        let is_its_call = |id: &usize| match function {
            Some(function) => !self.calls[*id].is_top_level && self.calls[*id].place.number == function.number,
            None => self.calls[*id].is_top_level && self.calls[*id].place.script() == place.script(),
        };
        let calls: Vec<_> = self.calls_of(action).into_iter().filter(is_its_call).collect();
        let Some(&last_call) = calls.last() else {
            let uncalled =
                function.map(|it| Function { location: it.describe().location.clone(), is_top_level: false });
            return (uncalled.map_or(Reason::TopLevel, Reason::NotCalled), Vec::new());
        };
        let notes: Vec<_> = calls
            .iter()
            .flat_map(|it| &self.calls[*it].notes)
            .copied()
            .filter(|it| self.notes[*it].value().is_some())
            .collect();
        let mut inner = place;
        while let Some(guard) = inner.guard() {
            let has_entered =
                notes.iter().any(|it| self.place_of(*it).is_some_and(|it| it.site.branch == inner.site.branch));
            let runs = self.unlike_runs(notes.iter().copied().filter(|it| self.notes[*it].site == guard.number));
            match guard.site.role {
                _ if has_entered => break,
                _ if guard.site.form == Form::Loop && self.has_turn(&calls, guard) => break,
                Role::Caught => return (Reason::NothingThrown, Vec::new()),
                _ if !runs.is_empty() => return (Reason::Condition, runs),
                _ => inner = guard,
            }
        }
        // The last way out that comes before the line: a `return`, a `throw`, a `break`, a `continue` or a failure.
        let is_way_out = |step: &Step| {
            let is_jump = step.place.site.form == Form::Marker && step.parts.is_empty()
                || matches!(step.place.site.role, Role::Returned | Role::Thrown);
            (is_jump || step.note.is_none())
                && step.place.number <= place.number
                && step.place.site.form != Form::Function
        };
        let way_out = self.steps_with_failure(last_call).into_iter().rfind(is_way_out);
        let decision = way_out.as_ref().and_then(|it| self.decision_for(it));
        let reason = match way_out {
            Some(_) => Reason::LeftEarlier,
            None if self.has_thrown(last_call) => Reason::Threw,
            None if inner.number != place.number && inner.site.form == Form::Loop => Reason::NoTurn,
            None => Reason::Unknown,
        };
        (reason, decision.into_iter().chain(way_out).collect())
    }

    fn has_turn(&self, calls: &[CallId], of: Place) -> bool {
        calls.iter().flat_map(|it| &self.calls[*it].notes).any(|it| self.notes[*it].site == of.number)
    }

    /// The last few runs of a condition that had different values.
    fn unlike_runs(&self, notes: impl DoubleEndedIterator<Item = NoteId>) -> Vec<Step<'a>> {
        let mut seen = FxHashSet::default();
        let steps = notes.rev().take(200).filter_map(|note| self.step_around(note));
        steps.filter(|step| seen.insert(self.fingerprint(self.values(step).map(|it| it.0)))).take(MAX_RUNS).collect()
    }

    /// The places that would have called a function, or passed it on, in the functions that did run.
    fn missed_calls_of(&self, function: Place<'a>, action: u32) -> Vec<Place<'a>> {
        let ran: FxHashSet<_> = self.calls_of(action).into_iter().map(|it| self.calls[it].place.number).collect();
        let reached: FxHashSet<_> = self.notes[self.notes_of(action)].iter().map(|it| it.site).collect();
        if function.name().is_empty() {
            return Vec::from_iter(
                function.receiving_call().filter(|it| !reached.contains(&it.number) && it.site.function.is_some()),
            );
        }
        // A minifier gives one name to many functions.
        let names_it = |it: &Place| match it.site.form {
            Form::Call | Form::Await => it.name() == function.name(),
            Form::Variable => it.code() == function.name() && it.site.role == Role::Operand,
            _ => false,
        };
        let is_distinct = function.name().len() > 2;
        let scripts = self.catalog.scripts_by(action).into_iter().filter(|it| it.is_on_server == function.is_on_server);
        let places = scripts.rev().flat_map(Place::all_of_script);
        let mut missed: Vec<_> = places
            .filter(|it| is_distinct && names_it(it) && !reached.contains(&it.number) && it.site.function.is_some())
            .collect();
        let has_run = |it: &Place| it.function().is_some_and(|it| ran.contains(&it.number));
        if missed.iter().any(has_run) || missed.len() > 1 {
            missed.retain(has_run);
        }
        missed.truncate(MAX_CALL_SITES);
        missed
    }
}

impl<'a> Place<'a> {
    /// The call that a function is an argument of.
    fn receiving_call(self) -> Option<Self> {
        let holds_it =
            |it: &Self| it.site.name == self.site.target && it.site.form != Form::Function && !it.site.name.is_empty();
        self.all_of_script().find(holds_it)
    }
}

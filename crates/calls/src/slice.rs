//! The steps that led to a step: first the calculations behind its values, then the conditions that decided them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_source::rewrite::{Form, Role};
use tabscope_source::words;

use crate::answer::{Answer, Content};
use crate::run::{NoteId, Run};
use crate::steps::Step;
use crate::value::Value;

const MAX_STEPS: usize = 80;
const MAX_NOTES: usize = 500;
const MAX_OPERANDS: usize = 16;
const MAX_EACH: usize = 3;
const MAX_PASSED: usize = 6;

/// Distances. Passing a value on adds none.
const CALCULATION: u32 = 1;
/// From a property to its object, and from an object to its properties.
const GUESS: u32 = 4;
const DECISION: u32 = 3;
/// To a condition that a function got past before it returned.
const PASSED_CONDITION: u32 = 5;
/// To an argument that the result has not been seen to come from.
const ARGUMENT: u32 = 8;
/// For a step of an earlier action, and for each later run of a step that is in the slice already.
const FAR: u32 = 3;

impl<'a> Run<'a> {
    /// The notes of an expression's own operands.
    fn operands_of(&self, step: &Step) -> Vec<NoteId> {
        let is_direct = |id: &NoteId| {
            self.place_of(*id).and_then(|it| it.parent()).is_some_and(|it| it.number == step.place.number)
        };
        let values = self.values(step).filter(|(_, value)| !value.is_opaque()).map(|(id, _)| id);
        values.filter(is_direct).take(MAX_OPERANDS).collect()
    }

    /// The notes that one came from, each with its distance.
    fn inputs(&self, step: &Step<'a>) -> Vec<(NoteId, u32)> {
        let (place, mut inputs) = (step.place, Vec::new());
        let known = step.note.and_then(|note| Some((note, self.notes[note].value()?)));
        let is_read = matches!(place.site.form, Form::Variable | Form::Member | Form::Await);
        let mut source = None;
        if let Some((note, value)) = known {
            let first = self.first_holder(note, value);
            source = self
                .source_of(note)
                .filter(|it| first.is_none() || self.notes[*it].value().is_some_and(|it| it.is_like(value)));
            inputs.extend(source.map(|it| (it, 0)));
            if value.is_object() {
                let since = source.filter(|_| place.site.form == Form::Variable);
                inputs.extend(
                    since.into_iter().flat_map(|since| self.mutations(place, since, note)).map(|it| (it, CALCULATION)),
                );
                let parts = value.parts().iter().filter_map(|(_, part)| self.first_holder(note, part));
                inputs.extend(parts.take(MAX_EACH).map(|it| (it, GUESS)));
            }
            source = source.or(first.filter(|_| is_read));
            inputs.extend(first.filter(|_| is_read || !value.parts().is_empty()).map(|it| (it, 0)));
            let root = words(if place.site.form == Form::Update { place.target() } else { place.code() }).next();
            let earlier = root.filter(|_| source.is_none() && matches!(place.site.form, Form::Member | Form::Update));
            let distance = if place.site.form == Form::Update { CALCULATION } else { GUESS };
            inputs.extend(earlier.and_then(|it| self.definition_of(it, step.call, note)).map(|it| (it, distance)));
        }
        let is_unchanged =
            |operand: &Value| known.is_some_and(|(_, value)| value.identity().is_some() && value == operand);
        let calls_own = self.callees(step).any(|it| self.calls[it].place.name() == place.name());
        for operand in self.operands_of(step) {
            let (Some(inner), Some(value)) = (self.place_of(operand), self.notes[operand].value()) else { continue };
            let distance = match inner.site.role {
                _ if Some(operand) == source => continue,
                Role::Condition if place.site.form == Form::Choice && !place.site.is_condition() => DECISION,
                _ if source.is_some() => ARGUMENT,
                _ if calls_own => DECISION,
                _ if value.is_suspect() || inner.site.form == Form::Operation || is_unchanged(value) => 0,
                _ => CALCULATION,
            };
            inputs.push((operand, distance));
        }
        // A library's result, as that of `map`, is made of what its callbacks returned.
        let mut sites = FxHashSet::default();
        let callees =
            self.callees(step).rev().filter(|it| source.is_none() && sites.insert(self.calls[*it].place.number));
        inputs.extend(callees.take(MAX_EACH).filter_map(|it| Some((self.result_of(it)?.0, CALCULATION))));
        if place.site.role != Role::Operand {
            inputs.extend(self.decision_for(step).and_then(|it| it.note).map(|it| (it, DECISION)));
        }
        if place.site.role == Role::Returned {
            let notes = self.calls[step.call].notes.iter().rev().copied().filter(|it| *it < step.end());
            let is_condition =
                |id: &NoteId| self.place_of(*id).is_some_and(|it| it.site.is_condition() && it.site.parent.is_none());
            let conditions = notes.take(500).filter(is_condition).filter(|it| sites.insert(self.notes[*it].site));
            inputs.extend(conditions.take(MAX_PASSED).map(|it| (it, PASSED_CONDITION)));
        }
        inputs
    }

    /// How much less a step says than a calculation does. `None` if it only reads.
    fn dullness(&self, step: &Step) -> Option<u32> {
        let (site, value) = (step.place.site, step.note.and_then(|it| self.notes[it].value()));
        let changes_nothing = || step.parts.iter().any(|it| value.is_some() && self.notes[*it].value() == value);
        // Of the calls that pass one result on, the innermost shows what it was made from.
        let source =
            step.note.filter(|_| matches!(site.form, Form::Call | Form::Await)).and_then(|it| self.source_of(it));
        Some(match (site.form, site.role) {
            (_, Role::Condition | Role::Switch) => 0,
            (Form::Variable | Form::Member, Role::Operand | Role::Parameter | Role::Receiver) => return None,
            _ if value.is_some_and(|it| it.is_opaque() || matches!(it, Value::Compound(it) if it.total == 0)) => 8,
            (Form::Variable, _) => 7,
            (Form::Member, _) => 4,
            (Form::Choice, _) if matches!(value, Some(Value::Compound(_))) => 4,
            (Form::Call | Form::Await, _) if source.is_some_and(|it| self.source_of(it).is_none()) => 2,
            (Form::Call | Form::Await, _) if source.is_some() => 9,
            (Form::Call | Form::Update, _) if changes_nothing() => 5,
            (Form::Literal, _) if step.parts.is_empty() => 3,
            _ => 0,
        })
    }

    /// Each step with its distance, the nearest first.
    pub(crate) fn slice(&self, start: &Step<'a>) -> Vec<(Step<'a>, u32)> {
        let action = self.notes[start.end()].phase.action;
        let mut told: FxHashSet<_> = start.parts.iter().copied().chain(start.note).collect();
        let (mut found, mut seen, mut runs) = (Vec::new(), FxHashSet::default(), FxHashMap::<u32, u32>::default());
        let mut queue: BinaryHeap<_> =
            self.inputs(start).into_iter().map(|(note, distance)| (Reverse(distance), note)).collect();
        while let Some((Reverse(distance), note)) =
            queue.pop().filter(|_| found.len() < MAX_STEPS && seen.len() < MAX_NOTES)
        {
            let Some(own) = Some(note).filter(|it| seen.insert(*it)).and_then(|it| self.step_at(it)) else { continue };
            let mut distance = distance;
            if let Some(dullness) = self.dullness(&own).filter(|_| !told.contains(&note)) {
                // An argument is told by itself, since the call around it only leads back to here.
                let leads_on =
                    |step: &Step| step.end() > start.end() || self.callees(step).any(|it| self.calls[it].start > note);
                let step = self.step_around(note).filter(|it| !leads_on(it)).unwrap_or_else(|| own.clone());
                let earlier_runs = runs.entry(step.place.number).or_default();
                distance += FAR * *earlier_runs;
                *earlier_runs += 1;
                told.extend(step.parts.iter().chain(&step.note));
                found.push((step, distance + dullness));
            }
            for (input, further) in self.inputs(&own) {
                let leaves_action = self.notes[input].phase.action < action && self.notes[note].phase.action == action;
                queue.push((Reverse(distance + further + FAR * u32::from(leaves_action)), input));
            }
        }
        found
    }
}

impl<'a> Answer<'a> {
    /// Adds the steps that led to this one, the latest first, and gives them.
    pub(crate) fn add_slice(&mut self, start: &Step<'a>, parent: Option<usize>, rank: u32) -> Vec<Step<'a>> {
        self.sliced.insert(start.end());
        let mut slice = self.shower().run.slice(start);
        slice.sort_by_key(|(step, _)| Reverse(step.end()));
        for (step, distance) in &slice {
            if self.sliced.insert(step.end()) {
                self.add(parent, rank + distance, Content::Step { step: step.clone(), names_function: true });
            }
        }
        slice.into_iter().map(|(step, _)| step).collect()
    }
}

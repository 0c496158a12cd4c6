//! Where one value was taken from: a variable, an argument, a result or a property.

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_source::rewrite::{Form, Role};
use tabscope_source::words;

use crate::catalog::{Place, last_word};
use crate::run::{NoteId, Run};
use crate::value::Value;

/// How far back the assignment of a property is looked for.
const MAX_NOTES_BACK: usize = 10_000;
const MAX_ARGUMENT_NOTES: usize = 30;
const MAX_MUTATIONS: usize = 3;

impl<'a> Run<'a> {
    /// The earlier note that a note's value was taken from as it is, if there is one.
    pub(crate) fn source_of(&self, note: NoteId) -> Option<NoteId> {
        let (call, place, value) = (self.notes[note].call?, self.place_of(note)?, self.notes[note].value()?);
        let is_same = |id: &NoteId| self.notes[*id].value().is_some_and(|it| it.is_like(value));
        match place.site.form {
            Form::Variable if place.site.role == Role::Parameter => {
                self.argument_for(note, value).or_else(|| self.stored_as(place.code(), note, value))
            }
            Form::Variable if place.site.target == place.site.span => self.stored_as(place.code(), note, value),
            Form::Variable => {
                // An object may have changed since, and `i++` is noted with the value from before.
                let may_differ = |id: &NoteId| {
                    value.is_object() || self.place_of(*id).is_some_and(|it| it.site.form == Form::Update)
                };
                let defined = self.definition_of(place.code(), call, note).filter(|it| is_same(it) || may_differ(it));
                defined.or_else(|| self.stored_as(place.code(), note, value))
            }
            Form::Member => self.stored_as(place.name(), note, value),
            Form::Call | Form::Await => {
                let step = self.step_at(note)?;
                let results = self.callees(&step).rev().take(50).filter_map(|callee| Some(self.result_of(callee)?.0));
                results.into_iter().find(|it| *it < note && is_same(it))
            }
            Form::Choice => self.step_at(note)?.parts.into_iter().rev().find(is_same),
            _ => None,
        }
    }

    fn argument_for(&self, parameter: NoteId, value: &Value) -> Option<NoteId> {
        let call = &self.calls[self.notes[parameter].call?];
        let holds = |it: &Value| it.is_like(value) || it.parts().iter().any(|(_, part)| part.is_like(value));
        let is_giver = |id: &NoteId| self.notes[*id].value().is_some_and(holds);
        let is_exact = |id: &NoteId| self.notes[*id].value().is_some_and(|it| it.is_like(value));
        // The top level is no caller, but its notes come just before.
        let earlier: Vec<_> = match call.parent {
            Some(parent) => self.calls[parent]
                .notes
                .iter()
                .rev()
                .copied()
                .filter(|id| *id < call.start && self.notes[*id].value().is_some())
                .take(MAX_ARGUMENT_NOTES)
                .collect(),
            None => (0..call.start)
                .rev()
                .take(MAX_ARGUMENT_NOTES)
                .take_while(|id| self.notes[*id].call.is_some_and(|it| self.calls[it].is_top_level))
                .collect(),
        };
        let is_argument = |id: &&NoteId| self.place_of(**id).is_some_and(|it| it.site.parent.is_some());
        let arguments = || earlier.iter().take_while(is_argument).copied();
        arguments().find(is_exact).or_else(|| arguments().find(is_giver))
    }

    /// The last note that gave this value to a property or a variable of this name, or wrote it into an object.
    fn stored_as(&self, name: &str, note: NoteId, value: &Value) -> Option<NoteId> {
        let setter = format!("set{}", name.to_lowercase());
        (note.saturating_sub(MAX_NOTES_BACK)..note).rev().filter(|_| !name.is_empty()).find_map(|id| {
            let stored = self.notes[id].value()?;
            if stored.is_like(value) {
                let place = self.place_of(id)?;
                let is_assigned = place.site.role == Role::Assigned
                    && place.site.target != place.site.span
                    && last_word(place.target()) == name;
                let is_set = place.parent().is_some_and(|it| it.name().to_lowercase() == setter);
                return (is_assigned || is_set).then_some(id);
            }
            stored.parts().iter().find(|(key, part)| **key == *name && part.is_like(value))?;
            let made = self.step_at(id).filter(|it| it.place.site.form == Form::Literal)?;
            Some(
                made.parts
                    .into_iter()
                    .rev()
                    .find(|it| self.notes[*it].value().is_some_and(|it| it.is_like(value)))
                    .unwrap_or(id),
            )
        })
    }

    /// The steps that changed an object between the note that gave it to its variable and one that reads it.
    pub(crate) fn mutations(&self, place: Place, since: NoteId, note: NoteId) -> Vec<NoteId> {
        let Some((call, name)) = self.notes[note].call.zip(words(place.code()).next()) else { return Vec::new() };
        let changes_it = |it: Place| {
            let code = if it.site.role == Role::Assigned { it.target() } else { it.code() };
            let is_statement =
                it.site.role == Role::Unused && it.site.form == Form::Call || it.site.role == Role::Assigned;
            is_statement && code.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let is_near =
            |id: &NoteId| self.notes[*id].call.is_some_and(|it| it == call || self.calls[it].definer == Some(call));
        let between = (since + 1..note).rev().take(3000).filter(|id| self.notes[*id].value().is_some() && is_near(id));
        let mut sites = FxHashSet::default();
        between
            .filter(|id| self.place_of(*id).is_some_and(changes_it) && sites.insert(self.notes[*id].site))
            .take(MAX_MUTATIONS)
            .collect()
    }

    /// The first note of its action that had the same value, if that is rare enough to mean that it came from there.
    pub(crate) fn first_holder(&self, note: NoteId, value: &Value) -> Option<NoteId> {
        let action = self.notes[note].phase.action;
        let mut indexes = self.first_holders.borrow_mut();
        let index = indexes.entry(action).or_insert_with(|| {
            let mut index = FxHashMap::default();
            for id in self.notes_of(action) {
                let whole = self.notes[id].value().into_iter();
                let values = whole.flat_map(|it| [it].into_iter().chain(it.parts().iter().map(|(_, part)| part)));
                values.filter_map(Value::identity).for_each(|key| _ = index.entry(key).or_insert(id));
            }
            index
        });
        index.get(&value.identity()?).copied().filter(|first| *first < note)
    }
}

//! A call's notes as the statements and conditions that they belong to.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use tabscope_source::rewrite::{Form, Role};

use crate::catalog::Place;
use crate::run::{CallId, Event, NoteId, Run};
use crate::value::Value;

/// Longer code is told by its parts, as a component's markup is.
const MAX_WHOLE_BYTES: u32 = 400;
/// What apps call to change a state that a framework then shows, or to reach a server.
const CHANGERS: [&str; 9] =
    ["dispatch", "emit", "$emit", "commit", "fetch", "navigate", "postMessage", "mutate", "$patch"];
/// What a server's code calls to answer, or to reach a database.
const SERVER_CHANGERS: [&str; 10] =
    ["json", "send", "end", "html", "text", "render", "redirect", "sendStatus", "query", "execute"];

/// One run of an expression.
#[derive(Clone)]
pub(crate) struct Step<'a> {
    pub call: CallId,
    pub place: Place<'a>,
    /// That of its value. `None` if it threw, or still waits.
    pub note: Option<NoteId>,
    /// The notes of its operands, of the calls that it made and of what it wrote.
    pub parts: Vec<NoteId>,
}

impl Step<'_> {
    /// Its place in time.
    pub fn end(&self) -> NoteId {
        self.note.or(self.parts.last().copied()).unwrap_or_default()
    }
}

impl<'a> Run<'a> {
    /// In order, without its parameters. A call that no step is known to have made is one by itself.
    pub(crate) fn steps_of(&self, call: CallId) -> Vec<Step<'a>> {
        let (mut steps, mut open) = (Vec::<Step>::new(), None::<Step>);
        let mut early_parts = Vec::new();
        for &id in &self.calls[call].notes {
            let place = self.place_of(id).unwrap_or(self.calls[call].place);
            match self.notes[id].event {
                Event::Iteration => {}
                // The turns of a loop that were only counted have made it.
                Event::Write(_) if place.site.form == Form::Loop => {}
                Event::Write(write)
                    if open.is_none()
                        && let Some(last) = steps.last_mut().filter(|it| it.place.number == write.site) =>
                {
                    last.parts.push(id)
                }
                Event::Call(_) | Event::Write(_) => open.as_mut().map_or(&mut early_parts, |it| &mut it.parts).push(id),
                Event::Value(_) if place.site.role == Role::Parameter => {}
                Event::Value(_) => {
                    let root = place.and_around().last().unwrap_or(place);
                    steps.extend(open.take_if(|it| it.place.number != root.number));
                    let mut step = open.take().unwrap_or(Step { call, place: root, note: None, parts: Vec::new() });
                    step.parts.append(&mut early_parts);
                    if place.number == root.number {
                        steps.push(Step { note: Some(id), ..step });
                    } else {
                        step.parts.push(id);
                        open = Some(step);
                    }
                }
            }
        }
        steps.extend(open);
        steps.extend((!early_parts.is_empty()).then(|| Step {
            call,
            place: self.calls[call].place,
            note: None,
            parts: early_parts,
        }));
        steps
    }

    /// The run of the expression whose value a note has.
    pub(crate) fn step_at(&self, note: NoteId) -> Option<Step<'a>> {
        let (call, place) = (self.notes[note].call?, self.place_of(note)?);
        let notes = &self.calls[call].notes;
        let at = notes.binary_search(&note).ok()?;
        let is_part = |id: &&NoteId| match self.notes[**id].event {
            Event::Value(_) => self.place_of(**id).is_some_and(|it| it.is_within(place)),
            Event::Write(_) => self.place_of(**id).is_none_or(|it| it.is_within(place)),
            Event::Call(_) => true,
            Event::Iteration => false,
        };
        let mut parts: Vec<_> = notes[..at].iter().rev().take_while(is_part).copied().collect();
        parts.reverse();
        parts.extend(
            notes[at + 1..]
                .iter()
                .take_while(|id| matches!(self.notes[**id].event, Event::Write(it) if it.site == place.number)),
        );
        Some(Step { call, place, note: Some(note), parts })
    }

    /// The largest step around a note that can be told whole.
    pub(crate) fn step_around(&self, note: NoteId) -> Option<Step<'a>> {
        let (notes, mut best) = (&self.calls[self.notes[note].call?].notes, note);
        let mut later = notes[notes.binary_search(&note).ok()? + 1..].iter().take(200).copied();
        for outer in self.place_of(note)?.and_around().skip(1) {
            match later.find(|id| self.notes[*id].site == outer.number && self.notes[*id].value().is_some()) {
                Some(id) if !self.is_too_large(outer, Some(id)) => best = id,
                _ => break,
            }
        }
        self.step_at(best)
    }

    fn is_too_large(&self, place: Place, note: Option<NoteId>) -> bool {
        let is_markup = matches!(note.and_then(|it| self.notes[it].value()), Some(Value::Element(_)));
        is_markup
            || place.site.span.len() > MAX_WHOLE_BYTES as usize && !matches!(place.site.form, Form::Call | Form::Await)
    }

    /// The step itself, or if it is markup or long, the conditions and calculations within it.
    pub(crate) fn tellable(&self, step: Step<'a>) -> Vec<Step<'a>> {
        if !self.is_too_large(step.place, step.note) {
            return vec![step];
        }
        let is_top = |id: &&NoteId| {
            let Some(place) = self.place_of(**id).filter(|_| self.notes[**id].value().is_some()) else { return false };
            let is_plain = matches!(place.site.form, Form::Variable | Form::Member) && !place.site.is_condition();
            !is_plain && !self.is_too_large(place, Some(**id))
        };
        let mut tops: Vec<Step> = Vec::new();
        for inner in step.parts.iter().rev().filter(is_top) {
            if tops.last().is_none_or(|top| !top.parts.contains(inner)) {
                tops.extend(self.step_at(*inner));
            }
        }
        // The calls that markup makes, as through `map`, must not get lost.
        let is_lost =
            |id: &&NoteId| self.notes[**id].value().is_none() && tops.iter().all(|top| !top.parts.contains(id));
        let rest = Step {
            call: step.call,
            place: self.calls[step.call].place,
            note: None,
            parts: step.parts.iter().filter(is_lost).copied().collect(),
        };
        tops.reverse();
        tops.push(rest);
        tops
    }

    pub(crate) fn callees<'s>(&'s self, step: &'s Step) -> impl DoubleEndedIterator<Item = CallId> + 's {
        step.parts.iter().filter_map(|id| if let Event::Call(call) = self.notes[*id].event { Some(call) } else { None })
    }

    pub(crate) fn values<'s>(&'s self, step: &'s Step) -> impl DoubleEndedIterator<Item = (NoteId, &'a Value)> + 's {
        step.parts.iter().chain(&step.note).filter_map(|id| Some((*id, self.notes[*id].value()?)))
    }

    /// Whether it wrote to the page, set a state, or sent a request or an answer.
    pub(crate) fn is_change(&self, step: &Step) -> bool {
        let name = step.place.name();
        let is_setter =
            name.strip_prefix("set").is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_uppercase));
        let calls_library = matches!(step.place.site.form, Form::Call | Form::Await)
            && self.callees(step).all(|it| self.calls[it].place.name() != name);
        step.parts.iter().any(|id| matches!(self.notes[*id].event, Event::Write(_)))
            || calls_library && (is_setter && !matches!(name, "setTimeout" | "setInterval") || CHANGERS.contains(&name))
            || calls_library && step.place.is_on_server && SERVER_CHANGERS.contains(&name)
            || step.place.site.role == Role::Assigned && step.place.target().ends_with(".value")
    }

    /// Equal for notes with the same values.
    pub(crate) fn fingerprint(&self, notes: impl IntoIterator<Item = NoteId>) -> u64 {
        let mut hasher = FxHasher::default();
        for note in notes.into_iter().map(|id| &self.notes[id]) {
            note.site.hash(&mut hasher);
            note.value().into_iter().for_each(|value| value.hash_outline(&mut hasher, 1));
        }
        hasher.finish()
    }

    /// Equal for notes that took the same ways, with values of the same kinds, however often.
    pub(crate) fn shape(&self, notes: impl IntoIterator<Item = NoteId>) -> u64 {
        let kind = |id: NoteId| Some((self.notes[id].site, self.notes[id].value()?.kind()));
        let mut kinds: Vec<_> = notes.into_iter().filter_map(kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let mut hasher = FxHasher::default();
        kinds.hash(&mut hasher);
        hasher.finish()
    }

    /// The last run of the condition that led to a step.
    pub(crate) fn decision_for(&self, step: &Step) -> Option<Step<'a>> {
        let guard = step.place.guard()?;
        let notes = &self.calls[step.call].notes;
        let earlier = notes[..notes.partition_point(|id| *id < step.end())].iter().rev();
        self.step_around(
            *earlier
                .take(5000)
                .find(|id| self.notes[**id].site == guard.number && self.notes[**id].value().is_some())?,
        )
    }
}

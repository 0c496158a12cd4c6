//! Turns calls and steps into rows, with the original code and with values that are ready for the masker.

use tabscope_model::{Reveal, Role as TextRole, Untrusted};
use tabscope_source::rewrite::{Form, Role};

use crate::catalog::Place;
use crate::rows::{CallHead, Evaluation, Function, Link, Operand, Outcome, Written};
use crate::run::{CallId, Event, NoteId, Run, SCHEDULERS, is_input};
use crate::secrecy::{Secrecy, Secrets};
use crate::steps::Step;
use crate::value::Value;

const MAX_CODE_BYTES: usize = 110;
const MAX_OPERAND_CODE_BYTES: usize = 60;
const MAX_VALUE_BYTES: usize = 110;
const MAX_OPERANDS: usize = 7;
const MAX_CALLERS: usize = 3;
/// Of an object among the arguments of a call that is only on the way.
const MAX_BRIEF_BYTES: usize = 45;

pub struct Shower<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) secrets: Secrets<'a>,
}

fn source(code: &str, limit: usize) -> Untrusted {
    Untrusted::with_role(code, TextRole::Source).clip_with(limit, "…")
}

impl<'a> Shower<'a> {
    pub fn new(run: &'a Run<'a>, secrecy: &'a dyn Secrecy) -> Self {
        Self { run, secrets: Secrets::new(run, secrecy) }
    }

    pub(crate) fn value(&self, note: NoteId) -> Untrusted {
        let Some(value) = self.run.notes[note].value() else { return Untrusted::default() };
        match value {
            Value::Text(text) if !self.secrets.hides(note, value) => {
                self.secrets.named(note, text).clip_with(MAX_VALUE_BYTES, "…").quoted()
            }
            Value::LongText(text) => {
                let start = self.secrets.named(note, &text.0).clip_with(MAX_VALUE_BYTES, "").quoted();
                Untrusted::join([start, format!("… ({} characters)", text.1).into()], "")
            }
            _ => {
                let text = value.text(&|part| self.secrets.hides(note, part));
                Untrusted::with_role(text, TextRole::Variable(Box::default())).clip_with(MAX_VALUE_BYTES, "…")
            }
        }
    }

    pub(crate) fn function(&self, call: CallId) -> Function {
        let call = &self.run.calls[call];
        let description = call.place.describe();
        let (mut location, is_top_level) = (description.location.clone(), call.is_top_level || description.is_made_up);
        if is_top_level {
            (location.position, location.function) = Default::default();
        }
        Function { location, is_top_level }
    }

    pub(crate) fn callers(&self, call: CallId) -> Vec<Function> {
        self.run.and_ancestors(call).skip(1).take(MAX_CALLERS).map(|it| self.function(it)).collect()
    }

    /// `action` is the one that is asked about.
    pub(crate) fn head(&self, id: CallId, count: u64, action: u32, is_brief: bool) -> CallHead {
        let (run, call) = (self.run, &self.run.calls[id]);
        let brief = |note: NoteId, text: Untrusted| match run.notes[note].value() {
            Some(Value::Compound(_)) if is_brief => text.clip_with(MAX_BRIEF_BYTES, "…"),
            _ => text,
        };
        let is_parameter = |note: &&NoteId| run.place_of(**note).is_some_and(|it| it.site.role == Role::Parameter);
        let arguments = call.notes.iter().take_while(is_parameter).filter_map(|note| {
            let operand = self.operand(*note)?;
            Some(Operand { value: operand.value.map(|it| brief(*note, it)), ..operand })
        });
        let link = match call.given_to {
            _ if !is_brief && let Some(request) = run.request_of(id) => Some(Link::Request(request.reqid)),
            _ if call.phase.action < action => Some(Link::Earlier(call.phase.action)),
            Some(name) if name.starts_with(['_', '$']) || name.starts_with("jsx") || name.len() <= 2 => None,
            Some(name) => Some(Link::Given(source(name, MAX_OPERAND_CODE_BYTES))),
            None if call.root.is_some() && is_input(run.event_of(id)) && !run.is_render(id) => {
                Some(Link::Event(Untrusted::from(run.event_of(id)).clip(40)))
            }
            None => None,
        };
        let (function, outcome) = (self.function(id), (!call.is_top_level).then(|| self.outcome(id)));
        let outcome = outcome.map(|outcome| match (outcome, run.result_of(id)) {
            (Outcome::Returned(Some(text)), Some((note, _))) => Outcome::Returned(Some(brief(note, text))),
            (outcome, _) => outcome,
        });
        CallHead {
            function,
            link,
            callers: Vec::new(),
            arguments: arguments.take(MAX_OPERANDS).collect(),
            outcome,
            count,
            is_varied: false,
        }
    }

    pub(crate) fn outcome(&self, call: CallId) -> Outcome {
        let run = self.run;
        match run.result_of(call) {
            Some((note, Role::Returned)) => {
                let is_plain = matches!(run.notes[note].value(), Some(Value::Element(_)))
                    || run.place_of(note).is_some_and(|it| it.site.form == Form::Marker);
                Outcome::Returned((!is_plain).then(|| self.value(note)))
            }
            Some((note, _)) => Outcome::Threw(Some(self.value(note))),
            None if run.has_thrown(call) => Outcome::Threw(run.error_of(call).map(|note| self.value(note))),
            None if run.calls[call].is_unwound => Outcome::Closed,
            None => Outcome::Waiting,
        }
    }

    /// `None` for what says nothing, as a function or markup does.
    pub(crate) fn operand(&self, note: NoteId) -> Option<Operand> {
        let (place, value) = (self.run.place_of(note)?, self.run.notes[note].value()?);
        let is_dull = value.is_opaque() && !place.site.is_condition();
        let description = Some(place).filter(|it| !is_dull && it.site.form != Form::Marker)?.describe();
        let code = if place.site.role == Role::Assigned && place.site.form != Form::Update {
            &description.target
        } else {
            &description.code
        };
        let operand = Operand {
            code: source(code, MAX_OPERAND_CODE_BYTES),
            value: Some(self.value(note)),
            is_call: place.site.form == Form::Call,
        };
        (!description.is_made_up).then_some(operand)
    }

    pub(crate) fn skipped(&self, place: Place) -> Option<Operand> {
        let description = Some(place.describe()).filter(|it| !it.is_made_up && !it.code.starts_with('<'))?;
        Some(Operand {
            code: source(&description.code, MAX_OPERAND_CODE_BYTES),
            value: None,
            is_call: place.site.form == Form::Call,
        })
    }

    /// Each once. Where there are too many, the variables and the conditions stay.
    pub(crate) fn operands(&self, notes: impl Iterator<Item = NoteId>, limit: usize) -> Vec<Operand> {
        let mut all: Vec<(bool, Operand)> = Vec::new();
        for note in notes.take(limit * 6) {
            let Some((operand, place)) = self.operand(note).zip(self.run.place_of(note)) else { continue };
            if all.iter().all(|(_, other)| *other != operand) {
                all.push((place.site.form != Form::Operation || place.site.is_condition(), operand));
            }
        }
        while all.len() > limit {
            all.remove(all.iter().rposition(|(is_basic, _)| !is_basic).unwrap_or(all.len() - 1));
        }
        all.into_iter().map(|(_, operand)| operand).collect()
    }

    /// Whether an operand of a step adds little to the others.
    fn is_needless(&self, note: NoteId, step: &Step) -> bool {
        let Some((place, value)) = self.run.place_of(note).zip(self.run.notes[note].value()) else { return true };
        let has_operands = || step.parts.iter().any(|it| self.run.place_of(*it).is_some_and(|it| it.is_within(place)));
        match (place.site.form, value) {
            (_, Value::Compound(it)) if place.site.role == Role::Receiver => !it.is_list,
            (Form::Call, Value::Verbatim(text)) => text.starts_with('<'),
            (Form::Operation | Form::Choice, Value::Boolean(_)) => has_operands(),
            (Form::Operation, _) => place.code().starts_with("typeof") && has_operands(),
            _ => false,
        }
    }

    pub(crate) fn written(&self, note: NoteId) -> Option<Written> {
        let Event::Write(write) = self.run.notes[note].event else { return None };
        Some(Written {
            element: Untrusted::from(&*write.element).clip(100),
            part: Untrusted::from(&*write.part).clip(60),
        })
    }

    /// `None` for code that a compiler has added.
    pub(crate) fn evaluation(&self, step: &Step, count: u64) -> Option<Evaluation> {
        let (run, site) = (self.run, step.place.site);
        let description = Some(step.place).filter(|_| site.form != Form::Function)?.describe();
        let value = step.note.and_then(|note| run.notes[note].value());
        let is_dull = match value {
            _ if site.form == Form::Marker => !matches!(site.role, Role::Rejected | Role::Caught),
            Some(Value::Undefined | Value::Function(_)) => site.role == Role::Unused,
            Some(Value::Number(_)) if SCHEDULERS.contains(&step.place.name()) => true,
            Some(Value::Element(_)) => true,
            Some(Value::Compound(it)) => {
                site.role == Role::Unused && (&*it.class == "Promise" || site.form == Form::Call)
            }
            Some(value) => {
                site.form == Form::Literal
                    && value.text(&|_| false).trim_matches('"') == description.code.trim_matches(['"', '\'', '`'])
            }
            None => true,
        };
        let mut operands =
            self.operands(step.parts.iter().copied().filter(|it| !self.is_needless(*it, step)), MAX_OPERANDS);
        if step.note.is_none() {
            let mut variables = self.operands(run.variables_of_failure(step).into_iter(), 3);
            variables.retain(|it| !operands.contains(it));
            operands.extend(variables);
        }
        let evaluation = Evaluation {
            location: description.location.clone(),
            function: None,
            form: site.form,
            role: site.role,
            code: source(&description.code, MAX_CODE_BYTES),
            target: source(&description.target, MAX_OPERAND_CODE_BYTES),
            value: step.note.filter(|_| !is_dull).map(|note| self.value(note)),
            is_unfinished: step.note.is_none(),
            is_waiting: step.note.is_none()
                && !run.calls[step.call].is_unwound
                && run.calls[step.call]
                    .waits_at
                    .is_some_and(|it| it.and_around().any(|it| it.number == step.place.number)),
            operands,
            writes: step.parts.iter().filter_map(|it| self.written(*it)).take(2).collect(),
            count,
            is_varied: false,
        };
        (!description.is_made_up || !evaluation.writes.is_empty()).then_some(evaluation)
    }

    /// As [`Self::evaluation`], for a row that has no call above it.
    pub(crate) fn evaluation_in_function(&self, step: &Step) -> Option<Evaluation> {
        Some(Evaluation { function: Some(self.function(step.call)), ..self.evaluation(step, 1)? })
    }
}

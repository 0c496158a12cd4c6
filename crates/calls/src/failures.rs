//! What a call threw, where, and with which variables.

use tabscope_model::{CallFrame, Reveal};
use tabscope_source::ends_with_path;
use tabscope_source::rewrite::{Form, Role};

use crate::catalog::Place;
use crate::run::{CallId, NoteId, Run};
use crate::steps::Step;
use crate::value::Value;

/// The statements on the line of the first frame that is in the function's script. A server's script is named by the end
/// of its path.
fn on_running_line<'a>(function: Place, statements: &[Place<'a>], frames: &[CallFrame]) -> Option<Vec<Place<'a>>> {
    let url = function.unit.url.as_str();
    let frame = frames.iter().find(|it| it.url == url || function.is_on_server && is_in_file(it, url))?;
    Some(statements.iter().copied().filter(|it| it.unit.lines_of(it.site).contains(&(frame.line as u32))).collect())
}

/// For a stack that Node has led through source maps: the statements that begin last by the line of such a frame.
fn on_written_line<'a>(function: Place, statements: &[Place<'a>], frames: &[CallFrame]) -> Option<Vec<Place<'a>>> {
    let location = Some(&function.describe().location).filter(|it| it.is_mapped)?;
    let line = frames.iter().find(|it| is_in_file(it, &location.path.reveal()))?.line as u32 + 1;
    let line_of = |it: &Place| it.describe().location.line();
    let start = statements.iter().map(line_of).filter(|it| *it <= line).max()?;
    let is_in_function = start == line || statements.iter().any(|it| line_of(it) > line);
    is_in_function.then(|| statements.iter().copied().filter(|it| line_of(it) == start).collect())
}

fn is_in_file(frame: &CallFrame, path: &str) -> bool {
    ends_with_path(&frame.url.reveal().replace('\\', "/"), path)
}

impl<'a> Run<'a> {
    /// The note of the `catch` that got what a call threw.
    pub(crate) fn error_of(&self, call: CallId) -> Option<NoteId> {
        let end = self.calls[call].notes.last().map_or(self.calls[call].start, |last| last + 1);
        let is_outside =
            |id: &NoteId| self.notes[*id].value().is_some() && self.notes[*id].call.is_some_and(|it| it <= call);
        let next = (end..self.notes.len()).take(500).find(is_outside)?;
        // What a server throws does not reach the page's `catch`.
        let is_caller = self.and_ancestors(call).any(|it| Some(it) == self.notes[next].call)
            && self.notes[next].phase.realm == self.calls[call].phase.realm;
        (is_caller && matches!(self.place_of(next)?.site.role, Role::Caught | Role::Rejected)).then_some(next)
    }

    /// The site of a call's function at which an error was made, if its stack tells. Of several on its line, that is
    /// the first after the site `passed`.
    fn site_of_error(&self, call: CallId, error: NoteId, passed: u32) -> Option<Place<'a>> {
        let Some(Value::Error(error)) = self.notes[error].value() else { return None };
        let function = self.calls[call].place;
        let frames = CallFrame::split_stack(&error.1).1;
        let is_own = |it: &Place| {
            it.function().map(|it| it.number) == Some(function.number)
                || self.calls[call].is_top_level && it.site.function.is_none()
        };
        let statements: Vec<_> = function
            .all_of_script()
            .filter(is_own)
            .filter(|it| {
                it.site.parent.is_none()
                    && !matches!(it.site.role, Role::Parameter | Role::Caught)
                    && !matches!(it.site.form, Form::Marker | Form::Loop | Form::Function)
            })
            .collect();
        let mut candidates = on_running_line(function, &statements, &frames).unwrap_or_default();
        if candidates.is_empty() && function.is_on_server {
            candidates = on_written_line(function, &statements, &frames)?;
        }
        candidates.iter().find(|it| it.number > passed).or(candidates.last()).copied()
    }

    /// The last values of the variables that an unfinished step names, which may not have been noted as its operands.
    pub(crate) fn variables_of_failure(&self, step: &Step) -> Vec<NoteId> {
        if step.note.is_some() { Vec::new() } else { self.variables_of(step, self.notes.len()) }
    }

    /// The last notes before `before` that gave values to the variables that a step names.
    pub(crate) fn variables_of(&self, step: &Step, before: NoteId) -> Vec<NoteId> {
        let code = step.place.code();
        let is_property = |word: &str| {
            let before = &code[..word.as_ptr().addr() - code.as_ptr().addr()];
            before.ends_with('.') && !before.ends_with("...")
        };
        let words = tabscope_source::words(code).take(12).filter(|word| !is_property(word));
        words.filter_map(|word| self.definition_of(word, step.call, before)).collect()
    }

    /// The last note before `before` that gave a value to a variable, in a call or in those that its function lies in.
    pub(crate) fn definition_of(&self, name: &str, call: CallId, before: NoteId) -> Option<NoteId> {
        let script = self.calls[call].place.script();
        let lexical = std::iter::successors(Some(call), |it| self.calls[*it].definer).take(8);
        let top_levels = self.top_levels.iter().rev().copied().filter(|it| self.calls[*it].place.script() == script);
        lexical.chain(top_levels).find_map(|call| {
            let notes = &self.calls[call].notes;
            let earlier = notes[..notes.partition_point(|id| *id < before)].iter().rev().take(3000).copied();
            let defines = |it: Place| {
                it.target() == name && it.site.form != Form::Function
                    || it.site.form == Form::Update && it.code().trim_matches(['+', '-']) == name
            };
            earlier.filter(|id| self.notes[*id].value().is_some()).find(|id| self.place_of(*id).is_some_and(defines))
        })
    }

    /// As [`Self::steps_of`], with the steps that threw or wait before any of their operands was noted.
    pub(crate) fn steps_with_failure(&self, call: CallId) -> Vec<Step<'a>> {
        let mut steps = self.steps_of(call);
        let catches =
            steps.iter().enumerate().filter(|(_, it)| matches!(it.place.site.role, Role::Caught | Role::Rejected));
        let mut errors: Vec<_> = catches.filter_map(|(at, it)| Some((at, it.note?))).take(5).collect();
        errors.extend(
            self.error_of(call)
                .filter(|_| self.calls[call].is_unwound && self.has_thrown(call))
                .map(|error| (steps.len(), error)),
        );
        for (at, error) in errors.into_iter().rev() {
            let before = at.checked_sub(1).map(|before| &steps[before]);
            let is_told = before.is_some_and(|it| {
                it.note.is_none() && it.place.site.form != Form::Function || it.place.site.role == Role::Thrown
            });
            if let Some(place) =
                self.site_of_error(call, error, before.map_or(0, |it| it.place.number)).filter(|_| !is_told)
            {
                steps.insert(at, Step { call, place, note: None, parts: Vec::new() });
            }
        }
        let waiting = self.calls[call].waits_at.and_then(|it| it.and_around().last());
        if let Some(place) = waiting.filter(|it| it.site.form != Form::Function) {
            // The calls that it waits for have no step of their own.
            let open = steps.pop_if(|it| {
                it.note.is_none() && (it.place.number == place.number || it.place.site.form == Form::Function)
            });
            steps.push(Step { call, place, note: None, parts: open.map(|it| it.parts).unwrap_or_default() });
        }
        steps
    }
}

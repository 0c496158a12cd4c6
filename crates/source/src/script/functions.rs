//! What the functions of a script are called, and what they do.

use std::collections::HashSet;
use std::ops::Range;

use super::Script;
use crate::hooks::{StateName, state_names};
use crate::{Function, Language, Position, SourceMap, Text, words};

/// A minifier gives names as short as this to many variables.
const MAX_AMBIGUOUS_NAME: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum PromiseUse {
    Awaits,
    Returns,
    /// It handles the rejection itself, keeps the promise or drops it.
    Other,
}

impl Script {
    /// The name for people of the function that V8 calls `running`, and that has code at a position.
    pub(super) fn function_name<'a>(&'a self, running: &'a str, position: Position) -> &'a str {
        // The listener that Angular compiles from a template goes by the method that it calls.
        if running.contains("_Template_") && running.ends_with("_listener") {
            return self.method_called_on("ctx", position).unwrap_or_default();
        }
        let parameters = || Some(self.text.position_at(self.function_at(position)?.parameters));
        let name = match &self.map {
            Some(map) => map.function_name(running, self.mapped_within(map, position), parameters),
            None => running,
        };
        match name {
            "_sfc_render" => "the template",
            // V8 makes a name from what a function is assigned to, which in a compiled template is a long path.
            _ if name.contains("<computed>") => name.split('.').find(|it| it.starts_with("on")).unwrap_or_default(),
            _ => name,
        }
    }

    /// The position to ask the map about, for the function at a position. The script is parsed only where that matters.
    fn mapped_within(&self, map: &SourceMap, position: Position) -> Position {
        let within = self.within(position);
        let inside = map.inside_function(within);
        let is_at_parameters = || self.function_at(position).map(|it| it.parameters) == self.offset_of(position);
        if inside != within && is_at_parameters() { inside } else { within }
    }

    fn method_called_on(&self, receiver: &str, position: Position) -> Option<&str> {
        let calls = self.text.syntax()?.calls_of(self.function_at(position)?);
        let is_meant = |span: &Range<usize>| self.text.slice(span).starts_with(receiver);
        let call = calls.into_iter().rfind(|call| call.receiver.as_ref().is_some_and(is_meant))?;
        Some(self.text.slice(&call.callee))
    }

    pub(super) fn function_at(&self, position: Position) -> Option<&Function> {
        self.text.syntax()?.function_at(self.offset_of(position)?)
    }

    /// Where V8 says that the function at a position is.
    pub fn parameters_at(&self, position: Position) -> Option<Position> {
        Some(self.position_at(self.function_at(position)?.parameters))
    }

    /// The function at a position as it was written, with the text that it is in.
    fn written_function(&self, position: Position) -> Option<(&Text, &Function)> {
        match self.original(position) {
            Some((map, file, _)) if file.text.is_some() => map.function_at(self.mapped_within(map, position)),
            _ => Some((&self.text, self.function_at(position)?)),
        }
    }

    /// Where the parameters of the function at a position begin in its original file.
    pub(crate) fn written_parameters(&self, position: Position) -> Option<Position> {
        let (text, function) = self.written_function(position)?;
        Some(text.position_at(function.parameters))
    }

    /// Whether a bundler has put the function with these parameters around a module. `position` is that of its first
    /// mapped code.
    pub(crate) fn wraps_module(&self, parameters: usize, position: Position) -> bool {
        let Some((_, file, _)) = self.original(position) else { return false };
        let is_script = Language::of(&file.path).is_some_and(|it| it != Language::Markup);
        let is_parsed = file.text.as_ref().is_some_and(|it| it.syntax().is_some());
        let is_in_inner = self.function_at(position).is_some_and(|it| it.parameters != parameters);
        is_script && is_parsed && (is_in_inner || self.written_function(position).is_none())
    }

    /// The name that the source gives to the function at a position, also through `memo(…)` and the like.
    pub fn written_name(&self, position: Position) -> Option<&str> {
        self.written_function(position)?.1.name.as_deref()
    }

    /// Whether a compiler has made up a function's name, as `_sfc_main` or `__webpack_require__`.
    pub fn has_made_up(&self, name: &str, position: Position) -> bool {
        let Some((_, file, _)) = self.original(position) else { return false };
        let is_written = |text: &Text| words(text.as_str()).any(|word| word == name);
        name.starts_with(['_', '$']) && file.text.as_ref().is_some_and(|text| !is_written(text))
    }

    /// A name for each of the `count` states of the React component at a position.
    /// Custom hooks are also looked for in `others`.
    pub fn state_names(&self, position: Position, count: usize, others: &[&Script]) -> Vec<StateName> {
        let Some((text, component)) = self.written_function(position) else { return vec![StateName::default(); count] };
        // A minifier's names would only mislead.
        if text.is_minified_at(text.position_at(component.parameters)) {
            return vec![StateName::default(); count];
        }
        let files = [self].into_iter().chain(others.iter().copied()).flat_map(Script::own_files);
        state_names(text, component, count, &files.filter_map(|file| file.text.as_ref()).collect::<Vec<_>>())
    }

    /// The name by which the running code knows the function at a position.
    pub fn declared_name(&self, position: Position) -> Option<&str> {
        self.function_at(position)?.name.as_deref()
    }

    /// Where V8 says that the function is which holds the one at a position.
    pub fn outer_function(&self, position: Position) -> Option<Position> {
        let outer = self.text.syntax()?.functions_around(self.offset_of(position)?).nth(1)?;
        Some(self.position_at(outer.parameters))
    }

    /// The names by which the function at a position may lead to others, the nearest to that position first. Each comes
    /// with whether it is called, and not only passed on.
    pub fn names_used_at(&self, position: Position) -> Vec<(&str, bool)> {
        let Some((offset, function)) = self.offset_of(position).zip(self.function_at(position)) else {
            return Vec::new();
        };
        let mut used = self.names_in(&(function.parameters..function.span.end));
        used.sort_by_key(|(span, _)| span.start.abs_diff(offset));
        used.into_iter().map(|(span, is_called)| (self.text.slice(&span), is_called)).collect()
    }

    /// As [`Self::names_used_at`], within a span but not in the functions that begin there.
    fn names_in(&self, span: &Range<usize>) -> Vec<(Range<usize>, bool)> {
        let Some(syntax) = self.text.syntax() else { return Vec::new() };
        let called = syntax.calls_in(span).iter().map(|call| (call.callee.clone(), true));
        let variables = syntax.variables_in(span).iter().filter(|it| !syntax.is_binding(it.start)).cloned();
        let members = syntax.own_members_in(span).iter().map(|it| it.start + "this.".len()..it.end);
        let passed = variables.chain(members).filter(|it| it.len() > MAX_AMBIGUOUS_NAME).map(|it| (it, false));
        called.chain(passed).filter(|(it, _)| !it.is_empty() && syntax.run_together(it.start, span.start)).collect()
    }

    /// Where V8 says that the functions are which the script gives to one of these, such as `setInterval`.
    pub fn callbacks_of(&self, callees: &[&str]) -> HashSet<Position> {
        let Some(syntax) = self.text.syntax() else { return HashSet::new() };
        let (mut names, mut callbacks) = (HashSet::new(), Vec::new());
        for call in syntax.calls_in(&(0..usize::MAX)).iter().filter(|it| callees.contains(&self.text.slice(&it.callee)))
        {
            let arguments = call.callee.end..call.span.end;
            let passed = self.names_in(&arguments).into_iter();
            names.extend(passed.map(|(name, _)| self.text.slice(&name)));
            callbacks.extend(syntax.functions_in(&arguments).first());
        }
        callbacks
            .extend(syntax.functions().iter().filter(|it| it.name.as_deref().is_some_and(|it| names.contains(it))));
        callbacks.into_iter().map(|function| self.position_at(function.parameters)).collect()
    }

    /// The statement that holds the first code from a position on, and whether it begins on that original line.
    pub fn statement_at(&self, position: Position) -> Option<(Range<Position>, bool)> {
        let offset = self.offset_of(position)?;
        let line = self.text.as_str().get(offset..)?.lines().next()?;
        let code = offset + line.find(|it: char| !it.is_whitespace())?;
        let statement = self.text.syntax()?.statement_at(code)?;
        let (start, end) = (self.position_at(statement.start), self.position_at(statement.end));
        let line_of = |at: Position| self.original(at).map_or(at.line, |(_, _, original)| original.line);
        Some((start..end, line_of(start) == line_of(position)))
    }

    /// Of V8's stops in the statement that begins at a position, the one at which it stops before any of that has run.
    pub fn opening_stop(&self, statement: Position, stops: &[Position]) -> Option<Position> {
        let (syntax, start) = (self.text.syntax()?, self.offset_of(statement)?);
        let offsets = stops.iter().filter_map(|stop| self.offset_of(*stop));
        let own: Vec<_> = offsets.filter(|stop| syntax.run_together(*stop, start)).collect();
        // For an arrow's `a && b() || c`, that is at an operator, and so may lie after a call that is skipped.
        let is_at_operator =
            |stop: &&usize| matches!(self.text.as_str().get(**stop..**stop + 2), Some("&&" | "||" | "??"));
        own.iter().find(is_at_operator).or(own.first()).map(|stop| self.position_at(*stop))
    }

    /// Whether the function at a position catches what is thrown there.
    pub fn is_caught_at(&self, position: Position) -> bool {
        self.text.syntax().zip(self.offset_of(position)).is_some_and(|(syntax, offset)| syntax.is_caught_at(offset))
    }

    /// Whether what is thrown at a position leaves its function as the rejection of a promise.
    pub fn is_async_at(&self, position: Position) -> bool {
        let function = self.text.syntax().zip(self.offset_of(position)).and_then(|(syntax, at)| syntax.function_at(at));
        function.is_some_and(|function| function.is_async)
    }

    /// What the statement at a position does with a promise that its call gives.
    pub fn use_of_promise_at(&self, position: Position) -> PromiseUse {
        let statement =
            self.text.syntax().zip(self.offset_of(position)).and_then(|(syntax, at)| syntax.statement_at(at));
        let Some(span) = statement else { return PromiseUse::Other };
        let has = |wanted: &str| crate::words(self.text.slice(span)).any(|word| word == wanted);
        let is_arrow_body = self.text.slice(&(0..span.start)).trim_end().ends_with("=>");
        match () {
            () if has("catch") => PromiseUse::Other,
            () if has("await") => PromiseUse::Awaits,
            () if has("return") || is_arrow_body => PromiseUse::Returns,
            () => PromiseUse::Other,
        }
    }

    /// The milliseconds of the `setTimeout` that is called at a position, if they are written as a number.
    pub fn timer_delay(&self, position: Position) -> Option<u32> {
        let call = self.text.syntax()?.calls_around(self.offset_of(position)?).next()?;
        if self.text.slice(&call.callee) == "setTimeout" { call.number } else { None }
    }
}

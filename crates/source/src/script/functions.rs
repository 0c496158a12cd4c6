//! What the functions of a script are called, and what they do.

use std::ops::Range;

use super::Script;
use crate::hooks::{StateName, state_names};
use crate::{Function, Position, SourceMap, Text, words};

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
        let within = position.since(self.start);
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

    /// Whether the function at a position chooses between ways.
    pub fn has_branches(&self, position: Position) -> bool {
        self.function_at(position).is_some_and(|function| function.has_branches)
    }

    /// Where the first statement, or way of a choice, begins between two positions.
    pub fn first_code_in(&self, range: Range<Position>) -> Option<Position> {
        let span = self.offset_of(range.start)?..self.offset_of(range.end)?;
        Some(self.position_at(self.text.syntax()?.first_code_in(&span)?))
    }

    /// Whether the function at a position catches what is thrown there.
    pub fn is_caught_at(&self, position: Position) -> bool {
        self.text.syntax().zip(self.offset_of(position)).is_some_and(|(syntax, offset)| syntax.is_caught_at(offset))
    }

    /// The milliseconds of the `setTimeout` that is called at a position, if they are written as a number.
    pub fn timer_delay(&self, position: Position) -> Option<u32> {
        let call = self.text.syntax()?.calls_around(self.offset_of(position)?).next()?;
        if self.text.slice(&call.callee) == "setTimeout" { call.number } else { None }
    }
}

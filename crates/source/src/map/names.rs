//! The original names of functions and variables.

use super::SourceMap;
use crate::{Function, Position, Text, words};

/// A minifier's names are no longer, but in the largest of bundles.
const MAX_MINIFIED_NAME: usize = 2;
/// What a minifier leaves between a name and the parameters of the function that has it.
const GAPS: [&str; 7] = ["", "=", "=async", "=async ", "=function", "=function*", "=async function"];

impl SourceMap {
    /// The original name of the identifier that begins at a generated position.
    pub fn name_at(&self, generated: Position) -> Option<&str> {
        let mapping = self.mapping_at(generated).filter(|mapping| mapping.generated == generated)?;
        match self.names.get(mapping.name as usize) {
            Some(name) if !name.is_empty() => Some(name),
            _ => self.file_of(mapping)?.text.as_ref()?.word_at(mapping.original),
        }
    }

    /// The function of an original file that the code at a generated position is in.
    pub(crate) fn function_at(&self, generated: Position) -> Option<(&Text, &Function)> {
        let (file, position) = self.original(generated)?;
        let text = file.text.as_ref()?;
        Some((text, text.syntax()?.function_at(text.offset_of(position)?)?))
    }

    /// The original name of the function that V8 calls `running`, and that has code at a generated position. It is empty
    /// for a function that was written without one.
    ///
    /// Where the map lacks the file's text, only its list of names is left to go by. For that, `parameters` is asked
    /// where the generated function's parameters begin.
    pub fn function_name<'a>(
        &'a self,
        running: &'a str,
        generated: Position,
        parameters: impl FnOnce() -> Option<Position>,
    ) -> &'a str {
        let own = running.rsplit(['.', ' ']).next().unwrap_or_default();
        let text = self.original(generated).and_then(|(file, _)| file.text.as_ref());
        let Some(syntax) = text.and_then(Text::syntax) else {
            // The name of a property is kept, and the mapping before it may be that of its object.
            if own.is_empty() || own != running {
                return running;
            }
            return parameters().and_then(|at| self.name_before(at, own)).unwrap_or(running);
        };
        // A map that has only lines cannot tell the functions of one line apart, but a name that was kept does.
        if own.len() > MAX_MINIFIED_NAME && syntax.functions_named(own).next().is_some() {
            return running;
        }
        match self.function_at(generated) {
            Some((_, function)) if function.name.as_deref() == Some(own) => running,
            Some((_, function)) => function.name.as_deref().unwrap_or_default(),
            // A compiler has made it, from a template or around a module.
            None if is_plain_name(running)
                && !text.is_some_and(|text| words(text.as_str()).any(|it| it == running)) =>
            {
                ""
            }
            None => running,
        }
    }

    /// As [`Self::function_name`], for the function whose parameters begin at a generated position.
    pub fn name_of_function<'a>(&'a self, running: &'a str, parameters: Position) -> &'a str {
        self.function_name(running, self.inside_function(parameters), || Some(parameters))
    }

    /// The position to ask about, for the function whose parameters begin at a generated position. The mapping that
    /// covers their bracket may be that of the call around the function, and the next one is then the function's own.
    pub(crate) fn inside_function(&self, parameters: Position) -> Position {
        let next_inside = || {
            let next = self.mapping_from(parameters)?.generated;
            let ((file, covering), (text, function)) = (self.original(parameters)?, self.function_at(next)?);
            let is_near = next.line <= parameters.line.saturating_add(1);
            let begins_later = text.position_at(function.span.start) > covering;
            (is_near && begins_later && std::ptr::eq(file.text.as_ref()?, text)).then_some(next)
        };
        next_inside().unwrap_or(parameters)
    }

    fn name_before(&self, parameters: Position, running: &str) -> Option<&str> {
        GAPS.iter().find_map(|gap| {
            let length = running.encode_utf16().count() + gap.len();
            let start = Position { column: parameters.column.checked_sub(length.try_into().ok()?)?, ..parameters };
            let mapping = self.mapping_at(start).filter(|mapping| mapping.generated == start)?;
            self.names.get(mapping.name as usize).map(String::as_str)
        })
    }
}

/// Such as the `click_1` that Svelte makes up for a handler, and unlike a component's name or a module's path.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && words(name).next() == Some(name)
}

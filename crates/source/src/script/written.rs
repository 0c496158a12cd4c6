//! From a stretch of a script to the code that was written for it.

use std::ops::Range;

use super::Script;
use crate::form::Form;
use crate::words::is_word;
use crate::{Position, SourceFile, SourceMap, words};

/// More is never shown.
const MAX_BYTES: usize = 400;
/// What Vue's compiler puts before the names in a template.
const TEMPLATE_SCOPES: [&str; 5] = ["$setup.", "_ctx.", "$props.", "$data.", "$options."];

impl Script {
    /// The first position in a span that the map leads to a file of the app's, or else the span's start.
    pub(crate) fn first_mapped_in(&self, span: &Range<usize>) -> Position {
        let (start, end) = (self.text.position_at(span.start), self.text.position_at(span.end));
        let mapped = self.map.as_ref().and_then(|map| map.own_mappings_in(start..end).next());
        self.outside(mapped.map_or(start, |(_, mapping)| mapping.generated))
    }

    /// The original code on one line, and whether the original has any such code.
    pub(crate) fn written(&self, span: &Range<usize>, form: Form) -> (String, bool) {
        let generated = self.text.slice(span);
        let Some((map, file, _)) = self.original(self.first_mapped_in(span)) else {
            return (on_one_line(generated), self.map.is_none() || self.is_own_at(self.position_at(span.start)));
        };
        if let Some(original) = self.original_code(map, file, span, form) {
            return (on_one_line(original), true);
        }
        let mut code = on_one_line(&self.renamed(map, span));
        for scope in TEMPLATE_SCOPES {
            code = code.replace(scope, "");
        }
        let is_added = |word: &str| {
            word.starts_with(['_', '$']) && file.text.as_ref().is_some_and(|it| !it.as_str().contains(word))
        };
        let is_written = !words(&code).next().is_some_and(is_added) && !code.starts_with("$.");
        (code, is_written)
    }

    fn original_code<'a>(
        &self,
        map: &SourceMap,
        file: &'a SourceFile,
        span: &Range<usize>,
        form: Form,
    ) -> Option<&'a str> {
        let (text, generated) = (file.text.as_ref()?, self.text.slice(span));
        let mappings = map.own_mappings_in(self.text.position_at(span.start)..self.text.position_at(span.end));
        let originals: Vec<_> = mappings.filter(|(of, _)| of.id == file.id).map(|(_, it)| it.original).collect();
        let (first, last) = (text.offset_of(*originals.iter().min()?)?, text.offset_of(*originals.iter().max()?)?);
        let rest = &text.as_str()[first..];
        // A minifier's name may be the start of the original one.
        if rest
            .strip_prefix(generated)
            .is_some_and(|after| !generated.ends_with(is_word) || !after.starts_with(is_word))
        {
            return Some(&rest[..generated.len()]);
        }
        let shape = match form {
            Form::Variable | Form::Member => Form::Member,
            Form::Call | Form::Await | Form::Operation | Form::Update | Form::Choice | Form::Literal => form,
            Form::Function | Form::Loop | Form::Marker => return None,
        };
        // A map may leave out the names of properties, which no compiler changes.
        let properties =
            || generated.split('.').skip(1).filter_map(|rest| rest.split(|it| !is_word(it)).next()).take(8);
        let has_properties = |span: &Range<usize>| properties().all(|name| text.slice(span).contains(name));
        let covering = |fits: &dyn Fn(&Range<usize>) -> bool| text.expressions()?.covering(first, last, shape, fits);
        let found = covering(&has_properties).filter(|it| it.start == first).or_else(|| covering(&|_| true))?;
        // One that begins earlier lies around the code, as the call does whose argument a compiler has rewritten.
        let lead = text.slice(&(found.start..first));
        (lead.len() <= "typeof (".len() && (!lead.contains(is_word) || !generated.starts_with(['_', '$', '('])))
            .then(|| text.slice(&found))
    }

    /// The generated code, with the names that the map gives to its words.
    fn renamed(&self, map: &SourceMap, span: &Range<usize>) -> String {
        let generated = self.text.slice(span);
        let generated = &generated[..generated.floor_char_boundary(MAX_BYTES)];
        let (mut code, mut done) = (String::new(), 0);
        for word in words(generated).filter(|word| word.len() <= 2 && !word.starts_with(|it: char| it.is_ascii_digit()))
        {
            let at = word.as_ptr().addr() - generated.as_ptr().addr();
            let position = self.text.position_at(span.start + at);
            if let Some(name) = map.name_at(position).filter(|_| self.text.is_minified_at(position)) {
                code.extend([&generated[done..at], name]);
                done = at + word.len();
            }
        }
        code + &generated[done..]
    }
}

fn on_one_line(code: &str) -> String {
    let lines = code[..code.floor_char_boundary(MAX_BYTES)].lines().map(str::trim);
    let mut joined = String::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let is_tight = joined.is_empty() || joined.ends_with(['(', '[']) || line.starts_with(['.', ')', ']']);
        joined.extend([if is_tight { "" } else { " " }, line]);
    }
    joined
}

//! The original names of functions and variables. A map has no scopes, so these go by what was written nearby.

use std::collections::{HashMap, HashSet};

use tabscope_model::CallFrame;

use crate::script::Script;

pub use tabscope_sourcemap::is_word;

const MAX_BYTES_TO_DEFINITION: usize = 20_000;
const MAX_MINIFIED_BYTES: usize = 3;
/// A longer line is a minifier's.
const MAX_WRITTEN_LINE_BYTES: usize = 300;
const MAX_USES: usize = 2000;

/// A name that is used near some position.
pub struct Variable {
    pub name: String,
    /// What the running code calls it.
    pub generated: String,
    /// How many lines away it is used.
    pub distance: u32,
}

/// The browser makes a name for a function from what it is assigned to, which in compiled code may be a long path.
pub(crate) fn plain_name(function: &str) -> &str {
    match function {
        "_sfc_render" => "the template",
        _ if function.contains("<computed>") => {
            function.split('.').find(|part| part.starts_with("on")).unwrap_or_default()
        }
        _ => function,
    }
}

impl Script {
    /// Finds the nearest definition of the generated name before the position, and asks the map what was written there.
    pub(crate) fn original_name(&self, function: &str, (line, column): (u32, u32)) -> Option<String> {
        let name = function.rsplit(['.', ' ']).next().filter(|name| !name.is_empty())?;
        let map = self.map.as_ref()?;
        let (before, _) = self.split_at((line, column))?;
        let window = before.ceil_char_boundary(before.len().saturating_sub(MAX_BYTES_TO_DEFINITION));
        let is_definition = |&(at, _): &(usize, &str)| {
            let (before, after) = self.split_at_byte(window + at);
            let after = after[name.len()..].trim_start();
            let value = after.strip_prefix(['=', ':']).map(str::trim_start);
            let is_function = |value: &str| {
                ["function", "async", "("].iter().any(|it| value.starts_with(it))
                    || value.trim_start_matches(is_word).starts_with("=>")
            };
            let is_declared = before.trim_end().ends_with("function") && after.starts_with('(');
            !before.ends_with(is_word) && (is_declared || value.is_some_and(is_function))
        };
        let (at, _) = before[window..].rmatch_indices(name).find(is_definition)?;
        let (line, column) = self.place_at_byte(window + at)?;
        map.name_at(line, column)
    }

    /// The variables that are used within `reach` lines of the frame, each once, the nearest first. With `length`, only
    /// those in that many bytes of the script from the frame on.
    pub fn variables_near(&self, frame: &CallFrame, reach: u32, length: Option<usize>) -> Vec<Variable> {
        let place = self.place_of(frame);
        let mut uses = self.mapped_uses(place, reach, length).unwrap_or_else(|| self.plain_uses(place, reach, length));
        uses.sort_by_key(|(is_later, it)| (it.distance, *is_later));
        let mut seen = HashSet::new();
        uses.into_iter().map(|(_, it)| it).filter(|it| seen.insert(it.name.clone())).collect()
    }

    fn plain_uses(&self, place: (u32, u32), reach: u32, length: Option<usize>) -> Vec<(bool, Variable)> {
        let Some((before, rest)) = self.split_at(place).filter(|_| self.is_minified_at(place.0)) else {
            return uses_in(place.0, reach, |at| self.line(at));
        };
        let (_, from) =
            self.split_at_byte(before.floor_char_boundary(before.len().saturating_sub(if length.is_some() {
                0
            } else {
                40
            })));
        let end = from.len() - rest.len() + length.unwrap_or(40);
        uses_in(0, 0, |_| Some(&from[..from.floor_char_boundary(end)]))
    }

    pub(crate) fn is_minified_at(&self, line: u32) -> bool {
        self.line(line).is_some_and(|text| text.len() >= MAX_WRITTEN_LINE_BYTES)
    }

    /// Each with whether it comes after the position's line.
    fn mapped_uses(&self, place: (u32, u32), reach: u32, length: Option<usize>) -> Option<Vec<(bool, Variable)>> {
        let map = self.map.as_ref()?;
        let ((file, (line, _)), here) = (map.origin(place)?, self.split_at(place)?.0.len());
        let mut tokens = map.tokens_in(file, line.saturating_sub(reach)..=line.saturating_add(reach));
        tokens.sort_by_key(|token| (token.get_dst_line().abs_diff(place.0), token.get_dst_col().abs_diff(place.1)));
        // A minifier gives one name to many variables. The nearest use tells which it is here.
        let mut originals = HashMap::new();
        let uses = tokens.iter().take(MAX_USES).filter_map(|token| {
            let (before, rest) = self.split_at(token.get_dst())?;
            length.is_none_or(|length| (here..here + length).contains(&before.len())).then_some(())?;
            let (generated, name) =
                (variable_at(before, rest)?, map.name_at(token.get_dst_line(), token.get_dst_col())?);
            // A template's `total` may have become `$setup.total`, which is no variable.
            (generated.len() <= MAX_MINIFIED_BYTES || generated.contains(&name)).then_some(())?;
            (*originals.entry(generated).or_insert_with(|| name.clone()) == name).then_some(())?;
            let distance = token.get_src_line().abs_diff(line);
            Some((token.get_src_line() > line, Variable { name, generated: generated.into(), distance }))
        });
        let mut uses: Vec<_> = uses.collect();
        // A compiler that keeps names may not map them.
        if !self.is_minified_at(place.0) {
            let mut written = uses_in(line, reach, |at| map.line_of(file, at));
            written.retain(|(_, it)| uses.iter().all(|(_, mapped)| mapped.name != it.name));
            uses.append(&mut written);
        }
        Some(uses)
    }
}

/// The names in the lines around one, as they stand.
fn uses_in<'a>(line: u32, reach: u32, text_of: impl Fn(u32) -> Option<&'a str>) -> Vec<(bool, Variable)> {
    let lines = (line.saturating_sub(reach)..=line.saturating_add(reach)).filter_map(|at| Some((at, text_of(at)?)));
    let uses = lines.flat_map(|(at, text)| {
        let starts = text.char_indices().take(MAX_USES).filter(|(start, _)| !text[..*start].ends_with(is_word));
        starts.filter_map(move |(start, _)| {
            let name = variable_at(&text[..start], &text[start..])?;
            Some((at > line, Variable { name: name.into(), generated: name.into(), distance: at.abs_diff(line) }))
        })
    });
    uses.collect()
}

/// The word that `rest` begins with, unless it is a keyword, a property or a key.
fn variable_at<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    const KEYWORDS: [&str; 10] = ["async", "await", "const", "function", "if", "let", "new", "return", "throw", "var"];
    let name = rest.split(|it| !is_word(it)).next().filter(|name| name.starts_with(|it: char| !it.is_numeric()))?;
    let is_property = before.ends_with('.') && !before.ends_with("...");
    let is_key = rest[name.len()..].starts_with(':') && before.trim_end().ends_with(['{', ',']);
    (!is_property && !is_key && !KEYWORDS.contains(&name)).then_some(name)
}

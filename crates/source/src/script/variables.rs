//! The variables that some code uses, by their original names.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Script;
use crate::{Position, Syntax, words};

/// How many uses are looked at, on each side of a position.
const MAX_USES: usize = 2000;
/// Stands in for a line of a minified script without a map.
const MINIFIED_REACH_BYTES: usize = 40;
/// How far apart the code of one original line is taken to lie.
const LINE_REACH_BYTES: usize = 2000;
const MAX_MINIFIED_NAME: usize = 3;

/// Which code around a position is meant.
#[derive(Clone, Copy)]
pub enum Reach {
    /// So many original lines, before and after its own.
    Lines(u32),
    /// The function there, with those within it.
    Function,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    /// What the running code calls it.
    pub generated: String,
    /// How many lines away it is used.
    pub distance: u32,
}

impl Script {
    /// Each variable once, the nearest first. Those that a compiler has added are left out.
    pub fn variables_near(&self, position: Position, reach: Reach) -> Vec<Variable> {
        let Some((syntax, offset)) = self.text.syntax().zip(self.offset_of(position)) else { return Vec::new() };
        let original = self.original(position);
        let line = original.map_or(position.line, |(_, _, original)| original.line);
        let span = match reach {
            Reach::Function => syntax.function_at(offset).map_or(0..0, |it| it.parameters..it.span.end),
            Reach::Lines(_) if original.is_none() && self.text.is_minified_at(self.within(position)) => {
                offset.saturating_sub(MINIFIED_REACH_BYTES)..offset + MINIFIED_REACH_BYTES
            }
            Reach::Lines(_) => 0..usize::MAX,
        };
        let mut found = Vec::new();
        for used in nearest_uses(syntax, &span, offset) {
            let Some((name, used_line)) = self.original_use(used, original.map(|(_, file, _)| file.id)) else {
                continue;
            };
            let distance = used_line.abs_diff(line);
            // A name in another function may stand for another variable.
            let is_in_scope = || {
                let mut around = syntax.functions_around(used.start).filter(|it| it.parameters <= used.start);
                around.next().is_none_or(|function| function.span.contains(&offset))
            };
            if let Reach::Lines(lines) = reach
                && (distance > lines || distance > 0 && !is_in_scope())
            {
                continue;
            }
            found.push((used_line > line, used.start, name, self.text.slice(used), distance));
        }
        // A minifier gives one name to many variables. The nearest use tells which it is here.
        let mut meanings = HashMap::new();
        found.retain(|(_, _, name, generated, _)| meanings.entry(*generated).or_insert(*name) == name);
        found.sort_by_key(|(is_later, start, _, _, distance)| (*distance, *is_later, *start));
        let mut seen = HashSet::new();
        found.retain(|(_, _, name, _, _)| seen.insert(*name));
        let variable = |(_, _, name, generated, distance): (_, _, &str, &str, _)| Variable {
            name: name.into(),
            generated: generated.into(),
            distance,
        };
        found.into_iter().map(variable).collect()
    }

    /// Each use of a variable or of `this` on the original line at a position, in order, with the code that follows it.
    pub fn reads_on_line(&self, position: Position) -> Vec<(Variable, &str)> {
        let Some((syntax, offset)) = self.text.syntax().zip(self.offset_of(position)) else { return Vec::new() };
        let original = self.original(position);
        let line = original.map_or(position.line, |(_, _, original)| original.line);
        let is_minified = original.is_none() && self.text.is_minified_at(position.since(self.start));
        let reach = if is_minified { MINIFIED_REACH_BYTES } else { LINE_REACH_BYTES };
        let span = offset.saturating_sub(reach)..offset + reach;
        let this = syntax.own_members_in(&span).iter().map(|member| member.start..member.start + "this".len());
        let mut uses: Vec<_> = syntax.variables_in(&span).iter().cloned().chain(this).collect();
        uses.sort_by_key(|used| used.start);
        // The variable of a callback on the line is not yet there, and one of that name outside it is another.
        let is_of_callback = |used: &Range<usize>| {
            let inner =
                syntax.functions_around(used.start).take_while(|it| !(it.parameters..it.span.end).contains(&offset));
            let mut declared = inner.flat_map(|it| syntax.variables_in(&(it.parameters..it.span.end)));
            declared.any(|it| syntax.is_binding(it.start) && self.text.slice(it) == self.text.slice(used))
        };
        let read = |used: Range<usize>| {
            let (name, used_line) = self.original_use(&used, original.map(|(_, file, _)| file.id))?;
            if used_line != line || syntax.is_binding(used.start) || is_of_callback(&used) {
                return None;
            }
            let variable = Variable { name: name.into(), generated: self.text.slice(&used).into(), distance: 0 };
            Some((variable, self.text.as_str().get(used.end..)?))
        };
        uses.into_iter().filter_map(read).collect()
    }

    /// The original name and line of one use of a variable, if it is from this file. Without a file, the script's own.
    fn original_use(&self, used: &Range<usize>, file_id: Option<usize>) -> Option<(&str, u32)> {
        let (generated, position) = (self.text.slice(used), self.position_at(used.start));
        let Some(file_id) = file_id else { return Some((generated, position.line)) };
        let (map, file, original) = self.original(position).filter(|(_, file, _)| file.id == file_id)?;
        // A template's `total` may have become `$setup.total`, and `$setup` is not that variable.
        let is_renamed = |name: &&str| generated.len() <= MAX_MINIFIED_NAME || generated.contains(name);
        let named = map.name_at(self.within(position)).filter(is_renamed);
        // A compiler that keeps names may not map them.
        let kept = || words(file.text.as_ref()?.line_at(original)?).find(|word| *word == generated);
        let is_minified = self.text.is_minified_at(self.within(position));
        let name = if is_minified { named.or_else(kept) } else { kept().or(named) };
        Some((name?, original.line))
    }
}

/// The uses within the span, the nearest to the offset first.
fn nearest_uses<'a>(syntax: &'a Syntax, span: &Range<usize>, offset: usize) -> Vec<&'a Range<usize>> {
    let all = syntax.variables_in(span);
    let (before, after) = all.split_at(all.partition_point(|used| used.start < offset));
    let mut nearest: Vec<_> = before.iter().rev().take(MAX_USES).chain(after.iter().take(MAX_USES)).collect();
    nearest.sort_by_key(|used| used.start.abs_diff(offset));
    nearest
}

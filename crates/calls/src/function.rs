//! The calls of one function, or of those in one file.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_model::Reveal;
use tabscope_source::rewrite::Form;
use tabscope_source::{FileLine, ends_with_path, without_query};

use crate::answer::Answer;
use crate::catalog::{Place, last_word};
use crate::rows::Row;
use crate::run::CallId;
use crate::showing::Shower;
use crate::unfolding::{MAX_RANK, Siblings, Unfolder};
use crate::value::Value;

impl<'a> Shower<'a> {
    /// `wanted` is a function's name or a file. The answer is empty if there is no such code.
    pub fn function_calls(&'a self, action: u32, wanted: &str) -> Answer<'a> {
        let (run, mut unfolder) = (self.run, Unfolder::new(self, action));
        let (mut verdicts, mentions) = (FxHashMap::default(), RefCell::default());
        let mut is_meant = |call: &CallId| {
            let call = &run.calls[*call];
            *verdicts.entry((call.place.number, call.is_top_level)).or_insert_with(|| {
                is_in_file(call.place, wanted) || !call.is_top_level && has_name(call.place, wanted, &mentions)
            })
        };
        let mut calls = run.calls_of(action);
        calls.retain(&mut is_meant);
        if calls.is_empty() {
            let mut actions: Vec<_> =
                (0..run.calls.len()).filter(is_meant).map(|it| run.calls[it].phase.action).collect();
            actions.dedup();
            let places = run.catalog.scripts_by(action).into_iter().rev().flat_map(Place::all_of_script);
            let mut functions = places.filter(|it| {
                it.site.form == Form::Function && (it.name() == last_word(wanted) || it.name().len() <= 2)
            });
            if let Some(function) = functions.find(|it| has_name(*it, wanted, &mentions)) {
                unfolder.answer.add_absence(function, None, 0);
            }
            if !actions.is_empty() {
                unfolder.answer.add(None, 0, Row::RanIn(actions));
            }
            return unfolder.answer;
        }
        // The calls of a file that lie within each other are told once, from the outermost.
        let outermost: Vec<_> = calls
            .iter()
            .copied()
            .filter(|it| {
                run.calls[*it].parent.is_none_or(|parent| {
                    calls.binary_search(&parent).is_err()
                        || run.calls[parent].place.number == run.calls[*it].place.number
                })
            })
            .collect();
        let mut siblings = Siblings::default();
        let mut shapes = FxHashSet::default();
        // What the last calls returned is the likeliest to have been seen.
        let results = outermost.iter().rev().take(2).filter_map(|call| run.step_at(run.result_of(*call)?.0));
        results.for_each(|step| unfolder.find_causes(&step));
        for call in outermost {
            let is_suspect = run.has_thrown(call)
                || run.result_of(call).and_then(|(note, _)| run.notes[note].value()).is_some_and(Value::is_suspect);
            shapes.insert(run.shape(run.calls[call].notes.iter().copied()));
            let rank = if is_suspect { 0 } else { (shapes.len() as u32 - 1).min(MAX_RANK / 2) / 2 };
            unfolder.add_call(call, (None, 0), rank, true, &mut siblings);
        }
        unfolder.answer
    }
}

/// Describing a function parses its file, so its running name and the file's text are asked first. `mentions` keeps the
/// answer for each script.
fn has_name(function: Place, wanted: &str, mentions: &RefCell<FxHashMap<u32, bool>>) -> bool {
    let (wanted, running) = (last_word(wanted), function.name());
    // A function without a name has that of its variable if `memo` or the like wraps it.
    let may_be_renamed = match running {
        "" => !function.target().is_empty() || function.unit.script.own_files().nth(1).is_some(),
        _ => running.len() <= 3 || running == "constructor" || running.starts_with('_') || running.starts_with(wanted),
    };
    let is_in_source =
        || *mentions.borrow_mut().entry(function.script()).or_insert_with(|| function.unit.script.mentions(wanted));
    let is_written_so = || {
        function.unit.file_mentions(function.site, wanted)
            && last_word(&function.describe().location.function.reveal()) == wanted
    };
    !wanted.is_empty() && (running == wanted || may_be_renamed && is_in_source() && is_written_so())
}

/// `wanted` is a file, or the line at which a function without a name begins.
fn is_in_file(place: Place, wanted: &str) -> bool {
    let line = FileLine::parse(wanted);
    let file = line.as_ref().map_or(wanted, |it| &it.file);
    let may_hold = ends_with_path(without_query(&place.unit.url), file)
        || place.unit.script.own_files().any(|it| ends_with_path(&it.path, file));
    let location = || &place.describe().location;
    file.contains('.')
        && may_hold
        && ends_with_path(location().path.reveal().trim_end_matches(" (compiled)"), file)
        && line.as_ref().is_none_or(|it| it.line() == location().line())
}

//! The values on one line, each time that they differ.

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_source::rewrite::{Form, Role};
use tabscope_source::{FileLine, LineError, ScriptAt, candidates};

use crate::answer::{Answer, Content};
use crate::catalog::Place;
use crate::rows::{CallHead, Link, Row};
use crate::run::{CallId, Event, NoteId};
use crate::showing::Shower;
use crate::steps::Step;

const MAX_OPERANDS: usize = 12;
const MAX_SKIPPED: usize = 3;
const MAX_SEARCHED_CALLS: usize = 100;

pub enum LineProblem {
    /// No script that was rewritten holds its file.
    NotRecorded,
    Line(LineError),
}

/// The notes of one call on the line, up to where a site comes again.
struct LineRun {
    call: CallId,
    notes: Vec<NoteId>,
}

impl<'a> Shower<'a> {
    pub fn line(&'a self, action: u32, wanted: &FileLine) -> Result<Answer<'a>, LineProblem> {
        let (run, mut answer) = (self.run, Answer::new(self, action));
        let places = self.places_on(action, wanted)?;
        let sites: FxHashSet<_> = places.iter().map(|it| it.number).collect();
        let runs = self.runs_of(action, &sites);
        if let Some(first) = places.first() {
            answer.add(None, 0, Row::Source(first.describe().location.clone()));
        }
        if runs.is_empty() {
            let is_in_line = |call: &CallId| {
                let function = run.calls[*call].place;
                places.iter().any(|it| it.function().unwrap_or(it.sibling(0)).number == function.number)
            };
            let calls = run.calls_of(action).into_iter().filter(is_in_line).rev().take(MAX_SEARCHED_CALLS);
            let mut steps = calls.flat_map(|call| run.steps_with_failure(call));
            let is_unfinished_here = |it: &Step| {
                it.note.is_none() && it.place.site.form != Form::Function && sites.contains(&it.place.number)
            };
            if let Some(step) = steps.find(is_unfinished_here) {
                answer.add(None, 0, Content::Step { step, names_function: true });
                return Ok(answer);
            }
            let outermost =
                places.iter().min_by_key(|it| (it.site.function, it.site.form == Form::Function, it.number));
            outermost.into_iter().for_each(|place| answer.add_absence(*place, None, 0));
            let mut actions: Vec<_> =
                run.notes.iter().filter(|it| sites.contains(&it.site)).map(|it| it.phase.action).collect();
            actions.dedup();
            actions.retain(|it| *it != action);
            if !actions.is_empty() {
                answer.add(None, 0, Row::RanIn(actions));
            }
            return Ok(answer);
        }
        // By function, caller and request: the item that heads its runs, and how many it has had.
        let mut heads = FxHashMap::<_, usize>::default();
        let (mut alike, mut shapes) = (FxHashMap::default(), FxHashMap::<_, u32>::default());
        for LineRun { call, notes } in runs {
            let caller = run.calls[call].parent.map(|it| run.calls[it].place.number);
            let (rank, reqid) = (heads.len() as u32, run.request_of(call).map(|it| it.reqid));
            let head = *heads.entry((run.calls[call].place.number, caller, reqid)).or_insert_with(|| {
                let row = move |shower: &Shower, count| {
                    let (function, callers) = (shower.function(call), shower.callers(call));
                    Some(Row::Call(CallHead {
                        function,
                        link: reqid.map(Link::Request),
                        callers,
                        arguments: Vec::new(),
                        outcome: None,
                        count,
                        is_varied: false,
                    }))
                };
                let head = answer.add(None, rank, Content::Later(Box::new(row)));
                answer.items[head].count = 0;
                head
            });
            answer.items[head].count += 1;
            let fingerprint = (head, run.fingerprint(notes.iter().copied()));
            if let Some(&item) = alike.get(&fingerprint) {
                let item: &mut crate::answer::Item = &mut answer.items[item];
                item.count += 1;
            } else if !answer.is_full() {
                // A run whose values are of a new kind comes before those that only count on.
                let earlier = shapes.entry(run.shape(notes.iter().copied())).or_default();
                let rank = if *earlier == 0 { 0 } else { 10 + *earlier };
                *earlier += 1;
                let (first, places) = (answer.items[head].count, places.clone());
                let row = move |shower: &Shower, count| Some(shower.line_run(call, &notes, &places, first, count));
                alike.insert(fingerprint, answer.add(Some(head), rank, Content::Later(Box::new(row))));
            }
        }
        Ok(answer)
    }

    /// The sites that begin on the line. On one that only goes on with an expression, the smallest that reaches over it.
    fn places_on(&self, action: u32, wanted: &FileLine) -> Result<std::rc::Rc<[Place<'a>]>, LineProblem> {
        let firsts = self.run.catalog.scripts_by(action);
        let scripts: Vec<_> = firsts.iter().map(|it| ScriptAt { url: &it.unit.url, script: &it.unit.script }).collect();
        let found = candidates(&scripts, wanted).map_err(LineProblem::Line)?;
        let newest = found.last().ok_or(LineProblem::NotRecorded)?;
        let (line, column) = wanted.position.zero_based();
        let (mut on_line, mut before) = (Vec::new(), None);
        // Without a map, two versions of a file cannot be told to have the same lines.
        let is_current = |index: usize| scripts[index].script.own_files().next().is_some() || index == newest.index;
        for candidate in found.iter().filter(|it| is_current(it.index)) {
            for place in firsts[candidate.index].all_of_script().filter(|it| it.site.role != Role::Rejected) {
                let Some(position) = candidate.position_in_file(place.unit.position_of(place.site)) else { continue };
                let (own_line, own_column) = position.zero_based();
                let lines = || place.unit.lines_of(place.site).count() as u32;
                if own_line == line && own_column >= column && on_line.len() < 200 {
                    on_line.push(place);
                } else if own_line < line
                    && !matches!(place.site.form, Form::Function | Form::Loop)
                    && own_line + lines() > line
                {
                    before = Some(place);
                }
            }
        }
        // The brace that ends a function is reached also by the runs that pass the rest of its line by.
        let is_end = |it: &Place| it.site.form == Form::Marker && it.site.span.len() == 1;
        if !on_line.iter().all(is_end) {
            on_line.retain(|it| !is_end(it));
        }
        // A line that only opens a call or an object has its operands on the next ones.
        if let Some(&outer) = on_line.first().filter(|it| on_line.len() <= 2 && it.site.form != Form::Function) {
            let is_operand = |it: &Place| it.is_within(outer) && it.site.function == outer.site.function;
            let further = outer.all_of_script().filter(|it| it.number > outer.number).take(200).filter(is_operand);
            let further: Vec<_> = further.filter(|it| on_line.iter().all(|known| known.number != it.number)).collect();
            on_line.extend(further);
        }
        on_line.extend(before.filter(|_| on_line.is_empty()));
        if on_line.is_empty() { Err(LineProblem::Line(newest.error(wanted))) } else { Ok(on_line.into()) }
    }

    fn runs_of(&self, action: u32, sites: &FxHashSet<u32>) -> Vec<LineRun> {
        let (run, mut runs, mut open) = (self.run, Vec::<LineRun>::new(), FxHashMap::<CallId, usize>::default());
        for id in
            run.notes_of(action).filter(|id| sites.contains(&run.notes[*id].site) && run.notes[*id].value().is_some())
        {
            let Some(call) = run.notes[id].call else { continue };
            match open.get(&call).map(|at| &mut runs[*at]) {
                Some(last) if last.notes.iter().all(|it| run.notes[*it].site != run.notes[id].site) => {
                    last.notes.push(id)
                }
                _ => {
                    open.insert(call, runs.len());
                    runs.push(LineRun { call, notes: vec![id] });
                }
            }
        }
        // The head of a loop may have no value.
        if runs.is_empty() {
            let turns = run.notes[run.notes_of(action)].iter().filter(|it| matches!(it.event, Event::Iteration));
            let calls = turns.filter(|it| sites.contains(&it.site)).filter_map(|it| it.call);
            runs.extend(calls.map(|call| LineRun { call, notes: Vec::new() }));
        }
        // A function without parameters notes nothing on its first line.
        if runs.is_empty() {
            let calls = run
                .calls_of(action)
                .into_iter()
                .filter(|it| !run.calls[*it].is_top_level && sites.contains(&run.calls[*it].place.number));
            runs.extend(calls.map(|call| LineRun { call, notes: Vec::new() }));
        }
        runs
    }

    fn line_run(&self, call: CallId, notes: &[NoteId], places: &[Place], first: u64, count: u64) -> Row {
        let run = self.run;
        let has_run = |place: Place| notes.iter().any(|it| run.notes[*it].site == place.number);
        let is_returned = |note: &NoteId| run.place_of(*note).is_some_and(|it| it.site.role == Role::Returned);
        let is_dull = |note: &NoteId| {
            let is_statement =
                run.place_of(*note).is_some_and(|it| it.site.role == Role::Unused && it.site.form == Form::Call);
            is_statement && run.notes[*note].value() == Some(&crate::value::Value::Undefined) && notes.len() > 1
        };
        let mut operands =
            self.operands(notes.iter().filter(|it| !is_returned(it) && !is_dull(it)).copied(), MAX_OPERANDS);
        // What a condition on this line kept from running, without the operands within that.
        let is_skipped =
            |place: &Place| !has_run(*place) && place.site.form != Form::Function && place.guard().is_some_and(has_run);
        let skipped =
            places.iter().filter(|it| is_skipped(it) && !it.parent().is_some_and(|parent| is_skipped(&parent)));
        operands.extend(skipped.filter_map(|it| self.skipped(*it)).take(MAX_SKIPPED));
        let result = run.result_of(call).and_then(|(note, _)| Some((note, run.place_of(note)?)));
        let is_of_result = |(note, place): (NoteId, Place)| {
            notes.contains(&note)
                || notes
                    .iter()
                    .filter_map(|it| run.place_of(*it))
                    .any(|it| it.is_within(place) || it.site.role == Role::Parameter)
        };
        let outcome = (notes.is_empty() && places.iter().all(|it| it.site.form != Form::Loop)
            || result.is_some_and(is_of_result))
        .then(|| self.outcome(call));
        Row::LineRun { first, count, operands, outcome }
    }
}

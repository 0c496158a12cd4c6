//! Where two actions part.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tabscope_source::rewrite::{Form, Role};
use tabscope_source::without_query;

use crate::answer::{Answer, Content};
use crate::catalog::Place;
use crate::rows::Row;
use crate::run::{CallId, Event, NoteId, Run};
use crate::showing::Shower;
use crate::steps::Step;
use crate::value::Value;

const MAX_PARTINGS: usize = 12;
const MAX_DIFFERENCES: usize = 12;
const MAX_ALONE: usize = 4;
const MAX_PATH: usize = 5;
const MAX_DEPTH: u32 = 200;

#[derive(Default)]
struct Findings {
    /// Conditions that went different ways, and statements that only had different values.
    partings: Vec<[NoteId; 2]>,
    differences: Vec<[NoteId; 2]>,
    /// The calls that one side has, and the other has not.
    alone: Vec<CallId>,
    sites: FxHashSet<u32>,
}

/// Equal for the same code, also in a later version of its script.
fn key_of(place: Place) -> u64 {
    let code = match place.site.form {
        Form::Function if !place.name().is_empty() => place.name(),
        _ => &place.code()[..place.code().floor_char_boundary(80)],
    };
    FxBuildHasher.hash_one((
        without_query(&place.unit.url),
        code,
        place.target(),
        place.site.form as u8,
        place.site.role as u8,
    ))
}

/// Pairs the first of each key with the first of that key, and so on. Also gives those of a key that only one side has.
fn pairs<T: Copy, K: Hash + Eq>(first: &[T], second: &[T], key: impl Fn(T) -> K) -> (Vec<[T; 2]>, Vec<T>) {
    let mut waiting = FxHashMap::<K, (bool, std::collections::VecDeque<T>)>::default();
    second.iter().for_each(|it| waiting.entry(key(*it)).or_default().1.push_back(*it));
    let (mut paired, mut alone) = (Vec::new(), Vec::new());
    for &item in first {
        match waiting.get_mut(&key(item)) {
            Some((is_met, others)) => {
                *is_met = true;
                paired.extend(others.pop_front().map(|other| [item, other]));
            }
            None => alone.push(item),
        }
    }
    alone.extend(second.iter().filter(|it| waiting.get(&key(**it)).is_some_and(|(is_met, _)| !is_met)));
    (paired, alone)
}

impl<'a> Run<'a> {
    fn compare_calls(&self, calls: [&[CallId]; 2], findings: &mut Findings, depth: u32) {
        let (paired, alone) =
            pairs(calls[0], calls[1], |it| (key_of(self.calls[it].place), self.calls[it].root.map(|it| &it.event)));
        paired.into_iter().for_each(|pair| self.compare(pair, findings, depth + 1));
        findings.alone.extend(alone);
    }

    fn compare(&self, calls: [CallId; 2], findings: &mut Findings, depth: u32) {
        if depth > MAX_DEPTH {
            return;
        }
        let [first, second] = calls.map(|it| &self.calls[it]);
        let key = |note: NoteId| (self.place_of(note).map(key_of), self.notes[note].value().is_some());
        let (paired, alone) = pairs(&first.notes, &second.notes, key);
        let partings = findings.partings.len();
        for notes in paired {
            match notes.map(|it| self.notes[it].event) {
                [Event::Call(a), Event::Call(b)] => self.compare([a, b], findings, depth + 1),
                [Event::Value(a), Event::Value(b)] => _ = self.compare_values(notes, [a, b], findings),
                _ => {}
            }
        }
        // A parting explains the calls that only one side makes.
        if findings.partings.len() == partings {
            findings.alone.extend(
                alone
                    .into_iter()
                    .filter_map(|it| if let Event::Call(call) = self.notes[it].event { Some(call) } else { None }),
            );
        }
        self.compare_calls([&first.later, &second.later], findings, depth);
    }

    /// Whether two operands lie in a larger condition, such as `a && b`, that still came out the same.
    fn end_alike(&self, notes: [NoteId; 2]) -> bool {
        let [first, second] = notes.map(|note| {
            let whole =
                self.place_of(note)?.and_around().skip(1).take_while(|it| it.site.form == Form::Choice).last()?;
            let own = &self.calls[self.notes[note].call?].notes;
            let mut later = own[own.binary_search(&note).ok()?..].iter().map(|it| &self.notes[*it]);
            let value = later.find(|it| it.site == whole.number)?.value()?;
            (whole.site.role == Role::Condition || matches!(value, Value::Boolean(_))).then(|| value.is_truthy())
        });
        first.is_some() && first == second
    }

    fn compare_values(&self, notes: [NoteId; 2], [a, b]: [&Value; 2], findings: &mut Findings) -> Option<()> {
        let place = self.place_of(notes[0]).filter(|_| !a.is_like(b))?;
        let next = |note: NoteId| {
            let notes = &self.calls[self.notes[note].call?].notes;
            Some(key_of(self.place_of(*notes.get(notes.binary_search(&note).ok()? + 1)?)?))
        };
        let list = match place.site.role {
            Role::Switch if next(notes[0]) != next(notes[1]) => &mut findings.partings,
            Role::Condition if a.is_truthy() != b.is_truthy() && !self.end_alike(notes) => &mut findings.partings,
            Role::Assigned | Role::Returned | Role::Parameter if !matches!(a, Value::Event(_)) => {
                &mut findings.differences
            }
            _ => return None,
        };
        // The operands of one condition part together.
        let whole = place.and_around().take_while(|it| it.number == place.number || it.site.is_condition()).last()?;
        list.extend(findings.sites.insert(whole.number).then_some(notes));
        Some(())
    }
}

impl<'a> Shower<'a> {
    /// The answer is empty if both ran the same code with the same values.
    pub fn comparison(&'a self, action: u32, other: u32) -> Answer<'a> {
        let (run, mut answer, mut findings) = (self.run, Answer::new(self, action), Findings::default());
        let [others, own] = [other, action].map(|it| {
            // Modifiers go down first, so the keys that count are paired from the end.
            let roots = run.roots_of(it, &run.calls_of(it)).0;
            let (keys, rest): (Vec<_>, Vec<_>) = roots.into_iter().partition(|it| run.event_of(*it) == "keydown");
            keys.into_iter().rev().chain(rest).collect::<Vec<_>>()
        });
        run.compare_calls([&others, &own], &mut findings, 0);
        let is_in_render = |notes: &[NoteId; 2]| {
            run.notes[notes[1]].call.is_some_and(|call| run.and_ancestors(call).any(|it| run.is_render(it)))
        };
        findings.partings.sort_by_key(is_in_render);
        for (at, notes) in findings.partings.iter().take(MAX_PARTINGS).enumerate() {
            self.add_parting(&mut answer, *notes, at as u32 * 2, true);
        }
        // A value that is of another kind says more than one that is merely another.
        findings.differences.sort_by_key(|notes| {
            notes.map(|it| run.notes[it].value().map(Value::kind)).windows(2).all(|it| it[0] == it[1])
        });
        let after = if findings.partings.is_empty() { 0 } else { 7 };
        for (at, notes) in findings.differences.iter().take(MAX_DIFFERENCES).enumerate() {
            self.add_parting(&mut answer, *notes, after + at as u32 * 2, false);
        }
        let mut functions = FxHashSet::default();
        for call in
            findings.alone.into_iter().filter(|it| functions.insert(run.calls[*it].place.number)).take(MAX_ALONE)
        {
            let (of, is_brief) = (run.calls[call].phase.action, run.request_of(call).is_none());
            answer.add(
                None,
                after,
                Content::Later(Box::new(move |shower, _| Some(Row::Only(of, shower.head(call, 1, of, is_brief))))),
            );
        }
        answer
    }

    fn add_parting(&self, answer: &mut Answer<'a>, notes: [NoteId; 2], rank: u32, is_of_ways: bool) -> Option<()> {
        let run = self.run;
        let steps = [run.step_around(notes[0])?, run.step_around(notes[1])?];
        let sides = [self.evaluation(&steps[0], 1)?, self.evaluation(&steps[1], 1)?];
        let mut path: Vec<_> = run.and_ancestors(steps[1].call).take(MAX_PATH).map(|it| self.function(it)).collect();
        path.reverse();
        let head = answer.add(None, rank, Row::Parting { path, location: sides[1].location.clone(), is_of_ways });
        for (step, side) in steps.iter().zip(sides) {
            let action = run.notes[step.end()].phase.action;
            let item = answer.add(Some(head), rank, Row::Side(action, side));
            if rank == 0 && action == answer.action {
                self.add_way_on(answer, item, step, steps[0].call);
                answer.add_slice(step, Some(item), 3);
            }
        }
        Some(())
    }

    /// Adds what a call went on to do after a step, and the other call never did.
    fn add_way_on(&self, answer: &mut Answer<'a>, parent: usize, after: &Step<'a>, other: CallId) {
        let run = self.run;
        let mut known: FxHashSet<_> =
            run.steps_of(other).iter().map(|it| (key_of(it.place), run.shape(it.note))).collect();
        let later = run
            .steps_of(after.call)
            .into_iter()
            .filter(|it| it.end() > after.end() && it.place.site.form != Form::Function);
        for step in later.filter(|it| known.insert((key_of(it.place), run.shape(it.note)))).take(MAX_PARTINGS) {
            let rank = if step.place.site.is_condition() || step.place.site.role == Role::Returned { 2 } else { 5 };
            answer.add(Some(parent), rank, Content::Step { step, names_function: true });
        }
    }
}

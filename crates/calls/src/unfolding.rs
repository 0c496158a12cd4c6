//! Unfolds a call into its callees and steps, ranked by how near each is to a cause.

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_source::rewrite::{Form, Role};

use crate::answer::{Answer, Content};
use crate::catalog::Place;
use crate::rows::Row;
use crate::run::{CallId, NoteId, Run};
use crate::showing::Shower;
use crate::steps::Step;
use crate::value::Value;

/// Ranks. Each is added to that of the call that an item lies in.
pub(crate) const CHANGE: u32 = 1;
const DECISION: u32 = 2;
pub(crate) const CALLEE: u32 = 3;
const CONDITION: u32 = 4;
const STATEMENT: u32 = 8;
/// For a function that is called from many places, and for each time that one has been told before.
const HELPER: u32 = 6;
/// For each earlier run of a statement in a loop that was of the same shape.
const REPEAT: u32 = 12;
/// For a function that the action has in common with the load, or with the action before it.
const FAMILIAR: u32 = 2;
/// For the roots that no input led to, or only a passing pointer.
pub(crate) const ASIDE: u32 = 10;
/// For the modules that a development server loads at a route's first use.
const LOADING: u32 = 40;
/// What lies further from a cause is reached by asking for its function.
pub(crate) const MAX_RANK: u32 = 120;
const MAX_DEPTH: usize = 60;
const MANY_CALLS: u64 = 12;
/// The ways to so many changes under each root come first. The later ones are ranked as any callee.
const MAX_PATHS_OF_ROOT: usize = 5;
const MAX_SLICES: usize = 4;

impl Run<'_> {
    /// For one of the outermost calls that a server made for a request.
    pub(crate) fn rank_of_served(&self, call: CallId) -> Option<u32> {
        let rank = if self.request_begun_by(call)?.is_for_asset { ASIDE } else { CHANGE };
        Some(if self.is_loading_on_server(call) { LOADING } else { rank })
    }
}

/// Unfolds calls into items.
pub(crate) struct Unfolder<'a> {
    pub answer: Answer<'a>,
    run: &'a Run<'a>,
    /// The calls that lead to a change or a throw.
    pub on_path: FxHashSet<CallId>,
    /// By function.
    counts: FxHashMap<u32, u64>,
    familiar: FxHashSet<u32>,
    /// How often each function, with its shape, has been told.
    told: FxHashMap<(u32, u64), u32>,
    /// The ranks of the steps that a change or a result came from, by their ends, and of the calls that hold them.
    causes: FxHashMap<NoteId, u32>,
    cause_calls: FxHashMap<CallId, u32>,
}

/// The items under one parent, so that like ones are folded.
#[derive(Default)]
pub(crate) struct Siblings {
    by_fingerprint: FxHashMap<(u32, u64), usize>,
    /// By site and shape: how many were told, and the last of them.
    by_shape: FxHashMap<(u32, u64), (u32, usize)>,
    /// By reqid, the item that heads a server's calls.
    requests: FxHashMap<u32, usize>,
}

impl<'a> Unfolder<'a> {
    pub fn new(shower: &'a Shower<'a>, action: u32) -> Self {
        let (on_path, counts, familiar, told, causes, cause_calls) = Default::default();
        let mut unfolder = Self {
            answer: Answer::new(shower, action),
            run: shower.run,
            on_path,
            counts,
            familiar,
            told,
            causes,
            cause_calls,
        };
        for call in shower.run.calls.iter().filter(|it| !it.is_top_level) {
            if call.phase.action == action {
                *unfolder.counts.entry(call.place.number).or_default() += 1;
            } else if call.phase.action < action {
                unfolder.familiar.insert(call.place.number);
            }
        }
        unfolder
    }

    /// Ranks the steps that led to this one by how near they are to it.
    pub fn find_causes(&mut self, step: &Step<'a>) {
        for (cause, distance) in self.run.slice(step) {
            let rank = DECISION + distance / 2;
            self.causes.entry(cause.end()).and_modify(|it| *it = rank.min(*it)).or_insert(rank);
            for call in self.run.and_ancestors(cause.call).take(MAX_DEPTH) {
                self.cause_calls.entry(call).and_modify(|it| *it = rank.min(*it)).or_insert(rank);
            }
        }
    }

    /// Marks the ways from these roots to what they changed or threw. Each root gets its share.
    pub fn find_paths(&mut self, roots: &[CallId], calls: &[CallId]) {
        let (run, mut seen, mut changes) = (self.run, FxHashSet::default(), Vec::new());
        let mut room: FxHashMap<_, _> = roots.iter().map(|root| (*root, MAX_PATHS_OF_ROOT)).collect();
        for &call in calls.iter().filter(|it| seen.insert(run.calls[**it].place.number) || run.calls[**it].is_unwound) {
            let way: Vec<_> = run.and_ancestors(call).take(MAX_DEPTH).collect();
            let Some(root) = way.iter().find(|it| room.get(it).is_some_and(|left| *left > 0)) else { continue };
            let steps = run.steps_of(call);
            let has_failure = run.has_thrown(call) || steps.iter().any(|it| it.place.site.role == Role::Caught);
            let change = steps.into_iter().rfind(|step| run.is_change(step));
            if has_failure || change.is_some() {
                room.entry(*root).and_modify(|left| *left -= 1);
                changes.extend(change);
                self.on_path.extend(way);
            }
        }
        changes.sort_by_key(Step::end);
        changes.iter().rev().take(MAX_SLICES).for_each(|step| self.find_causes(step));
    }

    /// With `is_asked_for`, its statements matter as much as its conditions, and no unlike call is folded.
    pub fn add_call(
        &mut self,
        call: CallId,
        at: (Option<usize>, usize),
        rank: u32,
        is_asked_for: bool,
        siblings: &mut Siblings,
    ) {
        let (run, (parent, depth)) = (self.run, at);
        let (site, notes) = (run.calls[call].place.number, || run.calls[call].notes.iter().copied());
        let (fingerprint, shape) = ((site, run.fingerprint(notes())), (site, run.shape(notes())));
        let as_cause = self.cause_calls.get(&call).copied().filter(|_| !is_asked_for);
        let is_on_path = self.on_path.contains(&call) || as_cause.is_some();
        let alike = siblings.by_shape.get(&shape).copied();
        if let Some(item) = siblings.by_fingerprint.get(&fingerprint).filter(|_| !is_on_path) {
            return self.answer.items[*item].count += 1;
        }
        let repeats = match alike {
            Some((count, last)) if count >= 2 && !is_asked_for && !is_on_path => {
                self.answer.items[last].is_varied = true;
                return self.answer.items[last].count += 1;
            }
            Some((count, _)) if is_asked_for => 2 + count.min(MAX_RANK / 2),
            _ if is_on_path || is_asked_for => 0,
            _ => HELPER * self.told.get(&shape).copied().unwrap_or(0),
        };
        let own_rank = (rank + repeats).min(as_cause.map_or(u32::MAX, |it| it + CALLEE));
        if own_rank > MAX_RANK || self.answer.is_full() {
            return;
        }
        *self.told.entry(shape).or_default() += 1;
        // The top level of a script says nothing by itself, and is shown for what lies under it.
        let own_rank = if run.calls[call].is_top_level { own_rank.max(MAX_RANK) } else { own_rank };
        let parent = run.request_begun_by(call).filter(|_| !is_asked_for).map_or(parent, |request| {
            let heading = || self.answer.add(parent, MAX_RANK, Row::Request(request.reqid, request.label.clone()));
            Some(*siblings.requests.entry(request.reqid).or_insert_with(heading))
        });
        let item = self.answer.add(parent, own_rank, Content::Call { call, names_callers: is_asked_for });
        siblings.by_fingerprint.insert(fingerprint, item);
        siblings.by_shape.insert(shape, (alike.map_or(1, |(count, _)| count + 1), item));
        if depth < MAX_DEPTH {
            let rank = rank + if alike.is_some() { 2 * repeats + STATEMENT } else { repeats };
            self.add_body(call, (Some(item), depth + 1), rank, is_asked_for);
        }
    }

    fn add_body(&mut self, call: CallId, at: (Option<usize>, usize), rank: u32, is_asked_for: bool) {
        let (run, mut siblings) = (self.run, Siblings::default());
        let steps: Vec<_> = run.steps_with_failure(call).into_iter().flat_map(|step| run.tellable(step)).collect();
        let is_outcome =
            |step: &&Step| run.is_change(step) || matches!(step.place.site.role, Role::Returned | Role::Thrown);
        let guards =
            |step: &Step<'a>| std::iter::successors(step.place.guard(), |it| it.guard()).flat_map(Place::and_around);
        let mut deciding: FxHashSet<_> = steps.iter().filter(is_outcome).flat_map(guards).map(|it| it.number).collect();
        // Where nothing came of a call, its last condition is why.
        deciding.extend(steps.iter().rev().take(2).filter(|it| it.place.site.is_condition()).map(|it| it.place.number));
        let (requests, callbacks): (Vec<_>, Vec<_>) =
            run.calls[call].later.iter().copied().partition(|it| run.request_begun_by(*it).is_some());
        let mut requests = requests.into_iter().peekable();
        for step in steps {
            let (feeds_change, end) = (run.is_change(&step) || deciding.contains(&step.place.number), step.end());
            // The calls that a function makes of itself are listed beside it.
            let is_listed = |it: &CallId| is_asked_for && run.calls[*it].place.number == run.calls[call].place.number;
            for callee in run.callees(&step).filter(|it| !is_listed(it)) {
                self.add_call(
                    callee,
                    at,
                    rank + self.distance(callee, feeds_change, is_asked_for),
                    false,
                    &mut siblings,
                );
            }
            if let Some(own) = self.rank_of(&step, deciding.contains(&step.place.number), is_asked_for) {
                let as_cause = step.parts.iter().chain(&step.note).filter_map(|it| self.causes.get(it)).min();
                self.add_step(step, at.0, (rank + own).min(as_cause.copied().unwrap_or(u32::MAX)), &mut siblings);
            }
            while let Some(served) = requests.next_if(|it| run.calls[*it].start <= end) {
                self.add_call(served, at, rank + self.distance(served, false, is_asked_for), false, &mut siblings);
            }
        }
        for later in requests.chain(callbacks) {
            self.add_call(later, at, rank + self.distance(later, false, is_asked_for), false, &mut siblings);
        }
    }

    fn distance(&self, callee: CallId, feeds_change: bool, is_asked_for: bool) -> u32 {
        let (run, site) = (self.run, self.run.calls[callee].place.number);
        let result = run.result_of(callee).and_then(|(note, _)| run.notes[note].value());
        match () {
            _ if self.on_path.contains(&callee) => 0,
            _ if result.is_some_and(Value::is_suspect) || run.has_thrown(callee) => 1,
            _ if let Some(rank) = run.rank_of_served(callee) => rank,
            _ if run.is_render(callee) && run.request_of(callee).is_none() => ASIDE,
            _ if self.counts.get(&site).is_some_and(|count| *count > MANY_CALLS) => CALLEE + HELPER,
            _ if feeds_change => CHANGE,
            _ if self.familiar.contains(&site) && !is_asked_for => CALLEE + FAMILIAR,
            _ => CALLEE,
        }
    }

    /// `None` for a step that the rows around it tell as well.
    fn rank_of(&self, step: &Step, is_deciding: bool, is_asked_for: bool) -> Option<u32> {
        let (run, site) = (self.run, step.place.site);
        let only_calls =
            site.form == Form::Call && run.callees(step).any(|it| run.calls[it].place.name() == step.place.name());
        let calculates =
            || step.parts.iter().any(|it| run.place_of(*it).is_some_and(|it| it.site.form == Form::Operation));
        let rank = match site.role {
            _ if site.form == Form::Function => return None,
            // What is left of a top level's long statement has only its calls.
            _ if run.calls[step.call].is_top_level
                && step.place.number == run.calls[step.call].place.number
                && step.note.is_none()
                && run.values(step).next().is_none() =>
            {
                return None;
            }
            _ if run.is_change(step) || step.note.is_none() => CHANGE,
            Role::Thrown | Role::Caught => CHANGE,
            Role::Rejected => return None,
            Role::Returned if site.form == Form::Marker && site.span.len() == 1 => return None,
            Role::Operand | Role::Receiver if matches!(site.form, Form::Variable | Form::Member) => return None,
            Role::Unused if only_calls && !calculates() => return None,
            Role::Unused if site.form == Form::Update && !step.place.code().contains('.') => return None,
            Role::Unused if site.form == Form::Update => CONDITION,
            _ if run.values(step).last().is_some_and(|(_, value)| value.is_suspect()) => DECISION,
            _ if is_deciding => DECISION,
            Role::Condition | Role::Switch | Role::Returned if is_asked_for => DECISION,
            Role::Returned
                if site.branch.is_none() && matches!(site.form, Form::Variable | Form::Literal) || only_calls =>
            {
                STATEMENT
            }
            Role::Condition | Role::Switch | Role::Returned => CONDITION,
            _ if is_asked_for && !matches!(site.form, Form::Variable | Form::Member | Form::Literal) => CALLEE,
            _ => STATEMENT,
        };
        Some(rank)
    }

    fn add_step(&mut self, step: Step<'a>, parent: Option<usize>, rank: u32, siblings: &mut Siblings) {
        const MAX_ALIKE: u32 = 20;
        let (site, notes) = (step.place.number, || self.run.values(&step).map(|(note, _)| note));
        let (fingerprint, shape) = ((site, self.run.fingerprint(notes())), (site, self.run.shape(notes())));
        let (repeats, last) = siblings.by_shape.get(&shape).copied().unwrap_or_default();
        let folded_into = siblings.by_fingerprint.get(&fingerprint).copied().or((repeats >= MAX_ALIKE).then_some(last));
        if let Some(item) = folded_into {
            self.answer.items[item].count += 1;
            self.answer.items[item].is_varied |= !siblings.by_fingerprint.contains_key(&fingerprint);
        } else if rank <= MAX_RANK && !self.answer.is_full() {
            let item = self.answer.add(parent, rank + repeats * REPEAT, Content::Step { step, names_function: false });
            siblings.by_fingerprint.insert(fingerprint, item);
            siblings.by_shape.insert(shape, (repeats + 1, item));
        }
    }
}

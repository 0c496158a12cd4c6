//! Where a value arose, and what carried it on.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tabscope_model::{Reveal, Untrusted};
use tabscope_source::rewrite::{Form, Role};

use crate::answer::{Answer, Content};
use crate::catalog::last_word;
use crate::rows::Row;
use crate::run::NoteId;
use crate::showing::Shower;
use crate::steps::Step;
use crate::value::Value;

const MAX_CHAIN: usize = 200;
const MAX_CARRIERS: usize = 6;
const MAX_OTHER_ORIGINS: usize = 5;
const MAX_UNEXPLAINED: usize = 6;
/// Code is full of these, so one of them tells nothing of another.
const COMMON: [&str; 4] = ["undefined", "null", "true", "false"];

/// A value that came into the app's code from outside, as from a server.
pub struct Unexplained {
    pub code: Untrusted,
    pub shown: Untrusted,
    /// The name of its variable or property, and its text.
    pub name: String,
    pub text: Untrusted,
}

pub(crate) struct Wanted {
    text: String,
    number: Option<f64>,
    /// A text that holds it counts too.
    may_be_part: bool,
}

impl Wanted {
    pub fn new(text: &str, may_be_part: bool) -> Self {
        let number = text.parse::<f64>().ok().filter(|it| it.is_finite() && it.to_string().len() + 3 > text.len());
        Self { text: text.into(), number, may_be_part }
    }

    fn is(&self, value: &Value) -> bool {
        match value {
            Value::Number(number) => self.number == Some(*number),
            Value::Compound(_) => false,
            _ => value.plain_text().is_some_and(|text| text == self.text || self.may_be_part && self.is_part_of(&text)),
        }
    }

    /// `12` is no part of `120` or `0.12`.
    fn is_part_of(&self, text: &str) -> bool {
        let joins = |edge: Option<char>, beside: Option<char>| {
            edge.is_some_and(char::is_alphanumeric) && beside.is_some_and(char::is_alphanumeric)
        };
        text.match_indices(&self.text).any(|(at, found)| {
            let (before, after) = (&text[..at], &text[at + found.len()..]);
            let is_fraction = self.number.is_some()
                && (before.strip_suffix('.').is_some_and(|it| it.ends_with(|it: char| it.is_ascii_digit()))
                    || after.strip_prefix('.').is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit())));
            let is_in_word = joins(found.chars().next(), before.chars().next_back())
                || joins(found.chars().next_back(), after.chars().next());
            !is_fraction && (!is_in_word || found == "NaN" || found.len() >= 6)
        })
    }

    /// The way to it within a value, and the part that it is.
    fn find<'v>(&self, value: &'v Value) -> Option<(String, &'v Value)> {
        if self.is(value) {
            return Some((String::new(), value));
        }
        value.parts().iter().enumerate().find_map(|(at, (key, part))| {
            let (path, found) = self.find(part)?;
            Some((if key.is_empty() { format!("[{at}]{path}") } else { format!(".{key}{path}") }, found))
        })
    }

    fn is_distinctive(&self) -> bool {
        self.text.len() >= 3 && !COMMON.contains(&self.text.as_str())
    }
}

impl<'a> Shower<'a> {
    /// The answer is empty if no note since the load has the value.
    pub fn origin(&'a self, action: u32, text: &str) -> (Answer<'a>, Vec<Unexplained>) {
        let (run, mut answer) = (self.run, Answer::new(self, action));
        let notes = run.notes_of(run.record.last_load(action)).start..run.notes_of(action).end;
        let unquoted = ['"', '\''].iter().find_map(|it| text.strip_prefix(*it)?.strip_suffix(*it));
        let ways = [Some(text), unquoted, Some(text.trim())].into_iter().flatten().map(|it| Wanted::new(it, true));
        let found =
            ways.map(|wanted| (self.holders(&wanted, notes.clone()), wanted)).find(|(holders, _)| !holders.is_empty());
        let unexplained =
            found.map(|(holders, wanted)| self.add_origins(&mut answer, None, &wanted, &holders)).unwrap_or_default();
        (answer, unexplained)
    }

    /// A search sees only what a reply would show. Otherwise it could spell a secret out.
    pub(crate) fn holders(&self, wanted: &Wanted, notes: Range<NoteId>) -> Vec<NoteId> {
        let mut verdicts = rustc_hash::FxHashMap::default();
        let mut holds = |note: NoteId| {
            let (path, found) = wanted.find(self.run.notes[note].value()?)?;
            let text = found.plain_text()?;
            // What nothing uses, such as the id of a timer, is no value of the app's.
            self.run.place_of(note).filter(|it| it.site.role != Role::Unused || it.site.form == Form::Member)?;
            let may_confirm = || {
                let named = if path.is_empty() {
                    self.secrets.named(note, &text)
                } else {
                    Untrusted::with_role(&*text, tabscope_model::Role::Variable(last_word(&path).into()))
                };
                self.secrets.secrecy.may_confirm(&wanted.text, &named)
            };
            let is_whole = *text == wanted.text || matches!(found, Value::Number(_));
            // Whoever gives all of a value knows it already, unless it is one character of a secret.
            let is_allowed = if is_whole {
                text.len() > 12 || !self.secrets.hides(note, found)
            } else {
                *verdicts.entry(text.to_string()).or_insert_with(may_confirm)
            };
            is_allowed.then_some(note)
        };
        notes.filter_map(&mut holds).take(20_000).collect()
    }

    /// From the note at which the value arose, to this one.
    fn chain_to(&self, last: NoteId, wanted: &Wanted, holders: &[NoteId]) -> Vec<NoteId> {
        let (run, is_holder) = (self.run, |note: &NoteId| holders.binary_search(note).is_ok());
        let earlier = |note: &NoteId| {
            let step = run.step_at(*note)?;
            let operand = || step.parts.iter().rev().copied().find(|it| *it < *note && is_holder(it));
            let results = || {
                run.callees(&step)
                    .rev()
                    .filter_map(|it| Some(run.result_of(it)?.0))
                    .find(|it| it < note && is_holder(it))
            };
            // A library may have kept it meanwhile, as a framework keeps a state.
            let is_read = matches!(step.place.site.form, Form::Variable | Form::Member | Form::Await);
            let is_whole = run.notes[*note].value().is_some_and(|it| wanted.is(it));
            let kept = || {
                holders[..holders.partition_point(|it| it < note)]
                    .last()
                    .copied()
                    .filter(|_| wanted.is_distinctive() && (is_read || !is_whole))
            };
            run.source_of(*note).filter(is_holder).or_else(results).or_else(operand).or_else(kept)
        };
        let mut chain: Vec<_> = std::iter::successors(Some(last), earlier).take(MAX_CHAIN).collect();
        chain.reverse();
        chain
    }

    /// The note whose value went into the page last, or else the last of all.
    fn last_use(&self, holders: &[NoteId]) -> Option<NoteId> {
        let run = self.run;
        let is_change = |note: &NoteId| run.step_around(*note).is_some_and(|it| run.is_change(&it));
        let latest = || holders.iter().rev().take(300).copied();
        let is_whole = |note: &NoteId| run.notes[*note].value().is_some_and(|it| it.parts().is_empty());
        latest().filter(is_whole).find(is_change).or_else(|| latest().find(is_whole)).or(holders.last().copied())
    }

    pub(crate) fn add_origins(
        &self,
        answer: &mut Answer<'a>,
        parent: Option<usize>,
        wanted: &Wanted,
        holders: &[NoteId],
    ) -> Vec<Unexplained> {
        let run = self.run;
        let mut chain = self.last_use(holders).map(|last| self.chain_to(last, wanted, holders)).unwrap_or_default();
        // A text that only holds it may be what it was cut from.
        let exact = Wanted::new(&wanted.text, false);
        let is_exact = |note: &&NoteId| run.notes[**note].value().is_some_and(|it| exact.find(it).is_some());
        let first = holders.iter().find(is_exact).or(holders.first());
        let is_cut = |note: &&NoteId| !is_exact(note) && first.is_some_and(|first| *note < first);
        let traced = chain.first().filter(|it| !is_cut(it)).or(first);
        let Some((&first, &traced)) = first.zip(traced) else { return Vec::new() };
        chain.retain(|it| *it >= traced);
        let mut sites = FxHashSet::default();
        // Other places at which it was worked out anew.
        let is_computed = |note: &NoteId| {
            let is_calculation = run
                .place_of(*note)
                .is_some_and(|it| matches!(it.site.form, Form::Operation | Form::Call | Form::Update));
            is_calculation
                && sites.insert(run.notes[*note].site)
                && sites.len() < 200
                && self.chain_to(*note, wanted, holders).len() == 1
        };
        let others =
            holders.iter().rev().copied().filter(|_| parent.is_none()).filter(is_computed).take(MAX_OTHER_ORIGINS);
        let mut origins: Vec<_> = [traced].into_iter().chain(parent.is_none().then_some(first)).chain(others).collect();
        let mut sites = FxHashSet::default();
        origins.retain(|it| sites.insert(run.notes[*it].site));
        origins.sort_unstable();
        let mut unexplained = Vec::new();
        for origin in origins {
            let is_of_same_action = run.notes[origin].phase.action == run.notes[traced].phase.action;
            let rank = if origin == traced || origin == first && is_of_same_action {
                0
            } else if origin == first {
                1
            } else {
                4
            };
            let Some(step) = run.step_around(origin) else { continue };
            let Some(evaluation) =
                self.evaluation_in_function(&step).or_else(|| self.evaluation_in_function(&run.step_at(origin)?))
            else {
                continue;
            };
            let path = run.notes[origin]
                .value()
                .and_then(|it| wanted.find(it))
                .map(|(path, _)| path)
                .filter(|_| step.note == Some(origin));
            let path = Untrusted::from(path.unwrap_or_default().trim_start_matches('.')).clip(100);
            let (action, reqid) = (run.notes[origin].phase.action, run.request_of(step.call).map(|it| it.reqid));
            let row = Row::Origin { is_first: origin == first, action, reqid, evaluation, path };
            let item = answer.add(parent, rank, row);
            let slice = answer.add_slice(&step, Some(item), rank * 3);
            if origin == traced {
                self.carriers(&chain).into_iter().for_each(|row| _ = answer.add(Some(item), 0, row));
                // The value may be right, and only used where it should not be.
                let last_use = chain.last().and_then(|it| run.step_around(*it));
                let decisions =
                    std::iter::successors(last_use.and_then(|it| run.decision_for(&it)), |it| run.decision_for(it));
                for step in decisions.take(2) {
                    if answer.sliced.insert(step.end()) {
                        answer.add(Some(item), 4, Content::Step { step, names_function: true });
                    }
                }
                unexplained = self.unexplained([step].iter().chain(&slice), wanted);
            }
        }
        unexplained
    }

    /// One line for each call that the value went through.
    fn carriers(&self, chain: &[NoteId]) -> Option<Row> {
        let run = self.run;
        let mut lasts: Vec<_> = chain
            .chunk_by(|a, b| run.notes[*a].call == run.notes[*b].call)
            .skip(1)
            .filter_map(|it| it.last())
            .collect();
        lasts.dedup_by_key(|it| run.notes[**it].site);
        if lasts.len() > MAX_CARRIERS {
            lasts.drain(MAX_CARRIERS / 2..lasts.len() - MAX_CARRIERS / 2);
        }
        let located = |note: &NoteId| {
            let function = self.function(run.notes[*note].call?).location.function;
            Some(tabscope_source::Location { function, ..run.place_of(*note)?.describe().location.clone() })
        };
        let write = run.step_around(*chain.last()?).and_then(|step| step.parts.iter().find_map(|it| self.written(*it)));
        (!lasts.is_empty() || write.is_some() && chain.len() > 1)
            .then(|| Row::Carried(lasts.into_iter().filter_map(located).collect(), write))
    }

    fn unexplained<'s>(&self, steps: impl Iterator<Item = &'s Step<'a>>, wanted: &Wanted) -> Vec<Unexplained>
    where
        'a: 's,
    {
        let (run, mut seen) = (self.run, FxHashSet::default());
        let values: Vec<_> = steps.flat_map(|step| run.values(step).collect::<Vec<_>>()).collect();
        let is_calculation = |note: NoteId| {
            run.place_of(note)
                .is_some_and(|it| matches!(it.site.form, Form::Operation | Form::Call | Form::Update | Form::Literal))
        };
        let is_calculated = |value: &Value| values.iter().any(|(note, it)| *it == value && is_calculation(*note));
        let from_outside = |(note, value): (NoteId, &Value)| {
            // What a server has read is in its answer because the server put it there.
            let place = run.place_of(note).filter(|it| !it.is_on_server)?;
            let (name, part) = match (place.site.form, value) {
                (_, Value::Compound(_)) => wanted.find(value).map(|(path, it)| (last_word(&path).to_owned(), it))?,
                (Form::Member | Form::Variable, _) => (last_word(&place.describe().code).to_owned(), value),
                _ => return None,
            };
            let text = part
                .plain_text()
                .filter(|_| matches!(part, Value::Text(_) | Value::Number(_)) && !is_calculated(part))?;
            let (code, shown) =
                if part == value { (self.operand(note)?.code, self.value(note)) } else { Default::default() };
            (!self.secrets.hides(note, part) && seen.insert(text.to_string())).then(|| Unexplained {
                code,
                shown,
                name,
                text: (&*text).into(),
            })
        };
        values.iter().copied().filter_map(from_outside).take(MAX_UNEXPLAINED).collect()
    }
}

//! Of the many runs of a line, the few whose values differ.

use std::collections::{HashMap, HashSet};

use tabscope_model::{CallFrame, Time};

use crate::explanation::Run;
use crate::notes::{Note, Observation};
use crate::value::Value;

const MAX_TOLD: usize = 6;
/// So many are told if they differ at all, as by a counter.
const MIN_TOLD: usize = 3;
/// An operand with more values is a counter or an id, of which only the kind tells runs apart.
const MAX_VALUES: usize = 4;

/// An operand in one run.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Reading {
    pub label: String,
    /// The name that its value is kept under.
    pub key: String,
    pub text: String,
    pub is_string: bool,
    pub is_behind_proxy: bool,
    pub is_on_line: bool,
}

pub(crate) struct Caught {
    pub time: Time,
    pub frames: Vec<CallFrame>,
    pub is_certain: bool,
    pub readings: Vec<Reading>,
}

/// The first run has all of its values, and a later one those that are not the same in every run.
pub(crate) fn telling(runs: Vec<Caught>) -> Vec<Observation> {
    let readings: Vec<_> = runs.iter().map(|run| &run.readings[..]).collect();
    let (chosen, total) = (choose(&readings), runs.len());
    let is_constant = |reading: &Reading| readings.iter().all(|run| run.contains(reading));
    let value = |it: &Reading| {
        let label = if it.is_behind_proxy { format!("{} (behind a proxy)", it.label) } else { it.label.clone() };
        Value::of_operand(&label, &it.key, it.text.clone(), it.is_string)
    };
    let told = runs.iter().enumerate().filter(|(at, _)| chosen.contains(at));
    told.map(|(at, Caught { time, frames, is_certain, readings })| Observation {
        time: *time,
        note: Note::Reached(Run { number: at + 1, total, is_certain: *is_certain }),
        frames: frames.clone(),
        variables: readings.iter().filter(|it| at == 0 || !is_constant(it)).map(value).collect(),
    })
    .collect()
}

/// First the runs in which an operand has a new value, then those with a new combination, then any that differ.
fn choose(runs: &[&[Reading]]) -> Vec<usize> {
    let mut values: HashMap<&str, HashSet<&str>> = HashMap::new();
    for reading in runs.iter().copied().flatten() {
        values.entry(&reading.label).or_default().insert(&reading.text);
    }
    let mark = |it: &Reading| {
        let has_many = values.get(&*it.label).is_some_and(|all| all.len() > MAX_VALUES);
        (it.label.clone(), it.is_string, if has_many { kind_of(it).into() } else { it.text.clone() })
    };
    let marks: Vec<Vec<_>> = runs.iter().map(|run| run.iter().filter(|it| it.is_on_line).map(mark).collect()).collect();
    let (mut seen, mut combinations, mut chosen) = (HashSet::new(), HashSet::new(), Vec::new());
    let new_values =
        (0..runs.len()).filter(|at| marks[*at].iter().filter(|it| seen.insert(*it)).count() > 0 || *at == 0);
    let new_combinations = (0..runs.len()).filter(|at| combinations.insert(&marks[*at]));
    for at in new_values.chain(new_combinations) {
        if chosen.len() < MAX_TOLD && !chosen.contains(&at) {
            chosen.push(at);
        }
    }
    for at in (0..runs.len()).rev().take(1).chain(0..runs.len()) {
        if chosen.len() < MIN_TOLD && chosen.iter().all(|other| runs[*other] != runs[at]) {
            chosen.push(at);
        }
    }
    chosen
}

fn kind_of(Reading { text, is_string, .. }: &Reading) -> &str {
    match text.parse::<f64>() {
        _ if *is_string => {
            if text.is_empty() {
                "empty"
            } else {
                "text"
            }
        }
        Ok(number) if number.is_finite() => {
            if number < 0.0 {
                "negative"
            } else {
                "number"
            }
        }
        _ if text.ends_with(['}', ']']) => "object",
        _ if text.starts_with('(')
            || matches!(&**text, "undefined" | "null" | "true" | "false" | "NaN" | "Infinity" | "-Infinity") =>
        {
            text
        }
        _ => "other",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Among 30 runs that read a counter and one more value.
    fn chosen(value: impl Fn(usize) -> String) -> Vec<usize> {
        let reading = |label: &str, text| Reading { label: label.into(), text, is_on_line: true, ..Reading::default() };
        let runs: Vec<_> = (0..30).map(|at| [reading("i", at.to_string()), reading("x", value(at))]).collect();
        choose(&runs.iter().map(|run| &run[..]).collect::<Vec<_>>())
    }

    #[test]
    fn a_counter_does_not_hide_the_run_that_differs() {
        assert_eq!(chosen(|at| (at == 19).to_string()), [0, 19, 29]);
    }

    #[test]
    fn among_many_values_one_of_another_kind_stands_out() {
        assert_eq!(chosen(|at| if at == 12 { "NaN".into() } else { (at * 3).to_string() }), [0, 12, 29]);
    }
}

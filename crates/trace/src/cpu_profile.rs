//! Questions about the CPU samples of an insight set, which can be asked after the recording is gone.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tabscope_model::Untrusted;

use crate::analysis::Scope;
use crate::analysis::sources::Sources;
use crate::event::{Micros, Span, Thread};
use crate::finding::finding;
use crate::format::count;
use crate::insight::Outcome;
use crate::recording::Recording;
use crate::recording::samples::Samples;
use crate::recording::tables::Site;
use crate::{Code, Finding, Insight, InsightName, Part, State, format_ms};

const ROWS_LISTED: usize = 15;
const NEIGHBOURS_LISTED: usize = 5;

/// Every function that was sampled, but for ours.
pub(crate) type Functions = HashMap<Site, Code>;

pub(crate) fn functions(recording: &Recording, sources: &Sources<'_>) -> Functions {
    let sites: HashSet<_> = recording.samples.functions().collect();
    sites.into_iter().filter(|&site| !sources.is_tooling(site)).map(|site| (site, sources.function(site))).collect()
}

#[derive(Clone)]
pub struct CpuProfile {
    samples: Arc<Samples>,
    functions: Arc<Functions>,
    threads: Vec<Thread>,
    /// What the times of a question count from.
    origin: Micros,
    span: Span,
}

impl std::fmt::Debug for CpuProfile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "CpuProfile({} threads)", self.threads.len())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum GroupBy {
    #[default]
    Function,
    File,
    Package,
}

#[derive(Default)]
pub struct Question<'a> {
    pub group_by: GroupBy,
    /// Picks functions by their name, file or package.
    pub matches: Option<&'a dyn Fn(&Untrusted) -> bool>,
    /// From the start of the insight set.
    pub from_ms: Option<f64>,
    pub to_ms: Option<f64>,
}

/// A function, a file or a package.
struct Row<'a> {
    /// One of its functions.
    code: &'a Code,
    own_time: Micros,
    /// With all that it calls.
    total_time: Micros,
}

/// The rows, and for each sampled function its row and whether the question picks it.
struct Table<'a> {
    rows: Vec<Row<'a>>,
    places: HashMap<Site, (usize, bool)>,
}

impl CpuProfile {
    pub(crate) fn new(scope: &Scope<'_>, functions: &Arc<Functions>) -> Self {
        let (samples, functions) = (scope.recording.samples.clone(), functions.clone());
        Self { samples, functions, threads: scope.sampled_threads(), origin: scope.period.from, span: scope.span() }
    }

    pub fn answer(&self, question: &Question<'_>) -> Insight {
        self.outcome(question).into_insight(InsightName::CpuProfile)
    }

    pub(crate) fn outcome(&self, question: &Question<'_>) -> Outcome {
        if self.threads.is_empty() {
            return Outcome::unmeasured("The trace has no CPU samples of this page.");
        }
        let at = |ms: f64| self.origin + ms * 1e3;
        let span = (
            question.from_ms.map_or(self.span.0, at).max(self.span.0),
            question.to_ms.map_or(self.span.1, at).min(self.span.1),
        );
        let ms = |ts: Micros| format_ms((ts - self.origin) / 1e3);
        if span.0 >= span.1 {
            return Outcome::unmeasured(&format!(
                "That time has no samples; the set runs from 0 to {}.",
                ms(self.span.1)
            ));
        }
        let (mut table, mut scripts) = (self.table(question), 0.0);
        for (stack, time) in self.stacks(&table.places, span) {
            scripts += time;
            let mut picked: Vec<_> = stack.iter().filter(|(_, is_picked)| *is_picked).map(|(row, _)| *row).collect();
            if let Some(&(row, true)) = stack.first() {
                table.rows[row].own_time += time;
            }
            picked.sort_unstable();
            picked.dedup();
            picked.into_iter().for_each(|row| table.rows[row].total_time += time);
        }
        let sampled = self.threads.iter().filter_map(|&thread| self.samples.during(thread, &[span]));
        let collecting = sampled.fold(0.0, |sum, it| sum + it.garbage_collection);
        let mut headline = format!(
            "From {} to {}, scripts ran for {} on {}. Garbage collection, within them or not, took {}.",
            ms(span.0),
            ms(span.1),
            format_ms(scripts / 1e3),
            count(self.threads.len(), "thread"),
            format_ms(collecting / 1e3),
        );
        let findings = match question.matches {
            Some(_) => self.matching(&table, question.group_by, span),
            None => overview(&table, question.group_by),
        };
        if findings.is_empty() && question.matches.is_some() {
            headline += " No sampled function's name, file or package matches the query.";
        }
        Outcome::new(State::Informative, headline, findings)
    }

    /// The time of each of the app's named functions, with that of the libraries and nameless functions that it calls.
    pub(crate) fn app_times(&self) -> Vec<(&Code, Micros)> {
        let table = self.table(&Question::default());
        let mut times: Vec<_> = table.rows.iter().map(|row| (row.code, 0.0)).collect();
        let is_named_own = |code: &Code| code.package.is_none() && !code.function.is_empty();
        for (stack, time) in self.stacks(&table.places, self.span) {
            if let Some(&(row, _)) = stack.iter().find(|(row, _)| is_named_own(table.rows[*row].code)) {
                times[row].1 += time;
            }
        }
        times.retain(|(_, time)| *time > 0.0);
        times
    }

    fn table(&self, question: &Question<'_>) -> Table<'_> {
        let (mut table, mut rows) = (Table { rows: Vec::new(), places: HashMap::new() }, HashMap::new());
        let mut functions: Vec<_> = self.functions.iter().collect();
        // So that rows of equal time keep one order.
        functions.sort_by_key(|(site, _)| (site.line, site.column, **site));
        let mut verdicts: HashMap<&Untrusted, bool> = HashMap::new();
        for (&site, code) in functions {
            let key = match question.group_by {
                GroupBy::Function => (Some(code), None),
                GroupBy::File => (None, Some(&code.url)),
                GroupBy::Package => (None, code.package.as_ref()),
            };
            let row = *rows.entry(key).or_insert_with(|| {
                table.rows.push(Row { code, own_time: 0.0, total_time: 0.0 });
                table.rows.len() - 1
            });
            let mut texts = [&code.function, &code.url].into_iter().chain(&code.package);
            let is_picked = question
                .matches
                .is_none_or(|matches| texts.any(|it| *verdicts.entry(it).or_insert_with(|| matches(it))));
            table.places.insert(site, (row, is_picked));
        }
        table
    }

    /// Innermost first, and up to the first of our own scripts.
    fn stacks<'a>(
        &'a self,
        places: &'a HashMap<Site, (usize, bool)>,
        span: Span,
    ) -> impl Iterator<Item = (Vec<(usize, bool)>, Micros)> {
        let sampled = self.threads.iter().filter_map(move |&thread| self.samples.during(thread, &[span]));
        (sampled.flat_map(|sampled| sampled.stacks()))
            .map(|(stack, time)| (stack.iter().map_while(|site| places.get(site).copied()).collect::<Vec<_>>(), time))
            .filter(|(stack, _)| !stack.is_empty())
    }

    /// The rows that the query picks, the app's first, and what calls the first and what it calls.
    fn matching(&self, table: &Table<'_>, group_by: GroupBy, span: Span) -> Vec<Finding> {
        let mut ranked = table.ranked(|row| row.total_time);
        ranked.sort_by_key(|&row| table.rows[row].code.package.is_some());
        let Some(&first) = ranked.first() else { return Vec::new() };
        let (mut callers, mut callees) = (vec![0.0; table.rows.len()], vec![0.0; table.rows.len()]);
        for (stack, time) in self.stacks(&table.places, span) {
            let Some(inner) = stack.iter().position(|&place| place == (first, true)) else { continue };
            let outer = stack.iter().rposition(|&place| place == (first, true)).unwrap_or(inner);
            stack[outer..].iter().find(|it| it.0 != first).into_iter().for_each(|it| callers[it.0] += time);
            stack[..inner].iter().rfind(|it| it.0 != first).into_iter().for_each(|it| callees[it.0] += time);
        }
        let neighbours = |words: &'static str, times: Vec<Micros>| {
            let mut rows: Vec<_> = table.rows.iter().zip(times).filter(|(_, time)| *time > 0.0).collect();
            rows.sort_by(|a, b| b.1.total_cmp(&a.1));
            let describe = move |(row, time): (&Row<'_>, Micros)| {
                finding![format!("{} {words} ", format_ms(time / 1e3)), row.name(group_by)].nested(1)
            };
            rows.into_iter().take(NEIGHBOURS_LISTED).map(describe)
        };
        let mut findings = table.describe(&ranked, group_by, 0);
        findings.splice(1..1, neighbours("called by", callers).chain(neighbours("calling", callees)));
        findings
    }
}

fn overview(table: &Table<'_>, group_by: GroupBy) -> Vec<Finding> {
    let hottest = table.ranked(|row| row.own_time);
    let own = table.ranked(|row| if row.code.package.is_none() { row.total_time } else { 0.0 });
    if group_by == GroupBy::Package || own.is_empty() {
        return table.describe(&hottest, group_by, 0);
    }
    let mut findings = vec![finding!["The app's own, by total time:"]];
    findings.extend(table.describe(&own, group_by, 1));
    findings.push(finding!["All, by self time:"]);
    findings.extend(table.describe(&hottest, group_by, 1));
    findings
}

impl Table<'_> {
    /// The rows that have any such time, the most first.
    fn ranked(&self, time: impl Fn(&Row<'_>) -> Micros) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.rows.len()).filter(|&row| time(&self.rows[row]) > 0.0).collect();
        rows.sort_by(|&a, &b| time(&self.rows[b]).total_cmp(&time(&self.rows[a])));
        rows
    }

    fn describe(&self, rows: &[usize], group_by: GroupBy, depth: usize) -> Vec<Finding> {
        let listed = rows.iter().take(ROWS_LISTED).map(|&row| &self.rows[row]).map(|row| {
            let times = format!(": {} total, {} self", format_ms(row.total_time / 1e3), format_ms(row.own_time / 1e3));
            finding![row.name(group_by), times]
        });
        let more = (rows.len() > ROWS_LISTED).then(|| finding![format!("and {} more", rows.len() - ROWS_LISTED)]);
        listed.chain(more).map(|finding| finding.nested(depth)).collect()
    }
}

impl Row<'_> {
    fn name(&self, group_by: GroupBy) -> Part {
        match group_by {
            GroupBy::Function => self.code.clone().into(),
            GroupBy::File if self.code.url.is_empty() => "evaluated code".into(),
            GroupBy::File => Part::Url(self.code.url.clone()),
            GroupBy::Package => self.code.package.clone().map_or("the app's own code".into(), Part::Name),
        }
    }
}

//! The steps of a recording, and which of the page's changes belong to each.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use tabscope_model::{Cursor, Fact, Untrusted};
use tabscope_outline::differences;
use tabscope_page::snapshot::{self, Difference, Key, Line, Traits};
use tabscope_page::{Frame, Page, journal};

use super::step::{RecordedStep, UserInput};

/// A replay waits by itself for an element that comes sooner.
const LATE: Duration = Duration::from_millis(1500);
const MAX_CHANGES: usize = 50;
const MAX_FACTS: usize = 200;
const MAX_ARRIVALS: usize = 50_000;

/// What `js/locators/recorder.js` sends.
#[derive(Deserialize)]
pub(super) struct Report {
    id: u32,
    /// `None` takes the earlier report back.
    #[serde(rename = "userInput")]
    input: Option<UserInput>,
    /// It replaces the input of the report with this id. Then `target` is where a drag ended.
    #[serde(default)]
    amends: bool,
    target: Option<Traits>,
    update: Option<String>,
}

struct Logged {
    step: RecordedStep,
    /// The number of its document, and the id that it has there.
    report: Option<(u64, u32)>,
    line: Option<Key>,
}

pub(super) struct Log {
    logged: Vec<Logged>,
    max_steps: usize,
    cursor: Cursor,
    outline: Option<Arc<Line>>,
    last_step_at: Instant,
    /// The lines that have come since the last step, each with how long after it.
    arrivals: FxHashMap<Key, Duration>,
    /// How many reports have brought an outline.
    pub reports: u64,
}

impl Logged {
    fn new(input: UserInput, names: Vec<Untrusted>) -> Self {
        let step = RecordedStep { input, names, other_names: Vec::new(), facts: Vec::new(), changes: Vec::new() };
        Self { step, report: None, line: None }
    }

    /// A step that only leads up to another is left out if it has done nothing itself.
    fn is_idle(&self) -> bool {
        let has_news = self.step.changes.iter().any(|(line, _)| Some(line.key) != self.line);
        !has_news && self.step.facts.is_empty()
    }
}

impl Log {
    pub fn new(page: &Page, max_steps: usize) -> Self {
        Self {
            logged: vec![Logged::new(UserInput::Open(page.url()), Vec::new())],
            max_steps,
            cursor: journal::end(page),
            outline: None,
            last_step_at: Instant::now(),
            arrivals: FxHashMap::default(),
            reports: 0,
        }
    }

    pub fn count(&self) -> usize {
        let is_own =
            |it: &&Logged| !matches!(it.step.input, UserInput::Scroll { .. } | UserInput::Await(_) | UserInput::Hover);
        self.logged.iter().skip(1).filter(is_own).count()
    }

    /// A step may bring a wait with it.
    pub fn is_full(&self) -> bool {
        self.logged.len() + 1 >= self.max_steps
    }

    pub fn since_last_step(&self) -> Duration {
        self.last_step_at.elapsed()
    }

    pub fn steps(&mut self, page: &Page) -> Vec<RecordedStep> {
        self.take_facts(page);
        let is_needless = |it: &Logged| matches!(it.step.input, UserInput::Scroll { .. }) && it.is_idle();
        let kept = self.logged.len() - usize::from(self.logged.last().is_some_and(is_needless));
        self.logged.iter().take(kept).map(|it| it.step.clone()).collect()
    }

    /// Gives the last step the lines that have changed. Text that comes and goes is kept as having come.
    pub fn see(&mut self, outline: Arc<Line>) {
        let earlier = self.outline.replace(outline.clone()).filter(|earlier| earlier.key == outline.key);
        let (Some(earlier), Some(last)) = (earlier, self.logged.last_mut()) else { return };
        let has_navigated = last.step.facts.iter().any(|it| matches!(it, Fact::Navigated { request: Some(_), .. }));
        let (changes, elapsed) = (&mut last.step.changes, self.last_step_at.elapsed());
        for (line, difference) in differences(&earlier, &outline) {
            let is_usable = !matches!(difference, Difference::Removed(_) | Difference::Moved(_));
            if is_usable && self.arrivals.len() < MAX_ARRIVALS && Some(line.key) != last.line {
                self.arrivals.insert(line.key, elapsed);
            }
            match changes.iter().position(|(known, _)| known.key == line.key) {
                Some(at) if is_usable => changes[at].0 = line,
                None if changes.len() < MAX_CHANGES && !has_navigated => changes.push((line, difference)),
                _ => {}
            }
        }
    }

    /// A field is reported once it has its first input, which is not the doing of the step before.
    fn disown(&mut self, field: Key) {
        let lines = self.outline.iter().flat_map(|it| it.lines()).filter(|(line, _)| line.key == field);
        let own: Vec<_> = lines.flat_map(|(line, _)| line.lines()).map(|(line, _)| line.key).collect();
        let Some(Logged { step, .. }) = self.logged.last_mut() else { return };
        let is_new = step.changes.iter().any(|(line, it)| line.key == field && matches!(it, Difference::Added));
        step.changes.retain(|(line, _)| !own.contains(&line.key));
        if !is_new {
            self.arrivals.remove(&field);
        }
    }

    fn take_facts(&mut self, page: &Page) {
        let facts = journal::facts_since(page, &mut self.cursor).into_iter().map(|(fact, _)| fact);
        if let Some(Logged { step, .. }) = self.logged.last_mut() {
            let new: Vec<_> = facts.filter(|fact| !step.facts.contains(fact)).collect();
            step.facts.extend(new.into_iter().take(MAX_FACTS.saturating_sub(step.facts.len())));
        }
    }

    pub fn add(&mut self, page: &Page, input: UserInput) {
        self.push(page, Logged::new(input, Vec::new()));
    }

    fn push(&mut self, page: &Page, next: Logged) {
        if self.is_full() {
            return;
        }
        self.take_facts(page);
        let arrival = next.line.and_then(|line| self.arrivals.get(&line).copied());
        let text = self.outline.iter().flat_map(|it| it.lines()).find(|(line, _)| Some(line.key) == next.line);
        let text = text.map(|(line, _)| line.name()).filter(|name| !name.is_empty());
        // The first step only opens the page.
        match (self.logged.iter_mut().skip(1).next_back(), &next.step.input) {
            (Some(Logged { step: RecordedStep { input: UserInput::Scroll { until, .. }, .. }, .. }), _)
                if arrival.is_some() =>
            {
                *until = text;
            }
            (Some(last), _) if matches!(last.step.input, UserInput::Scroll { .. }) && last.is_idle() => {
                drop(self.logged.pop())
            }
            (Some(last), UserInput::Fill(_))
                if matches!(last.step.input, UserInput::Click { .. })
                    && last.is_idle()
                    && last.step.names == next.step.names =>
            {
                self.logged.pop();
            }
            (Some(_), _) => {
                let waited = arrival.filter(|waited| *waited > LATE);
                self.logged.extend(waited.map(|waited| Logged::new(UserInput::Await(waited), next.step.names.clone())));
            }
            (None, _) => {}
        }
        self.logged.push(next);
        self.last_step_at = Instant::now();
        self.arrivals.clear();
    }

    pub fn hear(&mut self, page: &Page, frame: &Frame, Report { id, input, amends, target, update }: Report) {
        if let Some(outline) = update.and_then(|update| snapshot::outline_after(page, frame, &update)) {
            self.reports += 1;
            self.take_facts(page);
            self.see(outline);
        }
        let root = self.outline.clone().unwrap_or_default();
        let is_placed = matches!(input, Some(UserInput::Click { point: Some(_), .. } | UserInput::Scroll { .. }));
        let (line, names) = target.map(|it| it.lasting_names(&root, frame.document, is_placed)).unwrap_or_default();
        if let (Some(UserInput::Fill(_)), Some(field), false) = (&input, line, amends) {
            self.disown(field);
        }
        let (report, earlier) =
            (Some((frame.document, id)), self.logged.iter().rposition(|it| it.report == Some((frame.document, id))));
        match (input, earlier.filter(|_| amends)) {
            (Some(input), None) if !amends => self.push(page, Logged { report, line, ..Logged::new(input, names) }),
            (Some(input), Some(at)) => {
                let step = &mut self.logged[at].step;
                (step.input, step.other_names) = (input, names);
                self.last_step_at = Instant::now();
            }
            (None, Some(at)) => drop(self.logged.remove(at)),
            _ => {}
        }
    }
}

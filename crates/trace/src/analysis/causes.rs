//! Long tasks and forced reflows.

use std::collections::BTreeMap;

use super::interactions::Gesture;
use super::{Paints, Scope};
use crate::event::{Micros, Span, Thread};
use crate::recording::tables::Timed;
use crate::{Code, Element, LongTask};

const LONG_TASK: Micros = 50_000.0;
/// Forced style and layout count once they add up to this in one task.
const FORCED_REFLOW: Micros = 30_000.0;
const TASKS_EXPLAINED: usize = 5;

/// With its processor time, where the trace says.
pub type Task = Timed<Option<Micros>>;

/// All the style and layout that one line of script forced.
pub struct ForcedReflow {
    pub code: Option<Code>,
    /// The app's nearest function, if the line is a library's.
    pub caller: Option<Code>,
    pub ms: f64,
    pub count: usize,
    /// The node that the line's task last made dirty before it read the layout.
    pub dirtied: Option<Element>,
}

impl<'a> Scope<'a> {
    /// The tasks of a thread since the document committed. The one in which it did began with the page that was left.
    pub fn tasks(&self, thread: Thread) -> impl Iterator<Item = Task> {
        let (period, tasks) = (self.period, &self.recording.activity.tasks);
        let tasks =
            outermost(tasks.between(period.from, period.to), thread).filter(|task| task.end() > period.committed);
        tasks.map(|task| {
            let ts = task.ts.max(period.committed);
            Task { ts, dur: task.end() - ts, value: if ts == task.ts { task.value } else { None }, ..*task }
        })
    }

    /// The time that style and layout took during `spans`.
    pub fn layout_time(&self, thread: Thread, spans: &[Span]) -> Micros {
        let within = |&(from, to): &Span| {
            outermost(self.recording.activity.reflows.between(from, to), thread).map(move |it| it.end().min(to) - it.ts)
        };
        spans.iter().flat_map(within).fold(0.0, |sum, time| sum + time)
    }

    fn long_main_tasks(&self) -> impl Iterator<Item = Task> {
        self.tasks(self.period.main_thread)
            .filter(|task| task.dur > LONG_TASK && task.dur - self.tooling_time(task) > LONG_TASK)
    }

    /// The time beyond 50 ms of each main-thread task, from the first contentful paint on.
    pub fn blocking_time(&self, paints: &Paints<'_>) -> f64 {
        let from = paints.contentful.unwrap_or(self.period.from);
        self.long_main_tasks().fold(0.0, |sum, task| sum + (task.end() - task.ts.max(from) - LONG_TASK).max(0.0)) / 1e3
    }

    /// The longest few, and how many there are.
    pub fn long_tasks(&self, interactions: &[Timed<Gesture<'_>>]) -> (Vec<LongTask>, usize) {
        let mut tasks: Vec<_> = self.long_main_tasks().collect();
        tasks.sort_by(|a, b| b.dur.total_cmp(&a.dur));
        let explain = |task: &Task| {
            let handled = interactions.iter().find(|gesture| {
                let overlap = gesture.processing.1.min(task.end()) - gesture.processing.0.max(task.ts);
                gesture.thread == task.thread && overlap > task.dur / 2.0
            });
            LongTask {
                ms: task.dur / 1e3,
                at_ms: self.since_start(task.ts),
                layout_ms: self.layout_time(task.thread, &[task.span()]) / 1e3,
                element: handled.and_then(|gesture| self.target(gesture)),
                work: self.work(task.thread, &[task.span()]),
            }
        };
        (tasks.iter().take(TASKS_EXPLAINED).map(explain).collect(), tasks.len())
    }

    /// The costliest first.
    pub fn forced_reflows(&self) -> Vec<ForcedReflow> {
        let activity = &self.recording.activity;
        let mut by_site = BTreeMap::new();
        for task in self.within(&activity.tasks).iter().filter(|task| task.dur >= FORCED_REFLOW) {
            let runs: Vec<_> = outermost(activity.script_runs.between(task.ts, task.end()), task.thread).collect();
            let in_script =
                |ts: Micros| runs[..runs.partition_point(|run| run.ts <= ts)].last().is_some_and(|run| ts < run.end());
            let forced: Vec<_> = outermost(activity.reflows.between(task.ts, task.end()), task.thread)
                .filter(|reflow| {
                    (reflow.forced_at.is_some() || in_script(reflow.ts)) && self.owns(self.text(reflow.frame))
                })
                .filter(|reflow| !reflow.forced_at.is_some_and(|site| self.sources.is_tooling(site)))
                .collect();
            if forced.iter().map(|reflow| reflow.dur).sum::<f64>() < FORCED_REFLOW {
                continue;
            }
            for reflow in forced {
                let sampled = || {
                    let stacks = self.stacks(task.thread, &[reflow.span()]).max_by(|a, b| a.1.total_cmp(&b.1));
                    stacks.map(|(stack, _)| stack).unwrap_or_default()
                };
                let site = reflow.forced_at.or_else(|| sampled().first().copied());
                let own = || sampled().into_iter().find(|&site| self.sources.is_own(site));
                let caller = || site.filter(|&site| !self.sources.is_own(site)).and_then(|_| own());
                let (time, count, latest, own) = by_site.entry(site).or_insert((0.0, 0, (task, reflow.ts), None));
                *own = own.or_else(caller);
                (*time, *count, *latest) = (*time + reflow.dur, *count + 1, (task, reflow.ts));
            }
        }
        let mut reflows: Vec<_> = (by_site.into_iter())
            .map(|(site, (time, count, (task, ts), caller))| {
                let (thread, mut changes) = (task.thread, activity.invalidations.between(task.ts, ts).iter());
                let dirtied =
                    changes.rfind(|change| change.thread == thread && !change.is_layout && change.site.is_some());
                ForcedReflow {
                    code: site.map(|site| self.sources.statement(site)),
                    caller: caller.map(|site| self.sources.function(site)),
                    ms: time / 1e3,
                    count,
                    dirtied: dirtied.and_then(|change| self.element(thread, self.text(change.frame), change.node)),
                }
            })
            .collect();
        reflows.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        reflows
    }
}

/// The events of `thread` that are not inside another of the same list.
pub(super) fn outermost<'a, T: 'a>(
    events: impl IntoIterator<Item = &'a Timed<T>>,
    thread: Thread,
) -> impl Iterator<Item = &'a Timed<T>> {
    let mut busy_until = f64::NEG_INFINITY;
    events.into_iter().filter(move |event| {
        let outermost = event.thread == thread && event.ts >= busy_until;
        if outermost {
            busy_until = event.end();
        }
        outermost
    })
}

//! Long tasks, forced reflows, and the functions that the time went to.

use std::collections::BTreeMap;

use super::interactions::Gesture;
use super::{Paints, Scope};
use crate::event::{Micros, Thread};
use crate::recording::tables::{Site, Timed};
use crate::{Code, Element, HotFunction, LongTask};

const LONG_TASK: Micros = 50_000.0;
/// Forced style and layout count once they add up to this in one task.
const FORCED_REFLOW: Micros = 30_000.0;
const TASKS_EXPLAINED: usize = 5;
const FUNCTIONS_NAMED: usize = 3;
const CALLERS_NAMED: usize = 3;
/// A function with a smaller share of the time is not a cause.
const SMALLEST_SHARE: f64 = 0.05;

/// All the style and layout that one line of script forced.
pub struct ForcedReflow {
    pub code: Option<Code>,
    pub ms: f64,
    pub count: usize,
    /// The node that the line's task last made dirty before it read the layout.
    pub dirtied: Option<Element>,
}

impl<'a> Scope<'a> {
    fn long_main_tasks(&self) -> impl Iterator<Item = &'a Timed<()>> {
        let tasks = self.within(&self.recording.activity.tasks).iter();
        tasks.filter(|task| task.thread == self.period.main_thread && task.dur - self.tooling_time(task) > LONG_TASK)
    }

    /// The time beyond 50 ms of each main-thread task, from the first contentful paint on.
    pub(super) fn blocking_time(&self, paints: &Paints<'_>) -> f64 {
        let from = paints.contentful.unwrap_or(self.period.from);
        self.long_main_tasks().fold(0.0, |sum, task| sum + (task.end() - task.ts.max(from) - LONG_TASK).max(0.0)) / 1e3
    }

    /// The longest few, and how many there are.
    pub(super) fn long_tasks(&self, interactions: &[Timed<Gesture<'_>>]) -> (Vec<LongTask>, usize) {
        let mut tasks: Vec<_> = self.long_main_tasks().collect();
        tasks.sort_by(|a, b| b.dur.total_cmp(&a.dur));
        let explain = |task: &&Timed<()>| {
            let reflows = self.recording.activity.reflows.between(task.ts, task.end());
            let handled = interactions.iter().find(|gesture| {
                let overlap = gesture.processing.1.min(task.end()) - gesture.processing.0.max(task.ts);
                gesture.thread == task.thread && overlap > task.dur / 2.0
            });
            LongTask {
                ms: task.dur / 1e3,
                at_ms: self.since_start(task.ts),
                layout_ms: outermost(reflows, task.thread).fold(0.0, |sum, reflow| sum + reflow.dur) / 1e3,
                element: handled.and_then(|gesture| self.target(gesture)),
                functions: self.hot_functions(task.thread, task.ts, task.end()),
            }
        };
        (tasks.iter().take(TASKS_EXPLAINED).map(explain).collect(), tasks.len())
    }

    /// Script stacks with their time, as far as they are not those of our own scripts.
    pub fn stacks(&self, thread: Thread, from: Micros, to: Micros) -> Vec<(Vec<Site>, Micros)> {
        let mut stacks = self.all_stacks(thread, from, to);
        stacks.retain_mut(|(stack, _)| {
            stack.truncate(stack.iter().take_while(|&&site| !self.is_our_script(site)).count());
            !stack.is_empty()
        });
        stacks
    }

    /// From the CPU samples or, in a trace without any, the entry points alone.
    fn all_stacks(&self, thread: Thread, from: Micros, to: Micros) -> Vec<(Vec<Site>, Micros)> {
        let sampled = self.recording.samples.stacks(thread, from, to);
        if !sampled.is_empty() {
            return sampled;
        }
        let named = self
            .recording
            .activity
            .script_runs
            .between(from, to)
            .iter()
            .filter(|run| run.is_some_and(|site| site.line > 0));
        outermost(named, thread).filter_map(|run| Some((vec![run.value?], run.end().min(to) - run.ts))).collect()
    }

    pub(super) fn hot_functions(&self, thread: Thread, from: Micros, to: Micros) -> Vec<HotFunction> {
        let mut stacks = self.stacks(thread, from, to);
        // So that each function keeps the callers through which it spent the most.
        stacks.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut functions: BTreeMap<Site, (Micros, &[Site])> = BTreeMap::new();
        for (stack, time) in &stacks {
            if let Some((function, callers)) = stack.split_first() {
                functions.entry(*function).or_insert((0.0, callers)).0 += time;
            }
        }
        let mut functions: Vec<_> = functions.into_iter().collect();
        functions.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let worth_naming = |time: Micros| time >= ((to - from) * SMALLEST_SHARE).max(1e3);
        // The hottest is named whatever its share, since time may be spread over many small functions.
        (functions.into_iter().take(FUNCTIONS_NAMED).enumerate())
            .filter(|(rank, (_, (time, _)))| worth_naming(*time) || (*rank == 0 && *time >= 5e3))
            .map(|(_, (function, (time, callers)))| HotFunction {
                code: self.sources.function(function),
                self_ms: time / 1e3,
                callers: callers.iter().take(CALLERS_NAMED).map(|&caller| self.sources.function(caller)).collect(),
            })
            .collect()
    }

    /// The costliest first.
    pub fn forced_reflows(&self) -> Vec<ForcedReflow> {
        let activity = &self.recording.activity;
        let mut by_site = BTreeMap::new();
        for task in self.within(&activity.tasks) {
            let runs: Vec<_> = outermost(activity.script_runs.between(task.ts, task.end()), task.thread).collect();
            let in_script =
                |ts: Micros| runs[..runs.partition_point(|run| run.ts <= ts)].last().is_some_and(|run| ts < run.end());
            let forced: Vec<_> = outermost(activity.reflows.between(task.ts, task.end()), task.thread)
                .filter(|reflow| {
                    (reflow.forced_at.is_some() || in_script(reflow.ts)) && self.owns(self.text(reflow.frame))
                })
                .filter(|reflow| !reflow.forced_at.is_some_and(|site| self.is_our_script(site)))
                .collect();
            if forced.iter().map(|reflow| reflow.dur).sum::<f64>() < FORCED_REFLOW {
                continue;
            }
            for reflow in forced {
                let sampled = || {
                    let stacks = self.recording.samples.stacks(task.thread, reflow.ts, reflow.end());
                    stacks.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0.first().copied()
                };
                let (time, count, latest) =
                    by_site.entry(reflow.forced_at.or_else(sampled)).or_insert((0.0, 0, (task, reflow.ts)));
                (*time, *count, *latest) = (*time + reflow.dur, *count + 1, (task, reflow.ts));
            }
        }
        let mut reflows: Vec<_> = (by_site.into_iter())
            .map(|(site, (time, count, (task, ts)))| {
                let (thread, mut changes) = (task.thread, activity.invalidations.between(task.ts, ts).iter());
                let dirtied =
                    changes.rfind(|change| change.thread == thread && !change.is_layout && change.site.is_some());
                ForcedReflow {
                    code: site.map(|site| self.sources.statement(site)),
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

//! Dropped frames, and the animations that need the main thread.

use std::collections::HashMap;

use super::{Scope, spans};
use crate::event::{Micros, Span};
use crate::recording::activity::AnimationStep;
use crate::recording::tables::{Text, Timed, Timeline};

/// At 60 Hz, for a trace that has too few frames to tell.
const USUAL_INTERVAL: Micros = 16_667.0;

pub struct Frames {
    pub drawn: usize,
    pub dropped: usize,
    pub interval: Micros,
    /// When frames were due and none came.
    pub stalls: Vec<Span>,
}

pub struct Animation<'a> {
    pub node: u64,
    pub span: Span,
    /// Those that the compositor cannot animate.
    pub properties: &'a [Text],
}

impl<'a> Scope<'a> {
    pub fn frames(&self) -> Frames {
        let (all, pid) = (&self.recording.frames, self.period.main_thread.pid);
        let is_ours = |frame: &&Timed<u64>| {
            frame.thread.pid == pid && all.trees.get(&(pid, frame.value)).is_none_or(|shown| self.owns(shown))
        };
        let times = |timeline: &'a Timeline<u64>| self.within(timeline).iter().filter(is_ours).map(|frame| frame.ts);
        let begun: Vec<_> = times(&all.begun).collect();
        let mut intervals: Vec<_> = begun.windows(2).map(|pair| pair[1] - pair[0]).collect();
        intervals.sort_by(f64::total_cmp);
        let interval = intervals.get(intervals.len() / 2).map_or(USUAL_INTERVAL, |median| median.min(USUAL_INTERVAL));

        // Frames that are lost to starting the profiler or to a snapshot are not the page's.
        let tooling =
            self.tasks(self.period.main_thread).filter(|it| it.dur > interval && self.tooling_time(it) > it.dur / 2.0);
        let tooling: Vec<_> = tooling.map(|task| (task.ts - interval, task.end())).collect();
        let is_tooling = |ts: Micros| tooling.get(tooling.partition_point(|it| it.1 < ts)).is_some_and(|it| it.0 <= ts);
        let dropped: Vec<_> = times(&all.dropped).filter(|&ts| !is_tooling(ts)).collect();
        // The times of frames are rounded, so those that follow each other need some slack to join.
        let stalls = spans::merged(dropped.iter().map(|&ts| (ts, ts + interval * 1.01)));
        Frames { drawn: times(&all.drawn).count(), dropped: dropped.len(), interval, stalls }
    }

    /// The main thread's tasks, as far as they ran during `stalls`.
    pub fn tasks_during(&self, stalls: &[Span]) -> Vec<Span> {
        let mut left = stalls.to_vec();
        self.tasks(self.period.main_thread).flat_map(|task| spans::take(&mut left, task.span())).collect()
    }

    /// Those of a process that the compositor could not run, in the order of their starts.
    pub fn main_thread_animations(&self, pid: u32) -> Vec<Animation<'a>> {
        let (mut running, mut animations) = (HashMap::new(), Vec::new());
        let events = self.recording.activity.animations.between(self.period.document_since, self.period.to);
        for event in events.iter().filter(|event| event.thread.pid == pid) {
            match &event.value {
                (id, AnimationStep::Start { node }) => drop(running.insert(id, (*node, event.ts, None))),
                (id, AnimationStep::NotComposited(properties)) => {
                    let Some((node, start, index @ None)) = running.get_mut(id) else { continue };
                    *index = Some(animations.len());
                    animations.push(Animation { node: *node, span: (*start, f64::INFINITY), properties });
                }
                (id, AnimationStep::End) => {
                    let Some((.., Some(index))) = running.remove(id) else { continue };
                    animations[index].span.1 = event.ts;
                }
            }
        }
        animations
    }
}

//! The work of measuring and driving the page, which is not the page's own.

use super::Scope;
use super::causes::outermost;
use crate::event::Micros;
use crate::recording::tables::Timed;

impl Scope<'_> {
    /// The part of a task that went to starting the profiler, or to protocol commands such as those of a snapshot.
    pub(super) fn tooling_time<T>(&self, task: &Timed<T>) -> Micros {
        let activity = &self.recording.activity;
        let starts = outermost(activity.profiler_starts.between(task.ts, task.end()), task.thread);
        let commands = outermost(activity.commands.between(task.ts, task.end()), task.thread);
        let starting: Micros = starts.map(|start| start.dur).sum();
        starting.max(commands.map(|command| command.dur - self.script_time(task.thread, &[command.span()])).sum())
    }

    /// Whether a protocol command, and no script of the page or the caller, brought the event about.
    pub fn is_tooling<T>(&self, event: &Timed<T>) -> bool {
        let mut earlier = self.recording.activity.commands.until(event.ts).iter();
        let command = earlier.rfind(|command| command.thread == event.thread);
        command.is_some_and(|command| event.ts < command.end())
            && self.script_time(event.thread, &[event.span()]) < event.dur / 2.0
    }
}

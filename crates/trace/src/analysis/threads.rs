//! The page's threads beside its main one, and how much of the machine that one had.

use std::collections::BTreeMap;

use super::Scope;
use crate::event::{Micros, Thread};
use crate::{OtherThread, Start};

/// A thread that ran scripts for less is not worth a line.
const BUSY_MS: f64 = 50.0;
/// Less work than this says nothing of the machine.
const SHORTEST_WORK: Micros = 10_000.0;

impl<'a> Scope<'a> {
    /// Those of the page's dedicated workers and of its frames in other processes: whether it is a worker's, and its URL.
    fn side_threads(&self) -> BTreeMap<Thread, (bool, &'a str)> {
        let page = &self.recording.page;
        let is_first_document = self.period.loader_id.is_empty();
        let since = if is_first_document { f64::NEG_INFINITY } else { self.period.document_since };
        let committed = page.committed_frames.between(since, self.period.to).iter().map(|commit| &commit.value);
        let first_frames = if is_first_document { &page.first_frames[..] } else { &[] };
        let frames = first_frames.iter().chain(committed);
        let frames = frames.filter(|frame| frame.parent.is_some() && self.owns(&frame.frame)).filter_map(|frame| {
            let pid = frame.process_id?;
            Some((Thread { pid, tid: *page.main_threads.get(&pid)? }, (false, &*frame.url)))
        });
        let workers = page.workers.between(since, self.period.to).iter().filter(|worker| self.owns(&worker.frame));
        let workers =
            workers.map(|it| (Thread { pid: it.thread.pid, tid: it.worker_thread_id }, (true, &*it.value.url)));
        frames.chain(workers).filter(|(thread, _)| *thread != self.period.main_thread).collect()
    }

    /// The threads whose samples belong to this period.
    pub fn sampled_threads(&self) -> Vec<Thread> {
        let (side, all) = (self.side_threads(), self.recording.samples.threads().into_keys());
        all.filter(|it| self.period.start == Start::NoPage || *it == self.period.main_thread || side.contains_key(it))
            .collect()
    }

    pub fn other_threads(&self) -> Vec<OtherThread> {
        let mut threads: Vec<_> = (self.side_threads().into_iter())
            .map(|(thread, (is_worker, url))| OtherThread {
                is_worker,
                url: url.into(),
                work: self.work(thread, &[self.span()]),
            })
            .filter(|thread| thread.work.script_ms >= BUSY_MS)
            .collect();
        threads.sort_by(|a, b| b.work.script_ms.total_cmp(&a.work.script_ms));
        threads
    }

    /// The processor time of the main thread's tasks in milliseconds, and how many times longer they took.
    pub fn cpu_use(&self) -> (Option<f64>, Option<f64>) {
        let timed = self
            .tasks(self.period.main_thread)
            .filter_map(|task| Some((task.dur, task.value?, self.tooling_time(&task))));
        let (wall, cpu) = timed
            .filter(|(wall, _, tooling)| *tooling < wall / 2.0)
            .fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        ((cpu > 0.0).then_some(cpu / 1e3), (cpu >= SHORTEST_WORK).then(|| (wall / cpu).max(1.0)))
    }
}

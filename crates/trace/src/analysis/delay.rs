//! What fills the time from the first byte, or from a soft navigation, to the largest paint.

use super::{Paints, Scope, spans};
use crate::event::{Micros, Span};
use crate::recording::activity::Timer;
use crate::recording::network::Request;
use crate::recording::tables::Timed;

pub enum Filler<'a> {
    /// The main thread was still at work on the page that was left, or on replacing it.
    EarlierPage,
    /// The main thread was busy at these times.
    Tasks(Vec<Span>),
    /// The main thread was idle while this loaded.
    Request(&'a Request),
    /// The main thread was idle, nothing loaded, and this was pending.
    Timer(&'a Timer),
    Idle,
}

impl<'a> Scope<'a> {
    /// The parts add up to the load delay and the render delay. The longest is first.
    pub fn delay(&self, paints: &Paints<'a>) -> Vec<(Filler<'a>, Micros)> {
        let Some(paint) = paints.largest.map(|paint| paint.ts) else { return Vec::new() };
        let from = self.document.and_then(|document| self.first_byte(document)).unwrap_or(self.period.from);
        let mut free = vec![(from, paint.max(from))];
        if let Some(image) = paints.image {
            spans::take(&mut free, (image.start, image.end()));
        }
        let earlier = spans::take(&mut free, (from, self.period.committed));
        let busy: Vec<_> =
            self.tasks(self.period.main_thread).flat_map(|it| spans::take(&mut free, it.span())).collect();
        let mut parts =
            vec![(Filler::EarlierPage, spans::length(&earlier)), (Filler::Tasks(busy.clone()), spans::length(&busy))];

        // Of the requests that overlap, the paint waits for one that blocks it, or else for the last.
        let mut requests: Vec<_> = (self.requests.iter().copied())
            .filter(|request| request.finish.is_some_and(|finish| finish <= paint))
            .filter(|request| {
                request.feeds_scripts() || matches!(&*request.sent.resource_type, "Document" | "Stylesheet" | "Font")
            })
            .filter(|request| request.sent.frame == self.main_frame)
            .collect();
        requests.sort_by(|a, b| b.blocks_rendering().cmp(&a.blocks_rendering()).then(b.end().total_cmp(&a.end())));
        let loads = requests.into_iter().map(|request| (Filler::Request(request), (request.start, request.end())));
        let timers = self.fired_timers(paint).into_iter().map(|(timer, span)| (Filler::Timer(timer), span));
        parts.extend(loads.chain(timers).map(|(filler, span)| (filler, spans::length(&spans::take(&mut free, span)))));
        parts.push((Filler::Idle, spans::length(&free)));
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        parts
    }

    /// The main thread's timers that had fired by `until`, from their setting to then. The last to fire is first.
    fn fired_timers(&self, until: Micros) -> Vec<(&'a Timer, Span)> {
        let (activity, thread) = (&self.recording.activity, self.period.main_thread);
        let set = activity.timers.between(self.period.document_since, until).iter().filter(|it| it.thread == thread);
        let mut pending: std::collections::HashMap<u64, &Timed<Timer>> = set.map(|timer| (timer.id, timer)).collect();
        let firings =
            activity.timer_firings.between(self.period.committed, until).iter().filter(|it| it.thread == thread);
        let mut fired: Vec<_> = (firings.filter_map(|firing| Some((pending.remove(&firing.value)?, firing.ts))))
            .filter(|(timer, _)| !timer.stack.first().is_some_and(|&site| self.sources.is_tooling(site)))
            .map(|(timer, ts)| (&timer.value, (timer.ts, ts)))
            .collect();
        fired.reverse();
        fired
    }
}

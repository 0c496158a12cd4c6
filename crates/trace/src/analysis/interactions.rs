//! Interactions: from the input to the frame that showed its result.

use std::collections::{BTreeMap, HashMap};

use super::Scope;
use crate::args::EventTiming;
use crate::event::Micros;
use crate::recording::tables::Timed;
use crate::{Element, Interaction};

/// The DOM events of one gesture that one frame answered, such as pointerdown, pointerup and click.
pub struct Gesture<'a> {
    /// The one whose handlers ran longest.
    busiest: &'a EventTiming,
    node: u64,
    pub processing: (Micros, Micros),
}

impl<'a> Scope<'a> {
    pub fn interactions(&self) -> Vec<Timed<Gesture<'a>>> {
        let mut open: HashMap<_, Vec<(Micros, &EventTiming)>> = HashMap::new();
        let mut gestures: BTreeMap<_, Timed<Gesture<'a>>> = BTreeMap::new();
        for event in self.recording.activity.event_timings.iter() {
            let (id, start) = &event.value;
            let starts = open.entry((event.thread.pid, *id)).or_default();
            if let Some(start) = start {
                starts.push((event.ts, start));
                continue;
            }
            let Some((ts, timing)) = starts.pop() else { continue };
            // As in DevTools, the click that makes a soft navigation counts, whole, on both sides of it.
            let overlaps = ts <= self.period.to && event.ts >= self.period.from;
            if !overlaps || !(timing.frame.is_empty() || self.owns(&timing.frame)) {
                continue;
            }
            // The processing times count from the page's time origin.
            let on_trace_clock = |ms: f64| ts + (ms - timing.time_stamp) * 1e3;
            let processing = (on_trace_clock(timing.processing_start), on_trace_clock(timing.processing_end));
            let gesture = gestures.entry((event.ts as i64, timing.kind.starts_with("key"))).or_insert(Timed {
                ts,
                dur: 0.0,
                thread: event.thread,
                value: Gesture { busiest: timing, node: timing.node_id, processing },
            });
            gesture.ts = gesture.ts.min(ts);
            gesture.dur = event.ts - gesture.ts;
            gesture.value.add(timing, processing);
        }
        gestures.into_values().collect()
    }

    pub(super) fn target(&self, gesture: &Timed<Gesture<'_>>) -> Option<Element> {
        let frame = Some(&*gesture.busiest.frame).filter(|frame| !frame.is_empty()).unwrap_or(self.main_frame);
        self.element(gesture.thread, frame, gesture.node)
    }

    pub fn explain(&self, gesture: &Timed<Gesture<'_>>) -> Interaction {
        let (start, end) = (gesture.processing.0, gesture.processing.1.min(gesture.end()));
        Interaction {
            ms: gesture.dur / 1e3,
            at_ms: self.since_start(gesture.ts),
            event: gesture.busiest.kind.as_str().into(),
            element: self.target(gesture),
            input_delay_ms: (start - gesture.ts) / 1e3,
            processing_ms: (end - start) / 1e3,
            presentation_delay_ms: (gesture.end() - end) / 1e3,
            layout_ms: self.layout_time(gesture.thread, &[gesture.span()]) / 1e3,
            work: self.work(gesture.thread, &[gesture.span()]),
        }
    }
}

impl<'a> Gesture<'a> {
    fn add(&mut self, timing: &'a EventTiming, (start, end): (Micros, Micros)) {
        let busier = timing.processing_end - timing.processing_start
            > self.busiest.processing_end - self.busiest.processing_start;
        if busier {
            self.busiest = timing;
        }
        if timing.node_id != 0 && (busier || self.node == 0) {
            self.node = timing.node_id;
        }
        self.processing = (self.processing.0.min(start), self.processing.1.max(end));
    }
}

//! Frames that were dropped while something scrolled or moved, and what kept the main thread from them.

use std::collections::BTreeMap;

use super::context::Context;
use crate::analysis::spans;
use crate::describe::layout_share;
use crate::event::Span;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::recording::activity::Trigger;
use crate::{Finding, Part, format_ms};

/// Fewer are seldom seen, and any busy machine drops them.
const FEWEST_DROPPED: usize = 10;
const FAILING_SHARE: f64 = 0.1;
/// With the main thread busy for less of the time in which frames were dropped, it is not their cause.
const BUSY_SHARE: f64 = 0.5;
/// Work that fills less of that time is not a cause.
const SMALLEST_SHARE: f64 = 0.05;
const ANIMATIONS_LISTED: usize = 5;

pub fn dropped_frames(context: &Context<'_>) -> Outcome {
    let (scope, frames) = (context.scope, context.frames);
    let due = frames.drawn + frames.dropped;
    if due == 0 {
        return Outcome::unmeasured("No frame was drawn while the trace ran; scroll or animate before stopping.");
    }
    let dropped = format!("{} of {} dropped", frames.dropped, count(due, "frame"));
    if frames.dropped < FEWEST_DROPPED {
        let headline = format!("{dropped}. Only frames in which something scrolls or moves count.");
        return Outcome::new(State::Passed, headline, animations(context, &[scope.span()]));
    }
    let busy = scope.tasks_during(&frames.stalls);
    let (stalled, longest) =
        (spans::length(&frames.stalls), frames.stalls.iter().map(|it| it.1 - it.0).fold(0.0, f64::max));
    let is_busy = spans::length(&busy) >= stalled * BUSY_SHARE;
    let mut findings = Vec::new();
    if !is_busy {
        findings.push(finding![
            "The main thread was mostly idle meanwhile, which leaves painting, the GPU or a busy machine"
        ]);
    }
    findings.extend(causes(context, busy, stalled * SMALLEST_SHARE));
    findings.extend(animations(context, &frames.stalls));
    let share = frames.dropped as f64 / due as f64;
    let headline =
        format!("{dropped}; the picture stood still for up to {}.", format_ms((longest + frames.interval) / 1e3));
    let state = if is_busy && share >= FAILING_SHARE { State::Failed } else { State::Informative };
    Outcome::new(state, headline, findings).weighing(share / FAILING_SHARE / 4.0)
}

/// The `busy` time by what started it, the longest first.
fn causes(context: &Context<'_>, mut busy: Vec<Span>, least: f64) -> Vec<Finding> {
    let scope = context.scope;
    let thread = scope.period.main_thread;
    let mut by_trigger: BTreeMap<Option<Trigger>, Vec<Span>> = BTreeMap::new();
    for trigger in scope.within(&scope.recording.activity.triggers).iter().filter(|it| it.thread == thread) {
        by_trigger.entry(Some(trigger.value)).or_default().extend(spans::take(&mut busy, trigger.span()));
    }
    by_trigger.insert(None, busy);
    let mut causes: Vec<_> =
        by_trigger.into_iter().map(|(trigger, spans)| (spans::length(&spans), trigger, spans)).collect();
    causes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut findings = Vec::new();
    for (rank, (time, trigger, spans)) in causes.into_iter().take_while(|(time, ..)| *time >= least).enumerate() {
        let what = match trigger {
            Some(Trigger::Event(kind)) => finding![Part::Quoted(scope.text(kind).into()), " handlers"],
            Some(Trigger::AnimationFrame) => finding!["requestAnimationFrame callbacks"],
            Some(Trigger::Timer) => finding!["Timers"],
            None => finding!["Rendering and other tasks"],
        };
        let (work, layout_ms) = (scope.work(thread, &spans), scope.layout_time(thread, &spans) / 1e3);
        let took = finding![format!(" took {} of those frames", format_ms(time / 1e3))];
        findings.push(what.then(took).then(layout_share(layout_ms, time / 1e3)).then(work.brief(": ")).key(rank < 2));
        findings.extend(work.details(1));
    }
    findings
}

/// Those that ran on the main thread during `spans`, one for each set of properties.
fn animations(context: &Context<'_>, spans: &[Span]) -> Vec<Finding> {
    let scope = context.scope;
    let thread = scope.period.main_thread;
    let mut by_properties = BTreeMap::new();
    for animation in scope.main_thread_animations(thread.pid).into_iter().filter(|it| !it.properties.is_empty()) {
        let overlap = spans::length(&spans::take(&mut spans.to_vec(), animation.span));
        by_properties.entry(animation.properties).or_insert((animation.node, 0.0)).1 += overlap;
    }
    let mut found: Vec<_> = by_properties.into_iter().filter(|(_, (_, overlap))| *overlap > 0.0).collect();
    found.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    let describe = |(rank, (properties, (node, overlap))): (usize, (&[_], (u64, f64)))| {
        let subject = scope.element(thread, scope.main_frame, node).map_or("An element".into(), Part::Element);
        finding![subject]
            .listing(" animates ", properties.iter().map(|&name| finding![Part::Name(scope.text(name).into())]))
            .then(finding![", which takes the main thread in every frame"])
            .key(rank == 0 && overlap >= spans::length(spans) * BUSY_SHARE)
    };
    found.into_iter().take(ANIMATIONS_LISTED).enumerate().map(describe).collect()
}

//! What the main threads did: tasks, scripts, style and layout, input, and the shifts that came of it.

use super::tables::{Handler, Site, Text, Texts, Timeline};
use crate::args;
use crate::args::{Wrapped, data};
use crate::event::{Event, Micros, parse};

/// No finding concerns a shorter task, and they are most of a trace.
const SHORTEST_TASK: Micros = 1000.0;
/// A shorter timer only yields to other tasks.
const SHORTEST_TIMER_MS: f64 = 16.0;

#[derive(Default)]
pub struct Activity {
    /// Each with its processor time, where the trace says.
    pub tasks: Timeline<Option<Micros>>,
    /// Why scripts ran.
    pub triggers: Timeline<Trigger>,
    pub timers: Timeline<Timer>,
    /// By timer id.
    pub timer_firings: Timeline<u64>,
    pub profiler_starts: Timeline<()>,
    /// The handling of protocol commands.
    pub commands: Timeline<()>,
    /// Entries into JavaScript, with the function or script where the trace names it.
    pub script_runs: Timeline<Option<Site>>,
    pub reflows: Timeline<Reflow>,
    pub pre_paints: Timeline<()>,
    pub shifts: Timeline<Wrapped<args::LayoutShift>>,
    pub invalidations: Timeline<Invalidation>,
    /// By id: starts that belong to an interaction, and all ends (`None`).
    pub event_timings: Timeline<(Text, Option<Box<args::EventTiming>>)>,
    pub animations: Timeline<(Text, AnimationStep)>,
    pub selectors: Timeline<Vec<SelectorCost>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    /// With its type.
    Event(Text),
    AnimationFrame,
    Timer,
}

pub struct Timer {
    pub id: u64,
    pub timeout_ms: f64,
    pub stack: Box<[Site]>,
}

pub struct Reflow {
    pub is_layout: bool,
    pub frame: Text,
    /// Layout objects laid out, or elements restyled.
    pub size: u32,
    pub forced_at: Option<Site>,
}

pub struct Invalidation {
    pub is_layout: bool,
    pub frame: Text,
    pub node: u64,
    pub reason: Text,
    pub site: Option<Site>,
}

pub enum AnimationStep {
    Start {
        node: u64,
    },
    /// It runs on the main thread, where it can change the layout. With the properties that keep it there.
    NotComposited(Box<[Text]>),
    End,
}

pub struct SelectorCost {
    pub selector: Text,
    pub elapsed: f32,
    pub attempts: f32,
    pub matches: f32,
}

pub fn handler(name: &str) -> Option<Handler<Activity>> {
    Some(match name {
        "RunTask" => |activity, _, e| (e.dur >= SHORTEST_TASK).then(|| activity.tasks.push(e, e.cpu)),
        "CpuProfiler::StartProfiling" => |activity, _, e| (e.dur > 0.0).then(|| activity.profiler_starts.push(e, ())),
        "DevToolsSession::DispatchProtocolCommandImpl" => {
            |activity, _, e| (e.dur > 0.0).then(|| activity.commands.push(e, ()))
        }
        "FunctionCall" | "EvaluateScript" => |activity, texts, event| {
            let site = data(event).map(|frame| texts.site(&frame, 1));
            activity.script_runs.push(event, site);
            Some(())
        },
        "EventDispatch" => |activity, texts, event| {
            (event.dur > 0.0).then(|| activity.script_runs.push(event, None));
            let dispatch: args::Dispatch = (event.dur >= SHORTEST_TASK).then(|| data(event))??;
            activity.triggers.push(event, Trigger::Event(texts.intern(&dispatch.kind)));
            Some(())
        },
        "FireAnimationFrame" => {
            |activity, _, e| (e.dur >= SHORTEST_TASK).then(|| activity.triggers.push(e, Trigger::AnimationFrame))
        }
        "TimerFire" => |activity, _, event| {
            (event.dur >= SHORTEST_TASK).then(|| activity.triggers.push(event, Trigger::Timer));
            data::<args::Timer>(event).map(|timer| activity.timer_firings.push(event, timer.timer_id))
        },
        "TimerInstall" => |activity, texts, event| {
            let timer = data(event).filter(|timer: &args::Timer| timer.timeout >= SHORTEST_TIMER_MS)?;
            let stack = texts.sites(&timer.stack_trace);
            activity.timers.push(event, Timer { id: timer.timer_id, timeout_ms: timer.timeout, stack });
            Some(())
        },
        "RunMicrotasks" | "v8.evaluateModule" | "v8.run" | "v8.callFunction" | "V8.Execute" => {
            |activity, _, e| (e.dur > 0.0).then(|| activity.script_runs.push(e, None))
        }
        "Layout" | "UpdateLayoutTree" => reflow,
        "PrePaint" => |activity, _, e| (e.phase == 'X').then(|| activity.pre_paints.push(e, ())),
        "LayoutShift" => |activity, _, event| {
            let shift: Wrapped<args::LayoutShift> = parse(event.args)?;
            (!shift.data.had_recent_input).then(|| activity.shifts.push(event, shift))
        },
        "LayoutInvalidationTracking" | "StyleRecalcInvalidationTracking" | "ScheduleStyleInvalidationTracking" => {
            invalidation
        }
        "EventTiming" => event_timing,
        "Animation" => animation,
        "SelectorStats" => selector_stats,
        _ => return None,
    })
}

fn reflow(activity: &mut Activity, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let args::Reflow { begin_data, element_count } = parse(event.args)?;
    let reflow = Reflow {
        is_layout: event.name == "Layout",
        frame: texts.intern(&begin_data.frame),
        size: begin_data.dirty_objects.max(element_count),
        forced_at: texts.top_of(&begin_data.stack_trace),
    };
    activity.reflows.push(event, reflow);
    Some(())
}

fn invalidation(activity: &mut Activity, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let node: args::Node = data(event)?;
    texts.name_node(event, node.node_id, &node.node_name);
    let invalidation = Invalidation {
        is_layout: event.name == "LayoutInvalidationTracking",
        frame: texts.intern(&node.frame),
        node: node.node_id,
        reason: texts.intern(&node.reason),
        site: texts.top_of(&node.stack_trace),
    };
    activity.invalidations.push(event, invalidation);
    Some(())
}

fn event_timing(activity: &mut Activity, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let start = match event.phase {
        'e' => None,
        _ => {
            let Wrapped::<args::EventTiming> { mut data, frame } = parse(event.args)?;
            if data.frame.is_empty() {
                data.frame = frame;
            }
            Some((data.interaction_id != 0 && data.duration >= 1.0).then(|| Box::new(data))?)
        }
    };
    activity.event_timings.push(event, (texts.intern(event.id.text()), start));
    Some(())
}

fn animation(activity: &mut Activity, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let step = match event.phase {
        'e' => AnimationStep::End,
        'b' => {
            // Chrome's JSON gives the start the end's arguments too, so `data` has to be picked by name.
            let node: args::Node =
                serde_json::from_value(parse::<serde_json::Value>(event.args)?.get_mut("data")?.take()).ok()?;
            texts.name_node(event, node.node_id, &node.node_name);
            AnimationStep::Start { node: node.node_id }
        }
        _ => {
            let properties = data(event).filter(|it: &args::Node| it.composite_failed != 0)?.unsupported_properties;
            AnimationStep::NotComposited(properties.iter().map(|name| texts.intern(name)).collect())
        }
    };
    activity.animations.push(event, (texts.intern(event.id.text()), step));
    Some(())
}

fn selector_stats(activity: &mut Activity, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    let timings = parse::<args::SelectorStats>(event.args)?.selector_stats.selector_timings.unwrap_or_default();
    let costs = timings.iter().map(|timing| SelectorCost {
        selector: texts.intern(&timing.selector),
        elapsed: timing.elapsed as f32,
        attempts: timing.match_attempts as f32,
        matches: timing.match_count as f32,
    });
    activity.selectors.push(event, costs.collect());
    Some(())
}

impl Activity {
    pub(super) fn finish(&mut self) {
        self.tasks.sort();
        self.triggers.sort();
        self.timers.sort();
        self.timer_firings.sort();
        self.profiler_starts.sort();
        self.commands.sort();
        self.script_runs.sort();
        self.reflows.sort();
        self.pre_paints.sort();
        self.shifts.sort();
        self.invalidations.sort();
        self.event_timings.sort();
        self.animations.sort();
        self.selectors.sort();
    }
}

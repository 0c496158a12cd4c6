//! The protocol's stacks as the model's frames.

use tabscope_cdp::runtime::StackTrace;
use tabscope_model::CallFrame;

pub fn logged_frames(trace: StackTrace) -> Vec<CallFrame> {
    frames_of(trace, CallFrame::MAX_LOGGED)
}

pub fn frames_of(trace: StackTrace, limit: usize) -> Vec<CallFrame> {
    let mut next = Some(trace);
    let stacks = std::iter::from_fn(|| {
        let StackTrace { description, call_frames, parent } = next.take()?;
        next = parent.map(|parent| *parent);
        let frames = call_frames.into_iter().map(|it| CallFrame {
            script_id: it.script_id,
            ..CallFrame::of(it.function_name, it.url, it.line_number, it.column_number)
        });
        Some((description, frames.collect()))
    });
    CallFrame::flatten(stacks, limit)
}

//! The protocol's stacks as the model's frames.

use tabscope_model::CallFrame;

use crate::cdp::runtime::StackTrace;

pub(crate) fn frames_of(trace: StackTrace) -> Vec<CallFrame> {
    let mut next = Some(trace);
    CallFrame::flatten(std::iter::from_fn(|| {
        let StackTrace { description, call_frames, parent } = next.take()?;
        next = parent.map(|parent| *parent);
        let frames =
            call_frames.into_iter().map(|it| CallFrame::of(it.function_name, it.url, it.line_number, it.column_number));
        Some((description, frames.collect()))
    }))
}

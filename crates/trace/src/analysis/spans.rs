//! Sets of times, as spans that are in order and apart from each other.

use crate::event::{Micros, Span};

pub fn length(spans: &[Span]) -> Micros {
    spans.iter().fold(0.0, |sum, (from, to)| sum + (to - from))
}

/// Removes from `spans` what lies within a span, and gives it.
pub fn take(spans: &mut Vec<Span>, (from, to): Span) -> Vec<Span> {
    let first = spans.partition_point(|span| span.1 <= from);
    let hit = first..first + spans[first..].partition_point(|span| span.0 < to);
    if hit.is_empty() || from >= to {
        return Vec::new();
    }
    let left = [(spans[hit.start].0, from), (to, spans[hit.end - 1].1)].into_iter().filter(|(from, to)| from < to);
    spans.splice(hit, left).map(|span| (span.0.max(from), span.1.min(to))).collect()
}

/// The union of spans that are in the order of their starts.
pub fn merged(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut merged: Vec<Span> = Vec::new();
    for (from, to) in spans {
        match merged.last_mut() {
            Some(last) if from <= last.1 => last.1 = last.1.max(to),
            _ => merged.push((from, to)),
        }
    }
    merged
}

//! Which stretches of a script are the app's own, so that the libraries in a bundle are left alone.

use std::ops::Range;

use oxc_span::Span;

use crate::{Position, SourceMap, Text};

/// Offsets count bytes, and rise.
pub(super) struct Ownership {
    own: Vec<Range<u32>>,
    /// Where each stretch of a library begins.
    foreign: Vec<u32>,
}

impl Ownership {
    /// Without a map, all of the text is the app's.
    pub fn of(text: &Text, map: Option<&SourceMap>) -> Self {
        let Some(map) = map else { return Self { own: std::iter::once(0..u32::MAX).collect(), foreign: Vec::new() } };
        let offset = |position| text.offset_of(position).unwrap_or(text.as_str().len()) as u32;
        let (stretches, mut own, mut foreign) = (map.stretches_by_owner(), Vec::new(), Vec::new());
        for (at, (is_own, first, last)) in stretches.iter().enumerate() {
            if *is_own {
                let end_of_line = Position { column: u32::MAX, ..*last };
                let end = stretches.get(at + 1).map_or(end_of_line, |(_, next, _)| end_of_line.min(*next));
                own.push(offset(*first)..offset(end));
            } else {
                foreign.push(offset(*first));
            }
        }
        Self { own, foreign }
    }

    /// Whether any of the span is the app's.
    pub fn touches(&self, span: Span) -> bool {
        self.first_from(span).is_some_and(|own| own.start < span.end)
    }

    /// Whether the span begins in the app's code, or has that and no library's.
    pub fn owns(&self, span: Span) -> bool {
        let next_foreign = || self.foreign.get(self.foreign.partition_point(|start| *start < span.start));
        self.first_from(span).is_some_and(|own| {
            own.start <= span.start || own.start < span.end && next_foreign().is_none_or(|start| *start >= span.end)
        })
    }

    fn first_from(&self, span: Span) -> Option<&Range<u32>> {
        self.own.get(self.own.partition_point(|own| own.end <= span.start))
    }
}

//! Layout shifts: their bursts, what moved, and what changed in the frame that moved it.

use std::collections::{HashMap, HashSet};

use tabscope_model::Reveal;

use super::Scope;
use crate::args::{LayoutShift, Wrapped};
use crate::event::Micros;
use crate::recording::activity::Invalidation;
use crate::recording::tables::Timed;
use crate::{Change, Cls, Moved, Shift, ShiftCause};

/// A burst ends after this long without a shift.
const BURST_GAP: Micros = 1e6;
const LONGEST_BURST: Micros = 5e6;
/// A font or image that arrived longer ago than this did not cause a shift.
const ARRIVAL_WINDOW: Micros = 5e5;
const SHIFTS_EXPLAINED: usize = 5;
const CAUSES_NAMED: usize = 3;

type ShiftEvent = Timed<Wrapped<LayoutShift>>;

fn score(shifts: &[&ShiftEvent]) -> f64 {
    shifts.iter().fold(0.0, |sum, shift| sum + shift.data.weighted_score_delta)
}

impl Scope<'_> {
    pub fn cls(&self) -> Cls {
        let mut bursts: Vec<Vec<&ShiftEvent>> = Vec::new();
        for shift in self.within(&self.recording.activity.shifts).iter().filter(|shift| self.owns(&shift.frame)) {
            let within = |other: Option<&&ShiftEvent>, limit| other.is_some_and(|other| shift.ts - other.ts <= limit);
            match bursts.last_mut() {
                Some(burst) if within(burst.first(), LONGEST_BURST) && within(burst.last(), BURST_GAP) => {
                    burst.push(shift)
                }
                _ => bursts.push(vec![shift]),
            }
        }
        let Some(mut worst) = bursts.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))) else {
            return Cls::default();
        };
        worst.sort_by(|a, b| b.data.weighted_score_delta.total_cmp(&a.data.weighted_score_delta));
        Cls {
            score: score(&worst),
            shift_count: worst.len(),
            shifts: worst.iter().take(SHIFTS_EXPLAINED).map(|shift| self.explain_shift(shift)).collect(),
        }
    }

    fn explain_shift(&self, shift: &ShiftEvent) -> Shift {
        let moved: Vec<_> = (shift.data.impacted_nodes.iter().flatten())
            .filter_map(|node| {
                let element = self.element(shift.thread, &shift.frame, node.node_id)?;
                // Chrome gives an empty rectangle for the side of the move that was out of view.
                let seen = node.old_rect[3] > 0.0 && node.new_rect[3] > 0.0;
                let distance = |axis: usize| if seen { node.new_rect[axis] - node.old_rect[axis] } else { 0.0 };
                Some(Moved { element, right_px: distance(0), down_px: distance(1) })
            })
            .collect();
        // Whatever changed before the previous frame was laid out has had its effect already.
        let mut earlier = self.recording.activity.pre_paints.until(shift.ts).iter();
        let since = earlier
            .rfind(|paint| paint.thread == shift.thread && paint.end() < shift.ts)
            .map_or(self.period.from, Timed::end);
        let changes: Vec<_> = (self.recording.activity.invalidations.between(since, shift.ts).iter())
            .filter(|change| change.thread == shift.thread && self.text(change.frame) == shift.frame)
            .collect();

        let mut causes = self.arrived_images(shift, since, &changes);
        causes.extend(self.arrived_font(shift, since, &changes));
        causes.extend(self.running_animations(shift, &changes));
        causes.extend(self.changed_nodes(shift, &changes, &moved));
        let mut named = HashSet::new();
        causes.retain(|cause| cause.element.as_ref().is_none_or(|element| named.insert(element.backend_node_id)));
        causes.truncate(CAUSES_NAMED);
        Shift { score: shift.data.weighted_score_delta, at_ms: self.since_start(shift.ts), moved, causes }
    }

    fn cause(&self, shift: &ShiftEvent, change: Change, node: u64) -> ShiftCause {
        ShiftCause { change, element: self.element(shift.thread, &shift.frame, node), url: None, code: None }
    }

    /// Images without dimensions that got their size in this very frame.
    fn arrived_images(&self, shift: &ShiftEvent, since: Micros, changes: &[&Timed<Invalidation>]) -> Vec<ShiftCause> {
        let page = &self.recording.page;
        let unsized_nodes: HashSet<u64> = (page.unsized_images.between(self.period.from, shift.ts).iter())
            .filter(|image| image.thread == shift.thread)
            .map(|image| image.value)
            .collect();
        let laid_out: HashSet<u64> =
            changes.iter().filter(|change| change.is_layout).map(|change| change.node).collect();
        let mut painted = HashSet::new();
        (self.within(&page.image_paints).iter())
            .filter(|paint| paint.thread == shift.thread && unsized_nodes.contains(&paint.node))
            .filter(|paint| painted.insert((paint.node, paint.url)))
            .filter(|first| {
                let follows = first.ts > since && first.ts < shift.ts + ARRIVAL_WINDOW;
                follows && (changes.is_empty() || laid_out.contains(&first.node))
            })
            .map(|first| ShiftCause {
                url: Some(self.text(first.url).into()),
                ..self.cause(shift, Change::UnsizedImage, first.node)
            })
            .collect()
    }

    fn arrived_font(&self, shift: &ShiftEvent, since: Micros, changes: &[&Timed<Invalidation>]) -> Option<ShiftCause> {
        // Where the trace tracks invalidations it says whether a font was applied; elsewhere the timing has to tell.
        let applied = changes.iter().any(|change| self.text(change.reason).contains("Font"));
        let earliest = match (applied, changes.is_empty()) {
            (true, _) => self.period.from,
            (false, true) => since.max(shift.ts - ARRIVAL_WINDOW),
            (false, false) => return None,
        };
        let fonts = self.requests.iter().filter(|request| request.sent.resource_type == "Font");
        let font = fonts
            .filter(|font| (earliest..=shift.ts).contains(&font.end()))
            .max_by(|a, b| a.end().total_cmp(&b.end()))?;
        Some(ShiftCause { url: Some(font.url().into()), ..self.cause(shift, Change::WebFont, 0) })
    }

    fn running_animations(&self, shift: &ShiftEvent, changes: &[&Timed<Invalidation>]) -> Vec<ShiftCause> {
        let relaid =
            |node: u64| changes.is_empty() || changes.iter().any(|change| change.is_layout && change.node == node);
        let mut nodes: Vec<_> = (self.main_thread_animations(shift.thread.pid).into_iter())
            .filter(|animation| (animation.span.0..animation.span.1).contains(&shift.ts) && relaid(animation.node))
            .map(|animation| animation.node)
            .collect();
        nodes.sort_unstable();
        nodes.into_iter().map(|node| self.cause(shift, Change::Animated, node)).collect()
    }

    fn changed_nodes(&self, shift: &ShiftEvent, changes: &[&Timed<Invalidation>], moved: &[Moved]) -> Vec<ShiftCause> {
        let mut sites = HashMap::new();
        for change in changes {
            if let Some(site) = change.site {
                // A layout invalidation has the stack of whoever read the layout, not of whoever made the change.
                if !change.is_layout || self.text(change.reason) == "Removed from layout" {
                    sites.entry(change.node).or_insert(site);
                }
            }
        }
        let mut nodes: Vec<_> = (changes.iter().filter(|change| change.is_layout))
            .filter_map(|change| {
                let kind = match self.text(change.reason) {
                    "Style changed" | "Size changed" | "Attribute changed" => Change::Restyled,
                    "Added to layout" => Change::Inserted,
                    "Removed from layout" => Change::Removed,
                    "Text changed" | "Child changed" | "Image changed" | "DOM changed" => Change::Content,
                    _ => return None,
                };
                Some((change.node, kind))
            })
            .collect();
        // Blink works through the tree in document order, and what pushes comes before what it pushes.
        nodes.sort_by_key(|(node, _)| {
            let element = self.element(shift.thread, &shift.frame, *node);
            let is_text =
                element.is_none_or(|element| element.label.is_none_or(|label| label.reveal().starts_with('#')));
            (moved.iter().any(|moved| moved.element.backend_node_id == *node), is_text, !sites.contains_key(node))
        });
        let mut seen = HashSet::new();
        (nodes.into_iter().filter(|(node, _)| seen.insert(*node)).take(CAUSES_NAMED))
            .map(|(node, kind)| ShiftCause {
                code: sites.get(&node).map(|&site| self.sources.statement(site)),
                ..self.cause(shift, kind, node)
            })
            .collect()
    }
}

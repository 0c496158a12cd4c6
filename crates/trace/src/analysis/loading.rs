//! The paints of a load, and the phases of the largest.

use super::Scope;
use crate::args::Paint;
use crate::event::Micros;
use crate::recording::network::Request;
use crate::recording::tables::{Timed, Timeline};
use crate::{Lcp, LcpPhases, Start};

#[derive(Default)]
pub struct Paints<'a> {
    pub first: Option<Micros>,
    pub contentful: Option<Micros>,
    pub largest: Option<&'a Timed<Paint>>,
    /// The request for the largest paint's image.
    pub image: Option<&'a Request>,
}

impl<'a> Scope<'a> {
    pub fn paints(&self) -> Paints<'a> {
        let page = &self.recording.page;
        let since = |timeline: &'a Timeline<Paint>| timeline.between(self.period.from, f64::INFINITY).iter();
        let of_load = |timeline| since(timeline).filter(|paint| paint.navigation_id == self.period.loader_id);
        let mut paints = match (self.period.start, self.period.soft) {
            (Start::Load, _) => Paints {
                first: of_load(&page.first_paints).next().map(|paint| paint.ts),
                contentful: of_load(&page.contentful_paints).next().map(|paint| paint.ts),
                largest: of_load(&page.largest_paints).max_by_key(|paint| paint.candidate_index),
                image: None,
            },
            (_, Some((id, contentful))) => Paints {
                contentful: (contentful > 0.0).then_some(contentful),
                largest: since(&page.soft_largest_paints)
                    .filter(|paint| paint.performance_timeline_navigation_id == id)
                    .max_by_key(|paint| paint.candidate_index),
                ..Paints::default()
            },
            _ => Paints::default(),
        };
        paints.image = paints.largest.and_then(|largest| {
            let mut images = page.largest_images.between(self.period.from, largest.ts).iter();
            let image =
                images.rfind(|image| image.thread.pid == largest.thread.pid && image.node_id == largest.node_id)?;
            self.requests.iter().copied().find(|request| request.start < image.ts && request.fetches(&image.image_url))
        });
        paints
    }

    pub fn lcp(&self, paints: &Paints<'_>) -> Option<Lcp> {
        let largest = paints.largest?;
        let phases = self.document.and_then(|document| self.first_byte(document)).map(|first_byte| LcpPhases {
            ttfb_ms: self.since_start(first_byte),
            load_delay_ms: paints.image.map(|image| (image.start - first_byte) / 1e3),
            load_duration_ms: paints.image.map(Request::duration_ms),
            render_delay_ms: (largest.ts - paints.image.map_or(first_byte, Request::end)) / 1e3,
        });
        Some(Lcp {
            ms: self.since_start(largest.ts),
            element: self.element(largest.thread, self.main_frame, largest.node_id),
            image_url: paints.image.map(|image| image.url().into()),
            phases,
        })
    }
}

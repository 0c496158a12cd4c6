//! How much sooner a paint could come. It waits for the last of several requests, so one gains only its lead.

use std::collections::HashMap;

use super::context::Context;
use crate::event::Micros;
use crate::insight::Savings;
use crate::recording::network::Request;

/// A paint that comes this long after all that blocks it has waited for something else, perhaps a script or its data.
const PROMPT_PAINT: Micros = 100_000.0;

/// Milliseconds by request id.
type Gains<'r> = HashMap<&'r str, f64>;

fn by_request<'r>(gains: impl IntoIterator<Item = (&'r Request, f64)>) -> Gains<'r> {
    let mut sums = Gains::new();
    gains.into_iter().for_each(|(request, ms)| *sums.entry(&request.sent.request_id).or_default() += ms.max(0.0));
    sums
}

impl Context<'_> {
    /// What the paints would gain if each request were done so much sooner.
    pub(super) fn savings_from_time<'r>(&self, gains: impl IntoIterator<Item = (&'r Request, f64)>) -> Savings {
        let (gains, paints) = (by_request(gains), self.paints);
        let is_image = |request: &Request| paints.image.is_some_and(|image| std::ptr::eq(image, request));
        Savings {
            fcp_ms: paints.contentful.map_or(0.0, |ts| self.gain_of_paint(ts, &gains, |_| false)),
            lcp_ms: paints.largest.map_or(0.0, |paint| self.gain_of_paint(paint.ts, &gains, is_image)),
            ..Savings::default()
        }
    }

    /// The same for bytes that need not be sent, at the speed at which each request's body arrived.
    pub(super) fn savings_from_bytes<'r>(
        &self,
        wasted: impl IntoIterator<Item = (&'r Request, f64)> + Clone,
    ) -> Savings {
        let gains = wasted.clone().into_iter().map(|(request, bytes)| {
            let download_ms = self.scope.first_byte(request).map_or(0.0, |first| (request.end() - first) / 1e3);
            (request, download_ms * (bytes / request.transferred.max(1.0)).min(1.0))
        });
        Savings { bytes: wasted.into_iter().fold(0.0, |sum, (_, bytes)| sum + bytes), ..self.savings_from_time(gains) }
    }

    /// The same for fonts that hid text for so long. One that came after the first content did not hold it up.
    pub(super) fn savings_from_fonts<'r>(&self, hidden: impl IntoIterator<Item = (&'r Request, f64)>) -> Savings {
        let gains = by_request(hidden);
        let hides = |request: &Request| gains.contains_key(&*request.sent.request_id);
        Savings {
            fcp_ms: self.paints.contentful.map_or(0.0, |ts| self.gain_of_paint(ts, &gains, hides)),
            ..Savings::default()
        }
    }

    fn gain_of_paint(&self, paint: Micros, gains: &Gains<'_>, is_needed: impl Fn(&Request) -> bool) -> f64 {
        let scope = self.scope;
        let earlier = || scope.requests.iter().filter(|it| it.finish.is_some_and(|finish| finish <= paint));
        let start = scope.document.and_then(|document| scope.first_byte(document)).unwrap_or(scope.period.from);
        let (mut gate, mut sooner) = (start, start);
        for request in
            earlier().filter(|it| it.blocks_rendering() && it.sent.frame == scope.main_frame || is_needed(it))
        {
            gate = gate.max(request.end());
            sooner = sooner.max(request.end() - gains.get(&*request.sent.request_id).unwrap_or(&0.0) * 1e3);
        }
        if paint - gate > PROMPT_PAINT {
            let others = earlier().filter(|it| it.feeds_scripts());
            sooner = others.filter(|it| !it.blocks_rendering()).map(|it| it.end()).fold(sooner, f64::max);
        }
        ((gate - sooner) / 1e3).max(0.0)
    }
}

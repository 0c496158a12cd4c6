//! What any server says of its own time, in the `Server-Timing` header.

use tabscope_page::logs::Request;
use tabscope_reply::Style;

use crate::prelude::*;

const MAX_METRICS: usize = 30;
const MAX_NAME: usize = 80;
const MAX_DESCRIPTION: usize = 200;

/// Empty if the answer has no metric.
pub fn lines(request: &Request) -> Vec<Untrusted> {
    let metrics = request.response.as_ref().map(|response| response.headers.server_timing()).unwrap_or_default();
    let listed = metrics.iter().take(MAX_METRICS).map(|metric| {
        let name = phrase!("- {}", metric.name.clip(MAX_NAME).styled(Style::Name));
        let description = metric.description.as_ref().map(|text| text.clip(MAX_DESCRIPTION).quoted());
        let time = metric.milliseconds.map(|time| phrase!("{} ms", ((time * 100.0).round() / 100.0).to_string()));
        Untrusted::join([name].into_iter().chain(description).chain(time), " ")
    });
    let more = (metrics.len() > MAX_METRICS).then(|| phrase!("... and {} more metrics", metrics.len() - MAX_METRICS));
    (!metrics.is_empty()).then(|| "Server-Timing:".into()).into_iter().chain(listed).chain(more).collect()
}

//! The requests that the first paint waits for, and those that wait for each other.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::context::Context;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::recording::network::Request;
use crate::{Finding, Part, format_bytes, format_ms};

/// A quicker connection is not worth a preconnect.
const SLOW_CONNECTION_MS: f64 = 50.0;
const MAX_CHAIN_DEPTH: usize = 32;

pub fn render_blocking(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let Some(document) = scope.document else { return Outcome::needs_load() };
    let Some(first_paint) = context.paints.first else {
        return Outcome::unmeasured("Nothing was painted while the trace ran.");
    };
    let mut blocking: Vec<&Request> = (scope.requests.iter().copied())
        .filter(|request| {
            request.sent.frame == scope.main_frame && request.blocks_rendering() && request.end() <= first_paint
        })
        // In the body, only what Chrome itself treats as urgent holds up the first paint.
        .filter(|request| {
            request.sent.render_blocking == "blocking"
                || matches!(
                    (&*request.sent.priority, &*request.sent.resource_type),
                    ("VeryHigh", _) | ("High", "Script")
                )
        })
        .collect();
    if blocking.is_empty() {
        return Outcome::passed("No request held up the first paint.");
    }
    blocking.sort_by(|a, b| b.duration_ms().total_cmp(&a.duration_ms()));
    let gains = blocking.iter().map(|&request| (request, (request.end() - document.end()) / 1e3));
    let findings = blocking.iter().map(|&request| {
        finding![request, format!(" took {} ({})", format_ms(request.duration_ms()), format_bytes(request.transferred))]
    });
    Outcome::new(
        State::Failed,
        format!("{} held up the first paint.", count(blocking.len(), "request")),
        findings.collect(),
    )
    .saving(context.savings_from_time(gains))
}

fn is_critical(request: &Request, main_frame: &str) -> bool {
    let incidental = matches!(&*request.sent.resource_type, "Image" | "XHR" | "Fetch" | "EventSource" | "Document")
        || request.mime_type().starts_with("image/");
    let urgent = matches!(&*request.sent.priority, "VeryHigh" | "High" | "Medium") || request.blocks_rendering();
    urgent
        && !incidental
        && !request.sent.is_link_preload
        && request.sent.frame == main_frame
        && request.url().starts_with("http")
}

struct Link<'a> {
    request: &'a Request,
    parent: usize,
    depth: usize,
    children: Vec<usize>,
    /// The request below this one, or itself, that ends last.
    slowest: usize,
}

/// The document first, and every request after the one that asked for it.
fn tree<'a>(context: &Context<'a>, document: &'a Request) -> Vec<Link<'a>> {
    let mut links = vec![Link { request: document, parent: 0, depth: 0, children: Vec::new(), slowest: 0 }];
    let mut by_url = HashMap::from([(document.url(), 0)]);
    for &request in context.scope.requests.iter().filter(|request| is_critical(request, context.scope.main_frame)) {
        let Some(&parent) = request.initiator_url().and_then(|url| by_url.get(url)) else { continue };
        let (index, depth) = (links.len(), links[parent].depth + 1);
        if depth < MAX_CHAIN_DEPTH {
            links[parent].children.push(index);
            links.push(Link { request, parent, depth, children: Vec::new(), slowest: index });
            by_url.extend([(request.url(), index), (request.first_url(), index)]);
        }
    }
    for index in (1..links.len()).rev() {
        let (parent, slowest) = (links[index].parent, links[index].slowest);
        if links[parent].slowest == parent || links[slowest].request.end() > links[links[parent].slowest].request.end()
        {
            links[parent].slowest = slowest;
        }
    }
    links
}

pub fn dependency_tree(context: &Context<'_>) -> Outcome {
    let Some(document) = context.scope.document else { return Outcome::needs_load() };
    let links = tree(context, document);
    let ends_ms = |index: usize| context.scope.since_start(links[index].request.end());
    let (hints, saved_ms) = connection_hints(context, document);
    let redirects = document.hops.len().saturating_sub(1);
    if links.len() + redirects == 1 {
        return Outcome::new(State::Passed, "The document needs no other critical request.", hints);
    }
    let last = &links[links[0].slowest];
    let mut findings = vec![finding!["The longest chain ends in ", last.request]];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        let link = &links[index];
        findings.push(finding![link.request, format!(" done at {}", format_ms(ends_ms(index)))].nested(link.depth + 1));
        let mut children = link.children.clone();
        children.sort_by(|&a, &b| ends_ms(links[a].slowest).total_cmp(&ends_ms(links[b].slowest)));
        pending.extend(children);
    }
    findings.extend(hints);
    let headline = format!(
        "A chain of {} critical requests ends at {}.",
        redirects + last.depth + 1,
        format_ms(ends_ms(links[0].slowest))
    );
    // Had the HTML asked for it, the last request could have started when the document's first byte came.
    let found_late_ms = match document.first_byte() {
        Some(first) if last.depth > 1 => (last.request.start - first) / 1e3,
        _ => 0.0,
    };
    let mut savings = context.savings_from_time([(last.request, found_late_ms)]);
    savings.lcp_ms = savings.lcp_ms.max(saved_ms);
    Outcome::new(State::Failed, headline, findings).saving(savings)
}

fn origin(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.origin()).filter(url::Origin::is_tuple).map(|origin| origin.ascii_serialization())
}

/// Preconnects that are missing or unused, and the time that the best missing one would save.
fn connection_hints(context: &Context<'_>, document: &Request) -> (Vec<Finding>, f64) {
    let scope = context.scope;
    let (mut findings, mut saved_ms, mut used) = (Vec::new(), 0.0_f64, HashSet::from([origin(document.url())]));
    for request in scope.requests.iter().filter(|request| used.insert(origin(request.url()))) {
        let Some(timing) = request.timing().filter(|timing| timing.connect_start >= 0.0) else { continue };
        let connect_ms =
            timing.connect_end - if timing.dns_start >= 0.0 { timing.dns_start } else { timing.connect_start };
        let gain_ms = connect_ms.min((request.start - document.end()) / 1e3);
        let before_largest = context.paints.largest.is_some_and(|paint| request.end() <= paint.ts);
        if before_largest
            && gain_ms >= SLOW_CONNECTION_MS
            && let Some(origin) = origin(request.url())
        {
            findings.push(finding![
                "A preconnect to ",
                Part::Url(origin.into()),
                format!(" would save {}", format_ms(gain_ms))
            ]);
            saved_ms = saved_ms.max(context.savings_from_time([(*request, gain_ms)]).lcp_ms);
        }
    }
    let header = document.header("link").unwrap_or_default();
    let in_header =
        header.split('<').filter_map(|link| link.split_once('>')).filter(|link| link.1.contains("preconnect"));
    let in_html = scope.within(&scope.recording.page.preconnects).iter().map(|link| &*link.url);
    for url in in_html.chain(in_header.map(|link| link.0)).filter(|url| !used.contains(&origin(url))) {
        findings.push(finding!["The preconnect to ", Part::Url(url.into()), " was never used"]);
    }
    (findings, saved_ms)
}

//! Words for what came before the largest paint.

use super::context::Context;
use crate::analysis::delay::Filler;
use crate::describe::layout_share;
use crate::finding::finding;
use crate::format::count;
use crate::recording::network::Request;
use crate::{Finding, Part, format_ms};

const PARTS_LISTED: usize = 12;
/// A summary has room for this many.
const KEY_PARTS: usize = 3;
/// A part with a smaller share of the LCP is left to the insight's detail.
const KEY_SHARE: f64 = 0.1;
/// A bundle with more of the app's files is not named after them.
const MAX_FILES_NAMED: usize = 2;

pub fn findings(context: &Context<'_>, lcp_ms: f64) -> Vec<Finding> {
    let scope = context.scope;
    let (thread, mut findings) = (scope.period.main_thread, Vec::new());
    let parts = scope.delay(context.paints);
    let parts: Vec<_> =
        parts.into_iter().map(|(filler, time)| (filler, time / 1e3)).filter(|(_, ms)| *ms >= 1.0).collect();
    for (rank, (filler, ms)) in parts.iter().take(PARTS_LISTED).enumerate() {
        let start = finding![format!("Before it, {} ", format_ms(*ms))];
        let mut details = Vec::new();
        let finding = match filler {
            Filler::EarlierPage => finding!["until the document had replaced the last one"],
            Filler::Tasks(spans) => {
                let work = scope.work(thread, spans);
                details.extend(work.details(1));
                finding![format!("of tasks, {} of it scripts", format_ms(work.script_ms))]
                    .then(layout_share(scope.layout_time(thread, spans) / 1e3, *ms))
                    .then(work.brief(": "))
            }
            Filler::Request(request) => finding!["idle while loading "].then(describe(context, request)),
            Filler::Timer(timer) => finding![format!("idle until a timer of {} fired", format_ms(timer.timeout_ms))]
                .and(", set by ", scope.sources.own_statement(&timer.stack)),
            Filler::Idle => finding!["of short tasks, waiting and drawing the frame"],
        };
        let tells = !matches!(filler, Filler::Idle | Filler::EarlierPage) || rank == 0;
        findings.push(start.then(finding).key(tells && rank < KEY_PARTS && *ms >= lcp_ms * KEY_SHARE));
        findings.append(&mut details);
    }
    if let Some(rest) = parts.get(PARTS_LISTED..).filter(|rest| !rest.is_empty()) {
        let ms = format_ms(rest.iter().map(|(_, ms)| ms).sum());
        findings.push(finding![format!("Before it, {ms} in {}", count(rest.len(), "shorter wait"))]);
    }
    findings.extend(late_request(context));
    findings
}

/// The last script or data that the app's code asked for before the paint. However quickly it came here, it costs a
/// visitor a round trip more, and a framework may hold the content back meanwhile.
fn late_request(context: &Context<'_>) -> Option<Finding> {
    let (scope, paint) = (context.scope, context.paints.largest?.ts);
    let asked = scope.requests.iter().filter(|request| {
        request.feeds_scripts()
            && request.finish.is_some_and(|finish| finish <= paint)
            && request.stack.iter().any(|&site| scope.sources.is_own(site))
    });
    let last = asked.max_by(|a, b| a.end().total_cmp(&b.end()))?;
    let start = format!("Not requested until {}: ", format_ms(scope.since_start(last.start)));
    Some(finding![start].then(describe(context, last)).key(true))
}

fn describe(context: &Context<'_>, request: &Request) -> Finding {
    let sources = context.scope.sources;
    let files = sources.map(request.first_url()).into_iter().flat_map(|map| map.files());
    let own: Vec<_> = files.filter(|file| !file.owner.is_library() && !request.url().contains(&file.path)).collect();
    let named =
        own.iter().filter(|_| own.len() <= MAX_FILES_NAMED).map(|file| finding![Part::Name((&file.path).into())]);
    finding![request].listing(", which holds ", named).and(", asked for by ", sources.own_statement(&request.stack))
}

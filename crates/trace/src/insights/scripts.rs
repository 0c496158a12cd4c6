//! Whose JavaScript the page runs, and how much of it is needless.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::context::Context;
use crate::analysis::work::sum_by_key;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, Savings, State};
use crate::recording::network::Request;
use crate::recording::scripts::Script;
use crate::recording::tables::Text;
use crate::sites::site;
use crate::{Metric, Part, Start, format_bytes, format_ms};

const LONGEST_WRITTEN_LINE: u32 = 5000;
/// A script that ran for less hides no cause.
const NOTABLE_MS: f64 = 5.0;
/// What compression usually leaves of a script, for one that came from the cache.
const USUAL_COMPRESSION: f64 = 0.33;

pub struct Loaded<'a> {
    pub script: &'a Script,
    pub request: Option<&'a Request>,
}

/// Bytes on the wire per byte of source.
pub fn compression(request: Option<&Request>) -> f64 {
    match request {
        Some(request) if request.transferred < request.decoded / 100.0 => USUAL_COMPRESSION,
        Some(request) if request.is_compressed() && request.decoded > 0.0 => request.transferred / request.decoded,
        _ => 1.0,
    }
}

/// The document's scripts whose text the trace holds, or `None` if it was recorded without any.
pub fn loaded<'a>(context: &Context<'a>) -> Option<Vec<Loaded<'a>>> {
    let scope = context.scope;
    let (period, recording) = (scope.period, scope.recording);
    let requests: HashMap<_, _> = scope.requests.iter().map(|&request| (request.first_url(), request)).collect();
    // As a trace starts, V8 lists every script that it has, with those of the pages that were left.
    let mut present: HashSet<&str> = HashSet::new();
    if period.start == Start::TraceStart {
        let spans = [scope.span()];
        let ran = scope.stacks(period.main_thread, &spans).flat_map(|(stack, _)| stack).map(|site| site.url);
        present.extend(ran.collect::<HashSet<_>>().into_iter().map(|url| scope.text(url)));
        present.extend(recording.metadata.document_scripts.iter().map(String::as_str).chain([scope.url()]));
    }
    let is_present = |script: &Script| match period.start {
        Start::TraceStart => present.contains(&*script.url),
        _ => (period.committed..=period.to).contains(&script.ts),
    };
    let mut seen = HashSet::new();
    // The latest first, since a reload may bring other code under a URL.
    let loaded: Vec<_> = (recording.scripts.0.iter().rev())
        .filter(|((thread, _), script)| *thread == period.main_thread && !script.line_lengths.is_empty())
        .map(|(_, script)| Loaded { script, request: requests.get(&*script.url).copied() })
        .filter(|loaded| loaded.request.is_some() || is_present(loaded.script))
        .filter(|loaded| ["http", "file:"].iter().any(|scheme| loaded.script.url.starts_with(scheme)))
        .filter(|Loaded { script, .. }| {
            let is_inline = script.url == scope.url();
            (!is_inline || is_present(script)) && seen.insert((&script.url, is_inline.then_some(&script.line_lengths)))
        })
        .collect();
    let fetched_any = scope.requests.iter().any(|request| request.sent.resource_type == "Script");
    (!loaded.is_empty() || !fetched_any).then_some(loaded)
}

/// The length of the scripts that a load brought, whatever the cache had of them.
pub fn script_bytes(context: &Context<'_>) -> Option<f64> {
    if context.scope.period.start != Start::Load {
        return None;
    }
    let scripts = loaded(context)?;
    Some(scripts.iter().flat_map(|loaded| &loaded.script.line_lengths).fold(0.0, |sum, &it| sum + f64::from(it)))
}

pub fn unmapped_scripts(context: &Context<'_>) -> usize {
    let (scope, sources) = (context.scope, context.scope.sources);
    let times = time_by_script(context);
    let scripts = loaded(context).into_iter().flatten().map(|loaded| loaded.script);
    (scripts.filter(|script| script.line_lengths.iter().any(|&length| length > LONGEST_WRITTEN_LINE)))
        .filter(|script| {
            scope.recording.texts.find(&script.url).and_then(|url| times.get(&url)).is_some_and(|&ms| ms >= NOTABLE_MS)
        })
        .filter(|script| sources.package_of_script(&script.url).is_none() && sources.map(&script.url).is_none())
        .count()
}

/// Milliseconds on the main thread, by URL.
fn time_by_script(context: &Context<'_>) -> BTreeMap<Text, f64> {
    let (scope, spans) = (context.scope, [context.scope.span()]);
    let stacks = scope.stacks(scope.period.main_thread, &spans);
    sum_by_key(stacks.filter_map(|(stack, time)| Some((stack.first()?.url, time / 1e3))))
}

pub const NO_SOURCES: &str = "The trace does not hold the text of the page's scripts.";

pub fn savings(context: &Context<'_>, wasted: &[(&Loaded<'_>, f64)]) -> Savings {
    let requested = wasted.iter().filter_map(|(loaded, bytes)| Some((loaded.request?, *bytes)));
    Savings { bytes: wasted.iter().map(|(_, bytes)| bytes).sum(), ..context.savings_from_bytes(requested) }
}

pub fn legacy(context: &Context<'_>) -> Outcome {
    let Some(scripts) = loaded(context) else { return Outcome::unmeasured(NO_SOURCES) };
    let mut wasted: Vec<_> = (scripts.iter().filter(|loaded| loaded.script.legacy.bytes > 0))
        .map(|loaded| (loaded, loaded.script.legacy.bytes as f64 * compression(loaded.request)))
        .collect();
    if wasted.is_empty() {
        return Outcome::passed("No script carries much code for old browsers.");
    }
    wasted.sort_by(|a, b| b.1.total_cmp(&a.1));
    let findings = wasted.iter().map(|(Loaded { script, .. }, bytes)| {
        finding![
            Part::Url(script.url.as_str().into()),
            format!(" spends about {} on {}", format_bytes(*bytes), script.legacy.features.join(", "))
        ]
    });
    Outcome::new(
        State::Failed,
        format!("Code for old browsers was found in {}.", count(wasted.len(), "script")),
        findings.collect(),
    )
    .saving(savings(context, &wasted))
}

#[derive(Default)]
struct Party {
    requests: usize,
    bytes: f64,
    script_ms: f64,
}

pub fn third_parties(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let mut parties: BTreeMap<Option<String>, Party> = BTreeMap::new();
    for request in &scope.requests {
        let party = parties.entry(site(request.url())).or_default();
        party.requests += 1;
        party.bytes += request.transferred;
    }
    for (url, ms) in time_by_script(context) {
        parties.entry(site(scope.text(url))).or_default().script_ms += ms;
    }
    parties.remove(&site(scope.url()));
    let mut parties: Vec<_> = parties.into_iter().filter_map(|(site, party)| Some((site?, party))).collect();
    if parties.is_empty() {
        return context.nothing_found(|_| false, "Everything came from the page's own site.");
    }
    parties.sort_by(|(_, a), (_, b)| b.script_ms.total_cmp(&a.script_ms).then(b.bytes.total_cmp(&a.bytes)));
    let (bytes, script_ms) =
        parties.iter().fold((0.0, 0.0), |sum, (_, party)| (sum.0 + party.bytes, sum.1 + party.script_ms));
    let headline = format!(
        "{} sent {} and ran {} of script on the main thread.",
        count(parties.len(), "other site"),
        format_bytes(bytes),
        format_ms(script_ms)
    );
    let findings = parties.into_iter().map(|(site, party)| {
        let cost = format!(
            ": {} of script, {} in {}",
            format_ms(party.script_ms),
            format_bytes(party.bytes),
            count(party.requests, "request")
        );
        finding![Part::Quoted(site.into()), cost]
    });
    Outcome::new(State::Informative, headline, findings.collect()).weighing(script_ms / Metric::Tbt.good())
}

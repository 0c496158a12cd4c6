//! Whose JavaScript the page runs, and how much of it is needless.

use std::collections::{BTreeMap, HashMap, HashSet};

use tabscope_sourcemap::{SourceMap, without_install_folder};

use super::finding::finding;
use super::{Context, Outcome, Part, Savings, State, count};
use crate::recording::network::Request;
use crate::recording::scripts::Script;
use crate::sites::site;
use crate::{Metric, format_bytes, format_ms};

const SMALLEST_COPY_BYTES: f64 = 512.0;
/// A much smaller copy is a different part of the module, left by tree shaking.
const SMALLEST_COPY_SHARE: f64 = 0.1;
/// What compression usually leaves of a script, for one that came from the cache.
const USUAL_COMPRESSION: f64 = 0.33;

struct Loaded<'a> {
    script: &'a Script,
    request: Option<&'a Request>,
}

impl Loaded<'_> {
    /// Bytes on the wire per byte of source.
    fn compression(&self) -> f64 {
        match self.request {
            Some(request) if request.transferred < request.decoded / 100.0 => USUAL_COMPRESSION,
            Some(request) if request.is_compressed() && request.decoded > 0.0 => request.transferred / request.decoded,
            _ => 1.0,
        }
    }
}

/// The page's scripts whose text the trace holds, or `None` if it was recorded without any.
fn loaded<'a>(context: &Context<'a>) -> Option<Vec<Loaded<'a>>> {
    let scope = context.scope;
    let scripts = &scope.recording.scripts.0;
    let requests: HashMap<_, _> = scope.requests.iter().map(|&request| (request.first_url(), request)).collect();
    let mut seen = HashSet::new();
    let loaded: Vec<_> = (scripts.iter())
        .filter(|((thread, _), script)| *thread == scope.period.main_thread && !script.line_lengths.is_empty())
        .map(|(_, script)| Loaded { script, request: requests.get(&*script.url).copied() })
        .filter(|loaded| loaded.request.is_some() || (scope.period.from..=scope.period.to).contains(&loaded.script.ts))
        .filter(|loaded| ["http", "file:"].iter().any(|scheme| loaded.script.url.starts_with(scheme)))
        .filter(|loaded| seen.insert((&loaded.script.url, &loaded.script.line_lengths)))
        .collect();
    let fetched_any = scope.requests.iter().any(|request| request.sent.resource_type == "Script");
    (!loaded.is_empty() || !fetched_any).then_some(loaded)
}

const NO_SOURCES: &str = "The trace does not hold the text of the page's scripts.";

fn savings(context: &Context<'_>, wasted: &[(&Loaded<'_>, f64)]) -> Savings {
    let requested = wasted.iter().filter_map(|(loaded, bytes)| Some((loaded.request?, *bytes)));
    Savings { bytes: wasted.iter().map(|(_, bytes)| bytes).sum(), ..context.savings_from_bytes(requested) }
}

pub fn legacy(context: &Context<'_>) -> Outcome {
    let Some(scripts) = loaded(context) else { return Outcome::unmeasured(NO_SOURCES) };
    let mut wasted: Vec<_> = (scripts.iter().filter(|loaded| loaded.script.legacy.bytes > 0))
        .map(|loaded| (loaded, loaded.script.legacy.bytes as f64 * loaded.compression()))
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

/// How much of a bundle each original file became.
fn module_sizes<'m>(map: &'m SourceMap, line_lengths: &[u32]) -> HashMap<&'m str, f64> {
    let mut sizes = HashMap::new();
    let mut tokens = map.tokens().peekable();
    while let Some(token) = tokens.next() {
        let (line, column) = token.get_dst();
        let (Some(source), Some(&length)) = (token.get_source(), line_lengths.get(line as usize)) else { continue };
        let end = tokens.peek().filter(|next| next.get_dst_line() == line).map_or(length, |next| next.get_dst_col());
        let module = without_install_folder(source).trim_end_matches('?');
        *sizes.entry(module).or_default() += f64::from(end.min(length).saturating_sub(column));
    }
    // Each bundle needs its own copy of the bundler's glue.
    sizes.retain(|module, _| {
        !["webpack/bootstrap", "webpack/runtime", "(webpack)/buildin", "external "]
            .iter()
            .any(|glue| module.contains(glue))
    });
    sizes
}

pub fn duplicated(context: &Context<'_>) -> Outcome {
    let Some(scripts) = loaded(context) else { return Outcome::unmeasured(NO_SOURCES) };
    let mut modules: BTreeMap<&str, Vec<(&Loaded<'_>, f64)>> = BTreeMap::new();
    let mut mapped = 0;
    for loaded in &scripts {
        let Some(map) = context.scope.sources.map(&loaded.script.url) else { continue };
        mapped += 1;
        for (module, size) in module_sizes(map, &loaded.script.line_lengths) {
            modules.entry(module).or_default().push((loaded, size * loaded.compression()));
        }
    }
    let mut duplicated = Vec::new();
    for (module, mut copies) in modules {
        copies.sort_by(|a, b| b.1.total_cmp(&a.1));
        let smallest = copies.first().map_or(0.0, |largest| largest.1 * SMALLEST_COPY_SHARE).max(SMALLEST_COPY_BYTES);
        copies.retain(|copy| copy.1 >= smallest);
        if copies.len() > 1 {
            duplicated.push((module, copies[1..].iter().map(|copy| copy.1).sum::<f64>(), copies));
        }
    }
    if duplicated.is_empty() {
        return match (mapped, scripts.len()) {
            (0, 2..) => Outcome::unmeasured("No script has a source map, which is what shows the modules in a bundle."),
            _ => Outcome::passed("No module is in more than one source-mapped bundle."),
        };
    }
    duplicated.sort_by(|a, b| b.1.total_cmp(&a.1));
    let findings = duplicated.iter().map(|(module, bytes, copies)| {
        let start = finding![Part::Quoted((*module).into()), format!(" wastes {} by being", format_bytes(*bytes))];
        copies.iter().enumerate().fold(start, |finding, (index, (loaded, _))| {
            finding.and(if index == 0 { " in " } else { " and " }, Some(Part::Url(loaded.script.url.as_str().into())))
        })
    });
    let wasted: Vec<_> = duplicated.iter().flat_map(|(.., copies)| &copies[1..]).copied().collect();
    Outcome::new(State::Failed, format!("Bundles repeat {}.", count(duplicated.len(), "module")), findings.collect())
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
    let mut by_script = HashMap::new();
    for (stack, time) in scope.stacks(scope.period.main_thread, scope.period.from, scope.period.to) {
        *by_script.entry(stack.first().map(|site| site.url).unwrap_or_default()).or_insert(0.0) += time / 1e3;
    }
    for (url, ms) in by_script {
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

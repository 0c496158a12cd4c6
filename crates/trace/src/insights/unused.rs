//! The JavaScript and CSS that was loaded and not used, by original file and package.

use std::collections::{BTreeMap, HashMap};

use super::context::Context;
use super::scripts::compression;
use crate::finding::finding;
use crate::insight::{Outcome, Savings, State};
use crate::{Finding, Part, format_bytes};

/// On the wire, in all.
const MUCH_UNUSED_BYTES: f64 = 20_000.0;
const SMALLEST_NAMED_BYTES: f64 = 100.0;
const OWNERS_LISTED: usize = 25;
const FILES_LISTED: usize = 15;

#[derive(Clone, Copy, Default)]
struct Usage {
    unused: f64,
    total: f64,
}

impl Usage {
    fn add(&mut self, other: Self) {
        (self.unused, self.total) = (self.unused + other.unused, self.total + other.total);
    }

    fn describe(self) -> String {
        format!("{} of {}", format_bytes(self.unused), format_bytes(self.total))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    Package(&'a str),
    File(&'a str),
    /// One without a source map.
    Served(&'a str),
}

fn worst_first<K>(usages: BTreeMap<K, Usage>) -> impl Iterator<Item = (K, Usage)> {
    let mut usages: Vec<_> = usages.into_iter().filter(|(_, usage)| usage.unused >= SMALLEST_NAMED_BYTES).collect();
    usages.sort_by(|a, b| b.1.unused.total_cmp(&a.1.unused));
    usages.into_iter()
}

fn describe(name: Part, usage: Usage) -> Finding {
    finding![name, format!(": {} unused", usage.describe())]
}

pub fn unused_code(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let Some(coverage) = &scope.recording.metadata.coverage else {
        return Outcome::unmeasured("The trace has no coverage; record with coverage.");
    };
    if !scope.is_last_load() {
        return Outcome::unmeasured("Coverage is told with the last load of the trace.");
    }
    let (mut owners, mut served) = (BTreeMap::<_, Usage>::new(), BTreeMap::<&str, Usage>::new());
    let [mut scripts, mut styles] = [Usage::default(); 2];
    for file in &coverage.files {
        let usage = Usage { unused: file.unused_between(0.0, f64::MAX), total: file.length() };
        if file.is_style { &mut styles } else { &mut scripts }.add(usage);
        served.entry(&file.url).or_default().add(usage);
        // The URL of an inline script or style is the document's, which names no one map.
        let has_own_map = !file.map_url.is_empty() && file.url != scope.url();
        let map = if has_own_map { scope.sources.map(&file.url) } else { None };
        let Some(map) = map else {
            owners.entry(Owner::Served(&file.url)).or_default().add(usage);
            continue;
        };
        let unused = map.sizes(&file.line_lengths, |from, to| file.unused_between(from, to));
        for ((source, unused), total) in
            map.files().iter().zip(unused).zip(map.sizes(&file.line_lengths, |from, to| to - from))
        {
            let owner = source.owner.name().map_or(Owner::File(&source.path), Owner::Package);
            owners.entry(owner).or_default().add(Usage { unused, total });
        }
    }
    let requests: HashMap<_, _> = scope.requests.iter().map(|&request| (request.first_url(), request)).collect();
    let on_wire = served.iter().map(|(url, usage)| (requests.get(url).copied(), usage.unused));
    let on_wire: Vec<_> = on_wire.map(|(request, unused)| (request, unused * compression(request))).collect();
    let bytes = on_wire.iter().fold(0.0, |sum, (_, bytes)| sum + bytes);
    let savings = context.savings_from_bytes(on_wire.iter().filter_map(|&(request, bytes)| Some((request?, bytes))));

    let mut findings = Vec::new();
    // Packages are the largest, and must not crowd out the app's own files.
    let (packages, files): (BTreeMap<_, _>, _) =
        owners.into_iter().partition(|(it, _)| matches!(it, Owner::Package(_)));
    let listed = worst_first(packages).take(OWNERS_LISTED).chain(worst_first(files).take(OWNERS_LISTED));
    for (rank, (owner, usage)) in worst_first(listed.collect()).enumerate() {
        let name = match owner {
            Owner::Package(name) | Owner::File(name) => Part::Name(name.into()),
            Owner::Served(url) if url == scope.url() => "Inline scripts and styles".into(),
            Owner::Served(url) => Part::Url(url.into()),
        };
        findings.push(describe(name, usage).key(rank < 3));
    }
    if !findings.is_empty() {
        findings.push(finding!["As served:"]);
        findings.extend(
            worst_first(served).take(FILES_LISTED).map(|(url, it)| describe(Part::Url(url.into()), it).nested(1)),
        );
    }
    let styles = if coverage.has_styles {
        format!(", nor {} of CSS", styles.describe())
    } else {
        "; CSS was not measured".into()
    };
    let headline = format!("While the trace ran, {} of JavaScript was not used{styles}.", scripts.describe());
    let state = if bytes >= MUCH_UNUSED_BYTES { State::Failed } else { State::Informative };
    Outcome::new(state, headline, findings).saving(Savings { bytes, ..savings })
}

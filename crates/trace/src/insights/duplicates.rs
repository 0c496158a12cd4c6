//! Modules that are in more than one bundle.

use std::collections::BTreeMap;

use tabscope_source::SourceFile;

use super::context::Context;
use super::scripts::{Loaded, NO_SOURCES, compression, loaded, savings};
use crate::analysis::work::sum_by_key;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::{Part, format_bytes};

const SMALLEST_WASTE_BYTES: f64 = 512.0;
/// A much smaller copy is a different part of the module, left by tree shaking.
const SMALLEST_COPY_SHARE: f64 = 0.1;
const MODULES_NAMED: usize = 3;

/// What makes two sources the same module. A name alone does not: every folder may have its `index.js`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    /// A package's file, of whichever version.
    Installed(&'a str),
    /// The app's file, by its path and text.
    Written(&'a str, &'a str),
    /// The app's file in a map that lacks the texts.
    Addressed(&'a str),
}

struct Copy<'a> {
    file: &'a SourceFile,
    /// An index into the page's scripts.
    script: usize,
    bytes: f64,
}

/// The repeated modules of one package, or one of the app's.
#[derive(Default)]
struct Group<'a> {
    /// With what each wastes.
    modules: Vec<(&'a str, f64)>,
    /// What is wasted in each script. Nothing is in the one that has the largest copy.
    by_script: Vec<(usize, f64)>,
}

impl Group<'_> {
    fn waste(&self) -> f64 {
        self.modules.iter().map(|(_, bytes)| bytes).sum()
    }
}

fn copies<'a>(context: &Context<'a>, scripts: &[Loaded<'_>]) -> BTreeMap<Identity<'a>, Vec<Copy<'a>>> {
    let mut modules: BTreeMap<_, Vec<Copy<'_>>> = BTreeMap::new();
    for (script, loaded) in scripts.iter().enumerate() {
        let Some(map) = context.scope.sources.map(&loaded.script.url) else { continue };
        let sizes = map.sizes(&loaded.script.line_lengths, |from, to| to - from);
        for (file, size) in map.files().iter().zip(sizes).filter(|(_, size)| *size > 0.0) {
            let identity = match &file.text {
                _ if file.path.starts_with("node_modules/") => Identity::Installed(&file.path),
                // Each bundle needs its own copy of the bundler's glue.
                _ if file.owner.is_library() => {
                    continue;
                }
                Some(text) => Identity::Written(&file.path, text.as_str()),
                None => Identity::Addressed(&file.address),
            };
            let (copies, bytes) = (modules.entry(identity).or_default(), size * compression(loaded.request));
            match copies.last_mut().filter(|copy| copy.script == script) {
                Some(copy) => copy.bytes += bytes,
                None => copies.push(Copy { file, script, bytes }),
            }
        }
    }
    modules
}

pub fn duplicated(context: &Context<'_>) -> Outcome {
    let Some(scripts) = loaded(context) else { return Outcome::unmeasured(NO_SOURCES) };
    let mut groups: BTreeMap<&str, Group<'_>> = BTreeMap::new();
    for mut copies in copies(context, &scripts).into_values() {
        copies.sort_by(|a, b| b.bytes.total_cmp(&a.bytes));
        let smallest = copies.first().map_or(0.0, |largest| largest.bytes * SMALLEST_COPY_SHARE);
        copies.retain(|copy| copy.bytes >= smallest);
        let Some((Copy { file, script, .. }, spare)) = copies.split_first().filter(|(_, spare)| !spare.is_empty())
        else {
            continue;
        };
        let group = groups.entry(file.owner.name().unwrap_or(&file.path)).or_default();
        group.modules.push((&file.path, spare.iter().map(|copy| copy.bytes).sum()));
        group.by_script.extend(spare.iter().map(|copy| (copy.script, copy.bytes)).chain([(*script, 0.0)]));
    }
    let mut groups: Vec<_> = groups.into_iter().filter(|(_, group)| group.waste() >= SMALLEST_WASTE_BYTES).collect();
    if groups.is_empty() {
        return if scripts.len() > 1 && scripts.iter().all(|it| context.scope.sources.map(&it.script.url).is_none()) {
            Outcome::unmeasured("No script has a source map, which is what shows the modules in a bundle.")
        } else {
            Outcome::passed("No module is in more than one source-mapped bundle.")
        };
    }
    groups.sort_by(|a, b| b.1.waste().total_cmp(&a.1.waste()));
    let (mut findings, mut wasted, mut modules) = (Vec::new(), Vec::new(), 0);
    for (name, group) in &mut groups {
        let by_script = sum_by_key(group.by_script.iter().copied());
        let mut urls: Vec<_> = by_script.keys().map(|&script| &*scripts[script].script.url).collect();
        urls.sort_unstable();
        let start = finding![Part::Quoted((*name).into()), format!(" wastes {}", format_bytes(group.waste()))];
        findings.push(start.listing(" by being in ", urls.into_iter().map(|url| finding![Part::Url(url.into())])));
        group.modules.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (path, bytes) in group.modules.iter().filter(|(path, _)| path != name).take(MODULES_NAMED) {
            findings
                .push(finding![Part::Quoted((*path).into()), format!(" wastes {}", format_bytes(*bytes))].nested(1));
        }
        wasted.extend(by_script.into_iter().map(|(script, bytes)| (&scripts[script], bytes)));
        modules += group.modules.len();
    }
    Outcome::new(State::Failed, format!("Bundles repeat {}.", count(modules, "module")), findings)
        .saving(savings(context, &wasted))
}

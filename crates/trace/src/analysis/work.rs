//! Whose code a stretch of time went to: the app's nearest functions first, then the libraries under them.

use std::collections::BTreeMap;

use super::Scope;
use super::causes::outermost;
use crate::event::{Micros, Span, Thread};
use crate::recording::tables::Site;
use crate::{HotFunction, Share, Work};

const FUNCTIONS_NAMED: usize = 3;
const CALLERS_NAMED: usize = 2;
const CALLER_SHARE: f64 = 2.0 / 3.0;
const SHARES_NAMED: usize = 3;
/// Code with a smaller share of the scripts' time is not a cause.
const SMALLEST_SHARE: f64 = 0.05;
const SHORTEST_TIME: Micros = 1000.0;
/// Below this share of the app's time, a function is one of many, and the one that calls them all says more.
const TELLING_SHARE: f64 = 0.25;

/// A sampled stack, without the frames that no cause names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    /// The app's functions, innermost first, each once.
    own: Vec<Site>,
    /// The library function that stands for the rest: the one that the app called or, without the app, the innermost.
    library: Option<Site>,
}

type Paths = BTreeMap<Path, Micros>;

impl Scope<'_> {
    /// Script stacks with their time, as far as they are not those of our own scripts.
    pub fn stacks(&self, thread: Thread, spans: &[Span]) -> impl Iterator<Item = (Vec<Site>, Micros)> {
        let sampled = self.recording.samples.during(thread, spans);
        let entries = if sampled.is_some() { Vec::new() } else { self.entry_points(thread, spans) };
        let stacks = sampled.into_iter().flat_map(|sampled| sampled.stacks()).chain(entries);
        stacks.filter_map(|(mut stack, time)| {
            stack.truncate(stack.iter().take_while(|&&site| !self.sources.is_tooling(site)).count());
            (!stack.is_empty()).then_some((stack, time))
        })
    }

    pub fn script_time(&self, thread: Thread, spans: &[Span]) -> Micros {
        self.stacks(thread, spans).fold(0.0, |sum, (_, time)| sum + time)
    }

    /// All that a trace without CPU samples knows.
    fn entry_points(&self, thread: Thread, spans: &[Span]) -> Vec<(Vec<Site>, Micros)> {
        let within = |&(from, to): &Span| {
            let runs = self.recording.activity.script_runs.between(from, to).iter();
            outermost(runs.filter(|run| run.is_some_and(|site| site.line > 0)), thread)
                .filter_map(move |run| Some((vec![run.value?], run.end().min(to) - run.ts)))
        };
        spans.iter().flat_map(within).collect()
    }

    pub fn work(&self, thread: Thread, spans: &[Span]) -> Work {
        let (mut paths, mut lines) = (Paths::new(), BTreeMap::new());
        for (mut stack, time) in self.stacks(thread, spans) {
            // The statements of one line at the top level count as one function.
            if let Some((line, site)) = stack.first_mut().and_then(|it| Some((self.sources.top_level_line(*it)?, it))) {
                *site = *lines.entry(line).or_insert(*site);
            }
            *paths.entry(self.path(&stack)).or_default() += time;
        }
        let total = paths.values().fold(0.0, |sum, time| sum + time);
        let least = (total * SMALLEST_SHARE).max(SHORTEST_TIME);
        let (mut own, unowned): (Paths, Paths) = paths.into_iter().partition(|(path, _)| !path.own.is_empty());
        let mut functions = Vec::new();
        while functions.len() < FUNCTIONS_NAMED
            && let Some(site) = most_telling(&own)
        {
            let (through, rest): (Paths, Paths) = own.into_iter().partition(|(path, _)| path.own.contains(&site));
            own = rest;
            if through.values().sum::<f64>() < least {
                break;
            }
            functions.push(self.hot_function(site, &through, least));
        }
        let unowned = unowned.iter().filter_map(|(path, time)| Some((path.library?, *time)));
        let libraries = self.shares(unowned, least);
        let is_unexplained = thread == self.period.main_thread && functions.is_empty() && !libraries.is_empty();
        let rendered = is_unexplained.then(|| self.most_rendered(spans)).flatten();
        Work { script_ms: total / 1e3, functions, libraries, rendered }
    }

    fn path(&self, stack: &[Site]) -> Path {
        let mut own = Vec::new();
        for &site in stack {
            if self.sources.is_own(site) && !own.contains(&site) {
                own.push(site);
            }
        }
        let nearest = stack.iter().position(|site| own.first() == Some(site));
        Path { own, library: nearest.map_or(Some(0), |at| at.checked_sub(1)).and_then(|at| stack.get(at).copied()) }
    }

    fn hot_function(&self, site: Site, paths: &Paths, least: Micros) -> HotFunction {
        let callee = |path: &Path| {
            let depth = path.own.iter().position(|&own| own == site)?;
            depth.checked_sub(1).map_or(path.library, |below| Some(path.own[below]))
        };
        // A caller is named only if most of the time came through it. A helper that many call has none.
        let total = paths.values().sum::<f64>();
        let through = |caller: &Site| paths.iter().filter(|it| it.0.own.contains(caller)).map(|it| it.1).sum::<f64>();
        let heaviest = paths.iter().max_by(|a, b| a.1.total_cmp(b.1)).map_or(&[][..], |(path, _)| &path.own);
        let callers = heaviest.iter().skip_while(|&&own| own != site).skip(1);
        let callers = callers.filter(|caller| through(caller) >= total * CALLER_SHARE).take(CALLERS_NAMED);
        HotFunction {
            code: self.sources.function(site),
            ms: total / 1e3,
            callers: callers.map(|&caller| self.sources.function(caller)).collect(),
            callees: self.shares(paths.iter().filter_map(|(path, time)| Some((callee(path)?, *time))), least),
        }
    }

    /// The app's functions one by one, and the others by package.
    fn shares(&self, times: impl Iterator<Item = (Site, Micros)>, least: Micros) -> Vec<Share> {
        let mut groups: BTreeMap<_, BTreeMap<Site, Micros>> = BTreeMap::new();
        for (site, time) in sum_by_key(times) {
            groups.entry(self.sources.package(site).ok_or(site)).or_default().insert(site, time);
        }
        let mut shares: Vec<(Site, Micros)> = (groups.into_values())
            .filter_map(|group| Some((heaviest(&group)?.0, group.values().sum())))
            .filter(|(_, time)| *time >= least)
            .collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = |(site, time): (Site, Micros)| Share { code: self.sources.function(site), ms: time / 1e3 };
        shares.into_iter().take(SHARES_NAMED).map(named).collect()
    }
}

/// The function that is most often the app's nearest frame or, where the time is spread, the deepest that has half.
fn most_telling(paths: &Paths) -> Option<Site> {
    let total: f64 = paths.values().sum();
    let nearest = heaviest(&sum_by_key(paths.iter().filter_map(|(path, time)| Some((*path.own.first()?, *time)))))?;
    if nearest.1 >= total * TELLING_SHARE {
        return Some(nearest.0);
    }
    let inclusive = sum_by_key(paths.iter().flat_map(|(path, time)| path.own.iter().map(|&site| (site, *time))));
    let (top, most) = heaviest(&inclusive)?;
    let through_top = paths.keys().filter(|path| path.own.contains(&top));
    let deepest = through_top
        .filter_map(|path| path.own.iter().rev().enumerate().rfind(|(_, site)| inclusive[site] >= most / 2.0));
    deepest.max_by_key(|(depth, _)| *depth).map(|(_, site)| *site)
}

pub fn sum_by_key<K: Ord>(times: impl IntoIterator<Item = (K, f64)>) -> BTreeMap<K, f64> {
    let mut sums = BTreeMap::new();
    times.into_iter().for_each(|(key, time)| *sums.entry(key).or_default() += time);
    sums
}

pub fn heaviest<K: Clone>(sums: &BTreeMap<K, f64>) -> Option<(K, f64)> {
    sums.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(key, sum)| (key.clone(), *sum))
}

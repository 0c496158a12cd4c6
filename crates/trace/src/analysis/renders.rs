//! Which components rendered, how often and why.

use std::collections::{BTreeMap, HashMap, HashSet};

use tabscope_model::{Reason, Reveal, Untrusted};

use super::Scope;
use super::work::sum_by_key;
use crate::event::Span;
use crate::recording::renders::{Cause, Render};
use crate::recording::tables::{Site, Text, Timed, Timeline};
use crate::{Code, Rendered};

pub struct Component {
    pub name: Untrusted,
    /// Its function under its name, where the trace knows it.
    pub code: Option<Code>,
    pub count: u64,
    /// In its function and what that calls, which is without its children.
    pub ms: f64,
    /// With the renders that each accounts for, the most first.
    pub causes: Vec<(Cause, u64)>,
}

impl<'a> Scope<'a> {
    /// Those that rendered during `spans`. `None` if nothing reported on renders.
    pub fn components(&self, spans: &[Span]) -> Option<Vec<Component>> {
        let (renders, thread) = (&self.recording.renders, self.period.main_thread);
        let mut starts = renders.counter_starts.between(self.period.document_since, self.period.to).iter();
        let counted_since = starts.find(|start| start.thread == thread).map(|start| start.ts);
        // The counter knows more than React's own log, which has the same renders.
        let during = |timeline: &'a Timeline<Render>| spans.iter().flat_map(|&(from, to)| timeline.between(from, to));
        let logged = during(&renders.logged).filter(|it| counted_since.is_none_or(|since| it.ts < since));
        let all: Vec<&Timed<Render>> =
            logged.chain(during(&renders.counted)).filter(|it| it.thread == thread).collect();
        if all.is_empty() {
            return counted_since.map(|_| Vec::new());
        }
        let times = sum_by_key(self.stacks(thread, spans).flat_map(|(mut stack, time)| {
            stack.sort_unstable();
            stack.dedup();
            stack.into_iter().map(move |site| (site, time))
        }));
        let by_id = &renders.sites;
        let by_name = self.sites_by_name(times.keys().chain(by_id.values()).copied());
        let updated: HashSet<Text> = self.within(&renders.updates).iter().map(|update| update.value).collect();

        let mut counts: BTreeMap<_, BTreeMap<Cause, u64>> = BTreeMap::new();
        for render in all {
            let site = render.id.map_or_else(|| by_name.get(&render.name), |id| by_id.get(&id)).copied();
            let is_updated =
                render.id.is_none() && render.cause.why == Reason::Unknown && updated.contains(&render.name);
            let cause =
                if is_updated { Cause { why: Reason::State, ..Cause::default() } } else { render.cause.clone() };
            *counts.entry((site, render.name)).or_default().entry(cause).or_default() += u64::from(render.count);
        }
        let component = |((site, name), causes): ((Option<Site>, Text), BTreeMap<Cause, u64>)| {
            let mut causes: Vec<_> = causes.into_iter().collect();
            causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            let code = site.map(|site| self.sources.function(site));
            // A name that is its function's may be minified. Any other was given to it, as a Vue component's is.
            let is_functions = site.is_some_and(|site| site.function == name) || self.text(name) == "Anonymous";
            let original = code
                .as_ref()
                .map(|code| &code.function)
                .filter(|it| is_functions && !matches!(&*it.reveal(), "" | "setup" | "render"));
            let name = original.cloned().unwrap_or_else(|| self.text(name).into());
            Component {
                code: code.map(|code| Code { function: name.clone(), ..code }),
                name,
                count: causes.iter().map(|(_, count)| count).sum(),
                ms: site.and_then(|site| times.get(&site)).map_or(0.0, |time| time / 1e3),
                causes,
            }
        };
        Some(counts.into_iter().map(component).collect())
    }

    /// The app's component that rendered most often during `spans`.
    pub(super) fn most_rendered(&self, spans: &[Span]) -> Option<Rendered> {
        let own = self
            .components(spans)?
            .into_iter()
            .filter(|it| it.code.as_ref().is_some_and(|code| code.package.is_none()));
        let most = own.max_by(|a, b| a.count.cmp(&b.count).then(a.ms.total_cmp(&b.ms)))?;
        Some(Rendered { code: most.code?, count: most.count })
    }

    /// Leaves out a name that several of the app's functions have.
    fn sites_by_name(&self, sites: impl Iterator<Item = Site>) -> HashMap<Text, Site> {
        let mut namesakes: HashMap<Text, Vec<Site>> = HashMap::new();
        sites
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(|site| namesakes.entry(site.function).or_default().push(site));
        let sole = |(name, mut sites): (Text, Vec<Site>)| {
            if sites.len() > 1 {
                sites.retain(|&site| self.sources.is_own(site));
            }
            if let [site] = sites[..] { Some((name, site)) } else { None }
        };
        namesakes.into_iter().filter_map(sole).collect()
    }
}

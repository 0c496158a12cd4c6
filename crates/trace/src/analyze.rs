//! Splits a recording at its navigations, measures each part and assembles the report.

use std::sync::Arc;

use crate::analysis::periods::Period;
use crate::analysis::sources::Sources;
use crate::analysis::{Scope, periods};
use crate::cpu_profile::Functions;
use crate::event::Micros;
use crate::measure::run_of;
use crate::recording::Recording;
use crate::recording::network::Request;
use crate::{CpuProfile, Error, InsightSet, Metrics, Report, Start, Totals, baseline, cpu_profile, insights};

/// A shorter stretch before the first navigation is left out if nothing happened in it.
const TRIVIAL_PERIOD: Micros = 5e6;
/// A stretch this short is only the old page waiting to be reloaded.
const LEAD_IN: Micros = 5e5;

impl Recording {
    pub fn analyze(&self) -> Result<Report, Error> {
        let (frames, periods) = match periods::Frames::of(self) {
            Some(frames) => {
                let periods = periods::split(self, &frames);
                (frames, periods)
            }
            None => (periods::Frames::default(), vec![Period::of_samples(self).ok_or(Error::NoPage)?]),
        };
        let sources = Sources::new(self);
        let functions = Arc::new(cpu_profile::functions(self, &sources));
        let is_reloaded = self.metadata.starts_with_reload && periods.iter().any(|it| it.start == Start::Load);
        let mut sets = Vec::new();
        for period in periods.iter().filter(|period| !is_reloaded || period.start != Start::TraceStart) {
            let scope = Scope::new(self, &sources, &frames, period);
            let id = if matches!(period.start, Start::TraceStart | Start::NoPage) {
                "NO_NAVIGATION".into()
            } else {
                format!("NAVIGATION_{}", sets.len())
            };
            let set = measure(&scope, id, &functions);
            if periods.len() == 1 || !is_trivial(&set) {
                sets.push(set);
            }
        }
        let script_work = baseline::add_runs(self.metadata.baseline.as_deref(), &mut sets)?;
        let (first, last) = (sets.first().ok_or(Error::NoPage)?, sets.last().ok_or(Error::NoPage)?);
        Ok(Report {
            url: sets
                .iter()
                .find(|set| set.start == Start::Load && set.url != "about:blank")
                .unwrap_or(first)
                .url
                .clone(),
            bounds: (periods.first().map_or(first.bounds.0, |period| period.from), last.bounds.1),
            cpu_throttling: self.metadata.cpu_throttling,
            network_throttling: self.metadata.network_throttling.clone(),
            emulated_viewport: self.metadata.emulated_viewport.clone(),
            cache_ignored: self.metadata.cache_ignored,
            data_lost: self.metadata.data_loss_occurred,
            script_work,
            sets,
        })
    }
}

fn measure(scope: &Scope<'_>, id: String, functions: &Arc<Functions>) -> InsightSet {
    let paints = scope.paints();
    let interactions = scope.interactions();
    let metrics = Metrics {
        lcp: scope.lcp(&paints),
        inp: interactions.iter().max_by(|a, b| a.dur.total_cmp(&b.dur)).map(|slowest| scope.explain(slowest)),
        cls: scope.cls(),
        fcp_ms: paints.contentful.map(|ts| scope.since_start(ts)),
        ttfb_ms: scope.document.and_then(|document| scope.first_byte(document)).map(|ts| scope.since_start(ts)),
        tbt_ms: scope.blocking_time(&paints),
    };
    let (long_tasks, long_task_count) = scope.long_tasks(&interactions);
    let loading = |request: &&&Request| {
        request.sent.resource_type == "Image" && request.finish.is_none_or(|finish| finish > scope.period.to)
    };
    let profile = CpuProfile::new(scope, functions);
    let (other_threads, components, frames) =
        (scope.other_threads(), scope.components(&[scope.span()]), scope.frames());
    let context = insights::Context {
        scope,
        paints: &paints,
        metrics: &metrics,
        profile: &profile,
        components: components.as_deref(),
        frames: &frames,
    };
    let is_sampled = scope.recording.samples.threads().contains_key(&scope.period.main_thread);
    let (cpu_ms, contention) = scope.cpu_use();
    let totals = Totals {
        script_ms: is_sampled.then(|| scope.script_time(scope.period.main_thread, &[scope.span()]) / 1e3),
        dropped_frames: frames.dropped,
        renders: components.as_ref().map(|all| all.iter().map(|component| component.count).sum()),
        requests: scope.requests.len(),
        transferred_bytes: (scope.requests.iter().all(|request| request.transferred > 0.0 && !request.was_spared()))
            .then(|| scope.requests.iter().fold(0.0, |sum, request| sum + request.transferred)),
        script_bytes: insights::script_bytes(&context),
        cpu_ms,
        contention,
    };
    let mut set = InsightSet {
        id,
        url: scope.url().into(),
        start: scope.period.start,
        loader_id: Some(scope.period.loader_id.clone()).filter(|id| !id.is_empty()),
        bounds: (scope.period.from, scope.period.to),
        insights: insights::all(&context),
        other_threads,
        unmapped_scripts: insights::unmapped_scripts(&context),
        totals,
        profile,
        runs: Vec::new(),
        metrics,
        long_tasks,
        long_task_count,
        unfinished_images: scope.requests.iter().filter(loading).map(|request| request.url().into()).collect(),
    };
    set.runs = vec![run_of(&set)];
    set
}

fn is_trivial(set: &InsightSet) -> bool {
    let uneventful = set.found().next().is_none() && set.other_threads.is_empty();
    let brief = set.bounds.1 - set.bounds.0 < TRIVIAL_PERIOD;
    let lead_in = set.bounds.1 - set.bounds.0 < LEAD_IN && set.metrics.inp.is_none();
    set.start == Start::TraceStart
        && (lead_in || uneventful && set.long_task_count == 0 && (brief || set.url == "about:blank"))
}

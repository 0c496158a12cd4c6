//! Computes the insights, each by one function.

mod assets;
mod chains;
mod context;
mod delay;
mod document;
mod duplicates;
mod rendering;
mod renders;
mod savings;
mod scripts;
mod smoothness;
mod unused;
mod vitals;

use crate::insight::{Insight, Outcome};
use crate::{InsightName, Question, Start};
pub(crate) use context::Context;
pub(crate) use scripts::{script_bytes, unmapped_scripts};

const CAUSES_WITHOUT_PAGE: usize = 4;

fn compute(name: InsightName, context: &Context<'_>) -> Outcome {
    match name {
        InsightName::INPBreakdown => vitals::inp(context),
        InsightName::LCPBreakdown => vitals::lcp(context),
        InsightName::LCPDiscovery => vitals::lcp_discovery(context),
        InsightName::CLSCulprits => vitals::cls(context),
        InsightName::RenderBlocking => chains::render_blocking(context),
        InsightName::NetworkDependencyTree => chains::dependency_tree(context),
        InsightName::ImageDelivery => assets::images(context),
        InsightName::DocumentLatency => document::latency(context),
        InsightName::FontDisplay => assets::fonts(context),
        InsightName::Viewport => document::viewport(context),
        InsightName::DOMSize => rendering::dom_size(context),
        InsightName::ThirdParties => scripts::third_parties(context),
        InsightName::DuplicatedJavaScript => duplicates::duplicated(context),
        InsightName::SlowCSSSelector => rendering::selectors(context),
        InsightName::ForcedReflow => rendering::forced_reflow(context),
        InsightName::Cache => assets::cache(context),
        InsightName::CharacterSet => document::character_set(context),
        InsightName::ModernHTTP => assets::modern_http(context),
        InsightName::LegacyJavaScript => scripts::legacy(context),
        InsightName::Smoothness => smoothness::dropped_frames(context),
        InsightName::Renders => renders::renders(context),
        InsightName::UnusedCode => unused::unused_code(context),
        InsightName::CpuProfile => cpu_profile(context),
    }
}

fn cpu_profile(context: &Context<'_>) -> Outcome {
    let (scope, mut outcome) = (context.scope, context.profile.outcome(&Question::default()));
    // Where there is no page, the summary has nothing else to show.
    if scope.period.start == Start::NoPage {
        let mut works: Vec<_> = scope.sampled_threads().into_iter().map(|it| scope.work(it, &[scope.span()])).collect();
        works.sort_by(|a, b| b.script_ms.total_cmp(&a.script_ms));
        let causes = works.iter().flat_map(|work| work.each_brief()).map(|finding| finding.key(true));
        outcome.findings.splice(..0, causes.take(CAUSES_WITHOUT_PAGE));
    }
    outcome
}

pub(crate) fn all(context: &Context<'_>) -> Vec<Insight> {
    let outcome = |name: InsightName| match context.scope.period.start {
        Start::NoPage if name != InsightName::CpuProfile => {
            Outcome::unmeasured("The file has CPU samples and no page.")
        }
        _ => compute(name, context),
    };
    let mut insights: Vec<_> = InsightName::ALL.iter().map(|&name| outcome(name).into_insight(name)).collect();
    insights.sort_by(|a, b| a.state.cmp(&b.state).then(b.impact.total_cmp(&a.impact)));
    insights
}

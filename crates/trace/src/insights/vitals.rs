//! The insights that explain LCP, INP and CLS themselves.

use super::context::Context;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::{Finding, Metric, Part, Shift, Start, format_ms};

const TEXT_ADVICE: &str = "Shorten what comes before the text: send it in the HTML, ask for its scripts and data at once \
    and not one after another, and paint it before the heavy work.";

fn rated(metric: Metric, value: f64, detail: &str, findings: Vec<Finding>) -> Outcome {
    // CLS alone is no longer good at exactly its limit.
    let fails = value > metric.good() || (metric == Metric::Cls && value == metric.good());
    let headline = format!("{} is {}{detail}.", metric.name(), metric.format(value));
    Outcome::new(if fails { State::Failed } else { State::Informative }, headline, findings)
        .weighing(value / metric.good())
}

/// The phases as findings, and the words that name the largest.
fn phases(phases: &[(&str, f64)], total: f64) -> (Vec<Finding>, String) {
    let share = |ms: f64| 100.0 * ms / total.max(f64::EPSILON);
    let largest = phases.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    (
        phases.iter().map(|&(name, ms)| finding![format!("{name}: {} ({:.0}%)", format_ms(ms), share(ms))]).collect(),
        largest.map_or_else(String::new, |&(name, ms)| format!("; largest phase: {name} ({:.0}%)", share(ms))),
    )
}

pub fn lcp(context: &Context<'_>) -> Outcome {
    let Some(lcp) = &context.metrics.lcp else {
        return match context.scope.period.start {
            Start::TraceStart => Outcome::needs_load(),
            _ => Outcome::unmeasured("No text or image was painted while the trace ran."),
        };
    };
    let (mut findings, detail) =
        phases(&lcp.phases.iter().flat_map(|phases| phases.named()).collect::<Vec<_>>(), lcp.ms);
    if let Some(element) = &lcp.element {
        findings.insert(
            0,
            finding!["The largest paint is ", element.clone()].and(", image ", lcp.image_url.clone().map(Part::Url)),
        );
    }
    findings.extend(super::delay::findings(context, lcp.ms));
    let advice = context.paints.image.is_none().then_some(TEXT_ADVICE);
    Outcome { advice, ..rated(Metric::Lcp, lcp.ms, &detail, findings) }
}

pub fn inp(context: &Context<'_>) -> Outcome {
    let Some(inp) = &context.metrics.inp else {
        return Outcome::unmeasured(
            "Nothing was clicked or typed; record with autoStop false and interact before stopping.",
        );
    };
    let named = [
        ("Input delay", inp.input_delay_ms),
        ("Processing", inp.processing_ms),
        ("Presentation delay", inp.presentation_delay_ms),
    ];
    let (phase_findings, detail) = phases(&named, inp.ms);
    let target = finding![Part::Quoted(inp.event.clone())].and(" on ", inp.element.clone()).then(inp.work.brief(": "));
    let layout = format!("; {} in style and layout", format_ms(inp.layout_ms));
    let target = target.and("", (inp.layout_ms >= inp.ms / 4.0).then_some(layout));
    let functions = inp.work.details(1);
    rated(Metric::Inp, inp.ms, &detail, [target].into_iter().chain(functions).chain(phase_findings).collect())
}

pub fn cls(context: &Context<'_>) -> Outcome {
    let cls = &context.metrics.cls;
    if cls.shifts.is_empty() {
        return Outcome::passed("Nothing shifted.");
    }
    let detail = format!(", from {}", count(cls.shift_count, "shift"));
    rated(Metric::Cls, cls.score, &detail, cls.shifts.iter().flat_map(Shift::describe).collect())
}

pub fn lcp_discovery(context: &Context<'_>) -> Outcome {
    let (Some(document), Some(largest)) = (context.scope.document, context.paints.largest) else {
        return Outcome::unmeasured("This needs a page load that paints something; record one with reload.");
    };
    let Some(image) = context.paints.image else { return Outcome::passed("The largest paint needs no request.") };
    let preloaded = image.sent.is_link_preload;
    let in_html = image.sent.initiator.as_ref().is_some_and(|by| by.kind == "parser" && by.url == document.url());
    let (found_late, lazy) = (!preloaded && !in_html, !preloaded && largest.loading_attr == "lazy");
    let faults: Vec<_> = [
        (found_late, "is neither in the HTML nor preloaded"),
        (lazy, "is lazy-loaded"),
        (image.sent.fetch_priority_hint != "high", "lacks fetchpriority=\"high\""),
    ]
    .into_iter()
    .filter_map(|(applies, fault)| applies.then_some(fault))
    .collect();
    if faults.is_empty() {
        return Outcome::passed("The LCP image is found early and fetched at high priority.");
    }
    let lcp = context.metrics.lcp.as_ref();
    let delay_ms = lcp.and_then(|lcp| lcp.phases?.load_delay_ms).unwrap_or(0.0).max(0.0);
    let finding = finding![image, format!(" was requested {} after the HTML's first byte", format_ms(delay_ms))]
        .and(", for ", lcp.and_then(|lcp| lcp.element.clone()));
    Outcome::new(State::Failed, format!("The LCP image {}.", faults.join(", and ")), vec![finding])
        .saving(context.savings_from_time([(image, if found_late || lazy { delay_ms } else { 0.0 })]))
}

//! The cost of style and layout.

use std::collections::BTreeMap;

use super::context::Context;
use crate::event::Micros;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::{Metric, Part, format_ms};

const SLOW_UPDATE: Micros = 40_000.0;
const MANY_LAYOUT_OBJECTS: u32 = 100;
const MANY_RESTYLED_ELEMENTS: u32 = 300;
const SLOW_SELECTOR: Micros = 500.0;
const UPDATES_LISTED: usize = 5;
const SELECTORS_LISTED: usize = 10;

pub fn forced_reflow(context: &Context<'_>) -> Outcome {
    let reflows = context.scope.forced_reflows();
    if reflows.is_empty() {
        return Outcome::passed("No task spent 30 ms on style and layout that a script forced.");
    }
    let total_ms: f64 = reflows.iter().map(|reflow| reflow.ms).sum();
    let findings = reflows.into_iter().map(|reflow| {
        let cost = format!("{} in {} forced by ", format_ms(reflow.ms), count(reflow.count, "update"));
        finding![cost, reflow.code.map_or_else(|| "a script that the trace does not name".into(), Part::Code)]
            .and(", under ", reflow.caller)
            .and(", after a change to ", reflow.dirtied)
    });
    Outcome::new(
        State::Failed,
        format!("Scripts forced {} of style and layout.", format_ms(total_ms)),
        findings.collect(),
    )
    // The browser would have had to do part of this work anyway.
    .weighing(total_ms / Metric::Tbt.good() / 2.0)
}

pub fn dom_size(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    let mut slow: Vec<_> = (scope.within(&scope.recording.activity.reflows).iter())
        .filter(|update| update.thread == scope.period.main_thread && update.dur >= SLOW_UPDATE)
        .filter(|update| update.size > if update.is_layout { MANY_LAYOUT_OBJECTS } else { MANY_RESTYLED_ELEMENTS })
        .filter(|update| !scope.is_tooling(update))
        .collect();
    slow.sort_by(|a, b| b.dur.total_cmp(&a.dur));

    let mut findings = Vec::new();
    let stats = scope.within(&scope.recording.page.dom_stats).iter().filter(|stats| stats.frame == scope.main_frame);
    if let Some(stats) = stats.max_by_key(|stats| stats.total_elements) {
        let mut finding = finding![format!("The page has {}", count(stats.total_elements as usize, "element"))];
        for (extreme, words) in [(&stats.max_children, "children in"), (&stats.max_depth, "levels down to")] {
            let Some(extreme) = extreme else { continue };
            let element = scope.element(stats.thread, &stats.frame, extreme.node_id);
            let named =
                element.map(|element| crate::Element { label: Some(extreme.node_name.as_str().into()), ..element });
            finding = finding.and(&format!(", {} {words} ", extreme.count), named);
        }
        findings.push(finding);
    }
    let Some(slowest) = slow.first() else {
        return Outcome::new(State::Passed, "No large style or layout update took 40 ms.", findings);
    };
    findings.extend(slow.iter().take(UPDATES_LISTED).map(|update| {
        let (work, things) = if update.is_layout { ("Laying out", "boxes") } else { ("Restyling", "elements") };
        finding![format!(
            "{work} {} {things} took {} at {}",
            update.size,
            format_ms(update.dur / 1e3),
            format_ms(scope.since_start(update.ts))
        )]
    }));
    let headline =
        format!("{} took up to {}.", count(slow.len(), "large style or layout update"), format_ms(slowest.dur / 1e3));
    Outcome::new(State::Informative, headline, findings).weighing(slowest.dur / 1e3 / Metric::Inp.good())
}

pub fn selectors(context: &Context<'_>) -> Outcome {
    let scope = context.scope;
    if scope.recording.activity.selectors.is_empty() {
        return Outcome::unmeasured("The trace has no selector statistics; record with selectorStats.");
    }
    let mut totals: BTreeMap<_, [f64; 3]> = BTreeMap::new();
    let recalculations = scope.within(&scope.recording.activity.selectors).iter();
    for cost in recalculations.filter(|stats| stats.thread == scope.period.main_thread).flat_map(|stats| &stats.value) {
        let total = totals.entry(cost.selector).or_default();
        *total = [
            total[0] + f64::from(cost.elapsed),
            total[1] + f64::from(cost.attempts),
            total[2] + f64::from(cost.matches),
        ];
    }
    let total_ms = totals.values().map(|[elapsed, ..]| elapsed).sum::<f64>() / 1e3;
    let mut slow: Vec<_> = totals.into_iter().filter(|(_, [elapsed, ..])| *elapsed >= SLOW_SELECTOR).collect();
    if slow.is_empty() {
        return Outcome::passed("No selector took half a millisecond to match.");
    }
    slow.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
    let findings = slow.into_iter().take(SELECTORS_LISTED).map(|(selector, [elapsed, attempts, matches])| {
        let cost = format!(" took {} for {matches} matches in {attempts} attempts", format_ms(elapsed / 1e3));
        finding![Part::Quoted(scope.text(selector).into()), cost]
    });
    Outcome::new(State::Informative, format!("Matching selectors took {}.", format_ms(total_ms)), findings.collect())
        .weighing(total_ms / Metric::Inp.good())
}

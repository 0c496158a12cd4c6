//! The components that rendered, the app's first, with the prop or state that made each do so.

use tabscope_model::Reason;

use super::context::Context;
use crate::analysis::renders::Component;
use crate::finding::finding;
use crate::format::count;
use crate::insight::{Outcome, State};
use crate::recording::renders::{Cause, Novelty};
use crate::{Finding, Part, format_ms};

/// One of the app's components fails with this many renders in which no value had changed.
const MANY_NEEDLESS: u64 = 100;
const CAUSES_LISTED: usize = 3;
const LIBRARY_COMPONENTS_LISTED: usize = 10;

fn is_own(component: &Component) -> bool {
    component.code.as_ref().is_none_or(|code| code.package.is_none())
}

fn needless(component: &Component) -> u64 {
    let is_needless = |Cause { why, changes, .. }: &Cause| match why {
        Reason::Parent => true,
        Reason::Props => !changes.is_empty() && changes.iter().all(|(_, novelty)| *novelty != Novelty::Value),
        _ => false,
    };
    component.causes.iter().filter(|(cause, _)| is_needless(cause)).map(|(_, count)| count).sum()
}

pub fn renders(context: &Context<'_>) -> Outcome {
    let Some(components) = context.components else {
        return Outcome::unmeasured(
            "Renders of React and Vue are counted while you act on a loaded page: record with steps, or with autoStop false.",
        );
    };
    if components.is_empty() {
        return Outcome::passed("No component rendered while they were counted.");
    }
    let mut ranked: Vec<_> = components.iter().collect();
    let rank = |it: &Component| (Some(needless(it)).filter(|&count| count >= MANY_NEEDLESS), it.count);
    ranked.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.ms.total_cmp(&a.ms)));
    let (own, libraries): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|component| is_own(component));
    let most_needless = own.first().map_or(0, |component| needless(component));
    // The component whose state began it all is half of the cause.
    let has_state =
        |it: &&Component| it.causes.iter().any(|(cause, _)| matches!(cause.why, Reason::State | Reason::Store));
    let origin = if most_needless >= MANY_NEEDLESS { own.iter().position(has_state) } else { None };
    let mut findings = Vec::new();
    for (rank, component) in own.iter().chain(libraries.iter().take(LIBRARY_COMPONENTS_LISTED)).enumerate() {
        findings.push(describe(context, component).key(Some(rank) == origin));
        let others = component.causes.iter().take(CAUSES_LISTED).skip(1);
        findings.extend(
            others
                .map(|(cause, times)| finding![count(*times as usize, "time")].then(reason(context, cause)).nested(1)),
        );
    }
    let total = |components: &[&Component]| components.iter().map(|it| it.count).sum::<u64>() as usize;
    let mut headline = format!("The app's components rendered {}", count(total(&own), "time"));
    if !libraries.is_empty() {
        headline += &format!(", and those of libraries {}", count(total(&libraries), "time"));
    }
    let state = if most_needless >= MANY_NEEDLESS { State::Failed } else { State::Informative };
    Outcome::new(state, headline + ".", findings)
        .weighing((most_needless as f64 / MANY_NEEDLESS as f64 / 10.0).min(1.0))
}

fn describe(context: &Context<'_>, component: &Component) -> Finding {
    let Component { name, code, count: times, ms, causes } = component;
    let subject = code.clone().map_or_else(|| Part::Name(name.clone()), Part::Code);
    let mut finding = finding![subject, format!(" rendered {}", count(*times as usize, "time"))]
        .and(" in ", (*ms >= 1.0).then(|| format_ms(*ms)));
    if let Some((cause, share)) = causes.first().filter(|(cause, _)| cause.why != Reason::Unknown) {
        finding = finding.and(", ", (share != times).then(|| format!("{share} of them"))).then(reason(context, cause));
    }
    finding
}

fn reason(context: &Context<'_>, Cause { why, changes, stack }: &Cause) -> Finding {
    let words = match why {
        Reason::State => " because its state changed",
        Reason::Store => " because a store changed",
        Reason::Context => " because a context changed",
        Reason::Props => " because of its props",
        Reason::Parent => " with its parent, though no prop had a new value",
        Reason::Mounted => " on being mounted",
        Reason::Remounted => " on being mounted anew",
        Reason::Unknown => " for a reason that the trace does not give",
    };
    let named =
        changes.iter().map(|&(name, novelty)| (context.scope.text(name), novelty)).filter(|it| !it.0.is_empty());
    let describe = |(name, novelty): (&str, Novelty)| match novelty {
        Novelty::Value => finding![Part::Name(name.into())],
        Novelty::Function => finding![Part::Name(name.into()), " is a new function"],
        Novelty::Identity => finding![Part::Name(name.into()), " is a new but equal object"],
    };
    finding![words].listing(": ", named.map(describe)).and(", given in ", context.scope.sources.own_statement(stack))
}

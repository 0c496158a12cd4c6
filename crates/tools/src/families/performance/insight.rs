//! Picks one insight of a report, or puts a question to its CPU samples.

use tabscope_trace::{InsightName, InsightSet, Question, Report};

use super::names::Names;
use super::summary::InsightDetail;
use crate::prelude::*;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum GroupBy {
    Function,
    File,
    Package,
}

/// The arguments of `CpuProfile`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProfileArguments {
    /// For CpuProfile, as are query, fromMs, toMs
    group_by: Option<GroupBy>,
    query: Option<String>,
    from_ms: Option<f64>,
    to_ms: Option<f64>,
}

impl ProfileArguments {
    pub fn is_given(&self) -> bool {
        self.group_by.is_some() || self.query.is_some() || self.from_ms.is_some() || self.to_ms.is_some()
    }
}

pub async fn add(
    cx: &Cx,
    report: &Report,
    names: &Names<'_>,
    set: Option<&str>,
    name: &str,
    profile: &ProfileArguments,
) -> Result {
    let known = InsightName::find(name).ok_or_else(|| {
        let all: Vec<_> = InsightName::ALL.iter().map(|name| name.as_str()).collect();
        Failure::new(format!("No Insight with the name {} found.", clip(name, 80)))
            .next(format!("Use one of {}.", all.join(", ")))
    })?;
    let sets = match set {
        Some(id) => vec![find_set(report, id)?],
        None => report.sets.iter().collect(),
    };
    if known == InsightName::CpuProfile {
        let script_ms = |set: &&InsightSet| {
            set.other_threads.iter().map(|it| it.work.script_ms).chain(set.totals.script_ms).sum::<f64>()
        };
        let busiest = sets.into_iter().max_by(|a, b| script_ms(a).total_cmp(&script_ms(b)));
        let Some(set) = busiest else { return Ok(()) };
        return ask(cx, report, names, set, profile).await;
    }
    if profile.is_given() {
        return Err(Failure::new(format!("{} takes no groupBy, query, fromMs or toMs.", known.as_str()))
            .next("Leave them out, or ask for CpuProfile."));
    }
    // Without a set, the one in which this insight has the most to say.
    let insights = sets.into_iter().filter_map(|set| Some((set, set.insight(known)?)));
    let worst = insights.min_by(|(_, a), (_, b)| a.state.cmp(&b.state).then(b.impact.total_cmp(&a.impact)));
    worst.into_iter().for_each(|(set, insight)| cx.add(InsightDetail::new(report, set, insight, names)));
    Ok(())
}

async fn ask(cx: &Cx, report: &Report, names: &Names<'_>, set: &InsightSet, args: &ProfileArguments) -> Result {
    let ProfileArguments { group_by, ref query, from_ms, to_ms } = *args;
    if from_ms.zip(to_ms).is_some_and(|(from, to)| from >= to) {
        return Err(Failure::new("fromMs is not before toMs.").next("Both count from the start of the insight set."));
    }
    let group_by = match group_by {
        None | Some(GroupBy::Function) => tabscope_trace::GroupBy::Function,
        Some(GroupBy::File) => tabscope_trace::GroupBy::File,
        Some(GroupBy::Package) => tabscope_trace::GroupBy::Package,
    };
    let answering = cx.searching(query.as_deref().map(str::trim), |search| {
        let matches = search.map(|search| |text: &Untrusted| search.matches(text));
        let matches = matches.as_ref().map(|matches| matches as &dyn Fn(&Untrusted) -> bool);
        set.profile.answer(&Question { group_by, matches, from_ms, to_ms })
    });
    cx.add(InsightDetail::new(report, set, &answering.await, names));
    Ok(())
}

pub fn find_set<'a>(report: &'a Report, id: &str) -> Result<&'a InsightSet> {
    report.sets.iter().find(|set| set.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
        Failure::new(format!("The trace has no insight set {}.", clip(id, 80)))
            .next("It has these:")
            .details(report.sets.iter().take(50).map(|set| phrase!("{}: {}", &set.id, set.url.clip(200))))
    })
}

//! Which of the app's functions take more or less time in one profile than in another.

use std::collections::HashMap;

use tabscope_model::Reveal;

use crate::event::Micros;
use crate::finding::finding;
use crate::measure::SMALLEST_TIME;
use crate::{Code, Finding, InsightSet, format_ms};

const LISTED: usize = 3;
/// A minifier gives out such names anew in each build.
const MINIFIED_NAME_BYTES: usize = 2;

type Timed<'a> = (&'a Code, Micros);

/// The largest change first.
pub fn function_changes(before: &InsightSet, after: &InsightSet) -> Vec<Finding> {
    let mut by_name = HashMap::<_, [Vec<Timed<'_>>; 2]>::new();
    for (side, set) in [before, after].into_iter().enumerate() {
        for (code, time) in set.profile.app_times() {
            by_name.entry(&code.function).or_default()[side].push((code, time));
        }
    }
    by_name.retain(|name, _| name.reveal().len() > MINIFIED_NAME_BYTES);
    let size = |[was, is]: [Micros; 2]| (is - was).abs() / 1e3;
    let mut changed: Vec<_> =
        by_name.into_values().flat_map(pair_up).filter(|it| size(it.1) >= SMALLEST_TIME).collect();
    changed.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)).then(a.0.line.cmp(&b.0.line)));
    let describe = |(code, times): (&Code, [Micros; 2])| {
        let [was, is] = times.map(|time| if time > 0.0 { format_ms(time / 1e3) } else { "not sampled".into() });
        finding![code.clone(), format!(": {was} → {is}")]
    };
    changed.into_iter().take(LISTED).map(describe).collect()
}

/// Functions of one name go together by their order, since an edit moves lines and a build renames bundles. If the sides
/// have unlike numbers of them, only those that are in the same place do.
fn pair_up(mut sides: [Vec<Timed<'_>>; 2]) -> Vec<(&Code, [Micros; 2])> {
    sides
        .iter_mut()
        .for_each(|side| side.sort_by_key(|(code, _)| (code.url.reveal().to_string(), code.line, code.column)));
    let [before, after] = sides;
    match () {
        () if before.is_empty() => after.into_iter().map(|(code, time)| (code, [0.0, time])).collect(),
        () if after.is_empty() => before.into_iter().map(|(code, time)| (code, [time, 0.0])).collect(),
        () if before.len() == after.len() => before.iter().zip(after).map(|(was, is)| (is.0, [was.1, is.1])).collect(),
        () => {
            let earlier: HashMap<_, _> = before.into_iter().collect();
            after.into_iter().filter_map(|(code, time)| Some((code, [*earlier.get(code)?, time]))).collect()
        }
    }
}

//! Which of the app's functions take more or less time in one profile than in another.

use std::collections::HashMap;

use crate::compare::SMALLEST_TIME;
use crate::insights::finding::finding;
use crate::{Code, Finding, InsightSet, Report, format_ms};

const LISTED: usize = 3;

/// The largest change first. Each side is a set and the report that holds it.
pub fn function_changes(sides: [(&Report, &InsightSet); 2]) -> Vec<Finding> {
    let mut functions = HashMap::<_, (&Code, [f64; 2])>::new();
    for (side, (report, set)) in sides.into_iter().enumerate() {
        let origin = report.origin();
        for (code, time) in set.profile.app_times() {
            // An edit moves lines, and the site may have moved to another port.
            let function = functions.entry((&code.function, origin.file_of(code))).or_insert((code, [0.0; 2]));
            function.0 = code;
            function.1[side] += time / 1e3;
        }
    }
    let size = |[was, is]: [f64; 2]| (is - was).abs();
    let mut changed: Vec<_> = functions.into_values().filter(|(_, times)| size(*times) >= SMALLEST_TIME).collect();
    changed.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)).then(a.0.line.cmp(&b.0.line)));
    let describe = |(code, times): (&Code, [f64; 2])| {
        let [was, is] = times.map(|ms| if ms > 0.0 { format_ms(ms) } else { "not sampled".into() });
        finding![code.clone(), format!(": {was} → {is}")]
    };
    changed.into_iter().take(LISTED).map(describe).collect()
}

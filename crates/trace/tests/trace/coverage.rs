//! Unused code, from ranges as Chrome gives them.
#![allow(clippy::unwrap_used)]

use fastrand::Rng;
use serde_json::json;
use tabscope_trace::{Coverage, FileUsage, InsightName, Recording};

use crate::sample::*;

fn usage(text: &str, ranges: &[(u32, u32, bool)]) -> FileUsage {
    FileUsage::new(&BUNDLE.into(), &"app.js.map".into(), false, &text.into(), ranges)
}

/// Ranges that nest or lie apart within `from..to`, each before those within it.
fn nested(rng: &mut Rng, from: u32, to: u32, ranges: &mut Vec<(u32, u32, bool)>) {
    let mut at = from;
    while at + 1 < to && rng.u8(..4) > 0 {
        let start = rng.u32(at..to - 1);
        at = rng.u32(start + 1..=to - u32::from(start == from));
        ranges.push((start, at, rng.bool()));
        nested(rng, start, at, ranges);
    }
}

#[test]
fn the_innermost_range_tells_whether_a_place_was_used() {
    for seed in 0..300 {
        let (mut ranges, mut expected) = (Vec::new(), [false; 60]);
        nested(&mut Rng::with_seed(seed), 0, 60, &mut ranges);
        ranges.iter().for_each(|&(from, to, is_used)| expected[from as usize..to as usize].fill(is_used));
        Rng::with_seed(seed).shuffle(&mut ranges);
        let unused: Vec<(usize, usize)> =
            serde_json::from_value(json!(usage(&"x".repeat(60), &ranges))["unused"].take()).unwrap();
        let mut found = [true; 60];
        unused.into_iter().for_each(|(from, to)| found[from..to].fill(false));
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn unused_code_is_summed_by_package_and_original_file() {
    let text = vec!["é".repeat(999); 3].join("\n");
    let coverage = Coverage { files: vec![usage(&text, &[(0, 2999, true), (500, 2300, false)])], has_styles: true };
    let map = line_map(&["node_modules/@ui/kit/a.js", "node_modules/@ui/kit/b.js", "src/admin.js"]);
    let file = json!({"traceEvents": events(), "metadata": {"coverage": coverage, "sourceMaps": [{"url": BUNDLE, "sourceMap": map}]}});
    let report = Recording::from_json(file.to_string().as_bytes()).unwrap().analyze().unwrap();
    let parts =
        ["1.8 kB of 3.0 kB of JavaScript", "@ui/kit: 1.5 kB of 2.0 kB unused", "src/admin.js: 300 B of 999 B unused"];
    assert_has(&told(&report, InsightName::UnusedCode), &parts);
}

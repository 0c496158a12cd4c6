//! Sets our findings beside those of DevTools' engine on the file that we saved.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::*;

const OURS_ALONE: [&str; 3] = ["Renders", "Smoothness", "UnusedCode"];

/// The insights of one set that found something: `failed` or `informative`, by name.
pub type States = BTreeMap<String, String>;

pub fn states(reply: &Reply, set: &Value) -> States {
    let listed = reply.structured["traceInsights"].as_array().unwrap().iter().filter(|it| it["insightSetId"] == *set);
    listed.map(|it| (it["insightName"].as_str().unwrap().into(), it["state"].as_str().unwrap().into())).collect()
}

/// Asserts that every navigation has the same metrics and insights, and gives the insights of the first.
#[track_caller]
pub fn agrees(reply: &Reply, file: &Path) -> States {
    let output = Command::new("node").arg(npm_set("performance").join("oracle.mjs")).arg(file).output().unwrap();
    let theirs = Run::from(output).json();
    let ours = reply.structured["traceMetrics"].as_array().unwrap();
    // The engines differ in when they keep the stretch before the first navigation, which shifts the ids.
    let theirs: Vec<_> = theirs.as_array().unwrap().iter().filter(|set| set["id"] != "NO_NAVIGATION").collect();
    let ours: Vec<_> = ours.iter().filter(|set| set["insightSetId"] != "NO_NAVIGATION").collect();
    assert_eq!(ours.len(), theirs.len(), "{theirs:?}\n{}", reply.text);
    for (ours, theirs) in ours.iter().zip(theirs) {
        let context = format!("{ours}\n{theirs}\n{}", reply.text);
        assert_eq!(theirs["errors"], Value::Array(Vec::new()), "{context}");
        for (metric, tolerance) in [("LCP", 1.0), ("INP", 1.0), ("CLS", 0.001)] {
            let [ours, theirs] =
                [&ours[metric], &theirs[metric.to_lowercase()]].map(|value| value.as_f64().unwrap_or(-9.0));
            assert!((ours - theirs).abs() <= tolerance, "{metric}: {context}");
        }
        let found = theirs["states"].as_object().unwrap().iter().filter(|(_, state)| *state != "pass");
        let expected: States = found
            .map(|(name, state)| (name.clone(), if state == "fail" { "failed" } else { "informative" }.into()))
            .collect();
        let mut shared = states(reply, &ours["insightSetId"]);
        shared.retain(|name, _| !OURS_ALONE.contains(&name.as_str()));
        assert_eq!(shared, expected, "{context}");
    }
    states(reply, &ours[0]["insightSetId"])
}

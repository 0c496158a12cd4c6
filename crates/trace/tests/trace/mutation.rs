//! No file, however damaged, may cause a panic or a hang. `scripts/fuzz` makes a long run.
#![allow(clippy::unwrap_used)]

use std::io::Cursor;

use fastrand::Rng;
use serde_json::{Value, json};
use tabscope_trace::{Error, Metadata, Recording, compare, write_json};

use crate::{perfetto, sample};

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(300, |count| count.parse().unwrap())
}

/// Whether the trace could still be analysed.
fn exercise(recording: Result<Recording, Error>) -> bool {
    let Ok(report) = recording.and_then(|recording| recording.analyze()) else { return false };
    let comparison = compare(&[(&report.sets[0], report.sets.last().unwrap())]);
    serde_json::to_string(&(&report, comparison)).is_ok()
}

fn mutate_bytes(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rng.usize(1..4) {
        let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
        match rng.u8(..6) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, rng.u8(..)),
            2 => bytes[at] = bytes[from],
            3 => bytes[at] = 0xff,
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
    bytes
}

fn mutate_value(value: &mut Value, rng: &mut Rng) {
    let odd =
        [json!(0), json!(1), json!(-1), json!(1e308), json!(-1e308), json!(u32::MAX), json!(i64::MAX), json!(i64::MIN)];
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..8) > 0 => {
            let index = rng.usize(..items.len());
            if rng.u8(..8) == 0 {
                items.push(items[index].clone());
            }
            mutate_value(&mut items[index], rng);
        }
        Value::Object(entries) if !entries.is_empty() => {
            let index = rng.usize(..entries.len());
            mutate_value(entries.values_mut().nth(index).unwrap(), rng);
        }
        Value::Number(_) => *value = rng.choice(odd).unwrap(),
        Value::String(_) => {
            *value = json!(rng.choice([
                "",
                "MAIN",
                "LOAD",
                "é",
                "X",
                "B",
                "E",
                "data:",
                "g////////D",
                sample::PAGE,
                sample::BUNDLE
            ]));
        }
        _ => {}
    }
}

/// The sample, with a little of all else that analysis reads.
fn rich_trace() -> Value {
    use sample::{BUNDLE, event, instant, slice};
    let stack = json!([{"functionName": "n", "url": BUNDLE, "lineNumber": 1, "columnNumber": 15}]);
    let render =
        json!({"name": "n", "id": 0, "count": 200, "why": "props", "changes": [["a", "function"]], "stack": stack});
    let mut events = sample::events();
    events.extend(
        (0..12).map(|frame| event("DroppedFrame", "I", f64::from(3000 + 16 * frame), json!({"layerTreeId": 1}))),
    );
    events.extend([
        event("BeginFrame", "I", 2900.0, json!({"layerTreeId": 1})),
        event("BeginFrame", "I", 2916.0, json!({"layerTreeId": 1})),
        event("Animation", "b", 2900.0, json!({"data": {"nodeId": 5}})),
        event("Animation", "n", 2901.0, json!({"data": {"compositeFailed": 1, "unsupportedProperties": ["top"]}})),
        instant("CommitLoad", 31.0, json!({"frame": "MAIN"})),
        instant("TimerInstall", 100.0, json!({"timerId": 1, "timeout": 50, "stackTrace": stack})),
        slice("TimerFire", 150.0, 20.0, json!({"data": {"timerId": 1}})),
        slice("RunTask", 150.0, 20.0, json!({})),
        slice("EventDispatch", 3000.0, 300.0, json!({"data": {"type": "click"}})),
        instant("TracingSessionIdForWorker", 500.0, json!({"frame": "MAIN", "workerThreadId": 9})),
        instant("TimeStamp", 3200.0, json!({"message": format!("tabscope:renders{render}")})),
    ]);
    let mut trace = sample::file(&events);
    let run = |ms: u32| json!([{"start": "load", "values": {"LCP": ms, "TBT": ms}, "pace": 40, "contention": 1}]);
    let usage = json!({"url": BUNDLE, "mapUrl": "app.js.map", "lineLengths": [38], "unused": [[3, 9], [20, 30]]});
    trace["metadata"]["baseline"] = json!({"version": 1, "runs": ([300, 320, 340, 350, 400].map(run))});
    trace["metadata"]["coverage"] = json!({"files": [usage]});
    trace["metadata"]["components"] = json!([{"id": 0, "function": "n", "url": BUNDLE, "line": 0, "column": 10}]);
    trace
}

#[test]
fn odd_values_are_survived() {
    let whole = rich_trace();
    let survives = |&seed: &u64| {
        let (mut trace, mut rng) = (whole.clone(), Rng::with_seed(seed));
        for _ in 0..rng.usize(1..40) {
            mutate_value(&mut trace[if rng.u8(..10) == 0 { "metadata" } else { "traceEvents" }], &mut rng);
        }
        exercise(Recording::from_json(trace.to_string().as_bytes()))
    };
    assert!(seeds().filter(survives).count() > seeds().count() / 2, "the mutations must reach the analysis");
}

#[test]
fn damaged_json_is_survived() {
    let whole = sample::file(&sample::events()).to_string().into_bytes();
    let survives =
        |&seed: &u64| exercise(Recording::from_json(&mutate_bytes(whole.clone(), &mut Rng::with_seed(seed))[..]));
    assert!(seeds().filter(survives).count() > 0);
}

#[test]
fn damaged_protobuf_is_survived_and_written_as_valid_json() {
    let whole = perfetto::encoded();
    let survives = |&seed: &u64| {
        let (bytes, mut saved) = (mutate_bytes(whole.clone(), &mut Rng::with_seed(seed)), Vec::new());
        if write_json(Cursor::new(&bytes), &perfetto::page(), &Metadata::default(), &mut saved, false).is_ok() {
            assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&saved).is_ok(), "seed {seed}");
        }
        exercise(Recording::from_perfetto(&bytes[..], &perfetto::page()))
    };
    assert!(seeds().filter(survives).count() > 0);
}

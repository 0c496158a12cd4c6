//! A small trace in which a page loads, shifts and answers a click slowly.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use tabscope_model::Reveal;
use tabscope_trace::{Insight, InsightName, Part, Recording, Report};

pub const PAGE: &str = "https://shop.example/";
pub const BUNDLE: &str = "https://shop.example/app.js";
const IMAGE: &str = "https://shop.example/logo.png";

/// An event on the page's main thread, `ms` after the navigation.
pub fn event(name: &str, phase: &str, ms: f64, args: Value) -> Value {
    json!({"name": name, "cat": "devtools.timeline", "ph": phase, "pid": 7, "tid": 7, "ts": 1e6 + ms * 1e3, "id": "0x1", "args": args})
}

pub fn slice(name: &str, ms: f64, dur_ms: f64, args: Value) -> Value {
    let mut slice = event(name, "X", ms, args);
    slice["dur"] = json!(dur_ms * 1e3);
    slice
}

pub fn instant(name: &str, ms: f64, data: Value) -> Value {
    event(name, "I", ms, json!({"frame": "MAIN", "data": data}))
}

pub fn shift(ms: f64, score: f64) -> Value {
    let moved = json!({"node_id": 5, "old_rect": [0, 20, 600, 400], "new_rect": [0, 220, 600, 400]});
    instant("LayoutShift", ms, json!({"weighted_score_delta": score, "impacted_nodes": [moved]}))
}

pub fn request(id: &str, url: &str, kind: &str, from_ms: f64, to_ms: f64) -> [Value; 3] {
    let sent = json!({"requestId": id, "frame": "MAIN", "url": url, "resourceType": kind, "priority": "High",
        "renderBlocking": if kind == "Script" { "blocking" } else { "non_blocking" }, "initiator": {"type": "parser", "url": PAGE}});
    let response = json!({"requestId": id, "statusCode": 200, "protocol": "h2", "mimeType": "text/html",
        "headers": [{"name": "Cache-Control", "value": "max-age=600"}],
        "timing": {"requestTime": 1.0 + from_ms / 1e3, "sendEnd": 1, "receiveHeadersStart": 20}});
    let finish = json!({"requestId": id, "encodedDataLength": 90_000, "decodedBodyLength": 90_000});
    [
        instant("ResourceSendRequest", from_ms, sent),
        instant("ResourceReceiveResponse", from_ms + 20.0, response),
        instant("ResourceFinish", to_ms, finish),
    ]
}

pub fn events() -> Vec<Value> {
    let function =
        |name: &str, column: u32| json!({"functionName": name, "url": BUNDLE, "lineNumber": 0, "columnNumber": column});
    let profile = json!({"timeDeltas": [3_000_000, 1000, 200_000, 100_000], "cpuProfile": {"samples": [2, 3, 4, 1], "nodes": [
        {"id": 1, "callFrame": {"functionName": "(root)"}},
        {"id": 2, "parent": 1, "callFrame": function("h", 30)},
        {"id": 3, "parent": 2, "callFrame": function("n", 10)},
        {"id": 4, "parent": 3, "callFrame": {"functionName": "now"}},
    ]}});
    let click = json!({"type": "click", "frame": "MAIN", "nodeId": 9, "interactionId": 3, "duration": 320,
        "timeStamp": 2990, "processingStart": 3000, "processingEnd": 3301});
    let stack = json!([{"functionName": "n", "url": BUNDLE, "lineNumber": 1, "columnNumber": 15}]);
    let mut events = vec![
        event("thread_name", "M", 0.0, json!({"name": "CrRendererMain"})),
        instant(
            "TracingStartedInBrowser",
            -5.0,
            json!({"frames": [{"frame": "MAIN", "url": "about:blank", "processId": 7}]}),
        ),
        instant("navigationStart", 0.0, json!({"navigationId": "LOAD", "documentLoaderURL": PAGE})),
        instant("ScriptCatchup", 90.0, json!({"scriptId": 3, "url": BUNDLE, "sourceMapUrl": "app.js.map"})),
        instant("ScriptCatchup", 90.0, json!({"scriptId": 3, "sourceText": "function n(){/* é */}function h(){n()}"})),
        instant("LayoutImageUnsized", 95.0, json!({"nodeId": 4})),
        instant("firstPaint", 100.0, json!({"navigationId": "LOAD"})),
        instant("firstContentfulPaint", 100.0, json!({"navigationId": "LOAD"})),
        instant(
            "PaintImage",
            310.0,
            json!({"nodeId": 4, "url": IMAGE, "width": 50, "height": 20, "srcWidth": 500, "srcHeight": 200}),
        ),
        instant("LargestImagePaint::Candidate", 320.0, json!({"DOMNodeId": 4, "imageUrl": IMAGE})),
        instant(
            "largestContentfulPaint::Candidate",
            320.0,
            json!({"navigationId": "LOAD", "candidateIndex": 2, "nodeId": 4}),
        ),
        slice("PrePaint", 1200.0, 1.0, json!({})),
        instant(
            "LayoutInvalidationTracking",
            1300.0,
            json!({"frame": "MAIN", "nodeId": 6, "nodeName": "DIV id='box'", "reason": "Style changed"}),
        ),
        shift(1310.0, 0.2),
        instant(
            "PaintImage",
            1312.0,
            json!({"nodeId": 4, "url": IMAGE, "width": 50, "height": 20, "srcWidth": 500, "srcHeight": 200}),
        ),
        event("Profile", "P", 0.0, json!({"data": {"startTime": 1e6}})),
        event("ProfileChunk", "P", 3400.0, json!({"data": profile})),
        event("EventTiming", "b", 2990.0, json!({"data": click})),
        event("EventTiming", "e", 3310.0, json!({})),
        slice("RunTask", 3000.0, 301.0, json!({})),
        slice(
            "Layout",
            3100.0,
            45.0,
            json!({"beginData": {"frame": "MAIN", "dirtyObjects": 900, "stackTrace": stack}}),
        ),
        slice("RunTask", 9000.0, 1.0, json!({})),
    ];
    events.extend(request("LOAD", PAGE, "Document", 2.0, 30.0));
    events.extend(request("7.1", BUNDLE, "Script", 35.0, 80.0));
    events.extend(request("7.2", IMAGE, "Image", 40.0, 300.0));
    events
}

/// Maps column 9 to the name `sortOrders` on line 12 of `src/orders.ts`.
pub fn source_map() -> Value {
    json!({"version": 3, "sources": ["src/orders.ts"], "names": ["sortOrders"], "mappings": "AAWA,SAASA"})
}

pub fn file(events: &[Value]) -> Value {
    json!({"metadata": {"sourceMaps": [{"url": BUNDLE, "sourceMap": source_map()}]}, "traceEvents": events})
}

/// With its texts, which `json!` does not give.
pub fn shown(value: &impl serde::Serialize) -> Value {
    tabscope_reply::Masker::default().show_data(&tabscope_reply::Data::of(value))
}

pub fn analyze(events: &[Value]) -> Report {
    Recording::from_json(file(events).to_string().as_bytes()).unwrap().analyze().unwrap()
}

/// With these source maps, each for a script's URL.
pub fn analyze_with_maps(events: &[Value], maps: &[(&str, Value)]) -> Report {
    let maps: Vec<_> = maps.iter().map(|(url, map)| json!({"url": url, "sourceMap": map})).collect();
    let file = json!({"metadata": {"sourceMaps": maps}, "traceEvents": events});
    Recording::from_json(file.to_string().as_bytes()).unwrap().analyze().unwrap()
}

/// A map that gives each line of a script to the next source.
pub fn line_map(sources: &[&str]) -> Value {
    json!({"version": 3, "sources": sources, "names": [], "mappings": format!("AAAA{}", ";ACAA".repeat(sources.len() - 1))})
}

/// A CPU profile in which each stack, outermost function first, runs for so many milliseconds. A function is its name
/// and its line in [`BUNDLE`], from 0.
pub fn cpu_profile(stacks: &[(&[(&str, u32)], f64)]) -> Value {
    let mut nodes = vec![json!({"id": 1, "callFrame": {"functionName": "(root)"}})];
    let (mut samples, mut deltas) = (Vec::new(), vec![0.0]);
    for (stack, ms) in stacks {
        let mut parent = 1;
        for (name, line) in *stack {
            let frame = json!({"functionName": name, "url": BUNDLE, "lineNumber": line, "columnNumber": 4});
            nodes.push(json!({"id": nodes.len() + 1, "parent": parent, "callFrame": frame}));
            parent = nodes.len();
        }
        samples.push(parent);
        deltas.push(ms * 1e3);
    }
    samples.push(1);
    json!({"nodes": nodes, "samples": samples, "timeDeltas": deltas})
}

/// The sample's events, with this profile from the start of the click's task on.
pub fn sampled(profile: Value) -> Vec<Value> {
    let mut events = events();
    events.retain(|event| !event["name"].as_str().unwrap().starts_with("Profile"));
    let chunk = json!({"data": {"timeDeltas": profile["timeDeltas"], "cpuProfile": profile}});
    events.extend([event("Profile", "P", 3000.0, json!({})), event("ProfileChunk", "P", 3400.0, chunk)]);
    events
}

/// The headline and a line for each finding.
pub fn words(insight: &Insight) -> String {
    let word = |part: &Part| match part {
        Part::Words(words) => words.clone(),
        Part::Quoted(text) | Part::Name(text) | Part::Url(text) => text.reveal().into(),
        Part::Element(element) => format!("node {}", element.backend_node_id),
        Part::Code(code) => format!("{} ({}:{})", code.function.reveal(), code.url.reveal(), code.line),
    };
    let lines = insight.findings.iter().map(|finding| finding.parts.iter().map(word).collect::<String>());
    lines.fold(insight.headline.clone(), |all, line| format!("{all}\n{line}"))
}

pub fn told(report: &Report, name: InsightName) -> String {
    words(report.sets.last().unwrap().insight(name).unwrap())
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

//! Dropped frames, renders, and what fills the delay of the largest paint.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use tabscope_trace::{InsightName, State};

use crate::sample::*;

/// The sample, with a frame dropped every 16 ms from then on.
fn dropping(from_ms: f64, frames: u32) -> Vec<Value> {
    let dropped = (0..frames)
        .map(|frame| event("DroppedFrame", "I", from_ms + 16.0 * f64::from(frame), json!({"layerTreeId": 1})));
    events().into_iter().chain(dropped).collect()
}

fn smoothness(events: &[Value]) -> (State, String) {
    let report = analyze(events);
    (report.sets[0].insight(InsightName::Smoothness).unwrap().state, told(&report, InsightName::Smoothness))
}

#[test]
fn dropped_frames_name_the_handler_that_ran() {
    let mut events = dropping(3000.0, 18);
    events.push(slice("EventDispatch", 3000.0, 300.0, json!({"data": {"type": "scroll"}})));
    let (state, told) = smoothness(&events);
    assert_eq!(state, State::Failed);
    assert_has(&told, &["18 of 18 frames dropped", "scroll handlers took 289 ms", "in sortOrders"]);
}

#[test]
fn frames_that_are_dropped_while_the_page_is_idle_are_not_its_failure() {
    let (state, told) = smoothness(&dropping(5000.0, 18));
    assert_eq!(state, State::Informative);
    assert_has(&told, &["mostly idle"]);
}

#[test]
fn the_frames_of_another_tab_are_left_out() {
    let mut events = dropping(3000.0, 18);
    events.push(instant("SetLayerTreeId", 10.0, json!({"frame": "OTHER", "layerTreeId": 1})));
    assert_eq!(smoothness(&events).0, State::Unmeasured);
}

fn measure(name: &str, track: &str, properties: Value) -> Value {
    let detail = json!({"devtools": {"track": track, "properties": properties}}).to_string();
    let mut measure = event(name, "b", 3100.0, json!({"detail": detail}));
    measure["cat"] = json!("blink.user_timing");
    measure
}

#[test]
fn reacts_own_log_gives_the_renders_and_their_props_without_values() {
    let props = json!([
        ["Changed Props", ""],
        ["\u{2007}\u{a0}onPick", "onPick() {} Referentially unequal function closure. Consider memoization."],
        ["-\u{a0}token", "\"old\""],
        ["+\u{a0}token", "\"hunter2\""],
    ]);
    let stamp =
        |color| instant("TimeStamp", 3200.0, json!({"message": "List", "track": "Components ⚛", "color": color}));
    let mut events = events();
    events.extend(vec![measure("\u{200b}Row", "Components ⚛", props); 3]);
    events.extend([
        stamp("primary"),
        stamp("secondary"),
        measure("Update", "Blocking", json!([["Component name", "List"]])),
    ]);
    let told = told(&analyze(&events), InsightName::Renders);
    assert_has(
        &told,
        &[
            "Row rendered 3 times because of its props: onPick is a new function, token\n",
            "List rendered 1 time because its state",
        ],
    );
}

#[test]
fn renders_are_not_measured_where_nothing_counted_them() {
    assert_eq!(analyze(&events()).sets[0].insight(InsightName::Renders).unwrap().state, State::Unmeasured);
}

/// The sample, with text for its largest paint, at 2 s.
fn late_text() -> Vec<Value> {
    let mut events = events();
    events.retain(|event| !event["name"].as_str().unwrap().to_lowercase().starts_with("largest"));
    events.push(instant("largestContentfulPaint::Candidate", 2000.0, json!({"navigationId": "LOAD", "nodeId": 5})));
    events
}

#[test]
fn a_render_delay_is_split_into_requests_timers_and_tasks() {
    let mut events = late_text();
    events.extend(request("7.3", "https://shop.example/data", "Fetch", 100.0, 1100.0));
    let stack = json!([{"functionName": "n", "url": BUNDLE, "lineNumber": 1, "columnNumber": 15}]);
    events.push(instant("TimerInstall", 1100.0, json!({"timerId": 1, "timeout": 600, "stackTrace": stack})));
    events.extend([
        slice("TimerFire", 1700.0, 290.0, json!({"data": {"timerId": 1}})),
        slice("RunTask", 1700.0, 290.0, json!({})),
    ]);
    let parts = [
        "1000 ms idle while loading https://shop.example/data",
        "600 ms idle until a timer of 600 ms fired, set by sortOrders",
        "290 ms of tasks",
    ];
    assert_has(&told(&analyze(&events), InsightName::LCPBreakdown), &parts);
}

#[test]
fn late_text_gets_no_advice_on_images() {
    assert!(!analyze(&late_text()).sets[0].insight(InsightName::LCPBreakdown).unwrap().advice.contains("image"));
}

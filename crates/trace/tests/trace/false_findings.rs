//! Savings that cannot be had, pages that were left, and files that only share a name.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use tabscope_trace::{InsightName, Report, State};

use crate::sample::*;

const OTHER: &str = "https://shop.example/cart/other.js";

fn state(report: &Report, name: InsightName) -> State {
    report.sets.last().unwrap().insight(name).unwrap().state
}

/// The sample, with its blocking script done at this time. Its image is done at 300 ms.
fn blocked_until(ms: f64) -> Report {
    let mut events = events();
    for event in &mut events {
        if event["name"] == "ResourceFinish" && event["args"]["data"]["requestId"] == "7.1" {
            event["ts"] = json!(1e6 + ms * 1e3);
        } else if event["name"].as_str().unwrap().starts_with("first") {
            event["ts"] = json!(1e6 + (ms + 5.0) * 1e3);
        }
    }
    analyze(&events)
}

fn lcp_saving(report: &Report, name: InsightName) -> f64 {
    report.sets[0].insight(name).unwrap().savings.lcp_ms.round()
}

#[test]
fn an_image_that_ends_before_a_blocking_file_saves_no_time() {
    assert_eq!(lcp_saving(&blocked_until(310.0), InsightName::ImageDelivery), 0.0);
}

#[test]
fn an_image_saves_only_its_lead_over_a_blocking_file() {
    assert_eq!(lcp_saving(&blocked_until(250.0), InsightName::ImageDelivery), 50.0);
}

#[test]
fn a_blocking_file_saves_only_its_lead_over_the_image() {
    assert_eq!(lcp_saving(&blocked_until(310.0), InsightName::RenderBlocking), 10.0);
}

#[test]
fn the_work_of_the_page_that_was_left_is_not_charged_to_the_load() {
    let mut events = events();
    events.retain(|event| !event["name"].as_str().unwrap().starts_with("Resource"));
    let layout = json!({"beginData": {"frame": "MAIN", "dirtyObjects": 900}});
    events.extend([slice("RunTask", 1.0, 80.0, json!({})), slice("Layout", 2.0, 70.0, layout)]);
    events.extend(request("old", "https://tracker.example/beacon", "Fetch", 10.0, 20.0));
    events.push(instant("CommitLoad", 80.0, json!({"frame": "MAIN", "url": PAGE})));
    let report = analyze(&events);
    assert_eq!(report.sets[0].long_task_count, 1);
    assert_has(&told(&report, InsightName::DOMSize), &["1 large style or layout update took up to 45 ms"]);
    assert_eq!(state(&report, InsightName::ThirdParties), State::Passed);
}

/// A script of so many lines of 400 bytes.
fn script(id: u32, url: &str, lines: usize) -> [Value; 2] {
    let text = vec!["x".repeat(400); lines].join("\n");
    [json!({"scriptId": id, "url": url}), json!({"scriptId": id, "sourceText": text})]
        .map(|it| instant("ScriptCatchup", 90.0, it))
}

fn bundles(maps: [Value; 2]) -> (Vec<Value>, Vec<(&'static str, Value)>) {
    let mut events = events();
    events.retain(|event| event["name"] != "ScriptCatchup");
    events.extend(script(3, BUNDLE, 30).into_iter().chain(script(4, OTHER, 30)));
    (events, [BUNDLE, OTHER].into_iter().zip(maps).collect())
}

/// Of one file that takes two lines.
fn map_of(source: &str, text: Option<&str>) -> Value {
    json!({"version": 3, "sources": [source], "sourcesContent": [text], "names": [], "mappings": "AAAA;AACA"})
}

fn duplication(maps: [Value; 2]) -> State {
    let (events, maps) = bundles(maps);
    state(&analyze_with_maps(&events, &maps), InsightName::DuplicatedJavaScript)
}

#[test]
fn files_of_one_name_in_two_folders_are_no_duplicates() {
    assert_eq!(duplication([map_of("index.tsx", None), map_of("index.tsx", None)]), State::Passed);
}

#[test]
fn files_of_one_path_with_other_texts_are_no_duplicates() {
    assert_eq!(duplication(["cart", "search"].map(|text| map_of("/src/index.tsx", Some(text)))), State::Passed);
}

#[test]
fn the_same_file_in_two_bundles_is_a_duplicate() {
    assert_eq!(duplication(["src/a.js", "../src/a.js"].map(|path| map_of(path, Some("same")))), State::Failed);
}

#[test]
fn the_small_modules_of_a_package_add_up() {
    let modules: Vec<_> = (0..30).map(|index| format!("../node_modules/lodash-es/m{index}.js")).collect();
    let map = line_map(&modules.iter().map(String::as_str).collect::<Vec<_>>());
    let (events, maps) = bundles([map.clone(), map]);
    let report = analyze_with_maps(&events, &maps);
    assert_has(&told(&report, InsightName::DuplicatedJavaScript), &["repeat 30 modules", "\nlodash-es wastes 12.0 kB"]);
}

#[test]
fn a_script_that_v8_kept_from_another_page_is_not_this_ones() {
    let (mut events, maps) = bundles([0, 1].map(|_| map_of("node_modules/dates/index.js", None)));
    events
        .retain(|event| event["name"] != "navigationStart" && !event["name"].as_str().unwrap().starts_with("Resource"));
    assert_eq!(state(&analyze_with_maps(&events, &maps), InsightName::DuplicatedJavaScript), State::Passed);
}

//! Causes that lead with the app's functions, and questions about the samples.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use tabscope_model::{Reveal, Untrusted};
use tabscope_trace::{GroupBy, InsightName, Question, Recording, Report, Start};

use crate::sample::*;

const SOURCES: [&str; 4] =
    ["node_modules/react-dom/index.js", "src/orders.js", "node_modules/lodash/lodash.js", "src/rows.js"];
const DISPATCH: (&str, u32) = ("dispatch", 0);
const HANDLE: (&str, u32) = ("handleExport", 1);
const BUILD: (&str, u32) = ("buildExport", 3);

fn export() -> Value {
    cpu_profile(&[
        (&[DISPATCH], 10.0),
        (&[DISPATCH, HANDLE, BUILD, ("cloneDeep", 2), ("mapCacheSet", 2)], 200.0),
        (&[DISPATCH, HANDLE, BUILD, ("orderBy", 2)], 80.0),
        (&[DISPATCH, HANDLE, BUILD], 10.0),
    ])
}

fn report(profile: Value) -> Report {
    analyze_with_maps(&sampled(profile), &[(BUNDLE, line_map(&SOURCES))])
}

#[test]
fn time_in_a_library_goes_to_the_apps_nearest_function() {
    let cause = "290 ms in buildExport (src/rows.js:1), from handleExport (src/orders.js:1), with 280 ms in lodash\n";
    assert_has(&told(&report(export()), InsightName::INPBreakdown), &[cause, "entered at cloneDeep"]);
}

#[test]
fn time_that_is_spread_over_many_functions_goes_to_their_caller() {
    let stacks = ["a", "b", "c", "d", "e", "f"].map(|name| [("main", 1), HANDLE, (name, 3)]);
    let report = report(cpu_profile(&stacks.each_ref().map(|stack| (&stack[..], 50.0))));
    assert_has(&told(&report, InsightName::INPBreakdown), &[": 300 ms in handleExport (src/orders.js:1), from main"]);
}

#[test]
fn a_library_that_the_app_did_not_call_is_named_as_such() {
    let report = report(cpu_profile(&[(&[DISPATCH, ("commit", 0)], 300.0)]));
    assert_has(&told(&report, InsightName::INPBreakdown), &[": 300 ms in react-dom, most in commit"]);
}

#[test]
fn a_collection_in_the_midst_of_a_function_counts_for_it() {
    let mut profile = cpu_profile(&[(&[BUILD], 100.0), (&[("(garbage collector)", 0)], 100.0), (&[BUILD], 100.0)]);
    profile["nodes"][2]["callFrame"] = json!({"functionName": "(garbage collector)"});
    assert_has(&told(&report(profile), InsightName::INPBreakdown), &[": 300 ms in buildExport"]);
}

#[test]
fn work_at_the_top_level_of_a_bundle_goes_to_its_statement() {
    let mut profile = cpu_profile(&[(&[("", 0)], 300.0)]);
    profile["nodes"][1]["callFrame"] = json!({"functionName": "", "url": BUNDLE});
    let mut events = sampled(profile);
    let chunk = &mut events.last_mut().unwrap()["args"]["data"];
    (chunk["lines"], chunk["columns"]) = (json!([4, 0]), json!([9, 0]));
    let report = analyze_with_maps(&events, &[(BUNDLE, line_map(&SOURCES))]);
    assert_has(&told(&report, InsightName::INPBreakdown), &["300 ms in (top level) (src/rows.js:1)"]);
}

/// The name that is given to `generated`, whose parameters start at column 4.
fn name_of(generated: &str, map: Value) -> String {
    let report = analyze_with_maps(&sampled(cpu_profile(&[(&[(generated, 0)], 300.0)])), &[(BUNDLE, map)]);
    report.sets[0].long_tasks[0].work.functions[0].code.function.reveal().into()
}

#[test]
fn an_assigned_function_has_its_original_name_by_the_maps_names() {
    // In `0,c=()=>0`, column 2 has the name and column 4 the parameters.
    let map = json!({"version": 3, "sources": ["a.js"], "names": ["rank"], "mappings": "EAAMA,EAAO"});
    assert_eq!(name_of("c", map), "rank");
}

#[test]
fn a_function_has_the_name_that_is_written_before_it() {
    for (source, column, expected) in [
        ("const rank = () => 1", 'a', "rank"),
        ("let ab: Fn = async x => 1", 'a', "ab"),
        ("const R=memo((p) => 1)", 'a', "R"),
        ("o={x:1, foo: function () {} }", 'a', "foo"),
        ("function sort(a) {}", 'A', "sort"),
        ("const n=list(x => 1)", 'a', ""),
        ("x = a ? bcd: () => 1", 'a', ""),
    ] {
        // The mapping is to column 13 for `a`, and to column 0 for `A`.
        let map = json!({"version": 3, "sources": ["a.ts"], "sourcesContent": [source], "names": [], "mappings": format!("IAA{column}")});
        assert_eq!(name_of("", map), expected, "{source}");
    }
}

fn answer(question: Question<'_>) -> String {
    words(&report(export()).sets[0].profile.answer(&question))
}

#[test]
fn samples_are_summed_by_package() {
    let answer = answer(Question { group_by: GroupBy::Package, ..Question::default() });
    let rows = [
        "lodash: 280 ms total, 280 ms self",
        "react-dom: 300 ms total, 10 ms self",
        "own code: 290 ms total, 10 ms self",
    ];
    assert_has(&answer, &rows);
}

#[test]
fn samples_are_summed_by_file() {
    assert_has(
        &answer(Question { group_by: GroupBy::File, ..Question::default() }),
        &["src/orders.js: 290 ms total, 0 ms self"],
    );
}

#[test]
fn a_query_gives_the_callers_and_callees_of_its_match() {
    let matches = |text: &Untrusted| *text == "buildExport";
    let answer = answer(Question { matches: Some(&matches), ..Question::default() });
    assert_has(&answer, &["290 ms called by handleExport", "200 ms calling cloneDeep", "80 ms calling orderBy"]);
}

#[test]
fn a_range_of_time_leaves_the_other_samples_out() {
    let answer = answer(Question { from_ms: Some(3220.0), to_ms: Some(3250.0), ..Question::default() });
    assert_has(&answer, &["scripts ran for 30 ms", "orderBy"]);
    assert!(!answer.contains("cloneDeep"), "{answer}");
}

#[test]
fn a_cpuprofile_is_read() {
    let mut profile = export();
    let nodes = profile["nodes"].as_array_mut().unwrap();
    for index in 1..nodes.len() {
        let parent = nodes[index].as_object_mut().unwrap().remove("parent").unwrap().as_u64().unwrap() as usize;
        let children = nodes[parent - 1].as_object_mut().unwrap().entry("children").or_insert(json!([]));
        children.as_array_mut().unwrap().push(json!(index + 1));
    }
    profile["startTime"] = json!(5e9);
    let report = Recording::from_json(profile.to_string().as_bytes()).unwrap().analyze().unwrap();
    assert_eq!(report.sets[0].start, Start::NoPage);
    assert_has(&told(&report, InsightName::CpuProfile), &["buildExport (https://shop.example/app.js:4): 290 ms total"]);
}

#[test]
fn a_trace_with_samples_and_no_page_has_only_its_profile() {
    let mut events = sampled(export());
    events.retain(|event| event["name"].as_str().unwrap().starts_with("Profile"));
    let report = analyze(&events);
    assert_eq!(report.sets[0].found().map(|it| it.name).collect::<Vec<_>>(), [InsightName::CpuProfile]);
}

#[test]
fn a_workers_time_is_told_apart_from_the_main_threads() {
    let mut events = sampled(export());
    events.iter_mut().filter(|event| event["name"] == "Profile").for_each(|event| event["tid"] = json!(9));
    let worker = json!({"frame": "MAIN", "url": "https://shop.example/worker.js", "workerThreadId": 9});
    events.push(instant("TracingSessionIdForWorker", 500.0, worker));
    let set = &analyze_with_maps(&events, &[(BUNDLE, line_map(&SOURCES))]).sets[0];
    assert_eq!(set.other_threads[0].work.functions[0].code.function, "buildExport");
    assert!(set.long_tasks[0].work.functions.is_empty());
}

#[test]
fn a_helper_that_several_call_is_not_put_on_one_of_them() {
    let stacks = ["header", "rows", "footer"].map(|name| [HANDLE, (name, 1), ("format", 3)]);
    let report = report(cpu_profile(&stacks.each_ref().map(|stack| (&stack[..], 100.0))));
    assert_has(&told(&report, InsightName::INPBreakdown), &["300 ms in format (src/rows.js:1), from handleExport"]);
}

#[test]
fn a_cpuprofile_whose_samples_do_not_fit_is_refused() {
    for (key, value) in [("samples", json!([99, 99, 99, 99, 99])), ("timeDeltas", json!([1])), ("nodes", json!(5))] {
        let mut profile = export();
        profile[key] = value;
        let error = Recording::from_json(profile.to_string().as_bytes()).err().unwrap();
        assert_has(&error.to_string(), &["the CPU profile is damaged"]);
    }
}

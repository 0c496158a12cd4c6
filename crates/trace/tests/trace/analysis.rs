use serde_json::json;
use tabscope_model::Reveal;
use tabscope_trace::{Change, InsightName, Metric, Recording};

use crate::sample::*;

#[test]
fn metrics_come_with_their_phases_and_causes() {
    let report = analyze(&events());
    let [set] = &report.sets[..] else { panic!("{report:?}") };
    let values = Metric::ALL.map(|metric| set.metrics.value(metric).unwrap());
    assert_eq!(values, [320.0, 320.0, 0.2, 100.0, 22.0, 251.0]);
    let phases: Vec<_> = set.metrics.lcp.as_ref().unwrap().phases.unwrap().named().map(|(_, ms)| ms).collect();
    assert_eq!(phases, [22.0, 18.0, 260.0, 20.0]);

    let inp = set.metrics.inp.as_ref().unwrap();
    assert_eq!([inp.input_delay_ms, inp.processing_ms, inp.presentation_delay_ms], [10.0, 301.0, 9.0]);
    let hottest = &inp.work.functions[0];
    assert_eq!([hottest.code.function.reveal(), hottest.code.url.reveal()], ["sortOrders", "src/orders.ts"]);
    assert_eq!((hottest.code.line, hottest.ms, &*hottest.callers[0].function.reveal()), (12, 300.0, "h"));
    assert_eq!(set.long_tasks[0].element.as_ref().unwrap().backend_node_id, 9);
    let reflow = shown(set.insight(InsightName::ForcedReflow).unwrap()).to_string();
    assert!(reflow.contains("sortOrders") && reflow.contains("45 ms"), "{reflow}");

    let [cause] = &set.metrics.cls.shifts[0].causes[..] else { panic!("{:?}", set.metrics.cls) };
    assert_eq!(
        (cause.change, cause.element.as_ref().unwrap().label.as_ref().map(Reveal::reveal).as_deref()),
        (Change::Restyled, Some("DIV id='box'"))
    );
    assert_eq!(set.insights.len(), 23);
    assert_eq!(set.insights[0].name, InsightName::CLSCulprits);
}

#[test]
fn the_order_of_events_does_not_matter() {
    let expected = shown(&analyze(&events()));
    for seed in 0..20 {
        let mut shuffled = events();
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        assert_eq!(shown(&analyze(&shuffled)), expected, "seed {seed}");
    }
}

#[test]
fn cls_is_the_worst_burst_of_this_pages_unprompted_shifts() {
    let mut events = events();
    events.extend([shift(4000.0, 0.125), shift(4900.0, 0.125), shift(6000.0, 0.125)]);
    let (mut prompted, mut other_tab, mut forged) = (shift(4500.0, 1.0), shift(4500.0, 1.0), shift(4500.0, 1.0));
    prompted["args"]["data"]["had_recent_input"] = json!(true);
    other_tab["args"]["frame"] = json!("OTHER");
    forged["cat"] = json!("blink.user_timing");
    events.extend([prompted, other_tab, forged]);
    let cls = &analyze(&events).sets[0].metrics.cls;
    assert_eq!((cls.score, cls.shift_count), (0.25, 2));
}

#[test]
fn an_image_is_blamed_only_in_the_frame_in_which_it_arrives() {
    let mut events = events();
    events.retain(|event| event["name"] != "LayoutInvalidationTracking");
    assert!(analyze(&events).sets[0].metrics.cls.shifts[0].causes.is_empty());
    events.push(shift(305.0, 0.5));
    assert_eq!(analyze(&events).sets[0].metrics.cls.shifts[0].causes[0].change, Change::UnsizedImage);
}

#[test]
fn a_task_that_outlasts_the_trace_still_counts() {
    let mut events = events();
    events.push(event("RunTask", "B", 7000.0, json!({})));
    assert_eq!(analyze(&events).sets[0].long_tasks[0].ms, 2000.0);
}

#[test]
fn starting_the_profiler_is_no_long_task() {
    let mut events = events();
    events.push(slice("RunTask", 7000.0, 90.0, json!({})));
    events.push(slice("CpuProfiler::StartProfiling", 7001.0, 80.0, json!({})));
    assert_eq!(analyze(&events).sets[0].long_task_count, 1);
}

#[test]
fn each_navigation_has_its_own_set() {
    let mut events = events();
    events.push(instant(
        "navigationStart",
        5000.0,
        json!({"navigationId": "NEXT", "documentLoaderURL": "https://shop.example/cart"}),
    ));
    events.push(shift(5100.0, 0.5));
    let report = analyze(&events);
    let sets: Vec<_> =
        report.sets.iter().map(|set| (&*set.id, set.metrics.cls.score, set.metrics.lcp.is_some())).collect();
    assert_eq!(sets, [("NAVIGATION_0", 0.2, true), ("NAVIGATION_1", 0.5, false)]);
}

#[test]
fn our_own_work_is_neither_a_long_task_nor_a_cause() {
    let command = |ms, dur_ms| slice("DevToolsSession::DispatchProtocolCommandImpl", ms, dur_ms, json!({}));
    let mut events = events();
    events.extend([slice("RunTask", 7000.0, 400.0, json!({})), command(7001.0, 398.0)]);
    // The page's handler stays the page's when a command calls it.
    events.push(command(3000.0, 301.0));
    let profile = events.iter_mut().find(|event| event["name"] == "ProfileChunk").unwrap();
    profile["args"]["data"]["cpuProfile"]["nodes"][1]["callFrame"]["url"] = json!("tabscope:world.js");
    let set = &analyze(&events).sets[0];
    assert_eq!((set.long_task_count, set.metrics.tbt_ms), (1, 251.0));
    let causes = shown(&[&set.long_tasks[0].work, &set.metrics.inp.as_ref().unwrap().work]).to_string();
    assert!(causes.contains("sortOrders") && !causes.contains("tabscope:"), "{causes}");
}

#[test]
fn throttling_counts_towards_the_first_byte() {
    let mut events = events();
    let response = events.iter_mut().find(|event| event["name"] == "ResourceReceiveResponse").unwrap();
    response["args"]["data"]["timing"]["receiveHeadersEnd"] = json!(30);
    for (throttling, expected) in [("none", 22.0), ("Slow 3G", 32.0)] {
        let mut file = file(&events);
        file["metadata"]["networkThrottling"] = json!(throttling);
        let report = Recording::from_json(file.to_string().as_bytes()).unwrap().analyze().unwrap();
        let metrics = &report.sets[0].metrics;
        assert_eq!(
            (metrics.ttfb_ms, metrics.lcp.as_ref().unwrap().phases.unwrap().ttfb_ms),
            (Some(expected), expected)
        );
    }
}

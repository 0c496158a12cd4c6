//! What two traces, or two baselines, are said to show.
#![allow(clippy::unwrap_used)]

use fastrand::Rng;
use serde_json::{Value, json};
use tabscope_trace::{Baseline, Comparison, Doubt, InsightName, Recording, Report, Verdict, compare, compare_work};

use crate::sample::*;

fn compared<'a>(before: &'a Report, after: &'a Report) -> Comparison<'a> {
    compare(&[(&before.sets[0], &after.sets[0])]).remove(0)
}

fn verdict(before: &Report, after: &Report, measure: &str) -> Verdict {
    compared(before, after).metrics.iter().find(|change| change.measure.name == measure).unwrap().verdict
}

fn read_baseline(baseline: Value) -> Result<Report, tabscope_trace::Error> {
    let mut file = file(&events());
    file["metadata"]["baseline"] = baseline;
    Recording::from_json(file.to_string().as_bytes())?.analyze()
}

/// `run` gives the fields of each run's one set.
fn baseline(runs: usize, mut run: impl FnMut() -> Value) -> Report {
    let runs = (0..runs).map(|_| {
        let mut set = run();
        set["start"] = json!("load");
        [set]
    });
    read_baseline(json!({"version": 1, "runs": runs.collect::<Vec<_>>()})).unwrap()
}

/// Six times that vary by up to `noise` of themselves, each in its own way.
fn timed(rng: &mut Rng, runs: usize, ms: f64, noise: f64) -> Report {
    baseline(runs, || {
        let times = ["LCP", "INP", "Script time", "TBT", "FCP", "TTFB"];
        json!({"values": Value::from_iter(times.map(|name| (name, ms * (1.0 + noise * rng.f64().powi(2)))))})
    })
}

#[test]
fn a_time_from_one_run_has_no_verdict() {
    let mut later = events();
    later.iter_mut().find(|event| event["name"] == "largestContentfulPaint::Candidate").unwrap()["ts"] = json!(4e6);
    let (before, after) = (analyze(&events()), analyze(&later));
    let comparison = compared(&before, &after);
    assert_eq!(verdict(&before, &after, "LCP"), Verdict::Untested);
    assert!(comparison.insights.iter().all(|change| change.verdict == Verdict::Untested), "{comparison:?}");
}

#[test]
fn bytes_from_one_run_are_judged() {
    let mut later = events();
    let finish = json!({"requestId": "7.2", "encodedDataLength": 9000, "decodedBodyLength": 9000});
    *later.last_mut().unwrap() = instant("ResourceFinish", 300.0, finish);
    assert_eq!(verdict(&analyze(&events()), &analyze(&later), "Transferred"), Verdict::Better);
}

#[test]
fn at_most_one_in_twenty_comparisons_of_the_same_page_has_a_verdict() {
    let rng = &mut Rng::with_seed(20);
    for runs in [3, 5, 10, 15] {
        let baselines: Vec<_> = (0..40).map(|_| timed(rng, runs, 500.0, 1.5)).collect();
        let pairs = baselines.iter().enumerate().flat_map(|(at, a)| baselines[..at].iter().map(move |b| (a, b)));
        let has_verdict =
            |(a, b): &(&Report, &Report)| compared(a, b).metrics.iter().any(|it| it.verdict <= Verdict::Better);
        let (false_verdicts, all) = (pairs.clone().filter(has_verdict).count(), pairs.count());
        assert!(false_verdicts * 20 <= all, "{false_verdicts} of {all} with {runs} runs");
    }
}

#[test]
fn a_fifth_more_time_is_worse_and_a_fifth_less_better() {
    let rng = &mut Rng::with_seed(20);
    for runs in [5, 10, 15] {
        let (fast, slow) = (timed(rng, runs, 500.0, 0.1), timed(rng, runs, 600.0, 0.1));
        assert_eq!([verdict(&fast, &slow, "INP"), verdict(&slow, &fast, "INP")], [Verdict::Worse, Verdict::Better]);
    }
}

#[test]
fn three_runs_are_too_few_for_any_verdict() {
    let rng = &mut Rng::with_seed(20);
    assert_eq!(verdict(&timed(rng, 3, 100.0, 0.1), &timed(rng, 3, 900.0, 0.1), "LCP"), Verdict::Untested);
}

#[test]
fn what_a_slower_machine_explains_has_no_verdict() {
    let rng = &mut Rng::with_seed(20);
    for sign in ["pace", "contention"] {
        let mut on = |machine: f64, ms: f64| baseline(10, || json!({"values": {"INP": ms + rng.f64()}, sign: machine}));
        let (before, busier, regressed) = (on(1.0, 200.0), on(1.5, 300.0), on(1.5, 400.0));
        assert_eq!(verdict(&before, &busier, "INP"), Verdict::Unclear, "{sign}");
        assert_eq!(verdict(&before, &regressed, "INP"), Verdict::Worse, "{sign}");
    }
}

#[test]
fn cpu_time_is_judged_beyond_what_a_busier_machine_explains() {
    let rng = &mut Rng::with_seed(20);
    let mut on = |contention: f64, ms: f64| {
        baseline(10, || json!({"values": {"Main thread CPU time": ms + rng.f64()}, "contention": contention}))
    };
    let before = on(3.0, 200.0);
    for (contention, ms, expected) in
        [(3.5, 245.0, Verdict::Worse), (6.0, 245.0, Verdict::Unclear), (6.0, 100.0, Verdict::Unclear)]
    {
        assert_eq!(verdict(&before, &on(contention, ms), "Main thread CPU time"), expected, "{contention}, {ms}");
    }
}

#[test]
fn more_work_shows_in_cpu_time_though_the_machine_became_quieter() {
    let rng = &mut Rng::with_seed(20);
    let mut on = |load: f64, ms: f64| {
        baseline(
            10,
            || json!({"values": {"Main thread CPU time": ms + rng.f64()}, "contention": 1.0 + load * rng.f64()}),
        )
    };
    assert_eq!(verdict(&on(4.0, 200.0), &on(0.0, 240.0), "Main thread CPU time"), Verdict::Worse);
}

#[test]
fn renders_that_a_longer_recording_explains_have_no_verdict() {
    let ticking =
        |seconds: u32, renders: u32| baseline(1, || json!({"values": {"Renders": renders}, "seconds": seconds}));
    assert_eq!(verdict(&ticking(2, 120), &ticking(4, 240), "Renders"), Verdict::Unclear);
    assert_eq!(verdict(&ticking(2, 120), &ticking(4, 10), "Renders"), Verdict::Better);
}

#[test]
fn an_insight_that_fails_in_some_runs_only_is_not_fixed() {
    let mut fails = false;
    let flaky = baseline(4, || json!({"values": {}, "failed": {"CLSCulprits": std::mem::replace(&mut fails, true)}}));
    let mut later = events();
    later.retain(|event| event["name"] != "LayoutShift");
    let after = analyze(&later);
    let changes = compared(&flaky, &after).insights;
    assert_eq!(changes.iter().find(|it| it.name == InsightName::CLSCulprits).unwrap().verdict, Verdict::Untested);
}

/// Each side has its counts, in thousands, and its CPU time.
fn work_change(before: (&[u64], u32), after: (&[u64], u32)) -> (Verdict, Option<Doubt>) {
    let [before, after] = [before, after].map(|(counts, ms)| {
        let run = json!([{"start": "load", "values": {"Main thread CPU time": ms}}]);
        let counts: Vec<_> = counts.iter().map(|count| count * 1000).collect();
        read_baseline(json!({"version": 1, "runs": [run], "scriptWork": counts})).unwrap()
    });
    let change = compare_work(&before, &after).unwrap();
    (change.verdict, change.doubt)
}

#[test]
fn steady_script_work_is_judged_where_cpu_time_follows_it() {
    assert_eq!(work_change((&[1000, 1001, 1000], 200), (&[1200; 3], 215)), (Verdict::Worse, None));
    assert_eq!(work_change((&[1200; 3], 215), (&[1000, 1001, 1000], 200)), (Verdict::Better, None));
}

#[test]
fn a_small_change_of_script_work_is_none() {
    assert_eq!(work_change((&[1000; 3], 200), (&[1050; 3], 300)), (Verdict::Same, None));
    assert_eq!(work_change((&[1000; 3], 40), (&[1200; 3], 55)), (Verdict::Same, None), "it stands for 9 ms");
}

#[test]
fn script_work_that_follows_the_clock_has_no_verdict() {
    let change = work_change((&[1000, 1030, 1010], 200), (&[1400, 1390, 1400], 280));
    assert_eq!(change, (Verdict::Unclear, Some(Doubt::Unsteady)));
}

#[test]
fn more_calls_that_take_less_time_are_not_worse() {
    assert_eq!(work_change((&[80; 3], 350), (&[160; 3], 17)), (Verdict::Unclear, Some(Doubt::TimeDisagrees)));
}

#[test]
fn script_work_of_one_side_is_not_judged() {
    assert_eq!(work_change((&[1000; 3], 200), (&[], 100)), (Verdict::Unknown, None));
}

#[test]
fn a_baseline_is_read_as_it_was_written() {
    let mut written = Baseline::default();
    (0..4).for_each(|_| written.add(&analyze(&events()), Some(40.0)));
    let report = read_baseline(serde_json::from_str(written.to_json().unwrap().get()).unwrap()).unwrap();
    let lcp = tabscope_trace::MEASURES[0].spread(&report.sets[0].runs).unwrap();
    assert_eq!((lcp.runs, lcp.median), (4, 320.0));
}

#[test]
fn a_baseline_that_cannot_be_read_says_why() {
    let error = |baseline| read_baseline(baseline).unwrap_err().to_string();
    assert!(error(json!({"version": 2, "batches": []})).contains("of version 2"));
    assert!(error(json!({"version": 1, "runs": [[{"start": 7}]]})).contains("damaged"));
}

#[test]
fn a_comparison_calls_nothing_fixed_that_was_not_measured() {
    let mut later = events();
    later.retain(|event| event["name"] != "LayoutShift" && event["name"] != "EventTiming");
    let (before, after) = (analyze(&events()), analyze(&later));
    let comparison = compared(&before, &after);
    let verdicts: Vec<_> = comparison.metrics.iter().map(|change| change.verdict).take(3).collect();
    assert_eq!(verdicts, [Verdict::Untested, Verdict::Unknown, Verdict::Better]);
    let verdict = |name| comparison.insights.iter().find(|change| change.name == name).unwrap().verdict;
    assert_eq!(verdict(InsightName::CLSCulprits), Verdict::Fixed);
    assert_eq!(verdict(InsightName::INPBreakdown), Verdict::Unknown);
    assert_eq!(compared(&after, &before).insights[0].verdict, Verdict::New);
}

#[test]
fn what_is_cached_or_not_loaded_again_is_not_fixed() {
    let before = analyze(&events());
    let verdict = |later: &[serde_json::Value], name| {
        let after = analyze(later);
        compared(&before, &after).insights.iter().find(|change| change.name == name).unwrap().verdict
    };
    let with_image = |transferred: u32, decoded: u32| {
        let mut events = events();
        let finish = json!({"requestId": "7.2", "encodedDataLength": transferred, "decodedBodyLength": decoded});
        *events.last_mut().unwrap() = instant("ResourceFinish", 300.0, finish);
        events
    };
    assert_eq!(verdict(&with_image(1100, 1000), InsightName::ImageDelivery), Verdict::Fixed);
    assert_eq!(verdict(&with_image(0, 90_000), InsightName::ImageDelivery), Verdict::Unknown);
    assert_eq!(verdict(&with_image(0, 90_000), InsightName::Cache), Verdict::Unknown);
    assert_eq!(verdict(&with_image(200, 90_000), InsightName::ImageDelivery), Verdict::Unknown);

    let mut idle = events();
    idle.retain(|event| event["name"] != "navigationStart" && !event["name"].as_str().unwrap().starts_with("Resource"));
    assert_eq!(
        [InsightName::ImageDelivery, InsightName::Cache].map(|name| verdict(&idle, name)),
        [Verdict::Unknown; 2]
    );
}

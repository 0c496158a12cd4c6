//! Matching and summing up, on a record that is written by hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use tabscope_model::{Request, Response, Reveal};

use crate::changes::ChangeKind;
use crate::record::Record;
use crate::work::Work;

const PORT: u16 = 3000;

/// One runner, which listens on [`PORT`], has told this news.
fn record_of(news: impl IntoIterator<Item = Value>) -> Record {
    let mut record = Record::default();
    let runner = record.add_runner();
    for news in [listening(0.0)].into_iter().chain(news) {
        record.add(runner, serde_json::from_value(news).unwrap(), 100);
    }
    record
}

fn listening(time: f64) -> Value {
    json!({"Listening": {"time": time, "port": PORT}})
}

fn stopped(time: f64, exit: Value) -> Value {
    json!({"Stopped": {"time": time, "ports": [PORT], "exit": exit}})
}

fn printed(time: f64, level: &str, text: &str) -> Value {
    let entry = json!({"time": time, "level": level, "summary": text, "text": text, "frames": []});
    json!({"Output": {"entry": entry, "stack": []}})
}

fn event(id: &str, time: f64, kind: Value) -> Value {
    json!({"Event": {"request": id, "event": {"time": time, "kind": kind, "stack": []}}})
}

fn began(id: &str, time: f64, path: &str) -> Value {
    event(id, time, json!({"began": {"method": "GET", "path": path, "port": PORT}}))
}

fn query(time: f64, ms: f64, sql: &str) -> Value {
    event("a", time, json!({"query": {"sql": sql, "ms": ms}}))
}

/// It was open between two times in milliseconds, and its response names the trace `named`.
fn request(id: u32, path: &str, (start, end): (f64, f64), status: Option<u16>, named: &str) -> Arc<Request> {
    let mut request = Request::new("GET".into(), format!("http://localhost:{PORT}{path}").into(), None);
    (request.id, request.kind, request.wall_time) = (id, "fetch".into(), start / 1e3);
    request.ended = Some((end - start) / 1e3);
    let headers = BTreeMap::from([("x-tabscope-request".to_owned(), named.to_owned())]).into();
    request.response = status.map(|status| Response { status, headers, ..Response::default() });
    Arc::new(request)
}

fn ids_of(record: &Record, request: &Request) -> Vec<String> {
    record.traces_of(request).iter().map(|trace| trace.id.clone()).collect()
}

fn kinds_of(news: impl IntoIterator<Item = Value>) -> Vec<(ChangeKind, bool)> {
    record_of(news).changes_since(1, |_, _| true).iter().map(|it| (it.kind, it.is_back)).collect()
}

#[test]
fn the_id_that_a_cache_has_kept_names_no_trace() {
    let record = record_of([began("a", 1000.0, "/x")]);
    assert_eq!(ids_of(&record, &request(1, "/x", (990.0, 1010.0), Some(200), "a")), ["a"]);
    assert!(ids_of(&record, &request(2, "/x", (9000.0, 9010.0), Some(200), "a")).is_empty());
}

#[test]
fn an_unanswered_request_gets_the_nearest_trace_of_its_path() {
    let record = record_of([began("old", 100.0, "/x"), began("other", 5000.0, "/y"), began("own", 5004.0, "/x")]);
    assert_eq!(ids_of(&record, &request(1, "/x", (5000.0, 5100.0), None, "")), ["own"]);
}

#[test]
fn traces_that_name_each_other_are_taken_once() {
    let sent = |from, to| event(from, 12.0, json!({"sent": {"number": 1, "method": "GET", "url": "", "ids": to}}));
    let record = record_of([began("a", 10.0, "/x"), began("b", 11.0, "/y"), sent("a", "b"), sent("b", "a")]);
    assert_eq!(ids_of(&record, &request(1, "/x", (9.0, 20.0), Some(200), "a")), ["a", "b"]);
}

#[test]
fn an_error_goes_to_the_failed_one_of_two_open_requests() {
    let record = record_of([printed(50.0, "Error", "KeyError")]);
    let requests = [request(1, "/x", (0.0, 100.0), Some(500), ""), request(2, "/y", (10.0, 100.0), Some(200), "")];
    assert_eq!(requests.each_ref().map(|it| record.problems_of(it, &requests).len()), [1, 0]);
}

#[test]
fn a_line_that_a_request_has_claimed_is_not_matched_by_time_behind_a_prefix() {
    let claimed = json!({"Claimed": {"time": 49.0, "text": "Error: of another"}});
    let record = record_of([printed(50.0, "Error", "[api] Error: of another"), claimed]);
    let requests = [request(1, "/x", (0.0, 100.0), Some(500), "")];
    assert!(record.problems_of(&requests[0], &requests).is_empty());
}

#[test]
fn queries_that_overlap_count_their_time_once() {
    let ended = event("a", 100.0, json!({"ended": {"status": 200, "leftOut": 0}}));
    let record = record_of([
        began("a", 0.0, "/x"),
        query(10.0, 30.0, "A"),
        query(20.0, 30.0, "A"),
        query(90.0, 50.0, "B"),
        ended,
    ]);
    let work = Work::of(&[&record.traces["a"]], &[]);
    assert_eq!((work.ms, work.query_ms, work.query_count()), (Some(100.0), 50.0, 3));
}

#[test]
fn a_long_list_of_columns_is_left_out() {
    let sql = format!("select {}id from orders where id = ?", "a_column, ".repeat(20));
    let record = record_of([began("a", 0.0, "/x"), query(1.0, 1.0, &sql)]);
    assert_eq!(Work::of(&[&record.traces["a"]], &[]).queries[0].sql.reveal(), "select … from orders where id = ?");
}

#[test]
fn an_error_shortly_before_a_restart_makes_no_crash() {
    let kinds = kinds_of([printed(900.0, "Error", "KeyError"), stopped(1000.0, Value::Null), listening(1500.0)]);
    assert!(kinds == [(ChangeKind::Restarting, true)]);
}

#[test]
fn a_crash_outweighs_the_restarts_after_it() {
    let exit = json!({"code": 1, "error": "TypeError", "stack": []});
    let kinds = kinds_of([stopped(1e3, exit), listening(5e3), stopped(9e3, Value::Null), listening(10e3)]);
    assert!(kinds == [(ChangeKind::Crashed, true)]);
}

#[test]
fn the_oldest_requests_and_lines_make_room() {
    let news = (0..6000).flat_map(|n| [began(&n.to_string(), 0.0, "/x"), printed(0.0, "Log", "line")]);
    let record = record_of(news);
    assert_eq!((record.traces.len(), record.lines.len(), record.runners[&1].dropped_lines), (3000, 5000, 1000));
    assert!(record.traces.contains_key("5999"));
}

//! The sample trace, encoded as Chrome encodes it.
#![allow(clippy::unwrap_used)]

use std::io::Cursor;

use prost::encoding::encode_varint;
use serde_json::{Value, json};
use tabscope_trace::{Error, Metadata, Recording, TracedPage, write_json};

use crate::sample::*;

const THREAD_TRACK: u64 = 70;
const ASYNC_TRACK: u64 = 71;
const INCREMENTAL_CLOCK: u64 = 64;

fn number(tag: u64, value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(tag << 3, &mut bytes);
    encode_varint(value, &mut bytes);
    bytes
}

fn text(tag: u64, value: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(tag << 3 | 2, &mut bytes);
    encode_varint(value.as_ref().len() as u64, &mut bytes);
    [&bytes, value.as_ref()].concat()
}

fn message(tag: u64, fields: &[Vec<u8>]) -> Vec<u8> {
    text(tag, fields.concat())
}

fn annotation(value: &Value) -> Vec<u8> {
    match value {
        Value::String(string) => text(6, string),
        Value::Number(integer) if integer.is_u64() => number(3, integer.as_u64().unwrap()),
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, value)| message(11, &[text(10, key), annotation(value)])).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| text(12, annotation(item))).collect(),
        other => text(9, other.to_string()),
    }
}

/// Describes the extension field `reporter { frames }`, which every event here carries.
fn schema() -> Vec<u8> {
    let field = message(2, &[text(1, "frames"), number(3, 1), number(5, 4)]);
    let extension = [
        text(1, "reporter"),
        text(2, ".perfetto.protos.TrackEvent"),
        number(3, 1075),
        number(5, 11),
        text(6, ".chrome.Reporter"),
    ];
    let file = message(1, &[text(2, "chrome"), message(4, &[text(1, "Reporter"), field]), message(7, &extension)]);
    message(1, &[message(72, &[text(1, file)])])
}

pub fn page() -> TracedPage {
    TracedPage { frame_id: "MAIN".into(), url: "about:blank".into() }
}

pub fn encoded() -> Vec<u8> {
    encode(events())
}

fn encode(events: Vec<Value>) -> Vec<u8> {
    let clocks = [
        message(1, &[number(1, 3), number(2, 0)]),
        message(1, &[number(1, INCREMENTAL_CLOCK), number(2, 0), number(3, 1), number(4, 1000)]),
    ];
    let defaults = message(59, &[number(58, INCREMENTAL_CLOCK), message(11, &[number(11, THREAD_TRACK)])]);
    let thread = message(4, &[number(1, 7), number(2, 7), text(5, "CrRendererMain")]);
    let mut trace = message(1, &[number(13, 1), message(6, &clocks), defaults]);
    trace.extend(message(1, &[message(60, &[number(1, THREAD_TRACK), thread])]));
    let mut now = 0;
    let mut time = |ts: f64| match (ts as u64).checked_sub(now) {
        Some(delta) => {
            now += delta;
            number(8, delta)
        }
        None => [number(8, ts as u64 * 1000), number(58, 3)].concat(),
    };
    for (id, event) in (1..).zip(events) {
        let ts = event["ts"].as_f64().unwrap();
        let kind = match event["ph"].as_str().unwrap() {
            "X" => number(9, 1),
            "I" => number(9, 3),
            "b" => [number(9, 1), number(11, ASYNC_TRACK)].concat(),
            "e" => [number(9, 2), number(11, ASYNC_TRACK)].concat(),
            "P" => message(6, &[number(2, b'P'.into()), number(6, 1)]),
            _ => continue,
        };
        let args = event["args"].as_object().unwrap().iter();
        let args = args.flat_map(|(key, value)| message(4, &[text(10, key), annotation(value)])).collect();
        let name = message(12, &[message(2, &[number(1, id), text(2, event["name"].as_str().unwrap())])]);
        let fields = [kind, number(10, id), text(22, "devtools.timeline"), args, message(1075, &[number(1, 60)])];
        trace.extend(message(1, &[time(ts), name, message(11, &fields)]));
        if let Some(dur) = event["dur"].as_f64() {
            trace.extend(message(1, &[time(ts + dur), message(11, &[number(9, 2)])]));
        }
    }
    [trace, schema()].concat()
}

#[test]
fn protobuf_and_the_json_written_from_it_give_the_same_report() {
    let expected = shown(&analyze(&events()));
    let mut recording = Recording::from_perfetto(&encoded()[..], &page()).unwrap();
    let [request] = &recording.missing_source_maps()[..] else { panic!("one map is missing") };
    assert_eq!(request.map_url, format!("{BUNDLE}.map"));
    assert!(!recording.add_source_map(request.clone(), "<h1>Not found</h1>"));
    assert!(recording.add_source_map(request.clone(), &format!(")]}}'\n{}", source_map())));
    assert_eq!(shown(&recording.analyze().unwrap()), expected);
    for gzip in [false, true] {
        let mut saved = Vec::new();
        write_json(Cursor::new(encoded()), &page(), &recording.metadata, &mut saved, gzip).unwrap();
        assert_eq!(shown(&Recording::from_json(&saved[..]).unwrap().analyze().unwrap()), expected);
    }
}

#[test]
fn written_events_are_in_time_order_with_chromes_typed_fields() {
    let mut saved = Vec::new();
    write_json(Cursor::new(encoded()), &page(), &Metadata::default(), &mut saved, false).unwrap();
    let trace: Value = serde_json::from_slice(&saved).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert!(events.is_sorted_by_key(|event| event["ts"].as_i64()));
    let layout = events.iter().find(|event| event["name"] == "Layout").unwrap();
    assert_eq!((&layout["dur"], &layout["args"]["reporter"]), (&json!(45_000), &json!({"frames": 60})));
}

#[test]
fn a_cut_off_stream_is_an_error() {
    let whole = encoded();
    assert!(matches!(Recording::from_perfetto(&whole[..whole.len() - 1], &page()), Err(Error::CutOff)));
}

#[test]
fn the_page_is_found_when_a_full_buffer_lost_the_browsers_first_event() {
    let mut events = events();
    events.retain(|event| event["name"] != "TracingStartedInBrowser" && event["name"] != "navigationStart");
    let (bytes, mut saved) = (encode(events), Vec::new());
    write_json(Cursor::new(&bytes), &page(), &Metadata::default(), &mut saved, false).unwrap();
    for recording in [Recording::from_perfetto(&bytes[..], &page()), Recording::from_json(&saved[..])] {
        assert_eq!(recording.unwrap().analyze().unwrap().sets[0].long_tasks[0].ms, 301.0);
    }
}

use serde_json::{Value, json};
use tabscope_heap::{Error, Snapshot, Watch};

use crate::builder::{read, varied};

fn answers(bytes: &[u8]) -> Value {
    let snapshot = read(bytes).unwrap();
    json!([snapshot.summary(), snapshot.aggregates(None).unwrap().classes])
}

fn refusal(bytes: &[u8]) -> String {
    read(bytes).err().unwrap().to_string()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let json = varied();
    let expected = answers(json.to_string().as_bytes());
    let with_keys = |first: bool| {
        let mut entries: Vec<_> = json.as_object().unwrap().iter().collect();
        entries.sort_by_key(|(key, _)| (*key == "snapshot") != first);
        let entries: Vec<_> = entries.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        format!("{{{}}}", entries.join(",\n"))
    };
    let edited = format!("\u{FEFF}{json:#}\n").replace('\n', "\r\n");
    let mut reordered = json.clone();
    reordered["snapshot"]["meta"]["node_fields"].as_array_mut().unwrap().reverse();
    reordered["snapshot"]["meta"]["node_types"].as_array_mut().unwrap().reverse();
    reordered["nodes"].as_array_mut().unwrap().chunks_mut(6).for_each(<[_]>::reverse);
    let half_a_pair = json.to_string().replace("\"b\"", "\"\\ud800\"");
    for variant in [with_keys(true), with_keys(false), edited, reordered.to_string(), half_a_pair] {
        assert_eq!(answers(variant.as_bytes()), expected);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let whole = varied().to_string();
    for length in 1..whole.len() {
        assert!(matches!(read(&whole.as_bytes()[..length]), Err(Error::Truncated)), "cut at {length}");
    }
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"<html>", "not a V8 heap snapshot"),
        (b"{\"traceEvents\":[{}]}", "perhaps a trace"),
        (b"{\"snapshot\":\"today\"}", "not a snapshot's header"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"\xff\xfe{\0", "UTF-16"),
    ] {
        assert!(refusal(bytes).contains(cause), "{cause}: {}", refusal(bytes));
    }
    for (pointer, value, cause) in [
        ("/snapshot/node_count", json!(1_u64 << 60), "cut short"),
        ("/snapshot/edge_count", json!(3), "counts 3 references"),
        ("/snapshot/meta/node_fields/3", json!("bytes"), "lacks the field `self_size`"),
        ("/nodes/0", json!(99), "not a type"),
        ("/nodes/1", json!(9999), "a string that it does not have"),
        ("/nodes/3", json!(-1), "out of range"),
        ("/nodes/4", json!(50), "disagree"),
        ("/edges/2", json!(7), "offset 7"),
        ("/edges/0", json!(1.5), "expected `]`"),
    ] {
        let mut json = varied();
        *json.pointer_mut(pointer).unwrap() = value;
        let refusal = refusal(json.to_string().as_bytes());
        assert!(refusal.contains(cause), "{pointer}: {refusal}");
    }
}

#[test]
fn a_load_tells_its_progress_and_can_be_cancelled() {
    let file = || std::io::Cursor::new(varied().to_string());
    let watch = Watch::default();
    assert!(Snapshot::read(file(), &watch).is_ok());
    assert_eq!(watch.percent(), 100);
    watch.cancel();
    assert!(matches!(Snapshot::read(file(), &watch), Err(Error::Cancelled)));
}

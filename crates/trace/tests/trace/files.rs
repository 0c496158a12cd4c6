#![allow(clippy::unwrap_used)]

use std::io::Write;

use serde_json::{Value, json};
use tabscope_trace::{Error, Recording};

use crate::sample::*;

fn read(bytes: &[u8]) -> Result<Value, Error> {
    Ok(shown(&Recording::from_json(bytes)?.analyze()?))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = file(&events()).to_string();
    let pretty = serde_json::to_string_pretty(&file(&events())).unwrap().replace('\n', "\r\n");
    let (before, after) = clean.split_once('é').unwrap();
    let variants = [
        ("gzip", gzip(clean.as_bytes())),
        ("indented, CRLF", pretty.clone().into_bytes()),
        ("byte order mark", format!("\u{feff}{clean}\n").into_bytes()),
        ("UTF-16", format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("half a surrogate pair", clean.replace('é', r"\ud83d").into_bytes()),
        ("invalid UTF-8", [before.as_bytes(), b"\xe9", after.as_bytes()].concat()),
    ];
    let expected = read(clean.as_bytes()).unwrap();
    for (name, bytes) in variants {
        assert_eq!(read(&bytes).unwrap(), expected, "{name}");
    }
    assert_eq!(read(json!(events()).to_string().as_bytes()).unwrap()["sets"][0]["metrics"]["tbtMs"], 251.0);
}

#[test]
fn a_slice_may_be_a_begin_and_an_end_event() {
    let mut split = events();
    split.retain(|event| event["name"] != "RunTask" || event["dur"] == 1e3);
    split.extend([event("RunTask", "B", 3000.0, json!({})), event("", "E", 3301.0, json!({}))]);
    assert_eq!(shown(&analyze(&split)), shown(&analyze(&events())));
}

#[test]
fn an_event_counts_once_wherever_the_read_window_ends() {
    let last = format!(
        ",{}]",
        json!({"args": {"far": -1.5e-7}, "dur": 60_000, "name": "RunTask", "ph": "X", "pid": 7, "tid": 7, "ts": 6e6})
    );
    let head = json!(events()).to_string().trim_end_matches(']').to_owned();
    for inside in (0..32).chain(last.len() - 4..last.len()) {
        let text = format!("{head}{}{last}", " ".repeat((1 << 20) - head.len() - inside));
        assert_eq!(read(text.as_bytes()).unwrap()["sets"][0]["longTaskCount"], 2, "{inside}");
    }
}

#[test]
fn a_file_cut_off_anywhere_is_said_to_be() {
    let whole = file(&events()).to_string().into_bytes();
    for (bytes, from) in [(gzip(&whole), 2), (whole, 1)] {
        for length in (from..bytes.len()).step_by(23).chain([bytes.len() - 1]) {
            assert!(matches!(read(&bytes[..length]), Err(Error::CutOff)), "{length}: {:?}", read(&bytes[..length]));
        }
    }
}

#[test]
fn a_foreign_file_is_named_for_what_it_is() {
    let mut corrupt = gzip(file(&events()).to_string().as_bytes());
    let checksum = corrupt.len() - 6;
    corrupt[checksum] ^= 1;
    let cases: [(&[u8], &str); 10] = [
        (b" \n", "empty"),
        (b"<html>", "not JSON"),
        (br#"{"snapshot":{}}"#, "heap snapshot"),
        (br#"{"log":{}}"#, "HAR"),
        (br#"{"lighthouseVersion":"13"}"#, "Lighthouse report"),
        (br#"{"name":"app"}"#, "no traceEvents"),
        (b"[1,2]", "not hold events"),
        (br#"[{"ph":"X","name":"compile"}]"#, "no web page"),
        (br#"[{"ph":"X"} {"ph":"X"}]"#, "near byte 12"),
        (&corrupt, "compressed data is damaged"),
    ];
    for (bytes, expected) in cases {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn chromes_own_note_of_a_full_buffer_is_seen() {
    let mut trace = file(&events());
    assert_eq!(read(trace.to_string().as_bytes()).unwrap()["dataLost"], false);
    trace["metadata"]["trace_processor_stats"] = json!({"traced_buf": [{"chunks_discarded": 4}]});
    assert_eq!(read(trace.to_string().as_bytes()).unwrap()["dataLost"], true);
}

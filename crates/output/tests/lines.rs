//! What single lines mean, and how bytes become lines.

use tabscope_output::{Entry, Level, Lifecycle, Reader};

fn read(text: impl AsRef<[u8]>) -> Vec<Entry> {
    let mut reader = Reader::default();
    [reader.read(text.as_ref(), 0.0), reader.flush()].concat()
}

fn texts(entries: Vec<Entry>) -> Vec<String> {
    entries.into_iter().map(|entry| entry.text).collect()
}

fn assert_level(level: Level, lines: &[&str]) {
    let wrong: Vec<_> = lines.iter().filter(|line| read(line)[0].level != level).collect();
    assert!(wrong.is_empty(), "not {level:?}: {wrong:#?}");
}

#[test]
fn a_word_that_merely_occurs_is_no_level() {
    assert_level(
        Level::Log,
        &[
            "0 errors",
            "Found 0 errors. Watching for file changes.",
            "GET /error.html 200",
            "errorHandler loaded",
            "{ error: null, ok: true }",
            "  ⨯ agentUpgrade",
            "error handling is on",
            "Registered the class ValidationError",
            "INFO retrying after ERROR in job 4",
            "INFO: caught TimeoutError: trying again",
            "LOG_LEVEL=ERROR",
            "log level is WARN",
            "time=10:02:03 level=info msg=\"level=error is off\"",
            "{\"level\":\"info\",\"msg\":\"ERROR\"}",
            "{\"error\":null}",
            "  error: null,",
            "SELECT level FROM logs WHERE level='error'",
        ],
    );
}

#[test]
fn loggers_state_errors() {
    assert_level(
        Level::Error,
        &[
            "ERROR:root:no total",
            "ERROR:    no total",
            "error: no total",
            "Error: no total",
            "Could not save: TypeError: no total",
            "[ERROR] no total",
            "[api] ERROR no total",
            "[10:02:03.123] ERROR (412): no total",
            "[2027-01-04 10:02:03 +0000] [412] [ERROR] no total",
            "2027-01-04 10:02:03,123 - shop.orders - ERROR - no total",
            "2027-01-04 10:02:03,123 shop.orders ERROR no total",
            "2027-01-04 10:02:03.123 | ERROR    | shop:total:4 - no total",
            "2027-01-04T10:02:03.123Z ERROR 412 --- [main] c.e.Shop : no total",
            "2027-01-04T10:02:03.123Z\tERROR\tshop/main.go:4\tno total",
            "2027-01-04T10:02:03.123Z [error    ] no total",
            "10:02:03.123 [main] ERROR com.example.Shop -- no total",
            "2027/01/04 10:02:03 ERROR no total",
            "10:02AM ERR no total",
            "E, [2027-01-04T10:02:03.123 #412] ERROR -- : no total",
            "[Nest] 412  - 01/04/2027, 10:02:03 AM   ERROR [Orders] no total",
            "time=\"2027-01-04 10:02:03\" level=error msg=\"no total\"",
            "{\"severity\":\"ERROR\",\"message\":\"no total\"}",
            " ⨯ no total",
            "prisma:error no total",
            "./main.go:4:2: undefined: total",
            "src/a.ts(4,2): error TS2304: Cannot find name 'total'.",
            "src/a.ts:4:2 - error TS2304: Cannot find name 'total'.",
        ],
    );
}

#[test]
fn loggers_state_warnings() {
    assert_level(
        Level::Warning,
        &[
            "WARN slow",
            "warn: slow",
            "Warning: slow",
            "WARNING:root:slow",
            "[warn] slow",
            "level=warn msg=slow",
            " ⚠ slow",
            "(node:412) ExperimentalWarning: slow",
            "app.rb:4: warning: slow",
            "WARN retrying after TimeoutError: slow",
            "{\"level\":40,\"msg\":\"slow\"}",
        ],
    );
}

#[test]
fn an_access_log_s_line_is_a_log_with_its_request() {
    for line in [
        "::1 - - [04/Jan/2027:10:02:03 +0000] \"POST /a?b=1 HTTP/1.1\" 500 12",
        "ERROR \"POST /a?b=1 HTTP/1.1\" 500 12",
        "2027/01/04 10:02:03 \"POST http://localhost:80/a?b=1 HTTP/1.1\" from 127.0.0.1:5 - 500 12B in 1ms",
        " POST /a?b=1 500 in 12ms",
        "--> POST /a?b=1 500 12ms",
        "[GIN] 2027/01/04 - 10:02:03 | 500 |  1.2ms |  127.0.0.1 | POST     \"/a?b=1\"",
        "level=error method=POST path=\"/a?b=1\" status=500",
        "{\"level\":30,\"req\":{\"method\":\"POST\",\"url\":\"/a?b=1\"},\"res\":{\"statusCode\":500}}",
    ] {
        let entry = read(line).remove(0);
        let request = entry.request.map(|it| format!("{} {} {:?}", it.method, it.path, it.status));
        assert_eq!((entry.level, request.as_deref()), (Level::Log, Some("POST /a?b=1 Some(500)")), "{line}");
    }
}

#[test]
fn an_error_that_names_a_request_stays_an_error() {
    assert_level(Level::Error, &["ERROR POST /a 500 because the disk is full", "Error: GET /a 404"]);
}

#[test]
fn air_s_words_tell_of_a_crash_and_a_restart() {
    let entries = read("[10:02:03] Process Exit with Code: 2\n[10:02:04] main.go has changed\n");
    let told: Vec<_> = entries.iter().map(|entry| entry.lifecycle).collect();
    assert_eq!(told, [Some(Lifecycle::Crashed), Some(Lifecycle::Restarting)]);
}

#[test]
fn escape_sequences_are_dropped() {
    assert_eq!(texts(read("\x1b]0;title\x07\x1b[1;31mré\x1b[0m\x1b]8;;http://a\x1b\\d\r\n")), ["réd"]);
}

#[test]
fn a_broken_sequence_ends_with_its_line() {
    assert_eq!(texts(read(b"a\x1b]never ends\nb\xe2\nc\n")), ["a", "b", "c"]);
}

#[test]
fn a_carriage_return_overwrites_its_line() {
    assert_eq!(texts(read("10%\r50%\rdone\nwait\x1b[2K\x1b[1Gready\n")), ["done", "ready"]);
}

#[test]
fn a_progress_bar_is_given_at_its_start_and_its_end() {
    let mut reader = Reader::default();
    let steps = ["1%", "\r2%", "\r3%", "\rdone\n"].map(|step| [reader.read(step.as_bytes(), 0.0), reader.flush()]);
    assert_eq!(texts(steps.concat().concat()), ["1%", "done"]);
}

#[test]
fn an_entry_has_the_time_of_its_first_byte() {
    let mut reader = Reader::default();
    reader.read(b"Error: ", 1.0);
    reader.read(b"a\n    at f (/a.js:1:1)\n", 2.0);
    assert_eq!(reader.read(b"next\n", 3.0)[0].time, 1.0);
}

#[test]
fn an_endless_line_is_cut() {
    let entries = read(format!("{}\nnext\n", "é".repeat(500_000)));
    assert!(entries[0].text.len() < 40_000 && entries[0].summary.len() < 1100 && entries[0].summary.ends_with('…'));
    assert_eq!(entries[1].text, "next");
}

#[test]
fn endless_labels_hold_nothing_back_for_long() {
    let text: String = (0..1000).map(|number| format!("[job{number}] started\n")).collect();
    assert!(Reader::default().read(text.as_bytes(), 0.0).len() > 900);
}

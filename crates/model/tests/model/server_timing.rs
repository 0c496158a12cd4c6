use std::collections::BTreeMap;

use tabscope_model::{Headers, Reveal};

/// Each as `NAME|DESCRIPTION|MILLISECONDS`.
fn metrics(value: &str) -> Vec<String> {
    let headers = Headers::from(BTreeMap::from([("Server-Timing".to_owned(), value.to_owned())]));
    let all = headers.server_timing().into_iter().map(|it| {
        let time = it.milliseconds.map(|time| time.to_string()).unwrap_or_default();
        format!("{}|{}|{time}", it.name.reveal(), it.description.unwrap_or_default().reveal())
    });
    all.collect()
}

#[test]
fn metrics_come_from_every_line_of_the_header() {
    assert_eq!(metrics("db;dur=53.2, miss\napp ; DESC = render ; dur=\"7\""), ["db||53.2", "miss||", "app|render|7"]);
}

#[test]
fn a_quoted_description_may_hold_separators_and_quotes() {
    assert_eq!(metrics(r#"db;desc="a, b; \"c, d\" \\";dur=1, next"#), [r#"db|a, b; "c, d" \|1"#, "next||"]);
}

#[test]
fn what_is_malformed_is_left_out() {
    assert_eq!(metrics(r#",;dur=1, a;dur=soon, b;dur=inf, c;dur=1;dur=2;desc="open"#), ["a||", "b||", "c|open|1"]);
}

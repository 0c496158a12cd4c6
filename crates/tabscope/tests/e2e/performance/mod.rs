//! Performance traces, checked against what the pages do and against DevTools' own engine.

mod apps;
mod baselines;
mod field_data;
mod insights;
mod oracle;
mod profiles;
mod recording;
mod site;

use serde_json::{Value, json};

use crate::support::*;

const START: &str = "performance_start_trace";
const STOP: &str = "performance_stop_trace";

#[track_caller]
fn succeed(server: &Server, tool: &str, arguments: Value) -> Reply {
    let reply = server.call(tool, arguments);
    assert!(!reply.is_error && reply.text.len() < 3000, "{} bytes:\n{}", reply.text.len(), reply.text);
    reply
}

fn click(name: &str) -> Value {
    json!({"tool": "click", "arguments": json!({"uid": format!("button \"{name}\"")}).to_string()})
}

fn insight(server: &Server, page: u64, name: &str) -> String {
    server
        .ok("performance_analyze_insight", json!({"pageId": page, "insightSetId": "NAVIGATION_0", "insightName": name}))
}

/// The uid that stands before the element's label.
#[track_caller]
fn uid_of<'a>(text: &'a str, label: &str) -> &'a str {
    let before = text.split_once(&format!(" \"{label}\"")).and_then(|(before, _)| before.rsplit_once("uid="));
    before
        .map(|(_, uid)| uid)
        .filter(|uid| !uid.contains(' '))
        .unwrap_or_else(|| panic!("no uid for {label} in:\n{text}"))
}

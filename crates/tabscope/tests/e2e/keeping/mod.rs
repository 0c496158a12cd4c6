//! Proving a fix and keeping it: layout checks, visual differences, sign-ins, files of steps and exported tests.

mod differences;
mod export;
mod flows;
mod layout;
mod playwright;
mod saved_state;
mod secrets;
mod session_storage;
mod steps_files;

use serde_json::{Value, json};

pub fn step(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "arguments": arguments})
}

pub fn click(uid: &str) -> Value {
    step("click", json!({"uid": uid}))
}

pub fn fill(uid: &str, value: &str) -> Value {
    step("fill", json!({"uid": uid, "value": value}))
}

pub fn open(url: &str) -> Value {
    step("navigate_page", json!({"url": url}))
}

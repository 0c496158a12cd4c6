//! Recording what an app's code does, and asking about it.

mod builds;
mod elements;
mod endings;
mod harmless;
mod questions;
mod reach;
mod secrets;
mod switching;

use serde_json::{Value, json};

use crate::causes::{App, clicks, explain, scripted};
use crate::core::Tab;
use crate::support::*;

#[track_caller]
fn reload_recorded(tab: &Tab) -> String {
    tab.ok("navigate_page", json!({"type": "reload", "recordCalls": true}))
}

/// A recorded page with a button "Go", whose script is `/app.js`.
fn recorded(html: &str, script: &'static str) -> Tab {
    let tab = scripted(html, script);
    reload_recorded(&tab);
    tab
}

/// As [`recorded`], after a click on "Go", which is action 2.
fn clicked(html: &str, script: &'static str) -> Tab {
    let tab = recorded(html, script);
    go(&tab);
    tab
}

#[track_caller]
fn go(tab: &Tab) -> String {
    tab.click("button \"Go\"")
}

#[track_caller]
fn ask(tab: &Tab, question: Value) -> String {
    tab.ok("inspect_calls", question)
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("expected {part:?} later in:\n{text}")).1
    });
}

//! Snapshots, changes, waits and pictures: the page as a person sees it.

mod changes;
mod eye;
mod live;
mod names;
mod oracle;
mod pictures;
mod reading;
mod recorded;
mod reuse;
mod selectors;
mod waits;

use serde_json::json;

use crate::core::{Tab, outline};
use crate::support::*;

/// The outline of a page with this HTML.
#[track_caller]
fn outline_of(html: &str) -> String {
    outline(&Tab::with(html).snapshot())
}

/// Enough elements for the page to be read by its changes, and for a snapshot to be long.
fn links(count: usize) -> String {
    (0..count).map(|n| format!("<p><a href=/item/{n}>Item {n}</a>")).collect()
}

/// Runs a script without the reply showing the caller what it changed.
#[track_caller]
fn change_unseen(tab: &Tab, script: &str) {
    tab.ok("evaluate_script", json!({"function": format!("() => {{ {script} }}"), "waitForStableDom": false}));
}

//! Tests of the real binary that need no browser, and cannot start one.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[macro_use]
#[allow(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
#[path = "../e2e/support/mod.rs"]
mod support;

mod commands;
mod config;
mod daemon;
mod endpoints;
mod flags;
mod hints;
mod http;
mod input_files;
mod node_files;
mod records;
mod registry;
mod run;
mod stdio;

#[cfg(target_os = "linux")]
#[test]
fn no_browser_starts_here() {
    // Google's package has a fixed place, which is tried before PATH.
    if !std::path::Path::new("/opt/google/chrome/chrome").exists() {
        let refusal = support::Server::start(&[]).err("list_pages", serde_json::json!({}));
        assert_has!(refusal, "meant to need no browser");
    }
}

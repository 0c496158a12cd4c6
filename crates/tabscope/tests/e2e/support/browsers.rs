//! Which build of Chromium a test gets.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::program;

/// The tests of what happens within a page. They run on the headless shell, which has the same engine as the full
/// browser and starts at half the cost. Tabs, profiles, downloads and the like differ there, so the rest do not.
const ON_THE_SHELL: &[&str] = &[
    "causes::",
    "effects::earlier::",
    "effects::fields::",
    "effects::following::",
    "effects::quiet::",
    "effects::requests::",
    "effects::telling::",
    "keeping::differences::",
    "keeping::export::",
    "keeping::layout::",
    "keeping::secrets::",
    "keeping::steps_files::",
    "safety::",
    "seeing::",
    "watching::",
    "widgets::",
];

const USES_EVERY_TOOL: &str = "safety::sweep::";

/// Whether this test program is one that may start a browser.
pub(super) fn are_allowed() -> bool {
    env!("CARGO_CRATE_NAME") != "without_browser"
}

/// Puts a browser that refuses to start first on the command's `PATH`.
pub(super) fn forbid(command: &mut Command) {
    let stand_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/without_browser/bin");
    let path = std::env::var_os("PATH").unwrap_or_default();
    command.env("PATH", std::env::join_paths([stand_in].into_iter().chain(std::env::split_paths(&path))).unwrap());
}

pub fn headless_shell() -> PathBuf {
    program(&["chromium-headless-shell", "chrome-headless-shell"])
}

/// The server's flags for the browser of the running test, after which the test harness names its thread.
pub(super) fn flags() -> Vec<String> {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or_default();
    let is_listed = ON_THE_SHELL.iter().any(|module| test.starts_with(module)) && !test.starts_with(USES_EVERY_TOOL);
    if !is_listed || std::env::var_os("TABSCOPE_TEST_FULL_BROWSER").is_some() {
        return Vec::new();
    }
    // The full browser gives each site a process of its own, and the shell only on request.
    vec![format!("--executablePath={}", headless_shell().display()), "--chromeArg=--site-per-process".into()]
}

//! What the tests share. Everything here is synchronous and cleans up when dropped.

mod apps;
mod browsers;
mod chrome;
mod databases;
mod home;
mod http;
mod packages;
mod proxy;
mod runner;
mod server;
mod shell;
mod site;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use apps::{App, Bug, Stack};
pub use browsers::headless_shell;
pub use chrome::{Cdp, Chrome};
pub use databases::{DATABASE_PASSWORD, Database};
pub use home::{Home, Run};
pub use http::{Client, Http};
pub use packages::{node_24, npm_set, old_chromium, python_with_mcp, server_packages};
pub use proxy::RefusingProxy;
pub use runner::Runner;
pub use server::{Builder, Image, Pending, Reply, Server};
pub use shell::Shell;
pub use site::{Gate, Request, Response, Site};

pub const BINARY: &str = env!("CARGO_BIN_EXE_tabscope");

/// Keeps a browser from resolving any name beyond loopback.
pub const LOOPBACK_ONLY: &str =
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE *.localhost";

/// The flags that add every optional tool.
pub const ALL_CATEGORIES: &[&str] = &[
    "--categoryGuide",
    "--categoryExtensions",
    "--categoryPwa",
    "--categoryExperimentalWebmcp",
    "--categoryExperimentalThirdParty",
    "--categoryWebauthn",
    "--categoryNetworkMocks",
    "--memoryDebugging",
    "--experimentalVision",
];

/// How long anything may take on a loaded machine before a test gives up.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// Asserts that a text holds every needle.
#[macro_export]
macro_rules! assert_has {
    ($text:expr, $($needle:expr),+ $(,)?) => {
        match &$text {
            text => {$(
                $crate::support::check_text(text.as_ref(), $needle.as_ref(), true);
            )+}
        }
    };
}

/// Asserts that a text holds none of the needles.
#[macro_export]
macro_rules! assert_lacks {
    ($text:expr, $($needle:expr),+ $(,)?) => {
        match &$text {
            text => {$(
                $crate::support::check_text(text.as_ref(), $needle.as_ref(), false);
            )+}
        }
    };
}

pub use {assert_has, assert_lacks};

#[track_caller]
pub fn check_text(text: &str, needle: &str, wanted: bool) {
    let expectation = if wanted { "expected" } else { "did not expect" };
    assert!(text.contains(needle) == wanted, "{expectation} {needle:?} in:\n{text}");
}

/// Polls until the condition holds.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT / 2;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting for: {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// The first of these programs that is on `PATH`. Without one the test fails.
#[track_caller]
pub fn program(names: &[&str]) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut files = names.iter().flat_map(|name| std::env::split_paths(&path).map(move |folder| folder.join(name)));
    files.find(|file| file.is_file()).unwrap_or_else(|| panic!("no {} found; scripts/test installs it", names[0]))
}

/// Ports of loopback that nothing listens on, for programs that cannot pick their own.
pub fn free_ports<const COUNT: usize>() -> [u16; COUNT] {
    [(); COUNT].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|port| port.local_addr().unwrap().port())
}

/// Sends a signal, such as `TERM`, to a process that the test started.
pub fn signal(pid: u32, name: &str) {
    let command = format!("kill -{name} {pid}");
    std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    match target.as_ref().is_dir() {
        true => std::os::windows::fs::symlink_dir(target, link),
        false => std::os::windows::fs::symlink_file(target, link),
    }
}

/// Windows has no such modes: there a file has the rights of its folder.
#[cfg(unix)]
pub fn mode_of(path: &Path) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777
}

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

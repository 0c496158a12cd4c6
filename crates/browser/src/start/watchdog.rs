//! A small second process that clears up after a launched browser, even when the server is killed outright.
//!
//! It waits for its standard input to close, which the system does however the server ends. The browser's pipe closes
//! at the same moment, so Chrome is already leaving; the watchdog ends it if it lingers, and removes a temporary profile.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tokio::process::{Child, Command};

const ARGUMENT: &str = "__watchdog";
/// Time for Chrome to write its cookies to disk.
const GRACE: Duration = Duration::from_secs(4);
const POLL: Duration = Duration::from_millis(20);

pub(crate) fn spawn(browser: u32, temporary_profile: Option<&Path>) -> io::Result<Child> {
    // This name works even after the file on disk has been replaced by an upgrade.
    let this = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(this);
    command.args([ARGUMENT, &browser.to_string()]).args(temporary_profile);
    // A client may signal the server's whole group.
    #[cfg(unix)]
    command.arg0("tabscope").process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// Does the watchdog's work and exits, if this process was started as one. Call it first in `main`.
pub fn run_watchdog_if_asked() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|first| first != ARGUMENT) {
        return;
    }
    let browser = args.next().and_then(|pid| pid.to_str()?.parse().ok());
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    let profile = args.next();
    if let Some(browser) = browser {
        end(browser);
    }
    if let Some(profile) = profile {
        remove_profile(Path::new(&profile));
    }
    std::process::exit(0);
}

pub(crate) fn remove_profile(profile: &Path) {
    // A browser that was killed leaves its socket behind, in a folder of its own.
    if let Some(folder) = std::fs::read_link(profile.join("SingletonSocket")).ok().as_deref().and_then(Path::parent) {
        for name in ["SingletonSocket", "SingletonCookie"] {
            let _ = std::fs::remove_file(folder.join(name));
        }
        let _ = std::fs::remove_dir(folder);
    }
    // Helpers that are still dying may write a last file.
    retry(|| std::fs::remove_dir_all(profile).is_ok() || !profile.exists());
}

fn retry(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + GRACE;
    while !done() && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
}

#[cfg(unix)]
fn end(browser: i32) {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};
    let Some(pid) = Pid::from_raw(browser.max(0)) else { return };
    retry(|| test_kill_process(pid).is_err());
    let _ = kill_process_group(pid, Signal::KILL);
}

/// Chrome's helpers are in a job that ends with it, and it leaves when its pipe closes.
#[cfg(windows)]
fn end(_browser: i32) {}

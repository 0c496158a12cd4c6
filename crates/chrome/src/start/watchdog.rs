//! A small second process that clears up after a launched browser, even when the server is killed outright.
//!
//! It waits for its standard input to close, which the system does however the server ends. The browser's pipe closes
//! at the same moment, so Chrome is already leaving; the watchdog ends it if it lingers, and removes a temporary profile.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use tokio::process::Child;

use super::helper;

pub const ARGUMENT: &str = "__watchdog";
/// Time for Chrome to write its cookies to disk.
const GRACE: Duration = Duration::from_secs(4);
const POLL: Duration = Duration::from_millis(20);

pub(crate) fn spawn(browser: u32, temporary_profile: Option<&Path>) -> io::Result<Child> {
    helper::command(ARGUMENT)?.arg(browser.to_string()).args(temporary_profile).spawn()
}

/// The watchdog's own work, with the arguments that [`spawn`] gave it.
pub fn run(mut args: impl Iterator<Item = std::ffi::OsString>) {
    let end_browser = args.next().and_then(|pid| ending(pid.to_str()?.parse().ok()?));
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    if let Some(end_browser) = end_browser {
        end_browser();
    }
    if let Some(profile) = args.next() {
        remove_profile(Path::new(&profile));
    }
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

/// What gives the browser time to leave, and then ends it with its helpers.
#[cfg(unix)]
fn ending(browser: u32) -> Option<impl FnOnce()> {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};
    let pid = Pid::from_raw(browser.try_into().ok()?)?;
    Some(move || {
        retry(|| test_kill_process(pid).is_err());
        let _ = kill_process_group(pid, Signal::KILL);
    })
}

/// The handle is opened at once, since Windows soon uses a number again. Chrome's helpers are in a job that ends with it.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library can only end its own children")]
fn ending(browser: u32) -> Option<impl FnOnce()> {
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE, TerminateProcess, WaitForSingleObject,
    };
    // SAFETY: it takes no pointer.
    let process = unsafe { OpenProcess(PROCESS_SYNCHRONIZE | PROCESS_TERMINATE, 0, browser) };
    // SAFETY: the handle is never closed. Ending a process that has ended only fails.
    (!process.is_null()).then_some(move || unsafe {
        WaitForSingleObject(process, GRACE.as_millis() as u32);
        TerminateProcess(process, 1);
    })
}

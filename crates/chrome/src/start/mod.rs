//! Getting a connection to a browser: by launching one, by asking WebDriver for one, or by attaching to one that runs.

pub(crate) mod arguments;
pub(crate) mod attach;
mod find;
pub(crate) mod helper;
pub(crate) mod launch;
mod link;
mod pipes;
mod profile;
mod watchdog;
pub(crate) mod webdriver;

pub use find::by_system;
pub use launch::StartNotice;
pub use link::Link;
pub use webdriver::QUEUE_TIMEOUT;

/// Does a helper's work and exits, if this process was started as one. Call it first in `main`.
pub fn run_helper_if_asked() {
    let mut args = std::env::args_os().skip(1);
    match args.next().as_ref().and_then(|first| first.to_str()) {
        Some(webdriver::keeper::ARGUMENT) => drop(webdriver::keeper::run()),
        Some(watchdog::ARGUMENT) => watchdog::run(args),
        _ => return,
    }
    std::process::exit(0);
}

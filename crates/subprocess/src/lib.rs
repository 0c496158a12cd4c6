//! Runs a command as if it had been started alone, gives a copy of its output, and finds the ports that it listens on.

mod exit;
mod output;
mod ports;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::io;
use std::sync::Arc;

pub use exit::{Exit, exit_as};
pub use output::Stream;
pub use ports::{Listener, listeners};
pub use system::{Child, Drainer};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// Starts the command with `env` added to our environment. Its output goes on to ours, and `on_output` gets a copy.
/// Where our two streams are one file or terminal, all of it counts as `Stream::Stdout`.
///
/// From here on, the signals that would end this process are the command's, so `Child::wait` must follow soon.
pub fn spawn(
    words: &[OsString],
    env: &[(OsString, OsString)],
    on_output: impl Fn(Stream, &[u8]) + Send + Sync + 'static,
) -> io::Result<Child> {
    let (program, arguments) =
        words.split_first().ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "the command is empty"))?;
    let mut command = system::command(program)?;
    command.args(arguments).envs(env.iter().cloned());
    Child::start(command, output::Observer(Arc::new(on_output)))
}

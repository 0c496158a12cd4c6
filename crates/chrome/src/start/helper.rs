//! Starts this program again, as a process that clears up after the server.

use std::io;
use std::process::Stdio;

use tokio::process::Command;

/// The process outlives the server, and learns of its end by its input.
pub fn command(argument: &str) -> io::Result<Command> {
    // This name works even after the file on disk has been replaced by an upgrade.
    let this = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(this);
    // A client may signal the server's whole group, and a person may close its console.
    #[cfg(unix)]
    command.arg0("tabscope").process_group(0);
    #[cfg(windows)]
    command.creation_flags(windows_sys::Win32::System::Threading::DETACHED_PROCESS);
    command.arg(argument).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

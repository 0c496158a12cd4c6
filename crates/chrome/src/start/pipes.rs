//! Hands the browser its two debugging pipes.

use std::io;

use tabscope_cdp::Transport;
use tokio::process::{Child, Command};

/// Chrome reads commands from descriptor 3 and answers on 4. It gets a process group of its own, so that its helpers
/// can be ended with it.
#[cfg(unix)]
pub fn spawn(mut command: Command) -> io::Result<(Child, Transport)> {
    use command_fds::{CommandFdExt, FdMapping};
    use tokio::net::unix::pipe::{Receiver, Sender};

    let (their_input, our_output) = io::pipe()?;
    let (our_input, their_output) = io::pipe()?;
    let mappings = vec![
        FdMapping { parent_fd: their_input.into(), child_fd: 3 },
        FdMapping { parent_fd: their_output.into(), child_fd: 4 },
    ];
    command.as_std_mut().fd_mappings(mappings).map_err(io::Error::other)?;
    let transport =
        Transport::pipe(Receiver::from_owned_fd(our_input.into())?, Sender::from_owned_fd(our_output.into())?);
    Ok((command.process_group(0).spawn()?, transport))
}

/// Chrome is told the numbers of two inherited handles.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot mark a handle as inheritable")]
pub fn spawn(mut command: Command) -> io::Result<(Child, Transport)> {
    use std::os::windows::io::{AsRawHandle, OwnedHandle};

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    let (their_input, our_output) = io::pipe()?;
    let (our_input, their_output) = io::pipe()?;
    let handles = [their_input.as_raw_handle(), their_output.as_raw_handle()];
    for handle in handles {
        // SAFETY: both handles stay open until this function returns.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize));
    let file = |handle: OwnedHandle| tokio::fs::File::from_std(handle.into());
    Ok((command.spawn()?, Transport::pipe(file(our_input.into()), file(our_output.into()))))
}

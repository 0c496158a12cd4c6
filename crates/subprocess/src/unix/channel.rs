//! The way from a command to one of our streams: a pseudo-terminal if ours is a terminal, and otherwise a pipe.

use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, Mode, OFlags, fstat};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

use crate::output::Stream;

pub struct Channel {
    pub stream: Stream,
    /// Our end of what the command writes to.
    pub source: OwnedFd,
    pub destination: OwnedFd,
    /// A line dismisses the [standby](start_standby), and closing without one sets it to work.
    standby: Option<PipeWriter>,
    is_handed_over: AtomicBool,
}

/// Whether stdout and stderr are one file, in which the order of their writes shows.
pub fn streams_are_one() -> bool {
    match (fstat(io::stdout()), fstat(io::stderr())) {
        (Ok(out), Ok(err)) => (out.st_dev, out.st_ino) == (err.st_dev, err.st_ino),
        _ => false,
    }
}

impl Channel {
    /// Also gives the command's end.
    pub fn open(stream: Stream) -> io::Result<(Self, OwnedFd)> {
        let destination = match stream {
            Stream::Stdout => io::stdout().as_fd().try_clone_to_owned()?,
            Stream::Stderr => io::stderr().as_fd().try_clone_to_owned()?,
        };
        let (source, writer) = terminal_like(&destination)
            .or_else(|_| io::pipe().map(|(reader, writer)| (reader.into(), writer.into())))?;
        let standby = start_standby(&source, &destination).ok();
        Ok((Self { stream, source, destination, standby, is_handed_over: AtomicBool::new(false) }, writer))
    }

    /// Whether a read would return at once.
    pub fn is_readable(&self) -> bool {
        poll(&mut [PollFd::new(&self.source, PollFlags::IN)], Some(&Timespec::default())).is_ok_and(|ready| ready > 0)
    }

    /// Gives the command's terminal the size of ours, and says whether that changed it.
    pub fn follow_window(&self) -> bool {
        let (Ok(ours), Ok(theirs)) = (termios::tcgetwinsize(&self.destination), termios::tcgetwinsize(&self.source))
        else {
            return false;
        };
        ours != theirs && termios::tcsetwinsize(&self.source, ours).is_ok()
    }

    pub fn leads_to_pipe(&self) -> bool {
        fstat(&self.destination).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode) == FileType::Fifo)
    }

    /// Writes to our stream, and says whether that still has a reader. What a full disk refuses is dropped.
    pub fn pass_on(&self, mut bytes: &[u8]) -> bool {
        while !bytes.is_empty() {
            match rustix::io::write(&self.destination, bytes) {
                Ok(0) => break,
                Ok(count) => bytes = &bytes[count..],
                Err(Errno::INTR) => {}
                // The command shares the terminal through stdin, and may have made it non-blocking.
                Err(Errno::AGAIN) => drop(poll(&mut [PollFd::new(&self.destination, PollFlags::OUT)], None)),
                Err(error) => return !matches!(error, Errno::PIPE | Errno::IO | Errno::CONNRESET | Errno::NXIO),
            }
        }
        true
    }

    /// Leaves the copying to the standby, for what the command has left in the background.
    pub fn hand_over(&self) {
        self.is_handed_over.store(true, Ordering::Relaxed);
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Some(standby) = self.standby.as_mut().filter(|_| !self.is_handed_over.load(Ordering::Relaxed)) {
            let _ = standby.write_all(b"\n");
        }
    }
}

/// Starts a shell that waits for us to end, even by SIGKILL, and then copies until the last writer has gone. Without a
/// reader, the command's next write would fail.
fn start_standby(source: &OwnedFd, destination: &OwnedFd) -> io::Result<PipeWriter> {
    let (orders, standby) = io::pipe()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "exec 3<&0 4<&2 2>/dev/null; { read dismissed <&4 || command -p cat <&3; } &"]);
    shell.env_clear().current_dir("/").process_group(0);
    shell.stdin(source.try_clone()?).stdout(destination.try_clone()?).stderr(orders).status()?;
    Ok(standby)
}

/// Opens a pseudo-terminal with the settings of `ours`. It fails if that is no terminal.
fn terminal_like(ours: &OwnedFd) -> io::Result<(OwnedFd, OwnedFd)> {
    let mut settings = termios::tcgetattr(ours)?;
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&master, FdFlags::CLOEXEC)?;
    pty::grantpt(&master)?;
    pty::unlockpt(&master)?;
    let name = pty::ptsname(&master, Vec::new())?;
    let slave = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    // Our own terminal adds the carriage returns.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&slave, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&slave, termios::tcgetwinsize(ours)?)?;
    Ok((master, slave))
}

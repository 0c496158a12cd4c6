//! Tells a signal for our whole process group, which the command has had too, from one for us alone.
//!
//! A signal does not say whom else it went to. So an idle shell in our group reports those that it gets.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

pub const FORWARDED: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];

/// Prints the number of each signal, and an empty line when it is ready and for each line that it reads.
const SCRIPT: &str = r#"for n; do trap "echo $n; hit=1" $n; done; echo
while :; do hit=; if read line; then echo; elif [ -z "$hit" ]; then exit; fi; done"#;
const ANSWER_LIMIT: Duration = Duration::from_secs(1);
/// The shell may report two quick signals as one, where we get both.
const SAME_BURST: Duration = Duration::from_millis(50);

pub struct Witness {
    shell: Option<Shell>,
    reports: HashMap<i32, Instant>,
}

impl Witness {
    pub fn start() -> Self {
        Self { shell: Shell::start().ok(), reports: HashMap::new() }
    }

    /// Whether the group got the signal that we have just had.
    pub fn heard(&mut self, signal: i32) -> bool {
        let asked = Instant::now();
        let Some(Ok(signals)) = self.shell.as_mut().map(Shell::ask) else {
            self.shell = Shell::start().ok();
            return matches!(signal, SIGINT | SIGQUIT) && is_in_foreground();
        };
        self.reports.extend(signals.into_iter().map(|signal| (signal, Instant::now())));
        self.reports.get(&signal).is_some_and(|time| asked.saturating_duration_since(*time) < SAME_BURST)
    }
}

fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()) == Ok(rustix::process::getpgrp())
}

struct Shell {
    process: Child,
    socket: BufReader<UnixStream>,
}

impl Shell {
    fn start() -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(ANSWER_LIMIT))?;
        let theirs = OwnedFd::from(theirs);
        let process = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "signals"])
            .args(FORWARDED.map(|signal| signal.to_string()))
            .env_clear()
            .current_dir("/")
            .stdin(theirs.try_clone()?)
            .stdout(theirs)
            .stderr(Stdio::null())
            .spawn()?;
        let mut shell = Self { process, socket: BufReader::new(ours) };
        shell.read_answer()?;
        Ok(shell)
    }

    fn ask(&mut self) -> io::Result<Vec<i32>> {
        self.socket.get_mut().write_all(b"\n")?;
        self.read_answer()
    }

    fn read_answer(&mut self) -> io::Result<Vec<i32>> {
        let mut signals = Vec::new();
        for line in (&mut self.socket).lines() {
            match line?.parse() {
                Ok(signal) => signals.push(signal),
                Err(_) => return Ok(signals),
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

//! A command on Unix. It keeps our process group, stdin and controlling terminal, so prompts and job control are native.

mod channel;
mod copier;
mod witness;

use std::ffi::OsStr;
use std::io;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use rustix::process::{self, Pid, Signal, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use crate::exit::Exit;
use crate::output::{DRAIN_LIMIT, Observer, Stream};
use channel::Channel;
use copier::Copier;
use witness::{FORWARDED, Witness};

pub fn command(program: &OsStr) -> io::Result<Command> {
    Ok(Command::new(program))
}

pub struct Child {
    pid: Pid,
    signals: Signals,
    witness: Witness,
    copiers: Arc<[Copier]>,
}

#[derive(Clone)]
pub struct Drainer(Arc<[Copier]>);

impl Drainer {
    /// Returns once `on_output` has had all that the command wrote before this call, or after 100 ms.
    pub fn drain(&self) {
        let deadline = Instant::now() + DRAIN_LIMIT;
        for answer in self.0.iter().map(Copier::drain).collect::<Vec<_>>() {
            let _ = answer.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

impl Child {
    pub(crate) fn start(mut command: Command, observer: Observer) -> io::Result<Self> {
        let (stdout, writer) = Channel::open(Stream::Stdout)?;
        let mut channels = vec![stdout];
        command.stdout(writer.try_clone()?);
        if channel::streams_are_one() {
            command.stderr(writer);
        } else {
            let (stderr, writer) = Channel::open(Stream::Stderr)?;
            channels.push(stderr);
            command.stderr(writer);
        }
        let signals = Signals::new([SIGCHLD])?;
        let mut child = command.spawn()?;
        // The command holds our copies of the writing ends, which would keep the channels from ending.
        drop(command);
        let follow = || {
            // Handlers come after the start, since a child inherits "ignored" only from a parent without one.
            for signal in FORWARDED.into_iter().chain([SIGWINCH, SIGCONT]) {
                signals.add_signal(signal)?;
            }
            let witness = Witness::start();
            let copiers = channels.into_iter().map(|channel| Copier::start(channel, observer.clone()));
            io::Result::Ok((witness, copiers.collect::<io::Result<_>>()?))
        };
        let (witness, copiers) = follow().inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        Ok(Self { pid: Pid::from_child(&child), signals, witness, copiers })
    }

    pub fn id(&self) -> u32 {
        self.pid.as_raw_nonzero().get().unsigned_abs()
    }

    pub fn drainer(&self) -> Drainer {
        Drainer(self.copiers.clone())
    }

    /// Forwards signals until the command has ended, and then passes on its last output.
    pub fn wait(mut self) -> Exit {
        let exit = loop {
            self.follow_window();
            if let Some(exit) = self.reap() {
                break exit;
            }
            for signal in self.signals.wait().filter(|signal| FORWARDED.contains(signal)) {
                self.forward(signal);
            }
        };
        for answer in self.copiers.iter().map(Copier::finish).collect::<Vec<_>>() {
            // A reader that takes nothing must not make us deaf to a request to end.
            while answer.recv_timeout(DRAIN_LIMIT) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                if self.signals.pending().any(|signal| FORWARDED.contains(&signal)) {
                    return exit;
                }
            }
        }
        exit
    }

    fn reap(&self) -> Option<Exit> {
        let status = match process::waitpid(Some(self.pid), WaitOptions::NOHANG | WaitOptions::UNTRACED) {
            Ok(status) => status?.1,
            Err(_) => return Some(Exit::Code(1)),
        };
        // A command that reads keys raw stops itself on Ctrl-Z, and the shell waits for us to stop.
        if status.stopping_signal() == Some(SIGTSTP) && self.shares_group() {
            self.drainer().drain();
            let _ = signal_hook::low_level::raise(SIGTSTP);
        }
        status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal))
    }

    fn shares_group(&self) -> bool {
        process::getpgid(Some(self.pid)) == Ok(process::getpgrp())
    }

    fn forward(&mut self, number: i32) {
        let has_it = self.witness.heard(number) && self.shares_group();
        if !has_it && let Some(signal) = Signal::from_named_raw(number) {
            let _ = process::kill_process(self.pid, signal);
        }
    }

    /// The terminal's own signal may come before the new size is set, so the group hears of a resize once more.
    fn follow_window(&self) {
        if self.copiers.iter().filter(|copier| copier.follow_window()).count() > 0 {
            let _ = process::kill_current_process_group(Signal::WINCH);
            if !self.shares_group() {
                let _ = process::kill_process(self.pid, Signal::WINCH);
            }
        }
    }
}

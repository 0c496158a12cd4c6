//! Starts Chrome, and explains a start that failed.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tabscope_cdp::Transport;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::find::Program;
use super::{arguments, find, pipes, profile, watchdog};
use crate::{Capability, Error, Launch, Policy, Profile, Result, StartError};

/// Something that the first caller should know of how the browser started.
#[derive(Clone, Debug, PartialEq)]
pub enum StartNotice {
    NoSandbox,
    TemporaryProfile,
    /// There is no Chrome, and this browser serves in its place.
    Substitute(&'static str),
    /// With its major version.
    OldBrowser(u32, Vec<Capability>),
}

/// A browser that we started. Dropping this wakes the watchdog, which ends it.
pub struct Process {
    pub program: Program,
    child: Child,
    watchdog: Child,
    last_words: JoinHandle<String>,
}

pub fn launch(launch: &Launch, policy: &Policy, notices: &mut Vec<StartNotice>) -> Result<(Process, Transport)> {
    let program = find::program(launch)?;
    notices.extend(program.substitute.map(|it| StartNotice::Substitute(it.name)));
    let kept = match &launch.profile {
        Profile::Temporary => None,
        Profile::At(folder) if profile::in_use(folder) => return Err(StartError::ProfileInUse(folder.clone()).into()),
        Profile::At(folder) => Some(folder.clone()),
        Profile::Default => match profile::default_folder(&program, launch.channel)? {
            folder if profile::in_use(&folder) => {
                notices.push(StartNotice::TemporaryProfile);
                None
            }
            folder => Some(folder),
        },
    };
    let folder = kept.clone().map_or_else(|| profile::temporary_folder(&program), Ok)?;
    let temporary = kept.is_none().then_some(folder.as_path());
    if policy.has_patterns() && temporary.is_some() {
        profile::switch_off_preloading(&folder)?;
    }
    let no_sandbox = is_root() && !launch.switches.extra_args.iter().any(|arg| arg == "--no-sandbox");
    if no_sandbox {
        notices.push(StartNotice::NoSandbox);
    }

    let executable = program.path.clone();
    let mut command = Command::new(&executable);
    command.args(arguments::for_launch(&launch.switches, policy, &folder, no_sandbox));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    spawn(command, program, temporary).map_err(|error| {
        if let Some(folder) = temporary {
            watchdog::remove_profile(folder);
        }
        StartError::CannotRun { program: executable, why: error.to_string() }.into()
    })
}

fn spawn(command: Command, program: Program, temporary: Option<&Path>) -> std::io::Result<(Process, Transport)> {
    let (mut child, transport) = pipes::spawn(command)?;
    let watchdog = watchdog::spawn(child.id().unwrap_or_default(), temporary)?;
    let last_words = tokio::spawn(last_words(child.stderr.take()));
    Ok((Process { program, child, watchdog, last_words }, transport))
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

/// Drains the browser's error output, which would block it when full, and keeps the end of it.
async fn last_words(stderr: Option<ChildStderr>) -> String {
    let Some(stderr) = stderr else { return String::new() };
    let mut lines = BufReader::new(stderr).split(b'\n');
    let mut kept = VecDeque::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line);
        let noise = line.trim().is_empty() || line.contains("dbus/") || line.starts_with(['#', ' ']);
        if !noise {
            kept.push_back(tabscope_model::clip(&line, 600));
            kept.drain(..kept.len().saturating_sub(6));
        }
    }
    Vec::from(kept).join(" | ")
}

impl Process {
    /// Returns once the browser and its temporary profile are gone. Close the connection first.
    pub async fn end(mut self) {
        // Waiting closes the watchdog's input, and reaping the browser tells the watchdog that it has gone.
        let _ = timeout(Duration::from_secs(6), async { tokio::join!(self.child.wait(), self.watchdog.wait()) }).await;
    }

    /// For a browser that never answered.
    pub async fn explain_failure(mut self) -> Error {
        let status = timeout(Duration::from_secs(1), self.child.wait()).await.ok().and_then(|status| status.ok());
        let _ = self.child.start_kill();
        drop(self.watchdog.stdin.take());
        let said = timeout(Duration::from_secs(2), &mut self.last_words).await.ok().and_then(|said| said.ok());
        let error = StartError::Silent { program: self.program.path.clone(), status, said: said.unwrap_or_default() };
        self.end().await;
        error.into()
    }
}

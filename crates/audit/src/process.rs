//! Starting Node and npm, and learning why they failed.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;

use crate::{Error, Result};

const OLDEST_NODE: u32 = 20;

pub fn find(program: &'static str) -> Result<PathBuf> {
    which::which(program).or(Err(Error::NotOnPath(program)))
}

/// Ends when dropped. Its output is piped, since standard output belongs to MCP.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

pub fn cannot_start(program: &Path, error: std::io::Error) -> Error {
    Error::CannotRun { program: program.into(), why: error }
}

pub async fn node() -> Result<PathBuf> {
    let node = find("node")?;
    let said = command(&node).arg("--version").output().await.map_err(|error| cannot_start(&node, error))?;
    let version = String::from_utf8_lossy(&said.stdout).trim().to_owned();
    match version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(OLDEST_NODE..) => Ok(node),
        _ => Err(Error::OldNode { program: node, version }),
    }
}

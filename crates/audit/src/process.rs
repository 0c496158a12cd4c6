//! Starting Node and npm, and learning why they failed.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use tabscope_browser::{Error, Result};
use tokio::process::Command;

const OLDEST_NODE: u32 = 20;
const GET_NODE: &str = "Install Node.js 22 or later, with npm, and put it on PATH. Nothing else in tabscope needs it.";

pub fn find(program: &str) -> Result<PathBuf> {
    which::which(program)
        .map_err(|_| Error::other(format!("Lighthouse needs Node.js, and `{program}` is not on PATH. {GET_NODE}")))
}

/// Ends when dropped. Its output is piped, since standard output belongs to MCP.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

pub fn cannot_start(program: &Path, error: std::io::Error) -> Error {
    Error::other(format!("Cannot run {}: {error}. {GET_NODE}", program.display()))
}

pub async fn node() -> Result<PathBuf> {
    let node = find("node")?;
    let said = command(&node).arg("--version").output().await.map_err(|error| cannot_start(&node, error))?;
    let version = String::from_utf8_lossy(&said.stdout).trim().to_owned();
    match version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(OLDEST_NODE..) => Ok(node),
        _ => {
            Err(Error::other(format!("Lighthouse cannot run on {} (version {version:?}). {GET_NODE}", node.display())))
        }
    }
}

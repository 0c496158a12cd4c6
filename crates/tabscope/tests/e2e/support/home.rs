//! A user of one's own: HOME, TMPDIR and a working directory that no other test sees.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use super::{BINARY, browsers};

/// Settings of the machine that would change what tabscope does.
const UNSET: &[&str] = &[
    "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS",
    "CI",
    "CRUX_API_KEY",
    "NODE_DEBUG",
    "RUST_LOG",
    "TABSCOPE_INSTANCE",
    "TABSCOPE_RUNTIME_DIR",
    "TABSCOPE_TOKEN",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
];

/// Clones share the folders, which go with the last of them.
#[derive(Clone)]
pub struct Home(Arc<Folders>);

struct Folders {
    home: PathBuf,
    temp: PathBuf,
    work: PathBuf,
    root: TempDir,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("ts").tempdir().unwrap();
        let [home, temp, work] = ["home", "tmp", "work"].map(|name| {
            fs::create_dir(root.path().join(name)).unwrap();
            root.path().join(name).canonicalize().unwrap()
        });
        Self(Arc::new(Folders { home, temp, work, root }))
    }

    /// `HOME`, which file tools cannot reach.
    pub fn path(&self) -> &Path {
        &self.0.home
    }

    /// `TMPDIR`, which file tools can reach.
    pub fn temp(&self) -> &Path {
        &self.0.temp
    }

    /// The working directory of every command.
    pub fn work(&self) -> &Path {
        &self.0.work
    }

    /// The folder that holds the other three.
    pub fn root(&self) -> &Path {
        self.0.root.path()
    }

    /// Writes a file in the working directory.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.work().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes a shell script in the working directory.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    /// Any program, run as this user.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("HOME", self.path()).env("TMPDIR", self.temp()).current_dir(self.work());
        for name in UNSET {
            command.env_remove(name);
        }
        if !browsers::are_allowed() {
            browsers::forbid(&mut command);
        }
        command
    }

    /// Runs `tabscope` to its end.
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(BINARY).args(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.command(BINARY);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Run {
    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// The error output of a command that must have ended with this code.
    #[track_caller]
    pub fn fails(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self.stderr
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

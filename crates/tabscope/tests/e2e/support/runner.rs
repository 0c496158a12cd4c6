//! A command under `tabscope run`.

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};

use super::{BINARY, Home, eventually};

/// It ends with all its processes when it is dropped.
pub struct Runner {
    child: Child,
    log: PathBuf,
    _home: Home,
}

impl Runner {
    /// `prepare` gives it a folder and variables.
    pub fn start(home: &Home, flags: &[&str], words: &[String], prepare: impl FnOnce(&mut Command)) -> Self {
        let log = tempfile::Builder::new().tempfile_in(home.root()).unwrap().keep().unwrap().1;
        let file = File::create(&log).unwrap();
        let mut command = home.command(BINARY);
        command.arg("run").args(flags).arg("--").args(words);
        command.stdin(Stdio::piped()).stdout(file.try_clone().unwrap()).stderr(file);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        prepare(&mut command);
        Self { child: command.spawn().unwrap(), log, _home: home.clone() }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn type_line(&self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// What has reached its terminal.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into()
    }

    #[track_caller]
    pub fn wait_for_port(&mut self, port: u16) {
        eventually("the server's start", || {
            assert!(self.child.try_wait().unwrap().is_none(), "the server ended:\n{}", self.output());
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually("the runner's end", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(self.pid() as i32) {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("The server's output:\n{}", self.output());
        }
    }
}

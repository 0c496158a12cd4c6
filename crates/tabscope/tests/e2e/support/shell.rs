//! The binary as a command line.

use super::{Home, LOOPBACK_ONLY};

/// A user at a shell, whose daemons are stopped afterwards.
#[derive(Default)]
pub struct Shell(Home);

impl Shell {
    pub fn new() -> Self {
        Self::default()
    }

    /// With a daemon whose browser resolves no name beyond loopback.
    pub fn with_daemon(flags: &[&str]) -> Self {
        let shell = Self::new();
        shell.run(&[&["start", &format!("--chromeArg={LOOPBACK_ONLY}")], flags].concat()).ok();
        shell
    }

    /// The process id of a running daemon.
    pub fn daemon_pid(&self, instance: &str) -> Option<u32> {
        let status = self.run(&["status", "--instance", instance, "--output-format=json"]).json();
        status["daemon"]["pid"].as_u64().map(|pid| pid as u32)
    }
}

impl std::ops::Deref for Shell {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        for instance in ["default", "other"] {
            self.run(&["stop", "--instance", instance]);
        }
    }
}

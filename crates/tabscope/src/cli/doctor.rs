//! `tabscope doctor`: tries the browser that the same flags would give a server.

use anyhow::{Result, anyhow};
use clap::ArgMatches;
use serde_json::json;

use super::flags::given_flags;
use super::output::Format;
use crate::VERSION;
use crate::host::Host;
use crate::settings::{Mode, Settings};

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    // As for the daemon, the defaults open no window and touch no profile.
    let settings = Settings::new(Mode::Daemon, given_flags(matches, Mode::Stdio));
    let config = settings.config_file().map(|file| file.display().to_string());
    let mut report = format!("tabscope {VERSION}\nConfig file: {}", config.as_deref().unwrap_or("none"));
    Host::run(settings, async |host| {
        let found = host.engine.diagnose().await.map_err(|problem| anyhow!("{problem}\n\n{report}"))?;
        let executable = found.executable.map(|path| path.display().to_string());
        report += &match &executable {
            Some(path) => format!("\nBrowser: {path}\nIt starts and answers: {}", found.version),
            None => format!("\nBrowser: already running\nIt accepts the connection and answers: {}", found.version),
        };
        let data = json!({"version": VERSION, "config": config, "executable": executable, "browser": found.version});
        format.print(&report, data)
    })
}

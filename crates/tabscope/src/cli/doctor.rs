//! `tabscope doctor`: tries the browser that the same flags would give a server.

use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use serde_json::json;

use super::flags::given_flags;
use super::output::Format;
use crate::host::Host;
use crate::settings::{Mode, Settings, is_headless, launches};
use crate::usage::Usage;
use crate::version::VERSION;

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    // As for the daemon, the defaults open no window and touch no profile.
    let settings = Settings::new(Mode::Daemon, given_flags(matches, Mode::Stdio));
    let of_server = Settings { mode: Mode::Stdio, ..settings.clone() }.settle().map_err(Usage::from_error)?;
    let needs_window = !is_headless(&of_server) && launches(of_server.given());
    let config = settings.config_file().map(|file| file.display().to_string());
    let mut report = format!("tabscope {VERSION}\nConfig file: {}", config.as_deref().unwrap_or("none"));
    Host::run(settings, async |host| {
        let found = host.engine.diagnose().await.map_err(|problem| anyhow!("{problem}\n\n{report}"))?;
        let executable = found.executable.map(|path| path.display().to_string());
        report += &match &executable {
            Some(path) => format!("\nBrowser: {path}\nIt starts and answers: {}", found.version),
            None => format!("\nBrowser: attached, or from WebDriver\nIt accepts the connection and answers: {}", found.version),
        };
        let lacks_display = needs_window && !has_display();
        if lacks_display {
            report += "\nThere is no display, so an MCP server with these flags cannot start it. Add --headless, or set DISPLAY.";
        } else if needs_window && is_headless(&host.options()) {
            report += "\nIt was tried headless, and an MCP server with these flags opens a window. --no-headless tries that.";
        }
        let data = json!({
            "version": VERSION,
            "config": config,
            "executable": executable,
            "browser": found.version,
            "lacksDisplay": lacks_display,
        });
        format.print(&report, data)
    })?
    .context("A signal stopped the check before its end.")
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

//! `tabscope start`, `status` and `stop`.

use anyhow::Result;
use clap::ArgMatches;
use serde_json::json;

use super::flags::{given_flags, instance_of};
use super::output::Format;
use crate::daemon::{self, Connection, Status};
use crate::settings::{Mode, Settings};

const NOT_RUNNING: &str = "tabscope daemon is not running.";

pub fn start(matches: &ArgMatches, format: Format) -> Result<()> {
    let settings = Settings::new(Mode::Daemon, given_flags(matches, Mode::Daemon));
    let (running, replaced) = daemon::start(&instance_of(matches)?, &settings)?;
    let note = match replaced {
        Some(Status { setup: Some(old), .. }) if old.attached => {
            "\nIt replaced a daemon with other options. The browser that it was attached to stays open."
        }
        Some(_) => "\nIt replaced a daemon with other options, whose pages were closed.",
        None => "",
    };
    format.print(&(describe(&running) + note), json!({"running": true, "daemon": running.status}))
}

pub fn status(matches: &ArgMatches, format: Format) -> Result<()> {
    let instance = instance_of(matches)?;
    let running = Connection::open(&instance)?;
    let mut text = running.as_ref().map_or_else(|| NOT_RUNNING.to_owned(), describe);
    if running.is_none() && daemon::has_saved_flags(&instance) {
        text +=
            "\nThe next command starts it with the flags of the last `tabscope start`; `tabscope stop` forgets them.";
    }
    let others = Connection::open_all()?.into_iter().map(|other| other.instance.name);
    let others: Vec<_> = others.filter(|name| *name != instance.name).collect();
    if !others.is_empty() {
        text += &format!("\nOther instances (--instance NAME): {}", others.join(", "));
    }
    let status = running.map(|running| running.status);
    format.print(&text, json!({"running": status.is_some(), "daemon": status, "otherInstances": others}))
}

pub fn stop(matches: &ArgMatches, format: Format) -> Result<()> {
    let text = if daemon::stop(&instance_of(matches)?)? { "tabscope daemon has stopped." } else { NOT_RUNNING };
    format.print(text, json!({"running": false}))
}

fn describe(running: &Connection) -> String {
    let Status { pid, start_date, version, args, mode, setup, .. } = &running.status;
    let kind = match mode {
        Mode::Daemon => "daemon",
        Mode::Stdio | Mode::Http => "MCP server",
        Mode::Tour => "tour",
    };
    let socket = running.instance.socket();
    let (socket, args) = (socket.display(), json!(args));
    let mut text = format!(
        "tabscope {kind} is running.\npid={pid} socket={socket} start-date={start_date} version={version}\nargs={args}"
    );
    if let Some(setup) = setup.as_ref().filter(|setup| !setup.awaiting_restart.is_empty()) {
        text += &format!(
            "\nChanged in the config file, and not in force until a restart: {}",
            setup.awaiting_restart.join(", ")
        );
    }
    text
}

//! `tabscope config CLIENT`: the snippet on stdout, and where it goes on stderr.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use clap::{Arg, ArgMatches, Command};
use serde_json::{Map, Value, json};

use super::flags;
use super::output::Format;
use super::parse::parse;
use crate::settings::{Mode, Settings};
use crate::usage::Usage;

enum Layout {
    McpServers,
    VsCode,
    Codex,
}

/// Name, another name for it, layout and the file that takes the snippet.
const CLIENTS: [(&str, &str, Layout, &str); 5] = [
    ("claude-code", "claude", Layout::McpServers, ".mcp.json in your project"),
    ("cursor", "cursor-ide", Layout::McpServers, "~/.cursor/mcp.json"),
    ("vscode", "vs-code", Layout::VsCode, ".vscode/mcp.json in your project"),
    ("codex", "codex-cli", Layout::Codex, ".codex/config.toml in your project"),
    ("gemini", "gemini-cli", Layout::McpServers, "~/.gemini/settings.json"),
];

/// Codex passes a server only the variables that are named. A window on Linux needs these.
const DESKTOP_VARIABLES: [&str; 5] =
    ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];

pub fn arguments(command: Command) -> Command {
    let clients = CLIENTS.map(|(name, alias, ..)| PossibleValue::new(name).alias(alias));
    let server_flags = Arg::new("flags").num_args(0..).allow_hyphen_values(true).help("Flags for the server.");
    command
        .arg(Arg::new("client").required(true).ignore_case(true).value_parser(clients))
        .args([server_flags, Format::arg()])
}

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    let asked = matches.get_one::<String>("client").map(|name| name.to_lowercase()).unwrap_or_default();
    let client = CLIENTS.iter().find(|(name, alias, ..)| asked == *name || asked == *alias);
    let (_, _, layout, file) = client.context("There is no such client.")?;
    let mut server_flags = without_format(matches.get_many("flags").into_iter().flatten().cloned());
    let Some(parsed) = parse(flags::server_command(), server_flags.clone())? else { return Ok(()) };
    let given = flags::given_flags(&parsed, Mode::Stdio);
    let settings = Settings::new(Mode::Stdio, given.clone());
    settings.settle().map_err(Usage::from_error)?;
    make_paths_absolute(&mut server_flags, &given, &settings.flags);
    if matches!(layout, Layout::Codex) {
        // Codex does not tell a server its project's folder.
        match std::env::current_dir().ok().filter(|folder| is_project(folder)) {
            Some(project) => server_flags.push(format!("--filesystemRoot={}", project.display())),
            None => eprintln!("Run this in your project's folder, so that tools may save files there."),
        }
    }

    // A client that was started from the desktop seldom has the shell's PATH, so the path is spelled out.
    let executable = std::env::current_exe()?;
    let (command, args) = if executable.iter().any(|folder| folder == "_npx") {
        // On Windows npx is a script, which only a shell can start.
        let (command, words) = if cfg!(windows) { ("cmd", "/c npx -y tabscope") } else { ("npx", "-y tabscope") };
        (Value::from(command), words.split(' ').map(str::to_owned).chain(server_flags).collect())
    } else {
        (executable.to_string_lossy().into(), json!(server_flags))
    };
    eprintln!("Add this to {file}:");
    let snippet = match layout {
        Layout::McpServers => format!("{:#}", json!({"mcpServers": {"tabscope": {"command": command, "args": args}}})),
        Layout::VsCode => {
            format!("{:#}", json!({"servers": {"tabscope": {"type": "stdio", "command": command, "args": args}}}))
        }
        // JSON's strings and arrays are also TOML's.
        Layout::Codex => {
            let mut table = format!("[mcp_servers.tabscope]\ncommand = {command}\nargs = {args}");
            if cfg!(target_os = "linux") {
                table += &format!("\nenv_vars = {}", json!(DESKTOP_VARIABLES));
            }
            // An audit, or a wait for a person, outlasts Codex's own limit. Each call has a deadline of its own.
            table + "\ntool_timeout_sec = 3600"
        }
    };
    format.print(&snippet, json!({"file": file, "command": command, "args": args}))
}

/// Not the home folder, nor one that holds it.
fn is_project(folder: &Path) -> bool {
    dirs::home_dir().is_none_or(|home| !home.starts_with(folder))
}

/// A client starts its server in a folder of its own choosing.
fn make_paths_absolute(words: &mut [String], given: &Map<String, Value>, anchored: &Map<String, Value>) {
    let texts = |value: &Value| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>()
    };
    let pairs = given.values().flat_map(texts).zip(anchored.values().flat_map(texts));
    let changed: HashMap<_, _> = pairs.filter(|(typed, absolute)| typed != absolute).collect();
    for word in words {
        let start = if word.starts_with('-') { word.find('=').map_or(0, |at| at + 1) } else { 0 };
        if let Some(absolute) = changed.get(&word[start..]) {
            word.replace_range(start.., absolute);
        }
    }
}

/// After the first of the server's flags, clap takes this command's own for one of them.
fn without_format(mut words: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if word == "--output-format" {
            words.next();
        } else if !word.starts_with("--output-format=") {
            kept.push(word);
        }
    }
    kept
}

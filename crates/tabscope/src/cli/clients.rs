//! `tabscope config CLIENT`: the snippet on stdout, and where it goes on stderr.

use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use super::output::Format;
use super::{flags, parse};
use crate::settings::{Mode, Settings};
use crate::usage::Usage;

enum Layout {
    McpServers,
    VsCode,
    Toml,
}

/// Name, another name for it, layout and the file that takes the snippet.
const CLIENTS: [(&str, &str, Layout, &str); 5] = [
    ("claude-code", "claude", Layout::McpServers, ".mcp.json in your project"),
    ("cursor", "cursor-ide", Layout::McpServers, "~/.cursor/mcp.json"),
    ("vscode", "vs-code", Layout::VsCode, ".vscode/mcp.json in your project"),
    ("codex", "codex-cli", Layout::Toml, "~/.codex/config.toml"),
    ("gemini", "gemini-cli", Layout::McpServers, "~/.gemini/settings.json"),
];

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
    let server_flags = without_format(matches.get_many("flags").into_iter().flatten().cloned());
    let Some(parsed) = parse(super::commands::server(), server_flags.clone())? else { return Ok(()) };
    Settings::new(Mode::Stdio, flags::given_flags(&parsed, Mode::Stdio)).settle().map_err(Usage::from_error)?;

    // A client that was started from the desktop seldom has the shell's PATH, so the path is spelled out.
    let executable = std::env::current_exe()?;
    let (command, args) = if executable.iter().any(|folder| folder == "_npx") {
        (Value::from("npx"), json!([vec!["-y".to_owned(), "tabscope".to_owned()], server_flags].concat()))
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
        Layout::Toml => format!("[mcp_servers.tabscope]\ncommand = {command}\nargs = {args}"),
    };
    format.print(&snippet, json!({"file": file, "command": command, "args": args}))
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

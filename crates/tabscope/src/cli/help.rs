//! Help and shell completions.

use anyhow::Result;
use clap::ArgMatches;
use clap_complete::Shell;

use super::builtin::{Builtin, listed};
use super::output::print;
use super::{flags, tool};
use crate::settings::Mode;
use crate::version::VERSION;

const WIDTH: usize = 100;
const INDENT: usize = 15;

pub fn run(matches: &ArgMatches, builtins: &[Builtin]) -> Result<()> {
    let mut command = match matches.get_one::<String>("topic").map(String::as_str) {
        None => return print(&overview(builtins)),
        Some("options" | "flags") => flags::server_command(),
        Some(name) => match listed(builtins).find(|command| command.name == name) {
            Some(command) => command.declare(),
            None => tool::declare(&tool::find(name, builtins)?),
        },
    };
    print(&command.render_help().to_string())
}

pub fn completions(matches: &ArgMatches, builtins: &[Builtin]) -> Result<()> {
    let mut everything = flags::server_command()
        .disable_help_subcommand(true)
        .subcommands(listed(builtins).map(|command| command.declare().bin_name(format!("tabscope {}", command.name))))
        .subcommands(tool::all().iter().map(tool::declare));
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut everything, "tabscope", &mut script);
    }
    print(&String::from_utf8_lossy(&script))
}

/// Every command, tool and flag by name, in a screen or two.
pub fn overview(builtins: &[Builtin]) -> String {
    let commands: String = listed(builtins).map(|command| row(command.name, command.about.split(' '))).collect();
    let tools = rows(tool::all().iter().map(|tool| (short_name(tool.category), tool.name.to_owned())));
    let flags = rows(Mode::Stdio.flags().iter().map(|flag| (short_name(flag.group), format!("--{}", flag.name))));
    format!(
        "tabscope {VERSION}: Chrome DevTools for AI agents

Usage:
  tabscope [FLAGS]                       Serve MCP on stdin and stdout
  tabscope TOOL [ARGUMENTS] [OPTIONS]    Call a tool in the daemon, which starts on first use
  tabscope COMMAND

Commands:
{commands}
Tools (`tabscope TOOL --help`; all take --instance NAME and --output-format json):
{tools}
Flags (`tabscope help options`; --no-FLAG turns a switch off; kebab-case works too):
{flags}"
    )
}

fn short_name(group: &str) -> &str {
    match group.split_once(' ') {
        Some((first, _)) if group.len() + 2 > INDENT => first,
        _ => group,
    }
}

/// Groups items by their key, in order of first appearance.
pub fn grouped<K: PartialEq, T>(items: impl Iterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, members)) => members.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

fn rows<'a>(names: impl Iterator<Item = (&'a str, String)>) -> String {
    grouped(names).iter().map(|(group, names)| row(&group.to_lowercase(), names.iter().map(String::as_str))).collect()
}

fn row<'a>(label: &str, words: impl Iterator<Item = &'a str>) -> String {
    let mut text = format!("{:INDENT$}", format!("  {label}"));
    let mut line_start = 0;
    for word in words {
        if text.len() - line_start + word.len() >= WIDTH {
            line_start = text.len() + 1;
            text += &format!("\n{:INDENT$}", "");
        }
        text += &format!(" {word}");
    }
    text + "\n"
}

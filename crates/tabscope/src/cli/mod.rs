//! The command line: finds the command, parses its arguments and turns its outcome into an exit code.

mod clients;
mod commands;
mod doctor;
mod flags;
mod help;
mod instances;
mod output;
mod reference;
mod spelling;
mod stats;
mod tool;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command};

pub use flags::{given_flags, instance_arg, instance_of, switch, with_flags};
pub use output::{Format, print};

use crate::host::Host;
use crate::mcp;
use crate::settings::{Mode, Settings, same_name};
use crate::usage::Usage;

pub fn main() -> ExitCode {
    let words: Result<Vec<String>, _> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let format = Format::asked_for(words.as_deref().unwrap_or_default());
    let outcome = match words {
        Ok(words) => run(words, format),
        Err(word) => Err(Usage(format!("The argument {word:?} is not valid UTF-8.")).into()),
    };
    outcome.unwrap_or_else(|error| {
        format.print_failure(&format!("Error: {error:#}"), Default::default());
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}

fn run(mut words: Vec<String>, format: Format) -> Result<ExitCode> {
    let Some(name) = spelling::take_command(&mut words) else {
        if words.iter().any(|word| word == "--help" || word == "-h") {
            print(&help::overview())?;
        } else if let Some(matches) = parse(commands::server(), words)? {
            Host::run(Settings::new(Mode::Stdio, given_flags(&matches, Mode::Stdio)), mcp::stdio::serve)?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    if let Some(command) = commands::ALL.iter().find(|command| command.name == name) {
        if let Some(matches) = parse(command.declare(), words)? {
            (command.run)(&matches, format)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let tool = tool::find(&name)?;
    match parse(tool::declare(&tool), tool::mark_literal_dashes(&tool, words))? {
        Some(matches) => tool::run(&tool, &matches, format),
        None => Ok(ExitCode::SUCCESS),
    }
}

/// `None` when the words asked for help or the version, which has then been printed.
fn parse(command: Command, words: Vec<String>) -> Result<Option<ArgMatches>> {
    let words = spelling::normalise(&command, words);
    let asks_for_text = words.iter().any(|word| ["-h", "--help", "help", "-V", "--version"].contains(&word.as_str()));
    match command.no_binary_name(true).args_override_self(true).try_get_matches_from(words) {
        Ok(matches) => Ok(Some(matches)),
        Err(error) if let Some(flag) = daemon_flag(&error) => {
            bail!(Usage(format!("--{flag} is an option of the daemon. Give it to `tabscope start --{flag}`.")))
        }
        Err(error) if error.use_stderr() => {
            bail!(Usage(error.to_string().trim_start_matches("error: ").trim_end().to_owned()))
        }
        // clap reads `-hunter2` as `-h` and more. The word may be a password, so it is not repeated.
        Err(_) if !asks_for_text => bail!(Usage(
            "A word that starts with one - is no option. Options start with --, and text that starts with - goes after a -- of its own.".into()
        )),
        Err(help) => print(&help.to_string()).map(|()| None),
    }
}

/// The option of `tabscope start` that another command was given.
fn daemon_flag(error: &clap::Error) -> Option<&'static str> {
    let word = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument)?.to_string();
    let (name, _) = spelling::split(word.strip_prefix("--")?);
    Mode::Daemon.flags().into_iter().map(|flag| flag.name).find(|flag| same_name(flag, name.trim_start_matches("no-")))
}

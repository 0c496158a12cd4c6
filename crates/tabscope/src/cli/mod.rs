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
use clap::{ArgMatches, Command};

pub use flags::{given_flags, instance_arg, instance_of, switch, with_flags};
pub use output::{Format, print};

use crate::host::Host;
use crate::mcp;
use crate::settings::{Mode, Settings};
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
    match parse(tool::declare(&tool), words)? {
        Some(matches) => tool::run(&tool, &matches, format),
        None => Ok(ExitCode::SUCCESS),
    }
}

/// `None` when the words asked for help or the version, which has then been printed.
fn parse(command: Command, words: Vec<String>) -> Result<Option<ArgMatches>> {
    let words = spelling::normalise(&command, words);
    match command.no_binary_name(true).args_override_self(true).try_get_matches_from(words) {
        Ok(matches) => Ok(Some(matches)),
        Err(error) if error.use_stderr() => {
            bail!(Usage(error.to_string().trim_start_matches("error: ").trim_end().to_owned()))
        }
        Err(help) => print(&help.to_string()).map(|()| None),
    }
}

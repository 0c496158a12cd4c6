//! The command line: finds the command, parses its arguments and turns its outcome into an exit code.

mod builtin;
mod clients;
mod commands;
mod doctor;
mod flags;
mod guide;
mod help;
mod instances;
mod output;
mod parse;
mod reference;
mod run;
mod spelling;
mod stats;
mod tool;

use std::process::ExitCode;

use anyhow::Result;
use flags::given_flags;
use output::{Format, print};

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
            print(&help::overview(commands::ALL))?;
        } else if let Some(matches) = parse::parse(flags::server_command(), words)? {
            Host::run(Settings::new(Mode::Stdio, given_flags(&matches, Mode::Stdio)), mcp::stdio::serve)?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    if let Some(command) = commands::ALL.iter().find(|command| command.name == name) {
        if let Some(matches) = parse::parse(command.declare(), words)? {
            (command.run)(&matches, format)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let tool = tool::find(&name, commands::ALL)?;
    match parse::parse(tool::declare(&tool), tool::mark_literal_dashes(&tool, words))? {
        Some(matches) => tool::run(&tool, &matches, format),
        None => Ok(ExitCode::SUCCESS),
    }
}

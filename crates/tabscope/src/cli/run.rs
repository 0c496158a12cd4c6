//! `tabscope run -- COMMAND`.

use std::ffi::OsString;
use std::io::ErrorKind;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use tabscope_runner::{Exit, exit_as};

use super::output::Format;

pub fn arguments(command: Command) -> Command {
    let record = Arg::new("recordCalls").long("recordCalls").action(ArgAction::SetTrue);
    let words = Arg::new("command").value_name("COMMAND").num_args(1..).required(true).last(true);
    command.args([
        record.help("Record a Node server's own code, for inspect_calls."),
        words.help("What starts the server, such as: npm run dev"),
    ])
}

pub fn run(matches: &ArgMatches, _: Format) -> Result<()> {
    let words: Vec<OsString> =
        matches.get_many::<String>("command").into_iter().flatten().map(OsString::from).collect();
    let warn = |why| eprintln!("tabscope cannot follow this server, which runs all the same: {why:#}");
    exit_as(tabscope_runner::run(&words, matches.get_flag("recordCalls"), warn).unwrap_or_else(|error| {
        eprintln!("Error: Cannot run {:?}: {error}.", words.first().cloned().unwrap_or_default());
        // As in a shell.
        Exit::Code(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    }))
}

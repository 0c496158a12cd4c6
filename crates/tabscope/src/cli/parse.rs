//! Parses a command's words, and words clap's errors.

use anyhow::{Result, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command};

use super::output::print;
use super::spelling;
use crate::settings::{Mode, same_name};
use crate::usage::Usage;

/// `None` when the words asked for help or the version, which has then been printed.
pub fn parse(command: Command, words: Vec<String>) -> Result<Option<ArgMatches>> {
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
    if error.kind() != ErrorKind::UnknownArgument {
        return None;
    }
    let word = error.get(ContextKind::InvalidArg)?.to_string();
    let (name, _) = spelling::split(word.strip_prefix("--")?);
    Mode::Daemon.flags().into_iter().map(|flag| flag.name).find(|flag| same_name(flag, name.trim_start_matches("no-")))
}

//! `tabscope guide`: commands that wait for a person, built on the guide tools.

mod arguments;
mod demo;
mod stage;
mod tour;
mod watch;

use std::path::Path;

use anyhow::Result;
use arguments::{milliseconds, tab_arg, text};
use clap::{Arg, ArgMatches, Command, ValueHint};

use crate::cli::flags::{instance_arg, with_flags};
use crate::cli::output::Format;
use crate::settings::Mode;

pub fn arguments(command: Command) -> Command {
    let file = Arg::new("tour").value_name("TOUR.json").required(true).value_hint(ValueHint::FilePath);
    let run = Command::new("run").about("Walk a person through the steps of a tour file").arg(file).arg(tab_arg());
    let demo = Command::new("demo").about("Open a small bundled app and run a tour of it");
    let tour_options = |command: Command| {
        let timeout = milliseconds("timeout", "Prompt again after this long without an action.")
            .default_value(tabscope_tools::DEFAULT_WAIT.as_millis().to_string());
        let find = milliseconds("find-timeout", "Wait this long for a step's element.").default_value("30000");
        with_flags(command.args([timeout, find, instance_arg()]), Mode::Tour)
    };
    command.subcommand_required(true).subcommands([watch::declare(), tour_options(run), tour_options(demo)])
}

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    match matches.subcommand() {
        Some(("watch", matches)) => watch::run(matches, format),
        Some(("run", matches)) => {
            let tour = tour::Tour::read(Path::new(text(matches, "tour").unwrap_or_default()))?;
            tour.run(matches, matches.get_one("tab").copied())
        }
        Some((_, matches)) => demo::run(matches),
        None => Ok(()),
    }
}

//! A command that is not a tool.

use anyhow::Result;
use clap::{ArgMatches, Command};

use super::output::Format;

pub struct Builtin {
    pub name: &'static str,
    /// Empty for a command that only tabscope itself runs.
    pub about: &'static str,
    pub arguments: fn(Command) -> Command,
    pub run: fn(&ArgMatches, Format) -> Result<()>,
}

impl Builtin {
    pub fn declare(&self) -> Command {
        (self.arguments)(Command::new(self.name).bin_name(format!("tabscope {}", self.name)).about(self.about))
    }
}

/// The commands that help and completions show.
pub fn listed(builtins: &[Builtin]) -> impl Iterator<Item = &Builtin> {
    builtins.iter().filter(|command| !command.about.is_empty())
}

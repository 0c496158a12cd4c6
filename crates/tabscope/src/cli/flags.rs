//! Declares flags to clap, and reads them back in the form of a config file.

use anyhow::Result;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use serde_json::{Map, Number, Value};
use tabscope_tools::{Flag, FlagKind};

use crate::daemon::{DEFAULT_INSTANCE, Instance};
use crate::settings::Mode;
use crate::version::VERSION;

pub fn with_flags(command: Command, mode: Mode) -> Command {
    command.args(mode.flags().into_iter().map(declare))
}

pub fn given_flags(matches: &ArgMatches, mode: Mode) -> Map<String, Value> {
    let given = |flag: &Flag| {
        let mut values = matches.get_many::<Value>(flag.name)?.cloned();
        let value =
            if matches!(flag.kind, FlagKind::List | FlagKind::PathList) { values.collect() } else { values.next()? };
        Some((flag.name.to_owned(), value))
    };
    mode.flags().into_iter().filter_map(given).collect()
}

fn declare(flag: &'static Flag) -> Arg {
    let arg = Arg::new(flag.name).long(flag.name).help_heading(flag.group).help(match default_of(flag) {
        Some(default) => format!("{} [default: {default}]", flag.help),
        None => flag.help.to_owned(),
    });
    let arg = match flag.alias.map(|alias| (alias, alias.parse::<char>())) {
        Some((_, Ok(letter))) => arg.short(letter),
        Some((alias, Err(_))) => arg.visible_alias(alias),
        None => arg,
    };
    match flag.kind {
        FlagKind::Switch { .. } => switch(arg),
        FlagKind::Number { .. } => number(arg),
        FlagKind::Choice(choices) => choice(arg, choices.iter().map(|choice| choice.to_string())),
        FlagKind::Text => text(arg),
        FlagKind::Path => text(arg).value_name("PATH").value_hint(ValueHint::AnyPath),
        FlagKind::List => many(text(arg)),
        FlagKind::PathList => many(text(arg)).value_name("PATH").value_hint(ValueHint::AnyPath),
    }
}

/// The default, where it is worth saying.
pub fn default_of(flag: &Flag) -> Option<String> {
    match flag.kind {
        FlagKind::Switch { default: true } => Some("on".to_owned()),
        FlagKind::Number { default, .. } => default.map(|default| default.to_string()),
        _ => None,
    }
}

pub fn switch(arg: Arg) -> Arg {
    let arg = arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL");
    arg.value_parser(BoolishValueParser::new().map(Value::Bool)).hide_possible_values(true)
}

pub fn number(arg: Arg) -> Arg {
    arg.value_name("NUMBER").value_parser(parse_number)
}

pub fn choice(arg: Arg, choices: impl Iterator<Item = String>) -> Arg {
    arg.value_name("CHOICE").value_parser(PossibleValuesParser::new(choices).map(Value::String))
}

pub fn text(arg: Arg) -> Arg {
    arg.value_name("TEXT").value_parser(clap::builder::StringValueParser::new().map(Value::String))
}

pub fn many(arg: Arg) -> Arg {
    arg.num_args(1..).action(ArgAction::Append)
}

pub fn parse_number(text: &str) -> Result<Value, String> {
    let number = text.parse::<i64>().map(Number::from).ok().or_else(|| Number::from_f64(text.parse().ok()?));
    number.map(Value::Number).ok_or_else(|| "expected a number".to_owned())
}

pub fn instance_arg() -> Arg {
    let arg = Arg::new("instance").long("instance").alias("sessionId").value_name("NAME").env("TABSCOPE_INSTANCE");
    arg.hide_env_values(true).help("Which daemon to use; each name has its own browser.")
}

pub fn instance_of(matches: &ArgMatches) -> Result<Instance> {
    Instance::named(matches.get_one::<String>("instance").map_or(DEFAULT_INSTANCE, String::as_str))
}

/// `tabscope [flags]`, without a command.
pub fn server_command() -> Command {
    let command = Command::new("tabscope").version(VERSION).about("Serves MCP on stdin and stdout.");
    with_flags(command, Mode::Stdio)
}

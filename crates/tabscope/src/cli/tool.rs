//! `tabscope <tool> <required…> [--optional]`, made from the tool's schema.

use std::io;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use base64::prelude::*;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value, json};
use tabscope_tools::{FailureKind, ToolInfo, documents};

use super::builtin::{Builtin, listed};
use super::flags;
use super::output::{Format, ProgressBar};
use crate::daemon;
use crate::daemon::{Reply, ToolCall};
use crate::settings::same_name;
use crate::usage::Usage;

const POSITIONAL: &str = "ARGUMENTS";
const PAGE_ID: &str = "pageId";
/// A `-` that is text and not stdin. No argument of a process can hold a NUL.
const LITERAL_DASH: &str = "\0-";

/// The registry's tools, without those of `--slim` and `--guide`, which are views of the others.
pub fn all() -> Vec<ToolInfo> {
    tabscope_tools::catalogue().into_iter().filter(|tool| !is_view(tool)).collect()
}

pub fn is_view(tool: &ToolInfo) -> bool {
    matches!(tool.enabled_by, Some("slim" | "guide"))
}

/// `builtins` are among the names that are suggested for an unknown one.
pub fn find(name: &str, builtins: &[Builtin]) -> Result<ToolInfo> {
    let named = tabscope_tools::catalogue().into_iter().filter(|tool| same_name(tool.name, name));
    named.min_by_key(is_view).ok_or_else(|| {
        let known = all().into_iter().map(|tool| tool.name).chain(listed(builtins).map(|command| command.name));
        let guess = tabscope_tools::nearest(name, known).map(|it| format!(" Did you mean {it}?")).unwrap_or_default();
        Usage(format!("There is no command \"{name}\".{guess} `tabscope --help` lists them.")).into()
    })
}

pub fn properties(tool: &ToolInfo) -> impl Iterator<Item = (&String, &Value)> {
    tool.schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

pub fn is_required(tool: &ToolInfo, name: &str) -> bool {
    tool.schema.get("required").and_then(Value::as_array).is_some_and(|names| names.iter().any(|other| other == name))
}

fn property<'a>(tool: &'a ToolInfo, name: &str) -> &'a Value {
    properties(tool).find(|(other, _)| *other == name).map_or(&Value::Null, |(_, schema)| schema)
}

/// Whether the argument is a list whose items can be written as separate words.
fn is_word_list(schema: &Value) -> bool {
    schema["type"] == "array" && !matches!(schema["items"]["type"].as_str(), Some("object" | "array"))
}

/// The registry's order. A tool that takes only a page may have its `url` next, as in `navigate_page URL`.
fn positional(tool: &ToolInfo) -> Vec<&String> {
    let url = properties(tool).map(|(name, _)| name).find(|name| *name == "url" && tool.positional == [PAGE_ID]);
    tool.positional.iter().chain(url).collect()
}

/// Such as `tabscope fill [pageId] <uid> <value>`.
pub fn synopsis(tool: &ToolInfo) -> String {
    let words = positional(tool).into_iter().map(|name| {
        let more = if is_word_list(property(tool, name)) { "..." } else { "" };
        if is_required(tool, name) { format!(" <{name}>{more}") } else { format!(" [{name}]{more}") }
    });
    format!("tabscope {}{}", tool.name, words.collect::<String>())
}

pub fn declare(tool: &ToolInfo) -> Command {
    let options = properties(tool).map(|(name, schema)| {
        let heading =
            if positional(tool).contains(&name) { "Arguments (by position or by name)" } else { "Optional arguments" };
        let help = schema["description"].as_str().unwrap_or_default().to_owned();
        let arg = Arg::new(name.clone()).long(name.clone()).help(help).help_heading(heading);
        match (schema["type"].as_str().unwrap_or_default(), schema["enum"].as_array()) {
            ("boolean", _) => flags::switch(arg),
            ("number" | "integer", _) => flags::number(arg),
            (_, Some(choices)) => flags::choice(arg, choices.iter().filter_map(|choice| Some(choice.as_str()?.into()))),
            _ if is_word_list(schema) => flags::many(flags::text(arg)),
            ("array" | "object", _) => flags::text(arg).value_name("JSON"),
            _ => flags::text(arg),
        }
    });
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("Print this help.");
    Command::new(tool.name)
        .disable_help_flag(true)
        .about(tool.description)
        .override_usage(format!("{} [OPTIONS]", synopsis(tool)))
        .args(options)
        .arg(Arg::new(POSITIONAL).num_args(0..).allow_negative_numbers(true).hide(true))
        .next_help_heading("For every tool")
        .args([flags::instance_arg(), Format::arg(), help])
}

/// Tells `-- -` and `--value=-` from a bare `-`, which clap does not.
pub fn mark_literal_dashes(tool: &ToolInfo, mut words: Vec<String>) -> Vec<String> {
    let is_argument = |flag: &str| properties(tool).any(|(name, _)| same_name(name, flag));
    let mut is_past_options = false;
    for word in &mut words {
        let is_literal = match word.strip_suffix("=-") {
            _ if is_past_options => word == "-",
            flag => flag.is_some_and(|flag| flag.starts_with("--") && is_argument(flag)),
        };
        is_past_options |= word == "--";
        if is_literal {
            word.replace_range(word.len() - 1.., LITERAL_DASH);
        }
    }
    words
}

fn unmarked(word: Value) -> Value {
    if word == LITERAL_DASH { "-".into() } else { word }
}

pub fn run(tool: &ToolInfo, matches: &ArgMatches, format: Format) -> Result<ExitCode> {
    let arguments = arguments(tool, matches).map_err(|problem| {
        Usage(format!("{problem:#}\n\nUsage: {} [OPTIONS]\n\nFor more information, try '--help'.", synopsis(tool)))
    })?;
    let mut connection = daemon::connect_or_start(&flags::instance_of(matches)?)?;
    let bar = ProgressBar::default();
    let Reply { mut text, is_error, error_kind, images, mut structured } = connection
        .call(ToolCall::new(tool.name, arguments), move |done, total, message| bar.show(done, total, message))?;
    if is_error {
        format.print_failure(&text, structured);
        return Ok(ExitCode::from(if error_kind == FailureKind::InvalidArguments { 2 } else { 1 }));
    }
    let mut saved = Vec::new();
    for (mime_type, base64) in images {
        let path = save_image(&mime_type, &base64).context("Cannot save the image; pass --filePath")?;
        text = format!("{}\nSaved to {path}.", text.trim_end());
        saved.push(json!({"filePath": path, "mimeType": mime_type}));
    }
    structured.insert("images".to_owned(), saved.into());
    format.print(&text, structured.into())?;
    Ok(ExitCode::SUCCESS)
}

fn save_image(mime_type: &str, base64: &str) -> Result<String> {
    let extension = format!(".{}", mime_type.trim_start_matches("image/"));
    let mut file = tempfile::Builder::new().prefix("tabscope-").suffix(&extension).tempfile()?;
    file.write_all(&BASE64_STANDARD.decode(base64)?)?;
    Ok(file.keep()?.1.display().to_string())
}

fn arguments(tool: &ToolInfo, matches: &ArgMatches) -> Result<Map<String, Value>> {
    let named =
        properties(tool).filter_map(|(name, _)| Some((name, matches.get_many::<Value>(name)?.cloned().collect())));
    let mut given: Vec<(&String, Vec<Value>)> = named.collect();
    let words: Vec<&String> = matches.get_many(POSITIONAL).into_iter().flatten().collect();
    let mut open: Vec<_> = positional(tool).into_iter().filter(|name| !matches.contains_id(name)).collect();

    let needed = open.iter().filter(|name| is_required(tool, name)).count();
    let starts_with_page = words.len() > needed && words.first().is_some_and(|word| word.parse::<u64>().is_ok());
    if open.first().is_some_and(|name| *name == PAGE_ID) && !starts_with_page && !is_required(tool, PAGE_ID) {
        open.remove(0);
    }
    let mut words = words.into_iter().map(|word| Value::from(word.as_str())).peekable();
    for (at, name) in open.iter().enumerate() {
        let takes_the_rest = at + 1 == open.len() && is_word_list(property(tool, name));
        if words.peek().is_some() {
            given.push((name, words.by_ref().take(if takes_the_rest { usize::MAX } else { 1 }).collect()));
        }
    }
    if let Some(extra) = words.next().map(unmarked) {
        bail!("{extra} is one argument too many. Quote text that has spaces, and pass options by name.");
    }
    let absent = |name: &&String| is_required(tool, name) && !given.iter().any(|(other, _)| other == name);
    if let Some(name) = properties(tool).map(|(name, _)| name).find(absent) {
        bail!("<{name}> is missing.");
    }
    if given.iter().filter(|(_, words)| *words == ["-"]).count() > 1 {
        bail!("Only one argument can be read from stdin (-).");
    }
    let typed = |(name, words): (&String, Vec<Value>)| {
        Ok((name.clone(), convert(property(tool, name), words).with_context(|| format!("Invalid {name}"))?))
    };
    given.into_iter().map(typed).collect()
}

/// Gives the words of one argument the type that its schema asks for.
fn convert(schema: &Value, mut words: Vec<Value>) -> Result<Value> {
    if words == ["-"] {
        let piped = documents::read_text(io::stdin()).context("cannot read stdin")?;
        // `echo` and editors end the last line, which is no part of the value.
        words = vec![piped.strip_suffix("\r\n").or(piped.strip_suffix('\n')).unwrap_or(&piped).into()];
    }
    let mut words: Vec<_> = words.into_iter().map(unmarked).collect();
    if is_word_list(schema) {
        let as_json = |text: &str| serde_json::from_str::<Vec<String>>(text).ok();
        return match words.as_slice() {
            [Value::String(text)] if let Some(items) = as_json(text) => Ok(items.into()),
            _ => words.into_iter().map(|word| convert_word(&schema["items"], word)).collect(),
        };
    }
    convert_word(schema, words.pop().unwrap_or_default())
}

fn convert_word(schema: &Value, word: Value) -> Result<Value> {
    let Some(text) = word.as_str() else { return Ok(word) };
    match schema["type"].as_str().unwrap_or_default() {
        "number" | "integer" => flags::parse_number(text).map_err(|expected| anyhow!("{expected}, not {word}")),
        "boolean" => text.parse().map(Value::Bool).map_err(|_| anyhow!("expected true or false, not {word}")),
        "array" | "object" => serde_json_lenient::from_str(text).context("expected JSON"),
        _ => match schema["enum"].as_array() {
            Some(choices) if !choices.contains(&word) => bail!("expected one of {}, not {word}", schema["enum"]),
            _ => Ok(word),
        },
    }
}

//! `tabscope reference`: the manual's pages on tools and options, made from the registry.

use anyhow::Result;
use clap::ArgMatches;
use serde_json::Value;
use tabscope_tools::{Flag, FlagKind, ToolInfo};

use super::help::grouped;
use super::output::{Format, print};
use super::{flags, tool};
use crate::settings;

pub fn run(matches: &ArgMatches, _: Format) -> Result<()> {
    let page = matches.get_one::<String>("page").map_or("", String::as_str);
    let body = if page == "tools" { tools() } else { options() };
    print(&format!("<!-- Made by `tabscope reference {page}`. Edit the declarations, not this file. -->\n\n{body}"))
}

fn tools() -> String {
    let section = |tool: &ToolInfo| match tool.enabled_by {
        Some(flag) if tool::is_view(tool) => format!("With --{flag}"),
        _ => tool.category.to_owned(),
    };
    let mut all = tabscope_tools::catalogue();
    all.sort_by_key(tool::is_view);
    let sections = grouped(all.iter().map(|tool| (section(tool), tool)));
    let mut page = "# Tools\n\nEvery tool is both an MCP tool and a [command](command-line.md). ".to_owned()
        + "Required arguments are in bold.\n\n| Group | Tools |\n|---|---|\n";
    for (section, tools) in &sections {
        let names: Vec<_> = tools.iter().map(|tool| format!("`{}`", tool.name)).collect();
        page += &format!("| [{section}](#{}) | {} |\n", section.to_lowercase().replace(' ', "-"), names.join(", "));
    }
    for (section, tools) in sections {
        page += &format!("\n## {section}\n");
        page.extend(tools.into_iter().map(describe_tool));
    }
    page
}

fn describe_tool(tool: &ToolInfo) -> String {
    let mut facts = Vec::new();
    if !tool::is_view(tool) {
        facts.push(format!("Command: `{}`.", tool::synopsis(tool)));
    }
    facts.extend(tool.enabled_by.map(|flag| format!("Listed with `--{flag}`.")));
    facts.extend(tool.read_only.then(|| "Read-only.".to_owned()));
    let mut text = format!("\n### {}\n\n{}\n\n{}\n", tool.name, prose(tool.description), facts.join(" "));
    if tool::properties(tool).next().is_some() {
        text += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
    }
    for (name, schema) in tool::properties(tool) {
        let name = if tool::is_required(tool, name) { format!("**`{name}`**") } else { format!("`{name}`") };
        let default = schema.get("default").map(|default| format!(" Default: `{default}`.")).unwrap_or_default();
        let meaning = sentence(schema["description"].as_str().unwrap_or_default()) + &default;
        text += &format!("| {name} | {} | {} |\n", type_of(schema), meaning.trim());
    }
    text
}

fn type_of(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["properties"].as_object(), schema["type"].as_str().unwrap_or_default()) {
        (Some(choices), ..) => one_of(choices.iter().filter_map(Value::as_str)),
        (_, Some(fields), _) => format!("`{{{}}}`", fields.keys().cloned().collect::<Vec<_>>().join(", ")),
        (.., "array") => format!("list of {}", type_of(&schema["items"])),
        (.., plain) => plain.to_owned(),
    }
}

fn options() -> String {
    let mut page = "# Options

Each option is a flag and a key of the [config file](configuration.md). `--userDataDir` and `--user-data-dir` are the
same flag. `--no-x`, `--x=false` and `--x false` turn a switch off. Repeat a flag that takes a list. The daemon's
options go to `tabscope start`, and those of [HTTP](http.md) to `tabscope serve`.
"
    .to_owned();
    for (group, flags) in grouped(settings::all_flags().into_iter().map(|flag| (flag.group, flag))) {
        page += &format!("\n## {group}\n\n| Flag | Value | Default | Meaning |\n|---|---|---|---|\n");
        page.extend(flags.into_iter().map(describe_flag));
    }
    page
}

fn describe_flag(flag: &Flag) -> String {
    let alias = flag.alias.map(|alias| format!(", `{}{alias}`", if alias.len() == 1 { "-" } else { "--" }));
    let value = match flag.kind {
        FlagKind::Switch { .. } => "switch".to_owned(),
        FlagKind::Text => "text".to_owned(),
        FlagKind::Path => "path".to_owned(),
        FlagKind::List => "list".to_owned(),
        FlagKind::PathList => "list of paths".to_owned(),
        FlagKind::Number { min, max, .. } if max < 1e12 => format!("{min} to {max}"),
        FlagKind::Number { min, .. } => format!("{min} or more"),
        FlagKind::Choice(choices) => one_of(choices.iter().copied()),
    };
    let mut meaning = sentence(flag.help);
    if let Some(other) = flag.requires {
        meaning += &format!(" Needs `--{other}`.");
    }
    if !flag.conflicts.is_empty() {
        meaning += &format!(" Not with `--{}`.", flag.conflicts.join("`, `--"));
    }
    let default = flags::default_of(flag).unwrap_or_default();
    format!("| `--{}`{} | {value} | {default} | {meaning} |\n", flag.name, alias.unwrap_or_default())
}

fn one_of<'a>(choices: impl Iterator<Item = &'a str>) -> String {
    choices.map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
}

/// Keeps `<select>` from being read as HTML, outside code spans.
fn prose(text: &str) -> String {
    let parts =
        text.split('`').enumerate().map(|(at, part)| if at % 2 == 0 { part.replace('<', "&lt;") } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

/// For a table's cell, where more may follow it.
fn sentence(text: &str) -> String {
    let stop = if text.is_empty() || text.ends_with('.') { "" } else { "." };
    prose(text).replace('|', "\\|").replace('\n', " ") + stop
}

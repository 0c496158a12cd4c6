//! Rewrites the many ways to spell a flag into the one that clap is told about.

use clap::{Arg, Command};

use crate::settings::same_name;

/// Flags that may also stand before the command.
const LEADING: [&str; 3] = ["instance", "sessionId", "outputFormat"];

/// Removes the command's name from the words, if they have one.
pub fn take_command(words: &mut Vec<String>) -> Option<String> {
    let mut at = 0;
    while let Some(flag) = words.get(at)?.strip_prefix('-') {
        let (name, value) = split(flag);
        LEADING.iter().find(|leading| same_name(leading, name))?;
        at += if value.is_some() { 1 } else { 2 };
    }
    Some(words.remove(at))
}

/// `--page-id 2` becomes `--pageId 2`; `--no-x` and `--x false` become `--x=false`.
pub fn normalise(mut command: &Command, words: Vec<String>) -> Vec<String> {
    let mut normal = Vec::with_capacity(words.len());
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        if word == "--" {
            normal.extend([word].into_iter().chain(words));
            break;
        }
        let Some((name, value)) = word.strip_prefix("--").map(split) else {
            command = command.find_subcommand(&word).unwrap_or(command);
            normal.push(word);
            continue;
        };
        let negated = name.strip_prefix("no-").and_then(|name| find(command, name)).filter(|arg| is_switch(arg));
        let (arg, value) = match (find(command, name), negated, value) {
            (Some(arg), _, Some(value)) => (arg, Some(value.to_owned())),
            (Some(arg), _, None) if is_switch(arg) => (arg, words.next_if(|next| next == "true" || next == "false")),
            // A value may look like a flag, as in `--chromeArg --mute-audio`, unless it is one of ours.
            (Some(arg), _, None) => (arg, words.next_if(|next| is_foreign_flag(command, next))),
            (None, Some(arg), None) => (arg, Some("false".to_owned())),
            _ => {
                normal.push(word);
                continue;
            }
        };
        let long = arg.get_long().unwrap_or(name);
        normal.push(value.map_or_else(|| format!("--{long}"), |value| format!("--{long}={value}")));
    }
    normal
}

pub fn split(flag: &str) -> (&str, Option<&str>) {
    flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)))
}

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default()).any(|long| same_name(long, name))
    })
}

fn is_switch(arg: &Arg) -> bool {
    arg.is_require_equals_set()
}

fn is_foreign_flag(command: &Command, word: &str) -> bool {
    match word.strip_prefix("--").map(split) {
        Some((name, _)) => !["", "help"].contains(&name) && find(command, name.trim_start_matches("no-")).is_none(),
        None => word.starts_with('-') && word.len() > 1,
    }
}

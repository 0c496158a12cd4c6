//! `tabscope stats`.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use clap::ArgMatches;
use serde_json::json;

use super::output::Format;
use crate::stats::{self, Usage};

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    let path = stats::path()?;
    let file = path.display().to_string();
    if matches.get_flag("reset") {
        Usage::reset().with_context(|| format!("Cannot delete {file}"))?;
        return format.print("The usage statistics are deleted.", json!({"file": file, "tools": {}}));
    }
    let usage = Usage::read()?;
    let text = format!("{}\nThe counts are kept in {file} and never sent anywhere.", table(&usage));
    format.print(&text, json!({"file": file, "tools": usage.tools}))
}

fn table(usage: &Usage) -> String {
    let Some(width) = usage.tools.keys().map(String::len).max() else {
        return "No calls have been counted.".to_owned();
    };
    let row = |[tool, calls, failures, median, slow, size]: [&str; 6]| {
        format!("{tool:width$}  {calls:>7}  {failures:>8}  {median:>12}  {slow:>12}  {size:>10}\n")
    };
    let mut tools: Vec<_> = usage.tools.iter().collect();
    tools.sort_by_key(|(_, counts)| Reverse(counts.calls));
    let rows = tools.into_iter().map(|(tool, counts)| {
        let [median, slow] = [0.5, 0.95].map(|share| format!("<= {} ms", counts.latency_within(share)));
        let size = format!("{} B", counts.reply_bytes / counts.calls.max(1));
        row([tool, &counts.calls.to_string(), &counts.failures.to_string(), &median, &slow, &size])
    });
    row(["tool", "calls", "failures", "median", "95% of calls", "mean reply"]) + &rows.collect::<String>()
}

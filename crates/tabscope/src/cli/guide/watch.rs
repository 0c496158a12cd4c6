//! `tabscope guide watch`: one highlight, one wait, one line of output.

use anyhow::{Context, Result, bail};
use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use super::arguments::{duration, milliseconds, tab_arg, text};
use super::stage::{Stage, Until};
use crate::cli::flags::{instance_arg, switch};
use crate::cli::output::Format;
use crate::usage::Usage;

pub fn declare() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    Command::new("watch").about("Highlight an element, wait for the person, and print one line of JSON").args([
        tab_arg(),
        option("node", "UID", "The element: a uid, or its role and name.").alias("uid").required(true),
        option("tip", "TEXT", "What the person should do.").required(true),
        option("label", "TEXT", "Printed with the result, to tell watches apart."),
        option("next-label", "TEXT", "Add a button with this label, which ends the step."),
        option("mode", "MODE", "event waits for the element's use, poll for a condition.")
            .value_parser(["poll", "event"]),
        option("until-url", "TEXT", "Wait until the URL contains this."),
        option("until-selector", "CSS", "Wait until this selector matches."),
        switch(Arg::new("until-gone").long("until-gone").help("Wait until the element leaves the page.")),
        milliseconds("timeout", "Give up after this long. By default there is no limit."),
        instance_arg().help("Which process issued the uid; needed only when several have such a page."),
        Format::arg(),
    ])
}

pub fn run(matches: &ArgMatches, format: Format) -> Result<()> {
    let until = Until {
        url: text(matches, "until-url"),
        selector: text(matches, "until-selector"),
        gone: matches.get_one::<Value>("until-gone").is_some_and(|on| on == true),
    };
    let mode = text(matches, "mode").unwrap_or(if until.is_set() { "poll" } else { "event" });
    if mode == "event" && until.is_set() {
        bail!(Usage(
            "--mode event waits for the element's use alone. With an --until condition, use --mode poll.".into()
        ));
    }
    let (node, tip) = (text(matches, "node").unwrap_or_default(), text(matches, "tip").unwrap_or_default());
    let mut stage = Stage::find(matches, matches.get_one("tab").copied())?.context(
        "No tabscope process has that page open. Open it first, with `tabscope new_page URL` or through MCP.",
    )?;

    stage.highlight(node, tip, text(matches, "next-label"))?;
    let result = stage.wait(&until, duration(matches, "timeout"))?.result;
    if result["timeout"] == true {
        stage.clear()?;
    }
    let told = json!({"label": text(matches, "label"), "node": node, "mode": mode, "result": result});
    format.print(&told.to_string(), told)
}

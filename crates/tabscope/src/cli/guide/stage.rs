//! One page of a running process, and the guide tools as calls on it.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use serde_json::{Value, json};
use tabscope_tools::{DEFAULT_WAIT, FailureKind};

use crate::cli::flags::instance_of;
use crate::daemon::{Connection, Reply, ToolCall};
use crate::version::VERSION;

/// What ends a wait. With none of these, it is the person's use of the element.
#[derive(Default)]
pub struct Until<'a> {
    pub url: Option<&'a str>,
    pub selector: Option<&'a str>,
    pub gone: bool,
}

impl Until<'_> {
    pub fn is_set(&self) -> bool {
        self.url.is_some() || self.selector.is_some() || self.gone
    }
}

pub struct Waited {
    /// Such as `{"done":true,…}`.
    pub result: Value,
    pub is_highlighted: bool,
}

/// A tool's failure.
#[derive(Debug)]
struct Failed {
    kind: FailureKind,
    text: String,
}

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.text.trim_start_matches("Error: "))
    }
}

impl std::error::Error for Failed {}

pub fn kind_of(error: &anyhow::Error) -> FailureKind {
    error.downcast_ref::<Failed>().map(|failed| failed.kind).unwrap_or_default()
}

pub struct Stage {
    connection: Connection,
    pub tab: Option<u64>,
}

impl Stage {
    pub fn new(connection: Connection, tab: Option<u64>) -> Self {
        Self { connection, tab }
    }

    /// The process that `--instance` names, or else the one that has this tab.
    pub fn find(matches: &ArgMatches, tab: Option<u64>) -> Result<Option<Self>> {
        if matches.contains_id("instance") {
            let instance = instance_of(matches)?;
            let named = Connection::open(&instance)?.filter(|running| running.status.version == VERSION);
            let missing = || format!("No tabscope {VERSION} runs as \"{}\". See `tabscope status`.", instance.name);
            return Ok(Some(Self::new(named.with_context(missing)?, tab)));
        }
        let usable = |running: &Connection| running.status.version == VERSION && running.status.has_open_pages;
        let mut stages: Vec<_> =
            Connection::open_all()?.into_iter().filter(usable).map(|it| Self::new(it, tab)).collect();
        if stages.len() > 1 {
            stages.retain_mut(Self::has_tab);
        }
        // Nobody is looking at a headless browser.
        if !stages.iter().all(Self::is_headless) {
            stages.retain(|stage| !stage.is_headless());
        }
        if stages.len() > 1 {
            let choices: String = stages.iter_mut().map(Self::describe).collect();
            bail!("Several tabscope processes have such a page, each with its own ids. Choose one:{choices}");
        }
        Ok(stages.pop())
    }

    pub fn is_headless(&self) -> bool {
        self.connection.status.setup.as_ref().is_some_and(|setup| setup.headless)
    }

    fn is_guide_only(&self) -> bool {
        self.connection.status.setup.as_ref().is_some_and(|setup| setup.guide_only)
    }

    /// A server started with `--guide` has other names for some tools.
    fn spelled(&self, usual: &'static str, with_guide_flag: &'static str) -> &'static str {
        if self.is_guide_only() { with_guide_flag } else { usual }
    }

    fn describe(&mut self) -> String {
        let tab = self.tab;
        let pages = self.pages().unwrap_or_default().into_iter().filter(|page| tab.is_none_or(|tab| page["id"] == tab));
        let urls: Vec<_> = pages.map(|page| page["url"].to_string()).collect();
        format!("\n  --instance {}  {}", self.connection.instance.name, urls.join(" "))
    }

    fn pages(&mut self) -> Result<Vec<Value>> {
        let mut reply = self.call(ToolCall::new(self.spelled("list_pages", "list_tabs"), [] as [(&str, _); 0]))?;
        let pages = reply.structured.remove("pages");
        Ok(serde_json::from_value(pages.unwrap_or_default())?)
    }

    /// False only when the tab is known to be absent.
    pub fn has_tab(&mut self) -> bool {
        let tab = self.tab;
        tab.is_none_or(|tab| self.pages().map_or(true, |pages| pages.iter().any(|page| page["id"] == tab)))
    }

    /// Loads the URL in the chosen tab, or else in a new one.
    pub fn open(&mut self, url: &str) -> Result<()> {
        if self.tab.is_some() || self.is_guide_only() {
            return self.call(self.on_page(self.spelled("navigate_page", "navigate"), [("url", url.into())])).map(drop);
        }
        let reply = self.call(ToolCall::new("new_page", [("url", url.into())]))?;
        let mut pages = reply.structured.get("pages").and_then(Value::as_array).into_iter().flatten();
        self.tab = pages.find(|page| page["selected"] == true).and_then(|page| page["id"].as_u64());
        Ok(())
    }

    /// Draws the ring and the tip, which go when this command does, however it ends.
    pub fn highlight(&mut self, element: &str, tip: &str, next_label: Option<&str>) -> Result<()> {
        let arguments = [("uid", json!(element)), ("tip", json!(tip)), ("nextLabel", json!(next_label))];
        // First, since the command may be killed the moment that the tip shows.
        self.connection.at_hang_up(Some(self.on_page("clear_highlight", [])))?;
        let drawn = self.call(self.on_page("highlight", arguments));
        if drawn.is_err() {
            self.connection.at_hang_up(None)?;
        }
        drawn.map(drop)
    }

    /// Without a limit it is never a time-out. A long wait is several calls, between which nothing is lost.
    pub fn wait(&mut self, until: &Until, limit: Option<Duration>) -> Result<Waited> {
        let began = Instant::now();
        loop {
            let left = limit.map(|limit| limit.saturating_sub(began.elapsed()));
            let timeout = json!(left.unwrap_or(DEFAULT_WAIT).min(DEFAULT_WAIT).as_millis().max(1) as u64);
            let conditions = [
                ("untilUrl", json!(until.url)),
                ("untilSelector", json!(until.selector)),
                ("untilGone", json!(until.gone.then_some(true))),
                ("timeout", timeout),
            ];
            let tool = if until.is_set() { "monitor_action" } else { "wait_for_action" };
            let mut data = self.call(self.on_page(tool, conditions))?.structured;
            let is_highlighted = data.shift_remove("highlighted").is_some_and(|shown| shown == true);
            let result = Value::from(data);
            if result["timeout"] != true {
                // The tool has cleared our highlight, and a later one is not ours to clear.
                self.connection.at_hang_up(None)?;
                return Ok(Waited { result, is_highlighted });
            }
            if left.is_some_and(|left| left <= DEFAULT_WAIT) {
                return Ok(Waited { result, is_highlighted });
            }
        }
    }

    pub fn clear(&mut self) -> Result<()> {
        self.call(self.on_page("clear_highlight", []))?;
        self.connection.at_hang_up(None)
    }

    fn on_page<const N: usize>(&self, tool: &str, arguments: [(&'static str, Value); N]) -> ToolCall {
        ToolCall::new(tool, arguments.into_iter().chain([("pageId", json!(self.tab))]))
    }

    fn call(&mut self, call: ToolCall) -> Result<Reply> {
        let reply = self.connection.call(call, |_, _, _| {})?;
        ensure!(!reply.is_error, Failed { kind: reply.error_kind, text: reply.text });
        Ok(reply)
    }
}

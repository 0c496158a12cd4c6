//! The event model that both readers fill.

use std::io;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;

/// The largest single event, packet or metadata block that is read.
pub(crate) const MAX_ENTRY_BYTES: usize = 256 << 20;

/// Microseconds on the trace's clock. A float, so that no timestamp in a file can overflow a sum.
pub(crate) type Micros = f64;

/// A start and an end.
pub(crate) type Span = (Micros, Micros);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Thread {
    pub pid: u32,
    pub tid: u32,
}

/// What ties the events of one asynchronous operation or CPU profile together.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Id<'a> {
    None,
    Global(&'a str),
    InProcess(&'a str),
}

impl<'a> Id<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Self::None => "",
            Self::Global(text) | Self::InProcess(text) => text,
        }
    }
}

/// One event of the Trace Event Format.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event<'a> {
    pub name: &'a str,
    pub category: &'a str,
    pub phase: char,
    pub thread: Thread,
    pub ts: Micros,
    pub dur: Micros,
    /// How much of `dur` the thread had a processor, where the trace says.
    pub cpu: Option<Micros>,
    pub id: Id<'a>,
    /// A JSON object, left as text because most events' arguments are never looked at.
    pub args: &'a str,
}

pub(crate) trait Sink {
    /// A reader may leave out the arguments of events for which this is false.
    fn reads_args(&self, name: &str) -> bool;

    fn accept(&mut self, event: Event<'_>) -> io::Result<()>;
}

/// Joins the arguments given at the start and at the end of a slice.
pub(crate) fn join_args(begin: String, end: &str) -> String {
    let (Some(head), Some(tail)) = (begin.strip_suffix('}'), end.strip_prefix('{')) else { return begin };
    if tail.trim() == "}" {
        return begin;
    }
    if head.trim() == "{" {
        return end.to_owned();
    }
    if head.starts_with("{\"data\":") && tail.starts_with("\"data\":") {
        return join_data(&begin, end).unwrap_or(begin);
    }
    format!("{head},{tail}")
}

fn join_data(begin: &str, end: &str) -> Option<String> {
    let mut joined: serde_json::Value = serde_json::from_str(begin).ok()?;
    let mut end: serde_json::Value = serde_json::from_str(end).ok()?;
    joined.get_mut("data")?.as_object_mut()?.append(end.get_mut("data")?.as_object_mut()?);
    Some(joined.to_string())
}

/// Parses JSON that may hold half a surrogate pair, which Chrome writes and `serde_json` refuses.
pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    static SURROGATE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}").ok());
    match serde_json::from_str(json) {
        Ok(value) => Some(value),
        Err(error) if error.is_syntax() => {
            serde_json::from_str(&SURROGATE.as_ref()?.replace_all(json, "\u{fffd}")).ok()
        }
        Err(_) => None,
    }
}

//! Turns what a Node process reports into events with the app's original lines.

use serde::Deserialize;
use tabscope_channel::{Event, EventKind, Exit, News, Output, Place, Query};
use tabscope_output::{Entry, Level, Reader};

use crate::hub::Hub;
use crate::scripts::Frame;
use crate::sql::{self, Parameter};

#[derive(Deserialize)]
pub(crate) struct Report {
    request: Option<String>,
    time: f64,
    event: RawEvent,
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum RawEvent {
    /// `stack` is that of the error, as text.
    Exit { code: i32, error: Option<String>, stack: Option<String> },
    Query {
        parameters: Vec<(String, Parameter)>,
        #[serde(default, rename = "isMysql")]
        is_mysql: bool,
        #[serde(flatten)]
        query: Query,
    },
    #[serde(untagged)]
    Other(EventKind),
}

/// Gives the exit, if that is what was reported.
pub(crate) fn tell(hub: &Hub, Report { request, time, event, frames }: Report) -> Option<Exit> {
    let mut stack = hub.scripts.places_of(&frames);
    let kind = match event {
        RawEvent::Exit { code, error, stack: text } => {
            if stack.is_empty() {
                stack = places_in(hub, &entries_of(&text.unwrap_or_default(), time));
            }
            return Some(Exit { code, error, stack });
        }
        RawEvent::Query { parameters, is_mysql, query } => {
            let (sql, values) = sql::normalise(&query.sql, &parameters, is_mysql);
            EventKind::Query(Query { sql, values, ..query })
        }
        RawEvent::Other(EventKind::Thrown { text, error, .. }) => {
            let caught_at = hub.scripts.catcher_of(&frames)?;
            EventKind::Thrown { text, error, caught_at }
        }
        RawEvent::Other(EventKind::Logged { level, text, .. }) => {
            let entries = entries_of(&text, time);
            let level = entries.iter().map(|it| it.level).fold(level, Level::max);
            // A framework logs an error from its own code, and the error tells where it arose.
            if stack.is_empty() {
                stack = places_in(hub, &entries);
            }
            if request.is_none() {
                hub.tell(&News::Leveled { time, text: text_of(&entries), level, stack });
                return None;
            }
            EventKind::Logged { level, text: text_of(&entries), message: message_of(&entries) }
        }
        RawEvent::Other(EventKind::Logpoint { text }) if request.is_none() => {
            let entry = entries_of(&format!("Logpoint: {}", text.replace('\n', " ")), time).pop()?;
            hub.tell(&News::Output(Output { entry, stack }));
            return None;
        }
        RawEvent::Other(kind) => kind,
    };
    hub.tell(&News::Event { request: request?, event: Event { time, kind, stack } });
    None
}

/// Without colours. A line of JSON has its message before it, which is what a printer of such lines shows.
pub(crate) fn plain_text(text: &str) -> String {
    let entries = entries_of(text, 0.0);
    message_of(&entries).into_iter().chain([text_of(&entries)]).collect::<Vec<_>>().join("\n")
}

fn message_of(entries: &[Entry]) -> Option<String> {
    let [entry] = entries else { return None };
    (entry.text.starts_with("{\"") && !entry.summary.starts_with('{')).then(|| entry.summary.clone())
}

fn text_of(entries: &[Entry]) -> String {
    entries.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn entries_of(text: &str, time: f64) -> Vec<Entry> {
    let mut reader = Reader::default();
    let mut entries = reader.read(text.as_bytes(), time);
    entries.extend(reader.flush());
    entries
}

fn places_in(hub: &Hub, entries: &[Entry]) -> Vec<Place> {
    entries.iter().map(|it| hub.scripts.places_of_traceback(&it.frames)).find(|it| !it.is_empty()).unwrap_or_default()
}

//! The scripts that V8 compiled. Their text is summed up as it passes, and not kept.

use std::collections::{BTreeMap, HashSet};

use serde_json::value::RawValue;
use url::Url;

use super::legacy::{self, Legacy};
use super::network::Request;
use super::{Handler, Recording, args, data};
use crate::event::{Event, Micros, Thread};
use crate::json::EmbeddedMap;

const MAP_COMMENT: &str = "//# sourceMappingURL=";

#[derive(Default)]
pub struct Scripts(pub BTreeMap<(Thread, u64), Script>);

#[derive(Default)]
pub struct Script {
    pub ts: Micros,
    pub url: String,
    pub map_url: String,
    /// In UTF-16 units, as source maps count. Empty if the trace lacks the text.
    pub line_lengths: Vec<u32>,
    pub legacy: Legacy,
    /// The pieces so far of a text that V8 split over several events.
    pieces: String,
}

/// A source map that the trace refers to and does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapRequest {
    pub script_url: String,
    pub map_url: String,
}

pub fn handler(name: &str) -> Option<Handler> {
    matches!(name, "ScriptCatchup" | "LargeScriptCatchup").then_some(add)
}

fn add(recording: &mut Recording, event: &Event<'_>) -> Option<()> {
    let found: args::Script = data(event)?;
    let script = recording.scripts.0.entry((event.thread, found.script_id)).or_default();
    let Some(text) = found.source_text else {
        (script.ts, script.url) = (event.ts, found.url);
        if !found.source_map_url.is_empty() {
            script.map_url = found.source_map_url;
        }
        return Some(());
    };
    script.pieces.push_str(&text);
    if found.split_index.saturating_add(1) >= found.split_count {
        let text = std::mem::take(&mut script.pieces);
        script.line_lengths = line_lengths(&text);
        script.legacy = legacy::scan(&text);
        // V8 leaves a long inline map's URL out of its own event.
        if script.map_url.is_empty()
            && let Some((_, url)) = text.trim_end().rsplit('\n').next()?.rsplit_once(MAP_COMMENT)
            && url.starts_with("data:")
        {
            script.map_url = url.into();
        }
    }
    Some(())
}

/// In UTF-16 units, as source maps and coverage count.
pub fn line_lengths(text: &str) -> Vec<u32> {
    text.split('\n').map(|line| line.encode_utf16().count() as u32).collect()
}

impl Recording {
    /// The maps to fetch and pass to [`Self::add_source_map`], so that findings name original files.
    pub fn missing_source_maps(&self) -> Vec<MapRequest> {
        let mut seen: HashSet<&str> = self.metadata.source_maps.iter().map(|map| &*map.url).collect();
        // A script of a page that was left is named nowhere but in V8's list.
        let listed = self.metadata.document_scripts.iter();
        let used: HashSet<_> =
            self.network.requests.iter().map(Request::first_url).chain(listed.map(String::as_str)).collect();
        let is_used = |url: &str| used.contains(url) || self.texts.find(url).is_some();
        let scripts = self.scripts.0.values().filter(|script| is_used(&script.url)).map(|it| (&it.url, &it.map_url));
        let covered = self.metadata.coverage.iter().flat_map(|it| &it.files).map(|it| (&it.url, &it.map_url));
        (scripts.chain(covered).filter(|(_, map_url)| !map_url.is_empty() && !map_url.starts_with("data:")))
            .filter_map(|(url, map_url)| Some((url, Url::parse(url).ok()?.join(map_url).ok()?)))
            .filter(|(url, _)| seen.insert(url))
            .map(|(url, map_url)| MapRequest { script_url: url.clone(), map_url: map_url.into() })
            .collect()
    }

    /// Keeps a fetched map, for analysis and for the saved file. False if it is not JSON.
    pub fn add_source_map(&mut self, request: MapRequest, text: &str) -> bool {
        // A server may put a line such as `)]}'` first, to stop the map from being run as a script.
        let json = text.find('{').map_or(text, |start| &text[start..]);
        let Ok(source_map) = serde_json::from_str::<Box<RawValue>>(json) else { return false };
        let MapRequest { script_url, map_url } = request;
        self.metadata.source_maps.push(EmbeddedMap { url: script_url, source_map_url: Some(map_url), source_map });
        true
    }
}

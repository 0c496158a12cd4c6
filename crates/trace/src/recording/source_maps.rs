//! The source maps that a recording lacks, and those that were fetched for it.

use std::collections::HashSet;

use serde_json::value::RawValue;
use url::Url;

use super::Recording;
use super::network::Request;
use crate::metadata::EmbeddedMap;

/// A source map that the trace refers to and does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapRequest {
    pub script_url: String,
    pub map_url: String,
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

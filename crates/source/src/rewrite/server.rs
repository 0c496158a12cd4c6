//! The scripts of a Node server. Its runner and each tabscope make the same rewrite of one, from the same parts.

use std::sync::Arc;

use url::Url;

use super::{InlineMaps, Refusal, Rewrite};
use crate::SourceMap;

impl Rewrite {
    /// `path` is the script's place on disk, and `map` the JSON of its map, in which files have absolute names. Files
    /// are shown relative to `folder`.
    pub fn of_server_script(path: &str, code: Arc<str>, map: Option<&str>, folder: &str) -> Result<Self, Refusal> {
        let (path, folder) = (path.replace('\\', "/"), folder.replace('\\', "/"));
        let name = relative_to(&folder, &path).unwrap_or(path);
        let map = map.and_then(|json| SourceMap::parse(json.as_bytes(), None, |path| relative_to(&folder, path)));
        if map.as_ref().is_some_and(|map| map.files().iter().all(|file| file.owner.is_library())) {
            return Ok(Self::default());
        }
        let inline_maps: InlineMaps = Arc::new(move |url, address| {
            let (bytes, _) = data_url::DataUrl::process(address).ok()?.decode_to_vec().ok()?;
            SourceMap::parse(&bytes, Url::parse(url).ok().as_ref(), |path| relative_to(&folder, path)).map(Arc::new)
        });
        Self::of_script(&name, code, map.map(Arc::new), inline_maps)
    }
}

/// A file of another package of the workspace is named from the folder that both lie in.
fn relative_to(folder: &str, path: &str) -> Option<String> {
    let ends = folder.match_indices('/').map(|(at, _)| at).chain([folder.len()]).filter(|at| *at > 0);
    ends.rev().find_map(|end| path.strip_prefix(&folder[..end])?.strip_prefix('/')).map(String::from)
}

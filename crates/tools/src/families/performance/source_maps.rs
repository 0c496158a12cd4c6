//! Fetches the source maps that a fresh recording refers to.

use futures::StreamExt;
use tabscope_scripts::Sources;
use tabscope_trace::Recording;
use url::Url;

use crate::prelude::*;

const SOURCE_MAP_TIMEOUT: Duration = Duration::from_secs(5);
const SOURCE_MAPS_AT_ONCE: usize = 6;
const MAX_SOURCE_MAP_BYTES: usize = 200 << 20;

/// A map that does not come in time leaves its script's positions as the browser ran them.
pub async fn fetch(page: &Page, recording: &mut Recording) {
    let fetches = recording.missing_source_maps().into_iter().map(|request| async move {
        Some((Sources::of(page).fetch_main_source(&Url::parse(&request.map_url).ok()?).await?, request))
    });
    let mut fetched = futures::stream::iter(fetches).buffer_unordered(SOURCE_MAPS_AT_ONCE);
    let (deadline, mut total) = (tokio::time::Instant::now() + page.stretch(SOURCE_MAP_TIMEOUT), 0);
    while let Ok(Some(map)) = tokio::time::timeout_at(deadline, fetched.next()).await {
        if let Some((bytes, request)) = map.filter(|(bytes, _)| total + bytes.len() <= MAX_SOURCE_MAP_BYTES) {
            total += bytes.len();
            recording.add_source_map(request, &String::from_utf8_lossy(&bytes));
        }
    }
}

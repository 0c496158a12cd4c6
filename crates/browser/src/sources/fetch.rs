//! Loads a source map or script for a page, with the page's credentials and within the policy.

use std::path::Path;

use super::Sources;
use serde_json::json;
use url::Url;

use crate::Stream;
use crate::cdp::Session;
use crate::cdp::network::{LoadNetworkResource, LoadOptions};

/// A larger map is not read.
const MAX_BYTES: usize = 100 << 20;

impl Sources<'_> {
    /// Local files are read only for a page that is itself local, and only as [`Self::read_files_with`] allows.
    pub async fn fetch_source(self, session: &Session, url: &Url) -> Option<Vec<u8>> {
        self.page.browser().settings.policy.check_request(url).ok()?;
        match url.scheme() {
            "data" => Some(data_url::DataUrl::process(url.as_str()).ok()?.decode_to_vec().ok()?.0),
            "file" if self.page.is_local() => {
                let read = self.page.slot::<FileReader>().0.lock().clone()?;
                let path = url.to_file_path().ok()?;
                tokio::task::spawn_blocking(move || read(&path)).await.ok()?
            }
            // The browser's own loader follows redirects past the guards; a request by the page does not.
            "http" | "https" if self.page.browser().settings.policy.has_patterns() => {
                self.fetch_as_page(session, url).await
            }
            "http" | "https" => self.load(session, url).await,
            _ => None,
        }
    }

    /// As [`Self::fetch_source`], on behalf of the main frame.
    pub async fn fetch_main_source(self, url: &Url) -> Option<Vec<u8>> {
        self.fetch_source(&self.page.session().ok()?, url).await
    }

    async fn fetch_as_page(self, session: &Session, url: &Url) -> Option<Vec<u8>> {
        let frame =
            self.page.frames().into_iter().find(|frame| frame.session == *session).or(self.page.main_frame().ok())?;
        let text: Option<String> =
            self.page.call_in(&frame, "fetchText", json!([url.as_str(), MAX_BYTES])).await.ok()?;
        text.map(String::into_bytes)
    }

    async fn load(self, session: &Session, url: &Url) -> Option<Vec<u8>> {
        let frame = self.page.frames().into_iter().find(|frame| frame.session == *session);
        let options = LoadOptions { disable_cache: false, include_credentials: true };
        let load = LoadNetworkResource { frame_id: frame.map(|frame| frame.id), url: url.to_string(), options };
        let handle = session.call(load).await.ok()?.resource.stream?;
        let mut stream = Stream::new(session.clone(), handle);
        let mut bytes = Vec::new();
        while let Some(piece) = stream.next().await.ok()? {
            bytes.extend(piece);
            if bytes.len() > MAX_BYTES {
                return None;
            }
        }
        Some(bytes)
    }

    /// Says how local source maps may be read. Without this, none is.
    pub fn read_files_with(self, read: impl Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static) {
        *self.page.slot::<FileReader>().0.lock() = Some(std::sync::Arc::new(read));
    }
}

type Reader = dyn Fn(&Path) -> Option<Vec<u8>> + Send + Sync;

#[derive(Default)]
struct FileReader(parking_lot::Mutex<Option<std::sync::Arc<Reader>>>);

//! Loads a source map or script for a page, with the page's credentials and within the policy.

use std::path::Path;
use std::time::Duration;

use futures::FutureExt;
use tabscope_cdp::Session;
use tabscope_cdp::network::{GetCookies, LoadNetworkResource, LoadOptions};
use tabscope_chrome::Stream;
use tabscope_injected as js;
use tabscope_model::{Headers, Reveal, Untrusted};
use tabscope_page::{logs, world};
use tokio::time::timeout;
use url::Url;

use crate::scripts::Sources;

/// A larger map is not read.
const MAX_BYTES: usize = 100 << 20;
const POLICY_HEADER: &str = "content-security-policy";
/// A page that is busy for longer is taken to have no policy in its markup.
const MARKUP_TIMEOUT: Duration = Duration::from_millis(300);

impl Sources<'_> {
    /// Local files are read only for a page that is itself local, and only as [`Self::read_files_with`] allows.
    pub async fn fetch_source(self, session: &Session, url: &Url) -> Option<Vec<u8>> {
        self.page.chrome().policy().check_request(url).ok()?;
        match url.scheme() {
            "data" => Some(data_url::DataUrl::process(url.as_str()).ok()?.decode_to_vec().ok()?.0),
            "file" if self.page.status().is_local => {
                let read = self.page.slot::<FileReader>().0.lock().clone()?;
                let path = url.to_file_path().ok()?;
                tokio::task::spawn_blocking(move || read(&path)).await.ok()?
            }
            "http" | "https" if self.is_barred_to_page(url).await => self.fetch_directly(session, url).boxed().await,
            // The browser's own loader follows redirects past the guards; a request by the page does not.
            "http" | "https" if self.page.chrome().policy().has_patterns() => self.fetch_as_page(session, url).await,
            "http" | "https" => Some(self.fetch_by_browser(session, url).await?.0),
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
            world::call(self.page, &frame, js::fetch_text(url.as_str(), MAX_BYTES)).await.ok()?;
        text.map(String::into_bytes)
    }

    /// Whether the page's content security policy keeps it from a URL of its own origin. The browser's loader obeys that
    /// policy too, and logs an error.
    async fn is_barred_to_page(self, url: &Url) -> bool {
        let Ok(frame) = self.page.main_frame() else { return false };
        if !url.as_str().starts_with(&self.origin()) {
            return false;
        }
        let response = logs::document_request(self.page).and_then(|request| request.response.clone());
        let headers = response
            .iter()
            .flat_map(|it| it.headers.iter())
            .filter(|(name, _)| name.eq_ignore_ascii_case(POLICY_HEADER));
        let mut policies: Vec<_> = headers.map(|(_, value)| value.reveal().into_owned()).collect();
        let in_markup = timeout(MARKUP_TIMEOUT, world::call::<Vec<String>>(self.page, &frame, js::security_policies()));
        policies.extend(in_markup.await.into_iter().flatten().flatten());
        policies.iter().flat_map(|policy| policy.split([',', '\n'])).any(|policy| {
            let sources = |name: &str| policy.split(';').find_map(|directive| directive.trim().strip_prefix(name));
            let allows = |source: &str| matches!(source, "'self'" | "*") || url.as_str().starts_with(source);
            sources("connect-src")
                .or_else(|| sources("default-src"))
                .is_some_and(|it| !it.split_whitespace().any(allows))
        })
    }

    async fn fetch_directly(self, session: &Session, url: &Url) -> Option<Vec<u8>> {
        let cookies = session.call(GetCookies { urls: Some(vec![url.to_string()]) }).await.ok()?.cookies;
        let cookies: Vec<_> = cookies.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
        let request =
            tabscope_chrome::http_client().build().ok()?.get(url.clone()).header("Cookie", cookies.join("; "));
        let (mut response, mut bytes) = (request.send().await.ok()?.error_for_status().ok()?, Vec::new());
        while let Some(piece) = response.chunk().await.ok()? {
            bytes.extend(piece);
            if bytes.len() > MAX_BYTES {
                return None;
            }
        }
        Some(bytes)
    }

    /// What the browser's cache has at `url`, if the server still gives it this ETag.
    pub(crate) async fn fetch_version(self, session: &Session, url: &Url, etag: &Untrusted) -> Option<Vec<u8>> {
        if self.page.chrome().policy().has_patterns() || self.is_barred_to_page(url).await {
            return None;
        }
        let (bytes, headers) = self.fetch_by_browser(session, url).await?;
        (headers.get("etag")?.reveal() == etag.reveal()).then_some(bytes)
    }

    async fn fetch_by_browser(self, session: &Session, url: &Url) -> Option<(Vec<u8>, Headers)> {
        // A dedicated worker's session cannot load anything, so the main frame does for it.
        let frame =
            self.page.frames().into_iter().find(|frame| frame.session == *session).or(self.page.main_frame().ok());
        let session = &frame.as_ref().map_or(session, |frame| &frame.session).clone();
        let options = LoadOptions { disable_cache: false, include_credentials: true };
        let load = LoadNetworkResource { frame_id: frame.map(|frame| frame.id), url: url.to_string(), options };
        let resource = session.call(load).await.ok()?.resource;
        let mut stream = Stream::new(session.clone(), resource.stream?);
        let mut bytes = Vec::new();
        while let Some(piece) = stream.next().await.ok()? {
            bytes.extend(piece);
            if bytes.len() > MAX_BYTES {
                return None;
            }
        }
        Some((bytes, resource.headers.into()))
    }

    /// Says how local source maps may be read. Without this, none is.
    pub fn read_files_with(self, read: impl Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static) {
        *self.page.slot::<FileReader>().0.lock() = Some(std::sync::Arc::new(read));
    }
}

type Reader = dyn Fn(&Path) -> Option<Vec<u8>> + Send + Sync;

#[derive(Default)]
struct FileReader(parking_lot::Mutex<Option<std::sync::Arc<Reader>>>);

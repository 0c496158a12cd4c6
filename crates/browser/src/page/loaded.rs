//! Waiting for a page that something other than a navigation of ours has opened.

use serde_json::json;
use tokio::time::timeout;

use super::Page;

/// The events of a load may have passed before we attached, so the document itself is asked.
const SCHEME_ONCE_LOADED: &str = tabscope_injected::LOADED;

impl Page {
    /// Waits a while for the first document that is not blank to load, and gives its scheme, such as `https:`.
    pub async fn scheme_once_loaded(&self) -> Option<String> {
        let loaded = async {
            self.attach().await.ok()?;
            loop {
                let frame = self.main_frame().ok()?;
                if let Ok(Some(scheme)) = self.call_isolated(&frame, SCHEME_ONCE_LOADED, json!([])).await {
                    return Some(scheme);
                }
                self.until(|state| (state.frames.main_document() != frame.document).then_some(())).await;
            }
        };
        tokio::select! {
            scheme = timeout(self.navigation_timeout(), loaded) => scheme.ok().flatten(),
            _ = self.dialog_opened() => None,
            _ = self.broken() => None,
        }
    }
}

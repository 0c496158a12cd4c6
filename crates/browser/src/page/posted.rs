//! Whether loading a page again would repeat a form's POST.

use serde_json::{Value, json};

use super::Page;

impl Page {
    pub async fn came_from_post(&self) -> bool {
        let known = self.state.lock().load.was_posted;
        match known {
            Some(was_posted) => was_posted,
            None => self.came_from_form().await == Some(true),
        }
    }

    /// For a document that loaded before its requests were logged. The history does not give the form's method.
    async fn came_from_form(&self) -> Option<bool> {
        let history: Value = self.session().ok()?.call("Page.getNavigationHistory", json!({})).await.ok()?;
        let current = usize::try_from(history["currentIndex"].as_u64()?).ok()?;
        Some(history["entries"][current]["transitionType"] == "form_submit")
    }
}

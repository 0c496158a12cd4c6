//! Whether loading a page again would repeat a form's POST.

use super::Page;
use crate::cdp::page::GetNavigationHistory;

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
        let history = self.session().ok()?.call(GetNavigationHistory {}).await.ok()?;
        Some(history.entries.get(history.current_index)?.transition_type == "form_submit")
    }
}

//! Whether loading a page again would repeat a form's POST.

use super::Page;
use crate::cdp::page::GetNavigationHistory;

/// A reload repeats the request of the history's current entry, and an entry that a script has written is a GET.
#[derive(Default)]
pub(crate) struct Posting {
    /// Where the POST went that the document answers.
    url: Option<String>,
    /// Unknown for a document whose request was not logged.
    would_repeat: Option<bool>,
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}

impl Posting {
    pub fn of(url: &str, was_posted: Option<bool>) -> Self {
        Self { url: (was_posted == Some(true)).then(|| without_fragment(url).into()), would_repeat: was_posted }
    }

    pub fn answers_post(&self) -> bool {
        self.url.is_some()
    }

    /// For a move within the document, which may also lead back to the entry of the POST.
    pub fn on_move(&mut self, url: &str, is_by_script: bool) {
        if is_by_script || self.url.is_some() {
            self.would_repeat = Some(!is_by_script && self.url.as_deref() == Some(without_fragment(url)));
        }
    }
}

impl Page {
    pub async fn came_from_post(&self) -> bool {
        let known = self.state.lock().load.posting.would_repeat;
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

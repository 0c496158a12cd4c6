//! Whether loading a page again would lose what was entered in it.

use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tabscope_model::Untrusted;
use tokio::time::timeout;

use super::Page;

const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

impl Page {
    /// A description of the first field that holds an edit.
    pub async fn edited_field(&self) -> Option<Untrusted> {
        let frames = self.frames();
        let ask = |frame| self.call_in::<Option<Untrusted>>(frame, "editedField", json!([]));
        let answers = join_all(frames.iter().map(|frame| timeout(self.stretch(FRAME_TIMEOUT), ask(frame)))).await;
        answers.into_iter().flatten().flatten().flatten().next()
    }
}

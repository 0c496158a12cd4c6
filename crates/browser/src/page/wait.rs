use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tabscope_model::Untrusted;
use tokio::time::{Instant, sleep, timeout};

use super::{Frame, Page};
use crate::Result;
use crate::cdp::accessibility::QueryAxTree;

impl Page {
    /// Resolves once some frame has one of `texts`: within its text, or as the whole name of an element.
    /// Outlasts navigations. `counts` is given each match and the text around it.
    pub async fn wait_for_text(
        self: &Arc<Self>,
        texts: &[String],
        visible: bool,
        counts: impl Fn(&str, &Untrusted) -> bool,
    ) {
        loop {
            let began = Instant::now();
            let frames = self.frames();
            // One stuck frame must not hide a match in the others.
            let look = |frame| {
                timeout(self.stretch(Duration::from_secs(2)), self.frame_has_text(frame, texts, visible, &counts))
            };
            if join_all(frames.iter().map(look)).await.into_iter().any(|found| matches!(found, Ok(Ok(true)))) {
                return;
            }
            // Leave a large page most of its time.
            sleep(began.elapsed().clamp(Duration::from_millis(40), Duration::from_millis(500))).await;
        }
    }

    async fn frame_has_text(
        self: &Arc<Self>,
        frame: &Frame,
        texts: &[String],
        visible: bool,
        counts: impl Fn(&str, &Untrusted) -> bool,
    ) -> Result<bool> {
        let matches: Vec<(String, Untrusted)> = self.call_in(frame, "findTexts", json!([texts, visible])).await?;
        if matches.iter().any(|(found, context)| counts(found, context)) {
            return Ok(true);
        }
        let document = self.element_from(frame, "() => document").await?;
        for text in texts {
            let (object_id, accessible_name) = (Some(document.object_id().to_owned()), Some(text.clone()));
            let found = frame.session.call(QueryAxTree { object_id, accessible_name, ..Default::default() }).await?;
            if found.nodes.iter().any(|node| !node.ignored) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

//! Whether loading or resizing a page could lose what was entered in it.

use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tabscope_model::Untrusted;
use tokio::time::timeout;

use super::{Frame, OnDrop, Page};
use crate::cdp::dom_debugger::GetEventListeners;
use crate::cdp::runtime::{Evaluate, QueryObjects, ReleaseObjectGroup};

const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
const OBJECT_GROUP: &str = "tabscope-resizing";

impl Page {
    /// A description of the first field that holds an edit.
    pub async fn edited_field(&self) -> Option<Untrusted> {
        self.edited_fields().await.into_iter().next().map(|(_, field)| field)
    }

    /// As [`Self::edited_field`], if a script of its frame or of one around that may react to the viewport's size.
    pub async fn field_at_risk_of_resizing(&self) -> Option<Untrusted> {
        for (frame, field) in self.edited_fields().await {
            for frame in std::iter::successors(Some(frame), |frame| self.frame(frame.parent.as_deref()?)) {
                if self.hears_resizing(&frame).await.unwrap_or(true) {
                    return Some(field);
                }
            }
        }
        None
    }

    /// The first of each frame.
    async fn edited_fields(&self) -> Vec<(Frame, Untrusted)> {
        let ask = async |frame: Frame| {
            let field = self.call_in::<Option<Untrusted>>(&frame, "editedField", json!([]));
            let field = timeout(self.stretch(FRAME_TIMEOUT), field).await.ok()?.ok()??;
            Some((frame, field))
        };
        join_all(self.frames().into_iter().map(ask)).await.into_iter().flatten().collect()
    }

    async fn hears_resizing(&self, frame: &Frame) -> Option<bool> {
        let (session, context_id) = (&frame.session, Some(self.own_world_of(frame)?));
        let group = || Some(OBJECT_GROUP.to_owned());
        let _release = OnDrop(|| session.call(ReleaseObjectGroup { object_group: OBJECT_GROUP.into() }).ignore());
        let find = async |expression: &str| {
            let find = Evaluate { context_id, object_group: group(), silent: true, ..Evaluate::new(expression) };
            session.call(find).await.ok()?.result.object_id
        };
        for target in ["window", "visualViewport"] {
            let all = session.call(GetEventListeners { object_id: find(target).await?, depth: 0 }).await.ok()?;
            if all.listeners.iter().any(|it| matches!(&*it.kind, "resize" | "orientationchange")) {
                return Some(true);
            }
        }
        for prototype in ["ResizeObserver.prototype", "MediaQueryList.prototype"] {
            let query = QueryObjects { prototype_object_id: find(prototype).await?, object_group: group() };
            if session.call(query).await.ok()?.objects.description? != "Array(0)" {
                return Some(true);
            }
        }
        Some(false)
    }
}

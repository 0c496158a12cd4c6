//! Whether loading or resizing a page could lose what was entered in it.

use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::dom_debugger::GetEventListeners;
use tabscope_cdp::runtime::{Evaluate, QueryObjects, ReleaseObjectGroup};
use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Frame, Page, world};
use tokio::time::timeout;

const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
const OBJECT_GROUP: &str = "tabscope-resizing";

/// A description of the first field that holds an edit.
pub async fn edited_field(page: &Page) -> Option<Untrusted> {
    edited_fields(page).await.into_iter().next().map(|(_, field)| field)
}

/// As [`edited_field`], if a script of its frame or of one around that may react to the viewport's size.
pub async fn field_at_risk_of_resizing(page: &Page) -> Option<Untrusted> {
    for (frame, field) in edited_fields(page).await {
        for frame in std::iter::successors(Some(frame), |frame| page.frame(frame.parent.as_deref()?)) {
            if hears_resizing(page, &frame).await.unwrap_or(true) {
                return Some(field);
            }
        }
    }
    None
}

/// The first of each frame.
async fn edited_fields(page: &Page) -> Vec<(Frame, Untrusted)> {
    let ask = async |frame: Frame| {
        let field = world::call::<Option<Untrusted>>(page, &frame, js::edited_field());
        let field = timeout(page.stretch(FRAME_TIMEOUT), field).await.ok()?.ok()??;
        Some((frame, field))
    };
    join_all(page.frames().into_iter().map(ask)).await.into_iter().flatten().collect()
}

async fn hears_resizing(page: &Page, frame: &Frame) -> Option<bool> {
    let (session, context_id) = (&frame.session, Some(world::own_context(page, frame)?));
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

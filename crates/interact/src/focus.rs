//! Finds what has the keyboard, in whichever frame.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, Frame, Page, action, world};
use tokio::time::timeout;

/// What has the keyboard.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Focus {
    pub description: Untrusted,
    pub is_editable: bool,
    pub is_password: bool,
    /// The origin of its document.
    pub origin: String,
    pub(crate) content: String,
    pub(crate) is_drawn: bool,
    /// After typing: its content is as it was.
    #[serde(skip)]
    pub took_none: bool,
}

/// `None` when no element has the focus. The action under way then waits for that element's frame too.
pub async fn of(page: &Page) -> Option<Focus> {
    Some(with_frame(page).await?.1)
}

pub(crate) async fn with_frame(page: &Page) -> Option<(Frame, Focus)> {
    let frames = page.frames();
    let ask = |frame| {
        timeout(page.stretch(Duration::from_secs(1)), world::call::<Option<Focus>>(page, frame, js::focused_here()))
    };
    let answers = join_all(frames.iter().map(ask)).await;
    let (frame, focus) = frames.iter().zip(answers).find_map(|(frame, answer)| Some((frame, answer.ok()?.ok()??)))?;
    action::watch(page, frame).await;
    Some((frame.clone(), focus))
}

/// The origin of the element's document. `null` for one that has none, as in a sandboxed frame.
pub async fn origin_of(element: &Element) -> tabscope_page::Result<String> {
    world::call(&element.page, &element.frame, js::document_origin()).await
}

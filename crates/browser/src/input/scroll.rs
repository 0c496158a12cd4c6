use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabscope_model::Untrusted;

use super::Element;
use super::aim::Purpose;
use crate::cdp::input::DispatchMouseEvent;
use crate::{Page, Result};

/// Where a scroll container stands, in CSS pixels.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScrollPosition {
    pub container: Untrusted,
    pub x: i64,
    pub y: i64,
    pub max_x: i64,
    pub max_y: i64,
    pub moved: bool,
}

impl Element {
    pub async fn scroll_into_view(&self) -> Result<ScrollPosition> {
        self.page.watch(&self.frame).await;
        let container = self.scroller(0.0, 0.0).await?;
        self.page.note_input();
        self.bounds().await?;
        container.call("scrollPosition", json!([])).await
    }

    /// Turns the wheel over the container that scrolls this element. Without deltas, by most of its height.
    pub async fn scroll_by(&self, delta: Option<(f64, f64)>) -> Result<ScrollPosition> {
        let (x, y) = delta.unwrap_or((0.0, 1.0));
        let container = self.scroller(x, y).await?;
        let y = if delta.is_some() { y } else { container.call("screenful", json!([])).await? };
        let at = container.reach(Purpose::Wheel).await?;
        container.call::<()>("markScroll", json!([])).await?;
        self.page.note_input();
        let (delta_x, delta_y) = (Some(x), Some(y));
        let wheel = DispatchMouseEvent { kind: "mouseWheel", x: at.x, y: at.y, delta_x, delta_y, ..Default::default() };
        self.page.session()?.call(wheel).await?;
        container.call("scrollPosition", json!([x, y])).await
    }

    async fn scroller(&self, x: f64, y: f64) -> Result<Element> {
        self.related("scrollerOf", json!([x, y])).await?.ok_or_else(|| self.stale())
    }
}

impl Page {
    /// By script, so that a trace records no input.
    pub async fn scroll_to_top(&self) -> Result<()> {
        self.call_in(&self.main_frame()?, "scrollToTop", json!([])).await
    }

    /// The main document, to scroll the page as a whole.
    pub async fn document(self: &Arc<Self>) -> Result<Element> {
        self.element_from(&self.main_frame()?, "() => document").await
    }
}

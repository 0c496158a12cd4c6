use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabscope_model::Untrusted;
use tokio::time::Instant;

use super::Element;
use super::aim::Purpose;
use super::geometry::Point;
use crate::cdp::input::DispatchMouseEvent;
use crate::{Page, Result};

const SEARCH_TIME: Duration = Duration::from_secs(20);
/// Turns of the wheel that may pass before a list shows that it has moved.
const IDLE_TURNS: u32 = 5;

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
    /// A handler of the page took the wheel for itself.
    pub was_handled: bool,
}

/// How a search by scrolling ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Found,
    AtEnd,
    OutOfTime,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sighted {
    context: Option<Untrusted>,
    /// The place or the content is not what it was at the last look.
    has_changed: bool,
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
        self.turn_wheel(self.wheel_point(&container).await?, (x, y)).await?;
        container.call("scrollPosition", json!([x, y])).await
    }

    /// Scrolls until the text shows, and gives whether it does. `counts` is given each match and the text around it.
    pub async fn scroll_until(
        &self,
        text: &str,
        delta: Option<(f64, f64)>,
        counts: impl Fn(&str, &Untrusted) -> bool,
    ) -> Result<(ScrollPosition, Search)> {
        let (x, y) = delta.unwrap_or((0.0, 1.0));
        let container = self.scroller(x, y).await?;
        let y = if delta.is_some() { y } else { container.call("screenful", json!([])).await? };
        let (at, deadline) = (self.wheel_point(&container).await?, Instant::now() + self.page.stretch(SEARCH_TIME));
        let mut idle_turns = 0;
        let outcome = loop {
            let Sighted { context, has_changed } = container.call("lookForText", json!([text])).await?;
            if context.is_some_and(|context| counts(text.trim(), &context)) {
                container.call::<()>("revealFoundText", json!([])).await?;
                break Search::Found;
            }
            idle_turns = if has_changed { 0 } else { idle_turns + 1 };
            match idle_turns {
                _ if Instant::now() > deadline => break Search::OutOfTime,
                0..IDLE_TURNS => {}
                // At its end, a list may be fetching more.
                IDLE_TURNS => self.page.await_reactions().await,
                _ if idle_turns > 2 * IDLE_TURNS => break Search::AtEnd,
                _ => {}
            }
            self.turn_wheel(at, (x, y)).await?;
        };
        Ok((container.call("scrollPosition", json!([])).await?, outcome))
    }

    /// Over the element itself if it is a surface that may take the wheel, such as a map.
    async fn wheel_point(&self, container: &Self) -> Result<Point> {
        let at = match self.call_with("takesWheelItself", container).await? {
            true => self.reach(Purpose::Hover).await?,
            false => container.reach(Purpose::Wheel).await?,
        };
        container.call::<()>("markScroll", json!([])).await?;
        Ok(at)
    }

    async fn turn_wheel(&self, at: Point, (x, y): (f64, f64)) -> Result<()> {
        self.page.note_input();
        let (delta_x, delta_y) = (Some(x), Some(y));
        let wheel = DispatchMouseEvent { kind: "mouseWheel", x: at.x, y: at.y, delta_x, delta_y, ..Default::default() };
        self.page.session()?.call(wheel).await?;
        Ok(())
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

//! Scrolls with the wheel, and searches by scrolling.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabscope_cdp::input::DispatchMouseEvent;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::geometry::{self, Point};
use tabscope_page::{Element, Page, action, world};
use tokio::time::Instant;

use crate::aim::{self, Purpose};
use crate::error::Result;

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

pub async fn into_view(element: &Element) -> Result<ScrollPosition> {
    action::watch(&element.page, &element.frame).await;
    let container = scroller(element, 0.0, 0.0).await?;
    action::note_input(&element.page);
    geometry::bounds(element).await?;
    Ok(container.call(js::scroll_position(0.0, 0.0)).await?)
}

/// Turns the wheel over the container that scrolls this element. Without deltas, by most of its height.
pub async fn by(element: &Element, delta: Option<(f64, f64)>) -> Result<ScrollPosition> {
    let (x, y) = delta.unwrap_or((0.0, 1.0));
    let container = scroller(element, x, y).await?;
    let y = if delta.is_some() { y } else { container.call(js::screenful()).await? };
    turn_wheel(element, wheel_point(element, &container).await?, (x, y)).await?;
    Ok(container.call(js::scroll_position(x, y)).await?)
}

/// Scrolls until the text shows, and gives whether it does. `counts` is given each match and the text around it.
pub async fn until(
    element: &Element,
    text: &str,
    delta: Option<(f64, f64)>,
    counts: impl Fn(&str, &Untrusted) -> bool,
) -> Result<(ScrollPosition, Search)> {
    let (x, y) = delta.unwrap_or((0.0, 1.0));
    let container = scroller(element, x, y).await?;
    let y = if delta.is_some() { y } else { container.call(js::screenful()).await? };
    let (at, deadline) = (wheel_point(element, &container).await?, Instant::now() + element.page.stretch(SEARCH_TIME));
    let mut idle_turns = 0;
    let outcome = loop {
        let Sighted { context, has_changed } = container.call(js::look_for_text(text)).await?;
        if context.is_some_and(|context| counts(text.trim(), &context)) {
            container.call::<()>(js::reveal_found_text()).await?;
            break Search::Found;
        }
        idle_turns = if has_changed { 0 } else { idle_turns + 1 };
        match idle_turns {
            _ if Instant::now() > deadline => break Search::OutOfTime,
            0..IDLE_TURNS => {}
            // At its end, a list may be fetching more.
            IDLE_TURNS => action::await_reactions(&element.page).await,
            _ if idle_turns > 2 * IDLE_TURNS => break Search::AtEnd,
            _ => {}
        }
        turn_wheel(element, at, (x, y)).await?;
    };
    Ok((container.call(js::scroll_position(0.0, 0.0)).await?, outcome))
}

/// Over the element itself if it is a surface that may take the wheel, such as a map.
async fn wheel_point(element: &Element, container: &Element) -> Result<Point> {
    let at = match element.call(js::takes_wheel_itself(container.handle())).await? {
        true => aim::reach(element, Purpose::Hover).await?,
        false => aim::reach(container, Purpose::Wheel).await?,
    };
    container.call::<()>(js::mark_scroll()).await?;
    Ok(at)
}

async fn turn_wheel(element: &Element, at: Point, (x, y): (f64, f64)) -> Result<()> {
    action::note_input(&element.page);
    let (delta_x, delta_y) = (Some(x), Some(y));
    let wheel = DispatchMouseEvent { kind: "mouseWheel", x: at.x, y: at.y, delta_x, delta_y, ..Default::default() };
    element.page.session()?.call(wheel).await?;
    Ok(())
}

async fn scroller(element: &Element, x: f64, y: f64) -> Result<Element> {
    Ok(element.related(js::scroller_of(x, y)).await?.ok_or_else(|| element.stale())?)
}

/// By script, so that a trace records no input.
pub async fn to_top(page: &Page) -> Result<()> {
    Ok(world::call(page, &page.main_frame()?, js::scroll_to_top()).await?)
}

//! Drags with a mouse, and swipes with a finger.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::input::{DispatchDragEvent, DispatchMouseEvent, DragIntercepted, SetInterceptDrags};
use tabscope_chrome::{OnDrop, Subscription};
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::geometry::{self, Point};
use tabscope_page::{Element, Page, action, loading, world};
use tokio::time::{sleep, timeout};

use crate::aim::{self, Purpose};
use crate::click::PressResult;
use crate::error::{Refusal, Result, refusal};
use crate::pointer::{self, Offset, mouse_event, touch_event};
use crate::sending::{self, Stroke};

/// Each move takes a frame, so a long way has longer steps.
const MAX_STEPS: f64 = 8.0;
const STEP_LENGTH: f64 = 12.0;
/// Sensors take a press for a drag once it has moved a few pixels.
const FIRST_STEPS: [f64; 3] = [3.0, 7.0, 12.0];
/// Some lists look for what is under the pointer at intervals, and some maps glide on after a release in motion.
const REST_TIME: Duration = Duration::from_millis(120);
const LEFT_BUTTON: u8 = 1;
const FORWARD_BUTTON: u8 = 16;
const OUTSIDE_VIEWPORT: Point = Point { x: -1.0, y: -1.0 };

/// Where a drag goes.
pub enum Route<'a> {
    To(&'a Element, Offset),
    By(f64, f64),
    /// Through points that are measured from the top left of the dragged element.
    Along(Vec<(f64, f64)>),
}

/// In the viewport.
pub struct Dragged {
    pub from: (f64, f64),
    pub to: (f64, f64),
    /// What was under the pointer after the release.
    pub onto: Option<Untrusted>,
    /// The route led out of the viewport, and was followed only to its edge.
    pub was_cut: bool,
}

/// What became of the dragged element, in CSS pixels, and of its document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DragResult {
    pub moved: (i64, i64),
    pub grown: (i64, i64),
    /// How many characters the drag selected.
    pub selected: usize,
    /// The document is not as it was before the drag, or it took a drop.
    pub has_changed: bool,
    /// Why, should nothing have come of the drag.
    pub refusal: Option<DragRefusal>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DragRefusal {
    CancelledStart,
    /// The element or a copy followed the pointer.
    PutBack,
    /// The browser took the pointer away from the page.
    TakenOver,
}

/// The data of the HTML drag that the page has started, if it has.
type DragData = Arc<Mutex<Option<Value>>>;

/// Ends a drag with neither a click nor a drop, by releasing the button at `rest`. `listener` fills in `data`.
fn abandon_drag(session: &Session, rest: Point, data: &DragData, listener: &Arc<Subscription>) {
    let (session, data, listener) = (session.clone(), data.clone(), listener.clone());
    session.call(mouse_event("mouseMoved", rest, true, 0)).ignore();
    // Chrome makes a click of any release whose last press counted one. A press of a second button that counts none
    // undoes that without a new `pointerdown`, and this button does nothing until it is released itself.
    let buttons = Some(LEFT_BUTTON | FORWARD_BUTTON);
    let press = DispatchMouseEvent { button: Some("forward"), buttons, ..mouse_event("mousePressed", rest, true, 0) };
    session.call(press).ignore();
    let release = DispatchMouseEvent { button: Some("left"), ..mouse_event("mouseReleased", rest, false, 0) };
    let released = session.call(release);
    tokio::spawn(async move {
        // A busy page may yet start an HTML drag. Unless that is intercepted too, the next click would drop it.
        let _ = released.await;
        let _ = session.ping().await;
        if let Some(data) = data.lock().take() {
            session.call(DispatchDragEvent { kind: "dragCancel", x: 0.0, y: 0.0, data }).ignore();
        }
        session.call(SetInterceptDrags { enabled: false }).ignore();
        drop(listener);
    });
}

/// A button or a finger that is down.
struct Grip<'a> {
    page: &'a Page,
    session: Session,
    is_touch: bool,
    at: Point,
    payload: DragData,
    has_entered: bool,
}

impl Grip<'_> {
    async fn step_to(&mut self, to: Point) -> Result<()> {
        self.at = to;
        let data = self.payload.lock().clone();
        match data {
            Some(data) => {
                if !std::mem::replace(&mut self.has_entered, true) {
                    self.drag_event("dragEnter", data.clone()).await?;
                }
                self.drag_event("dragOver", data).await?;
                // Unlike a move of the mouse, this does not wait for a frame.
                Ok(world::call(self.page, &self.page.main_frame()?, js::next_frame()).await?)
            }
            None if self.is_touch => Ok(self.session.call(touch_event("touchMove", Some(to))).await.map(drop)?),
            None => pointer::move_to(self.page, to, true).await,
        }
    }

    async fn drag_event(&self, kind: &'static str, data: Value) -> Result<()> {
        self.session.call(DispatchDragEvent { kind, x: self.at.x, y: self.at.y, data }).await?;
        Ok(())
    }

    async fn travel_to(&mut self, to: Point, max_steps: f64) -> Result<()> {
        let from = self.at;
        let steps = (from.distance(to) / STEP_LENGTH).ceil().clamp(1.0, max_steps);
        for step in 1..=steps as u8 {
            self.step_to(from.towards(to, f64::from(step) / steps)).await?;
        }
        Ok(())
    }
}

/// Drags with HTML drag-and-drop if the page starts one, else with the pointer alone.
pub async fn perform(element: &Element, offset: Offset, route: Route<'_>) -> Result<Dragged> {
    let (page, session, is_touch) = (&*element.page, element.page.session()?, pointer::has_touch(&element.page));
    let target = if let Route::To(target, offset) = route { Some((target, offset)) } else { None };
    if let Some((target, offset)) = target {
        aim::reach_at(target, Purpose::Point, offset).await?;
    }
    let from = aim::reach_at(element, if is_touch { Purpose::Point } else { Purpose::Press }, offset).await?;
    element.call::<PressResult>(js::disarm_guard()).await?;
    element.call::<()>(js::watch_drag()).await?;
    let (mut points, was_cut) = waypoints(element, from, &route).await?;
    let first_sight = match target {
        Some((target, offset)) => visible_point(target, offset).await?,
        None => points.first().copied(),
    };
    // Released where it began, a drag moves nothing. After a scroll, that point may be over a drop zone.
    let rest = if first_sight.is_some() { from } else { OUTSIDE_VIEWPORT };

    let mut grip =
        Grip { page, session: session.clone(), is_touch, at: from, payload: DragData::default(), has_entered: false };
    let (payload, caught) = (grip.payload.clone(), grip.payload.clone());
    let listener = Arc::new(page.listen(move |_, event| {
        if let Some(DragIntercepted { data }) = event.parse() {
            *caught.lock() = Some(data);
        }
    }));
    session.call(SetInterceptDrags { enabled: !is_touch }).await?;
    let let_go = OnDrop(|| match is_touch {
        true => session.call(touch_event("touchCancel", None)).ignore(),
        false => abandon_drag(&session, rest, &payload, &listener),
    });
    action::note_input(page);
    let stroke = |touch, mouse| [if is_touch { Stroke::Touch(touch) } else { Stroke::Mouse(mouse) }];
    sending::send(page, stroke(touch_event("touchStart", Some(from)), mouse_event("mousePressed", from, true, 1)))
        .await?;
    // A sensor that needs a hold has set a timer. A swipe must not wait for it.
    if !is_touch || target.is_some() {
        loading::unless_leaving(page, element.next_frame()).await;
        action::await_reactions(page).await;
    }
    let heading = first_sight.unwrap_or(Point { x: from.x + 20.0, y: from.y + 20.0 });
    for length in
        FIRST_STEPS.into_iter().filter(|length| *length < from.distance(heading) && !matches!(route, Route::Along(_)))
    {
        grip.step_to(from.towards(heading, length / from.distance(heading))).await?;
    }
    if let Some((target, offset)) = target {
        points.push(drop_point(target, offset).await?);
    }
    let max_steps = if points.len() > 4 { 2.0 } else { MAX_STEPS };
    for point in points {
        grip.travel_to(point, max_steps).await?;
    }
    let (to, is_swipe) = (grip.at, is_touch && target.is_none());
    if !is_swipe {
        sleep(page.stretch(REST_TIME)).await;
        grip.step_to(to).await?;
    }
    loading::unless_leaving(page, element.call::<()>(js::note_following())).await;
    // The drop may move everything.
    let main = page.main_frame()?;
    let onto = loading::unless_leaving(page, world::call(page, &main, js::describe_drop_at(to.x, to.y))).await;
    let onto = onto.and_then(Result::ok).flatten();
    let data = payload.lock().clone();
    if let Some(data) = data {
        let zone = target.map_or(element, |(target, _)| target);
        zone.call::<()>(js::watch_drop()).await?;
        grip.drag_event("dragOver", data.clone()).await?;
        action::note_delivery(page, true);
        grip.drag_event("drop", data).await?;
        *payload.lock() = None;
        if let Some(Ok(Some::<Untrusted>(why))) = loading::unless_leaving(page, zone.call(js::drop_refusal())).await {
            return Err(refusal(zone, Refusal::RejectsDrop(why)));
        }
    }
    let_go.cancel();
    action::note_delivery(page, true);
    session.call(SetInterceptDrags { enabled: false }).ignore();
    let released =
        sending::send(page, stroke(touch_event("touchEnd", None), mouse_event("mouseReleased", to, false, 1)));
    timeout(page.stretch(Duration::from_secs(5)), released).await.ok().transpose()?;
    Ok(Dragged { from: (from.x, from.y), to: (to.x, to.y), onto, was_cut })
}

/// Once the page has reacted to [`perform`]. `None` if its document has gone.
pub async fn result(element: &Element) -> Option<DragResult> {
    loading::unless_leaving(&element.page, element.call(js::drag_result())).await?.ok()?
}

/// The points of a route that needs no other element, and whether one had to be brought into the viewport.
async fn waypoints(element: &Element, from: Point, route: &Route<'_>) -> Result<(Vec<Point>, bool)> {
    let points = match route {
        Route::To(..) => return Ok((Vec::new(), false)),
        Route::By(x, y) => vec![Point { x: from.x + x, y: from.y + y }],
        Route::Along(path) => geometry::in_main_frame(element, element.call(js::points_within(path)).await?).await?,
    };
    let size: Point = world::call(&element.page, &element.page.main_frame()?, js::frame_size()).await?;
    let inside = |point: &Point| Point { x: point.x.min(size.x - 1.0).max(0.0), y: point.y.min(size.y - 1.0).max(0.0) };
    Ok((points.iter().map(inside).collect(), points.iter().any(|point| inside(point).distance(*point) > 0.0)))
}

/// Without scrolling, and whatever lies over it.
async fn visible_point(element: &Element, offset: Offset) -> Result<Option<Point>> {
    let point: Option<Point> = element.call(js::visible_point(offset)).await?;
    let size: Point = world::call(&element.page, &element.page.main_frame()?, js::frame_size()).await?;
    let is_in_view = |point: &Point| (0.0..size.x).contains(&point.x) && (0.0..size.y).contains(&point.y);
    Ok(geometry::in_main_frame(element, point.into_iter().collect()).await?.pop().filter(is_in_view))
}

/// Whatever follows the pointer now covers the target, so only its place is asked for.
async fn drop_point(element: &Element, offset: Offset) -> Result<Point> {
    if let Some(point) = visible_point(element, offset).await? {
        return Ok(point);
    }
    element.call::<()>(js::bring_point_into_view(offset)).await?;
    element.next_frame().await?;
    visible_point(element, offset).await?.ok_or_else(|| refusal(element, Refusal::OutOfViewDuringDrag))
}

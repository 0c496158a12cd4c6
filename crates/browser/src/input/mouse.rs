use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_model::{Untrusted, phrase};
use tokio::time::timeout;

use super::Element;
use super::aim::Purpose;
use super::geometry::Point;
use crate::cdp::Session;
use crate::cdp::input::{DispatchDragEvent, DispatchMouseEvent, DragIntercepted, SetInterceptDrags};
use crate::page::OnDrop;
use crate::{Error, Page, Result, Subscription};

const DRAG_STEPS: u8 = 6;
const LEFT_BUTTON: u8 = 1;
const FORWARD_BUTTON: u8 = 16;
const OUTSIDE_VIEWPORT: Point = Point { x: -1.0, y: -1.0 };

/// What the guard in the page saw of a click.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Landed,
    Moved,
    OnlyOnce,
    /// The guard kept the press from this other element.
    Stolen(Untrusted),
    ReleasedOn(Untrusted),
}

fn mouse_event(kind: &'static str, at: Point, held: bool, clicks: u8) -> DispatchMouseEvent {
    let button = Some(if held || clicks > 0 { "left" } else { "none" });
    let (buttons, click_count) = (Some(u8::from(held)), Some(clicks));
    DispatchMouseEvent { kind, x: at.x, y: at.y, button, buttons, click_count, ..Default::default() }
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

impl Page {
    pub(super) async fn move_pointer(&self, to: Point, held: bool) -> Result<()> {
        self.session()?.call(mouse_event("mouseMoved", to, held, 0)).await?;
        Ok(())
    }

    /// Each release is sent with its press, so that no cancelled call leaves the button down.
    async fn press_and_release(&self, at: Point, clicks: u8) -> Result<()> {
        let session = self.session()?;
        self.note_input();
        let events = (1..=clicks).flat_map(|count| {
            [mouse_event("mousePressed", at, true, count), mouse_event("mouseReleased", at, false, count)]
        });
        try_join_all(events.map(|event| session.call(event))).await?;
        Ok(())
    }

    /// Clicks a point of the viewport, and says what was there.
    pub async fn click_at(&self, x: f64, y: f64, clicks: u8) -> Result<Untrusted> {
        let there: Option<Untrusted> = self.call_in(&self.main_frame()?, "describeAt", json!([x, y])).await?;
        let outside = || {
            Error::other(format!("({x}, {y}) is outside the viewport. Coordinates are CSS pixels from its top left."))
        };
        let there = there.ok_or_else(outside)?;
        self.move_pointer(Point { x, y }, false).await?;
        self.press_and_release(Point { x, y }, clicks).await?;
        Ok(there)
    }
}

impl Element {
    pub async fn hover(&self) -> Result<()> {
        self.reach(Purpose::Hover).await.map(drop)
    }

    /// Gives a remark if the element got less than the whole of it.
    pub async fn click(&self, clicks: u8) -> Result<Option<Untrusted>> {
        // The list of a closed select is no part of the page, so no pointer reaches it.
        if let Some(select) = self.related("closedSelectOf", json!([])).await? {
            select.reach(Purpose::Type).await?;
            self.page.note_input();
            let refusal: Option<String> = self.call("chooseOption", json!([])).await?;
            return refusal.map_or(Ok(None), |why| Err(self.refusal(why)));
        }
        let mut trouble = Untrusted::default();
        for _ in 0..3 {
            let point = self.reach(Purpose::Press).await?;
            self.page.press_and_release(point, clicks).await?;
            // A page that is leaving got the click.
            let verdict = self.page.unless_leaving(self.call("disarmGuard", json!([]))).await.and_then(Result::ok);
            trouble = match verdict.unwrap_or(Verdict::Landed) {
                Verdict::Landed => return Ok(None),
                Verdict::OnlyOnce => {
                    return Ok(Some("It was gone after the first click, so there was no second.".into()));
                }
                // Menus open on the press, and cover their button.
                Verdict::ReleasedOn(other) => {
                    return Ok(Some(phrase!(
                        "It got the press, but no click event: {} covered it before the release.",
                        other
                    )));
                }
                Verdict::Moved => "it moved away between the press and the release".into(),
                Verdict::Stolen(other) => phrase!("{} got in the way just before the press", other),
            };
        }
        Err(self.refusal(phrase!("Each time, {}. Nothing was clicked.", trouble)))
    }

    /// Drags with HTML drag-and-drop if the page starts one, else with the pointer alone.
    pub async fn drag_to(&self, target: &Element) -> Result<()> {
        let (page, session) = (&self.page, self.page.session()?);
        target.reach(Purpose::Hover).await?;
        let from = self.reach(Purpose::Press).await?;
        self.call::<Verdict>("disarmGuard", json!([])).await?;

        // Released where it began, a drag moves nothing. After a scroll, that point may be over a drop zone.
        let rest = if target.call("isWhollyInView", json!([])).await? { from } else { OUTSIDE_VIEWPORT };

        let payload = DragData::default();
        let caught = payload.clone();
        let listener = Arc::new(page.listen(move |_, event| {
            if let Some(DragIntercepted { data }) = event.parse() {
                *caught.lock() = Some(data);
            }
        }));
        session.call(SetInterceptDrags { enabled: true }).await?;
        let let_go = OnDrop(|| abandon_drag(&session, rest, &payload, &listener));
        page.note_input();
        session.call(mouse_event("mousePressed", from, true, 1)).await?;
        page.move_pointer(Point { x: from.x + 3.0, y: from.y + 3.0 }, true).await?;
        page.move_pointer(Point { x: from.x + 6.0, y: from.y + 6.0 }, true).await?;

        // Whatever follows the pointer now covers the target, so only its place is asked for.
        let [x, y, width, height] = target.bounds().await?;
        let to = Point { x: x + width / 2.0, y: y + height / 2.0 };
        for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
            let share = f64::from(step) / f64::from(DRAG_STEPS);
            let next = Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
            if payload.lock().is_none() {
                page.move_pointer(next, true).await?;
            }
        }
        let data = payload.lock().clone();
        if let Some(data) = data {
            target.call::<()>("watchDrop", json!([])).await?;
            for kind in ["dragEnter", "dragOver", "drop"] {
                page.note_delivery(kind == "drop");
                session.call(DispatchDragEvent { kind, x: to.x, y: to.y, data: data.clone() }).await?;
            }
            *payload.lock() = None;
            if let Some(Ok(false)) = page.unless_leaving(target.call("wasDropped", json!([]))).await {
                return Err(target.refusal("It does not accept the drop: nothing there cancels dragover."));
            }
        }
        let_go.cancel();
        page.note_delivery(true);
        session.call(SetInterceptDrags { enabled: false }).ignore();
        let released = session.call(mouse_event("mouseReleased", to, false, 1));
        timeout(page.stretch(Duration::from_secs(5)), released).await.ok().transpose()?;
        Ok(())
    }
}

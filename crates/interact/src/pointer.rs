//! The events of a mouse or a finger.

use tabscope_cdp::input::{DispatchMouseEvent, DispatchTouchEvent, TouchPoint};
use tabscope_page::geometry::Point;
use tabscope_page::{Page, action};

use crate::error::Result;
use crate::keys::{Key, Modifiers};
use crate::sending::{self, Stroke};

/// What a pointer event reports while a button of a real mouse is down.
const MOUSE_PRESSURE: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl Button {
    pub fn name(self) -> &'static str {
        self.protocol().0
    }

    /// Its name, and its bit among those that are held.
    fn protocol(self) -> (&'static str, u8) {
        match self {
            Self::Left => ("left", 1),
            Self::Right => ("right", 2),
            Self::Middle => ("middle", 4),
        }
    }
}

#[derive(Clone)]
pub struct Click {
    pub button: Button,
    pub modifiers: Modifiers,
    pub count: u8,
    pub offset: Offset,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, modifiers: Modifiers::default(), count: 1, offset: Offset::default() }
    }
}

/// A point within an element, in CSS pixels from its top left. What is left out is the middle.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Offset {
    pub x: Option<f64>,
    pub y: Option<f64>,
}

pub(crate) fn mouse_event(kind: &'static str, at: Point, held: bool, clicks: u8) -> DispatchMouseEvent {
    let button = Some(if held || clicks > 0 { "left" } else { "none" });
    let (buttons, click_count) = (Some(u8::from(held)), Some(clicks));
    let force = held.then_some(MOUSE_PRESSURE);
    DispatchMouseEvent { kind, x: at.x, y: at.y, button, buttons, click_count, force, ..Default::default() }
}

/// `None` for the end of a touch.
pub(crate) fn touch_event(kind: &'static str, at: Option<Point>) -> DispatchTouchEvent {
    DispatchTouchEvent { kind, touch_points: at.into_iter().map(|Point { x, y }| TouchPoint { x, y }).collect() }
}

pub(crate) fn has_touch(page: &Page) -> bool {
    page.emulation().viewport.is_some_and(|viewport| viewport.has_touch)
}

/// A finger has no other button, and holds no key.
pub fn is_tap(page: &Page, click: &Click) -> bool {
    has_touch(page) && click.button == Button::Left && click.modifiers.0.is_empty()
}

pub(crate) async fn move_to(page: &Page, to: Point, held: bool) -> Result<()> {
    page.session()?.call(mouse_event("mouseMoved", to, held, 0)).await?;
    Ok(())
}

pub(crate) async fn press_and_release(page: &Page, at: Point, click: &Click) -> Result<()> {
    action::note_input(page);
    if is_tap(page, click) {
        let tap = |_| [touch_event("touchStart", Some(at)), touch_event("touchEnd", None)];
        return sending::send(page, (0..click.count).flat_map(tap).map(Stroke::Touch).collect::<Vec<_>>()).await;
    }
    let (Modifiers(keys), (button, bit)) = (&click.modifiers, click.button.protocol());
    let event = |kind, held: bool, count| DispatchMouseEvent {
        button: Some(button),
        buttons: Some(if held { bit } else { 0 }),
        modifiers: Key::held(keys),
        ..mouse_event(kind, at, held, count)
    };
    let presses =
        (1..=click.count).flat_map(|count| [event("mousePressed", true, count), event("mouseReleased", false, count)]);
    let mut strokes: Vec<_> = Key::downs(keys).map(Stroke::Key).collect();
    strokes.extend(presses.map(Stroke::Mouse).chain(Key::ups(keys).map(Stroke::Key)));
    sending::send(page, strokes).await
}

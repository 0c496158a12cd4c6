//! Clicks, taps and hovers.

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Untrusted, phrase};

use super::Element;
use super::aim::Purpose;
use super::geometry::Point;
use super::pointer::{Button, Click, Offset};
use crate::transcript::Gesture;
use crate::{Error, Page, Result};

/// What the guard in the page saw of a click.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Verdict {
    Landed,
    /// The press only took the focus from a field, whose message pushed the element away.
    Moved,
    /// The press did something, and the element moved away.
    PressedOnly,
    OnlyOnce,
    /// The guard kept the press from this other element.
    Stolen(Untrusted),
    /// The guard kept the press from the element, which had come to say something else.
    Relabelled(Untrusted),
    ReleasedOn(Untrusted),
}

impl Page {
    /// Clicks a point of the viewport, and says what was there.
    pub async fn click_at(&self, x: f64, y: f64, count: u8) -> Result<Untrusted> {
        let there: Option<Untrusted> = self.call_in(&self.main_frame()?, "describeAt", json!([x, y])).await?;
        let outside = || {
            Error::other(format!("({x}, {y}) is outside the viewport. Coordinates are CSS pixels from its top left."))
        };
        let (there, click) = (there.ok_or_else(outside)?, Click { count, ..Click::default() });
        if !self.is_tap(&click) {
            self.move_pointer(Point { x, y }, false).await?;
        }
        self.press_and_release(Point { x, y }, &click).await?;
        Ok(there)
    }
}

impl Element {
    pub async fn hover(&self, offset: Offset) -> Result<()> {
        self.reach_at(Purpose::Hover, offset).await.map(drop)
    }

    pub(super) async fn click_once(&self) -> Result<()> {
        self.click(&Click::default()).await.map(drop)
    }

    /// Gives a remark if the element got less than the whole of it.
    pub async fn click(&self, click: &Click) -> Result<Option<Untrusted>> {
        // The list of a closed select is no part of the page, so no pointer reaches it.
        if let Some(select) = self.related("closedSelectOf", json!([])).await? {
            select.reach(Purpose::Type).await?;
            let label: String = self.call("labelOfOption", json!([])).await?;
            select.note_gesture(|select| Gesture::Assign(select, vec![label])).await?;
            self.page.note_input();
            let refusal: Option<String> = self.call("chooseOption", json!([])).await?;
            return refusal.map_or(Ok(None), |why| Err(self.refusal(why)));
        }
        let mut trouble = Untrusted::default();
        let is_tap = self.page.is_tap(click);
        for attempt in 0..3 {
            let point = self.reach_at(if is_tap { Purpose::Tap } else { Purpose::Press }, click.offset).await?;
            if attempt == 0 {
                self.note_aimed(|target| Gesture::Click { target, click: click.clone(), is_tap }).await?;
            }
            self.page.press_and_release(point, click).await?;
            // A page that is leaving got the click.
            let verdict = self.page.unless_leaving(self.call("disarmGuard", json!([]))).await.and_then(Result::ok);
            trouble = match verdict.unwrap_or(Verdict::Landed) {
                Verdict::Stolen(other) => phrase!("{} got in the way just before the press", other),
                Verdict::Relabelled(why) => return Err(self.refusal(why)),
                Verdict::Landed => return Ok(None),
                // Other buttons do their work on the press.
                _ if click.button != Button::Left => return Ok(None),
                Verdict::OnlyOnce => {
                    return Ok(Some("It was gone after the first click, so there was no second.".into()));
                }
                Verdict::PressedOnly => {
                    return Ok(Some("It got the press, but no click event: it moved away before the release.".into()));
                }
                // Menus open on the press, and cover their button.
                Verdict::ReleasedOn(other) => {
                    return Ok(Some(phrase!(
                        "It got the press, but no click event: {} covered it before the release.",
                        other
                    )));
                }
                Verdict::Moved => "it moved away between the press and the release".into(),
            };
        }
        Err(self.refusal(phrase!("Each time, {}. Nothing was clicked.", trouble)))
    }
}

//! Finds a point where an element is attached, visible, still, enabled and on top.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabscope_model::{Untrusted, phrase};
use tokio::time::{Instant, sleep};

use super::Element;
use super::geometry::Point;
use super::pointer::Offset;
use crate::Result;

/// Long enough for a transition or a spinner to pass, and still a prompt error.
pub(super) const TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Purpose {
    Press,
    /// Works on a disabled element too.
    Hover,
    /// As `Press`, but a finger does not hover first.
    Tap,
    /// Only a point at which it shows, with no pointer moved there.
    Point,
    /// The keyboard needs only the focus, so just a dialog in front is in the way.
    Type,
    /// Over the container that scrolls it.
    Wheel,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Aim {
    At(Point),
    Problem(Untrusted),
    /// A problem that no waiting mends.
    Never(Untrusted),
    Gone,
}

impl Element {
    /// Scrolls to the element and, except for typing, moves the pointer onto it. Gives the point in the viewport.
    pub(super) async fn reach(&self, purpose: Purpose) -> Result<Point> {
        self.reach_at(purpose, Offset::default()).await
    }

    pub(super) async fn reach_at(&self, purpose: Purpose, offset: Offset) -> Result<Point> {
        let deadline = Instant::now() + self.page.stretch(TIMEOUT);
        self.page.watch(&self.frame).await;
        let mut attempt = 0;
        loop {
            match self.try_to_reach(purpose, offset, attempt).await? {
                Aim::At(point) => return Ok(point),
                Aim::Never(problem) => return Err(self.refusal(problem)),
                Aim::Gone => return Err(self.stale()),
                // A few tries even on a machine so slow that one takes all the time.
                Aim::Problem(_) if let Some(error) = self.page.build_error().filter(|_| attempt >= 4) => {
                    return Err(self.refusal(phrase!("The app does not build: {}. Mend that first.", error)));
                }
                Aim::Problem(problem) if Instant::now() > deadline && attempt >= 4 => return Err(self.refusal(problem)),
                Aim::Problem(_) => sleep(Duration::from_millis(20 * attempt.min(5))).await,
            }
            attempt += 1;
        }
    }

    async fn try_to_reach(&self, purpose: Purpose, offset: Offset, attempt: u64) -> Result<Aim> {
        let aim = self.call("aim", json!([purpose, attempt, offset])).await?;
        let Aim::At(mut point) = aim else { return Ok(aim) };
        for step in self.way_out().await? {
            point = step.apply(point);
            if let Some(problem) = step.owner.call("frameProblem", json!([point.x, point.y])).await? {
                return Ok(Aim::Problem(problem));
            }
        }
        if purpose == Purpose::Type {
            return Ok(Aim::At(point));
        }
        let offset: Point = self.page.call_in(&self.page.main_frame()?, "pinchOffset", json!([])).await?;
        let point = Point { x: point.x - offset.x, y: point.y - offset.y };
        if purpose == Purpose::Point {
            return Ok(Aim::At(point));
        }
        if purpose == Purpose::Hover {
            self.page.note_input();
        }
        // Moving there may itself bring up something that covers it; and only the page can tell where the pointer landed.
        if purpose != Purpose::Tap {
            self.page.move_pointer(point, false).await?;
        }
        Ok(match self.call("confirmAim", json!([purpose])).await? {
            Aim::At(_) => Aim::At(point),
            other => other,
        })
    }
}

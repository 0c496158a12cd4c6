//! Finds a point where an element is attached, visible, still, enabled and on top.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::geometry::{self, Point};
use tabscope_page::{Element, action, logs, world};
use tokio::time::{Instant, sleep, timeout};

use crate::error::{Refusal, Result, refusal};
use crate::pointer::{self, Offset};

/// Long enough for a transition or a spinner to pass, and still a prompt error.
const TIMEOUT: Duration = Duration::from_millis(1500);
const PAINT_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Purpose {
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
pub(crate) enum Aim {
    At(Point),
    Problem(Untrusted),
    /// A problem that no waiting mends.
    Never(Untrusted),
    Gone,
}

/// Scrolls to the element and, except for typing, moves the pointer onto it. Gives the point in the viewport.
pub(crate) async fn reach(element: &Element, purpose: Purpose) -> Result<Point> {
    reach_at(element, purpose, Offset::default()).await
}

pub(crate) async fn reach_at(element: &Element, purpose: Purpose, offset: Offset) -> Result<Point> {
    let deadline = Instant::now() + element.page.stretch(TIMEOUT);
    action::watch(&element.page, &element.frame).await;
    let mut attempt = 0;
    loop {
        match try_to_reach(element, purpose, offset, attempt).await? {
            Aim::At(point) => return Ok(point),
            Aim::Never(problem) => return Err(refusal(element, Refusal::Described(problem))),
            Aim::Gone => return Err(element.stale().into()),
            // A few tries even on a machine so slow that one takes all the time.
            Aim::Problem(_)
                if attempt >= 4
                    && let Some(error) = logs::build_error(&element.page) =>
            {
                return Err(refusal(element, Refusal::BuildError(error)));
            }
            Aim::Problem(problem) if Instant::now() > deadline && attempt >= 4 => {
                return Err(refusal(element, Refusal::Described(problem)));
            }
            Aim::Problem(_) => sleep(Duration::from_millis(20 * attempt.min(5))).await,
        }
        attempt += 1;
    }
}

async fn try_to_reach(element: &Element, purpose: Purpose, offset: Offset, attempt: u64) -> Result<Aim> {
    let aim = element.call(js::aim(purpose, attempt, offset)).await?;
    let Aim::At(mut point) = aim else { return Ok(aim) };
    let way_out = geometry::way_out(element).await?;
    for step in &way_out {
        point = step.apply(point);
        if let Some(problem) = step.owner.call(js::frame_problem(Some(point.x), Some(point.y))).await? {
            return Ok(Aim::Problem(problem));
        }
    }
    if purpose == Purpose::Type {
        return Ok(Aim::At(point));
    }
    let offset: Point = world::call(&element.page, &element.page.main_frame()?, js::pinch_offset()).await?;
    let point = Point { x: point.x - offset.x, y: point.y - offset.y };
    if purpose == Purpose::Point {
        return Ok(Aim::At(point));
    }
    // The browser routes a press between processes by what each last drew, which may be from before the scroll.
    for step in way_out.iter().filter(|step| step.owner.frame.session != element.frame.session) {
        // A frame that is not drawn has no next paint.
        let _ = timeout(element.page.stretch(PAINT_TIMEOUT), step.owner.call::<()>(js::next_paint())).await;
    }
    if purpose == Purpose::Hover {
        action::note_input(&element.page);
    }
    // Moving there may itself bring up something that covers it; and only the page can tell where the pointer landed.
    if purpose != Purpose::Tap {
        pointer::move_to(&element.page, point, false).await?;
    }
    Ok(match element.call(js::confirm_aim(purpose)).await? {
        Aim::At(_) => Aim::At(point),
        other => other,
    })
}

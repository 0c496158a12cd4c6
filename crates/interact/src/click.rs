//! Clicks, taps and hovers.

use serde::Deserialize;
use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::geometry::Point;
use tabscope_page::{Element, Page, action, loading, world};

use crate::aim::{self, Purpose};
use crate::error::{Error, Refusal, Result, refusal};
use crate::pointer::{self, Button, Click, Offset};
use crate::transcript::{self, Gesture};

/// What the guard in the page saw of a click.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum PressResult {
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

/// How an element got less than the whole of a click.
pub enum Shortfall {
    /// It was gone after the first click of several.
    OnlyOnce,
    /// It got the press, and moved away before the release.
    MovedAway,
    /// It got the press, and this element covered it before the release.
    Covered(Untrusted),
}

/// Clicks a point of the viewport, and says what was there.
pub async fn at_point(page: &Page, x: f64, y: f64, count: u8) -> Result<Untrusted> {
    let there: Option<Untrusted> = world::call(page, &page.main_frame()?, js::describe_at(x, y)).await?;
    let (there, click) = (there.ok_or(Error::OutsideViewport { x, y })?, Click { count, ..Click::default() });
    if !pointer::is_tap(page, &click) {
        pointer::move_to(page, Point { x, y }, false).await?;
    }
    pointer::press_and_release(page, Point { x, y }, &click).await?;
    Ok(there)
}

pub async fn hover(element: &Element, offset: Offset) -> Result<()> {
    aim::reach_at(element, Purpose::Hover, offset).await.map(drop)
}

pub(crate) async fn once(element: &Element) -> Result<()> {
    on(element, &Click::default()).await.map(drop)
}

pub async fn on(element: &Element, click: &Click) -> Result<Option<Shortfall>> {
    // The list of a closed select is no part of the page, so no pointer reaches it.
    if let Some(select) = element.related(js::closed_select_of()).await? {
        aim::reach(&select, Purpose::Type).await?;
        let label: String = element.call(js::label_of_option()).await?;
        transcript::note_on(&select, |select| Gesture::Assign(select, vec![label])).await?;
        action::note_input(&element.page);
        let problem: Option<Untrusted> = element.call(js::choose_option()).await?;
        return problem.map_or(Ok(None), |why| Err(refusal(element, Refusal::Described(why))));
    }
    let mut obstacle = None;
    let is_tap = pointer::is_tap(&element.page, click);
    for attempt in 0..3 {
        let point = aim::reach_at(element, if is_tap { Purpose::Tap } else { Purpose::Press }, click.offset).await?;
        if attempt == 0 {
            transcript::note_aimed(element, |target| Gesture::Click { target, click: click.clone(), is_tap }).await?;
        }
        pointer::press_and_release(&element.page, point, click).await?;
        // A page that is leaving got the click.
        let verdict =
            loading::unless_leaving(&element.page, element.call(js::disarm_guard())).await.and_then(Result::ok);
        obstacle = match verdict.unwrap_or(PressResult::Landed) {
            PressResult::Stolen(other) => Some(other),
            PressResult::Relabelled(why) => return Err(refusal(element, Refusal::Described(why))),
            PressResult::Landed => return Ok(None),
            // Other buttons do their work on the press.
            _ if click.button != Button::Left => return Ok(None),
            PressResult::OnlyOnce => return Ok(Some(Shortfall::OnlyOnce)),
            PressResult::PressedOnly => return Ok(Some(Shortfall::MovedAway)),
            // Menus open on the press, and cover their button.
            PressResult::ReleasedOn(other) => return Ok(Some(Shortfall::Covered(other))),
            PressResult::Moved => None,
        };
    }
    Err(refusal(element, Refusal::KeptMissing(obstacle)))
}

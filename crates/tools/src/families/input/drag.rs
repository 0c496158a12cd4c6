//! Drags, and what the page made of them.

use tabscope_interact::Offset;
use tabscope_interact::drag::{DragRefusal, DragResult, Dragged, Route};
use tabscope_page::{Fact, Outcome, Output, element, journal};
use tokio::time::timeout;

use super::conclusion::{READ_BACK_TIMEOUT, conclude};
use crate::acting::{interrupted, while_readable};
use crate::action::Drag;
use crate::prelude::*;

pub async fn drag(cx: Cx, page: Arc<Page>, args: Drag) -> Result {
    let (target, path) = (args.target()?, args.path.as_deref().unwrap_or_default());
    let start =
        path.first().map_or(Offset { x: args.from_x, y: args.from_y }, |it| Offset { x: Some(it.x), y: Some(it.y) });
    let work = async {
        let source = element::to_act_on(&page, &args.from_uid).await?;
        let route = match (target, path) {
            (Some(target), _) => {
                Route::To(&element::to_act_on(&page, target).await?, Offset { x: args.to_x, y: args.to_y })
            }
            (None, [_, rest @ ..]) => Route::Along(rest.iter().map(|it| (it.x, it.y)).collect()),
            (None, []) => Route::By(args.delta_x.unwrap_or(0.0), args.delta_y.unwrap_or(0.0)),
        };
        let dragged = tabscope_interact::drag::perform(&source, start, route).await?;
        Ok::<_, Failure>((source, dragged))
    };
    let mut cursor = journal::end(&page);
    let done = match cx.give_input(&page, work).await? {
        Outcome::Done((source, dragged)) => {
            let result = while_readable(
                &page,
                timeout(page.stretch(READ_BACK_TIMEOUT), tabscope_interact::drag::result(&source)),
            )
            .await;
            let caused = journal::facts_since(&page, &mut cursor).into_iter().filter(|(_, cause)| cause.is_some());
            // Sensors announce a drag that they cancel too.
            let caused = caused.filter(|(fact, _)| !matches!(fact, Fact::TextPassed(_)));
            let (animations, effects): (Vec<_>, Vec<_>) =
                caused.partition(|(fact, _)| matches!(fact, Fact::Output(Output::Animation(_))));
            // What a drag does on a canvas that is always redrawn cannot be seen, or denied.
            let result = result.and_then(|it| it.ok().flatten()).filter(|it| it.has_changed || animations.is_empty());
            describe(dragged, result, !effects.is_empty())?
        }
        Outcome::Unverified((_, dragged)) => describe(dragged, None, false)?,
        Outcome::Interrupted(it) if it.was_delivered => "Dragged the element and dropped it".into(),
        Outcome::Interrupted(it) => return Err(interrupted(it, "the element was dropped")),
    };
    conclude(&cx, &page, done, args.include_snapshot).await
}

/// `has_effects` if a request, a drawing or the like has followed.
fn describe(dragged: Dragged, result: Option<DragResult>, has_effects: bool) -> Result<Untrusted> {
    let Dragged { from: (from_x, from_y), to: (to_x, to_y), onto, was_cut } = dragged;
    let (is_proven, remark) = match result {
        Some(DragResult { grown: (x, y), .. }) if (x, y) != (0, 0) => {
            (true, format!(" Its size changed by ({x}, {y})."))
        }
        Some(DragResult { moved: (x, y), .. }) if (x, y) != (0, 0) => (true, format!(" It moved by ({x}, {y}).")),
        Some(DragResult { has_changed: false, refusal: Some(why), .. }) if !has_effects => return Err(refused(why)),
        Some(DragResult { selected: selected @ 1.., .. }) => (true, format!(" Characters selected: {selected}.")),
        Some(DragResult { has_changed: false, .. }) if !has_effects => {
            (false, " Nothing followed the pointer. If it should have, drag it by its handle.".into())
        }
        Some(_) => (true, String::new()),
        None => (has_effects, String::new()),
    };
    let head = match (was_cut, is_proven) {
        (true, _) => "Dragged only as far as the edge of the viewport,",
        (false, true) => "Successfully dragged an element",
        (false, false) => "Dragged the pointer",
    };
    let onto = onto.map(|onto| phrase!(", and let go over {}", onto)).unwrap_or_default();
    Ok(phrase!("{head} from ({from_x:.0}, {from_y:.0}) to ({to_x:.0}, {to_y:.0}){}.{remark}", onto))
}

fn refused(why: DragRefusal) -> Failure {
    let (why, next) = match why {
        DragRefusal::CancelledStart => {
            ("it cancels the element's dragstart", "Unlock the element, or drag its handle.")
        }
        DragRefusal::PutBack => (
            "the element followed the pointer, and was then put back",
            "Drop it at another place, or see the effects for why.",
        ),
        DragRefusal::TakenOver => (
            "the browser took the gesture for scrolling, and cancelled the pointer",
            "The element needs touch-action: none, or a drag with to_uid, which holds it first.",
        ),
    };
    Failure::new(format!("The page refused the drag: {why}.")).next(next)
}

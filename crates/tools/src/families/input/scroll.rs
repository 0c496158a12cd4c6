//! Turning the wheel.

use tabscope_interact::scroll::{ScrollPosition, Search};
use tabscope_page::element;

use super::conclusion::conclude;
use crate::acting::finished;
use crate::action::Scroll;
use crate::prelude::*;

pub async fn scroll(cx: Cx, page: Arc<Page>, args: Scroll) -> Result {
    let bounded = |delta: Option<f64>| delta.unwrap_or(0.0).clamp(-1e7, 1e7);
    let delta = args.delta_x.or(args.delta_y).map(|_| (bounded(args.delta_x), bounded(args.delta_y)));
    let (text, masker) = (args.until_text.as_deref().filter(|text| !text.trim().is_empty()), cx.masker());
    let goes_to_element = args.uid.is_some() && delta.is_none() && text.is_none();
    let work = async {
        let element = match &args.uid {
            Some(uid) if goes_to_element => {
                return Ok::<_, Failure>((
                    tabscope_interact::scroll::into_view(&element::to_act_on(&page, uid).await?).await?,
                    None,
                ));
            }
            Some(uid) => element::to_read(&page, uid).await?,
            None => element::main_document(&page).await?,
        };
        let Some(text) = text else { return Ok((tabscope_interact::scroll::by(&element, delta).await?, None)) };
        let (position, search) = tabscope_interact::scroll::until(&element, text, delta, |wanted, context| {
            masker.may_confirm(wanted, context)
        })
        .await?;
        Ok((position, Some(search)))
    };
    let (ScrollPosition { container, x, y, max_x, max_y, moved, was_handled }, search) =
        finished(cx.give_input(&page, work).await?, "the scrolling had ended")?;
    if !moved && !goes_to_element && search.is_none() && (was_handled || cx.with_answer(|it| it.observed.seen.changed))
    {
        return conclude(&cx, &page, "Turned the wheel. The page took it for itself, in place of scrolling", false)
            .await;
    }
    // The message says whether anything moved.
    cx.with_answer(|answer| answer.tells_no_change = false);
    let across = if max_x > 0 { format!(", x={x} of {max_x}") } else { String::new() };
    let place = phrase!("{}: y={y} of {max_y}{across}.", container);
    let text = Untrusted::from(text.unwrap_or_default()).clip(200).quoted();
    let what = match search {
        Some(Search::Found) => phrase!("{} shows, in", text),
        Some(Search::AtEnd) => {
            let failure = Failure::new(phrase!("{} did not show before the end of {}", text, place));
            return Err(
                failure.next("To search the other way, give a negative deltaY. To search a list, give its uid.")
            );
        }
        Some(Search::OutOfTime) => {
            return Err(
                Failure::new(phrase!("{} has not shown yet in {}", text, place)).next("Repeat the call to go on.")
            );
        }
        None if goes_to_element => "The element is in view, in".into(),
        None => if moved { "Scrolled" } else { "Nothing moved in" }.into(),
    };
    let more = match (y.abs() < max_y - 1, x.abs() < max_x - 1) {
        (true, _) => "More follows below.",
        (false, true) => "More follows to the side.",
        (false, false) => "This is the end.",
    };
    conclude(&cx, &page, phrase!("{} {} {more}", what, place), false).await
}

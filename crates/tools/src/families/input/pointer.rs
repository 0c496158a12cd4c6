//! Clicks and hovers.

use tabscope_interact::{self as input, Button, Modifiers, Offset};
use tabscope_page::element;

use super::conclusion::{conclude, if_finished};
use crate::action::{ButtonName, Click, ClickAt, Hover};
use crate::prelude::*;

pub async fn click(cx: Cx, page: Arc<Page>, args: Click) -> Result {
    let (button, which) = match args.button {
        Some(ButtonName::Right) => (Button::Right, "right-"),
        Some(ButtonName::Middle) => (Button::Middle, "middle-"),
        Some(ButtonName::Left) | None => (Button::Left, ""),
    };
    let click = input::Click {
        button,
        modifiers: Modifiers::named(args.modifiers.iter().map(|it| it.name())),
        count: args.count.unwrap_or(1 + u8::from(args.dbl_click)),
        offset: Offset { x: args.x, y: args.y },
    };
    let remark = if_finished(
        cx.give_click(&page, async {
            tabscope_interact::click::on(&element::to_act_on(&page, &args.uid).await?, &click).await
        })
        .await?,
    );
    let times = match click.count {
        2 => "double ",
        3 => "triple ",
        _ => "",
    };
    let verb = if tabscope_interact::is_tap(&page, &click) { "tapped" } else { "clicked" };
    let done = match (remark.flatten(), page.dialog()) {
        (Some(remark), _) => phrase!("Pressed the element. {}", crate::sentences::shortfall(remark)),
        (None, Some(_)) => "The element was clicked and it opened a dialog.".into(),
        (None, None) => format!("Successfully {times}{which}{verb} on the element").into(),
    };
    conclude(&cx, &page, done, args.include_snapshot).await
}

pub async fn click_at(cx: Cx, page: Arc<Page>, args: ClickAt) -> Result {
    let there = if_finished(
        cx.give_click(&page, tabscope_interact::click::at_point(&page, args.x, args.y, 1 + u8::from(args.dbl_click)))
            .await?,
    );
    let (double, there) =
        (if args.dbl_click { "double " } else { "" }, there.map(|it| phrase!(", on {}", it)).unwrap_or_default());
    conclude(&cx, &page, phrase!("Successfully {double}clicked at the coordinates{}", there), args.include_snapshot)
        .await
}

pub async fn hover(cx: Cx, page: Arc<Page>, Hover { uid, x, y, include_snapshot }: Hover) -> Result {
    if_finished(
        cx.give_input(&page, async {
            tabscope_interact::click::hover(&element::to_act_on(&page, &uid).await?, Offset { x, y }).await
        })
        .await?,
    );
    // A style rule can open a menu, of which only the page's lines tell.
    cx.with_answer(|answer| answer.tells_no_change &= !cx.is_step() && !include_snapshot);
    conclude(&cx, &page, "Successfully hovered over the element", include_snapshot).await
}

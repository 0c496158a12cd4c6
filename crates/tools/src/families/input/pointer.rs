//! Clicks, hovers and drags.

use tabscope_browser::input::{self, Button, DragResult, Dragged, Modifiers, Offset, Route};
use tabscope_browser::page::Outcome;

use super::{conclude, if_finished};
use crate::acting::interrupted;
use crate::prelude::*;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ButtonName {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
enum Modifier {
    Shift,
    Control,
    Alt,
    Meta,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    uid: String,
    #[serde(default)]
    dbl_click: bool,
    #[schemars(range(min = 1, max = 3))]
    count: Option<u8>,
    button: Option<ButtonName>,
    #[serde(default)]
    modifiers: Vec<Modifier>,
    /// From its top left
    x: Option<f64>,
    y: Option<f64>,
    #[serde(default)]
    include_snapshot: bool,
}

pub async fn click(cx: Cx, page: Arc<Page>, args: Click) -> Result {
    let (button, which) = match args.button {
        Some(ButtonName::Right) => (Button::Right, "right-"),
        Some(ButtonName::Middle) => (Button::Middle, "middle-"),
        Some(ButtonName::Left) | None => (Button::Left, ""),
    };
    let click = input::Click {
        button,
        modifiers: Modifiers::named(args.modifiers.iter().map(|it| ["Shift", "Control", "Alt", "Meta"][*it as usize])),
        count: args.count.unwrap_or(1 + u8::from(args.dbl_click)),
        offset: Offset { x: args.x, y: args.y },
    };
    let remark = if_finished(cx.give_click(&page, async { page.element(&args.uid).await?.click(&click).await }).await?);
    let times = match click.count {
        2 => "double ",
        3 => "triple ",
        _ => "",
    };
    let verb = if page.is_tap(&click) { "tapped" } else { "clicked" };
    let done = match (remark.flatten(), page.dialog()) {
        (Some(remark), _) => phrase!("Pressed the element. {}", remark),
        (None, Some(_)) => "The element was clicked and it opened a dialog.".into(),
        (None, None) => format!("Successfully {times}{which}{verb} on the element").into(),
    };
    conclude(&cx, &page, done, args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClickAt {
    x: f64,
    y: f64,
    #[serde(default)]
    dbl_click: bool,
    #[serde(default)]
    include_snapshot: bool,
}

pub async fn click_at(cx: Cx, page: Arc<Page>, args: ClickAt) -> Result {
    let there = if_finished(cx.give_click(&page, page.click_at(args.x, args.y, 1 + u8::from(args.dbl_click))).await?);
    let (double, there) =
        (if args.dbl_click { "double " } else { "" }, there.map(|it| phrase!(", on {}", it)).unwrap_or_default());
    conclude(&cx, &page, phrase!("Successfully {double}clicked at the coordinates{}", there), args.include_snapshot)
        .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hover {
    uid: String,
    x: Option<f64>,
    y: Option<f64>,
    #[serde(default)]
    include_snapshot: bool,
}

pub async fn hover(cx: Cx, page: Arc<Page>, Hover { uid, x, y, include_snapshot }: Hover) -> Result {
    if_finished(cx.give_input(&page, async { page.element(&uid).await?.hover(Offset { x, y }).await }).await?);
    conclude(&cx, &page, "Successfully hovered over the element", include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
struct Place {
    x: f64,
    y: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drag {
    #[serde(rename = "from_uid")]
    from_uid: String,
    #[serde(rename = "to_uid")]
    to_uid: Option<String>,
    delta_x: Option<f64>,
    delta_y: Option<f64>,
    /// Points within from_uid
    #[schemars(length(min = 2, max = 500))]
    path: Option<Vec<Place>>,
    from_x: Option<f64>,
    from_y: Option<f64>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    #[serde(default)]
    include_snapshot: bool,
}

impl Drag {
    /// The element that it ends in. Without `to_uid`, a point to go to lies in the dragged element itself.
    fn target(&self) -> Result<Option<&str>> {
        let target = self.to_uid.as_deref().or(self.to_x.or(self.to_y).map(|_| &*self.from_uid));
        let has_distance = [self.delta_x, self.delta_y].into_iter().flatten().any(|delta| delta != 0.0);
        let ways = [target.is_some(), has_distance, self.path.is_some()];
        match ways.iter().filter(|is_given| **is_given).count() {
            1 if self.path.is_some() && self.from_x.or(self.from_y).is_some() => Err(Failure::invalid_arguments(
                "drag",
                "a path begins at its first point, so leave out fromX and fromY",
            )),
            1 => Ok(target),
            _ => Err(Failure::invalid_arguments(
                "drag",
                "give just one of: to_uid, a deltaX or deltaY other than 0, or path",
            )),
        }
    }
}

pub async fn drag(cx: Cx, page: Arc<Page>, args: Drag) -> Result {
    let (target, path) = (args.target()?, args.path.as_deref().unwrap_or_default());
    let start =
        path.first().map_or(Offset { x: args.from_x, y: args.from_y }, |it| Offset { x: Some(it.x), y: Some(it.y) });
    let work = async {
        let source = page.element(&args.from_uid).await?;
        let route = match (target, path) {
            (Some(target), _) => Route::To(&page.element(target).await?, Offset { x: args.to_x, y: args.to_y }),
            (None, [_, rest @ ..]) => Route::Along(rest.iter().map(|it| (it.x, it.y)).collect()),
            (None, []) => Route::By(args.delta_x.unwrap_or(0.0), args.delta_y.unwrap_or(0.0)),
        };
        source.drag(start, route).await
    };
    let done = match cx.give_input(&page, work).await? {
        Outcome::Done(dragged) | Outcome::Unverified(dragged) => describe(dragged),
        Outcome::Interrupted(it) if it.was_delivered => "Dragged the element and dropped it".into(),
        Outcome::Interrupted(it) => return Err(interrupted(it, "the element was dropped")),
    };
    conclude(&cx, &page, done, args.include_snapshot).await
}

fn describe(Dragged { from: (from_x, from_y), to: (to_x, to_y), onto, was_cut, result }: Dragged) -> Untrusted {
    let head =
        if was_cut { "Dragged only as far as the edge of the viewport," } else { "Successfully dragged an element" };
    let onto = onto.map(|onto| phrase!(", and let go over {}", onto)).unwrap_or_default();
    let result = match result {
        DragResult { grown: (x, y), .. } if (x, y) != (0, 0) => format!(" Its size changed by ({x}, {y})."),
        DragResult { moved: (x, y), .. } if (x, y) != (0, 0) => format!(" It moved by ({x}, {y})."),
        DragResult { selected: 0, .. } => String::new(),
        DragResult { selected, .. } => format!(" Characters selected: {selected}."),
    };
    phrase!("{head} from ({from_x:.0}, {from_y:.0}) to ({to_x:.0}, {to_y:.0}){}.{result}", onto)
}

//! Clicking, typing, dragging and scrolling. Each says what it caused.

use std::sync::atomic::{AtomicUsize, Ordering};

use futures::future::{OptionFuture, join_all};
use tabscope_browser::input::{Chord, Filled, ScrollPosition, Verdict};
use tabscope_browser::page::{Interruption, Outcome};
use tabscope_reply::MASK;
use tokio::time::timeout;

use super::snapshot::add_snapshot;
use crate::acting::{finished, interrupted, while_readable};
use crate::prelude::*;

static VISION: Flag =
    Flag::new("experimentalVision", "Tools", FlagKind::OFF, "Offer click_at, which clicks by coordinates");
pub static FLAGS: &[&Flag] = &[&VISION];

/// A page that does not say what its fields hold by then is busy, which the reply tells.
const READ_BACK_TIMEOUT: Duration = Duration::from_secs(2);

const WAY_TO_EDIT: &str = "Change only the other part: select it with press_key and use type_text, or call \
    evaluate_script with the uid in args and (el) => { el.focus(); el.select(); \
    document.execCommand('insertText', false, el.value.replace('old', 'new')) }.";

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::on_page("click", &INPUT, "Click an element. uid may be a role and name: button \"Save\".", click),
        Tool::on_page("click_at", &INPUT, "Click a point of the viewport, in CSS pixels.", click_at).needs(&VISION),
        Tool::on_page("hover", &INPUT, "Move the pointer onto an element.", hover),
        Tool::on_page("drag", &INPUT, "Drag one element onto another.", drag),
        Tool::on_page("fill", &INPUT, "Set a field: text, an option's label, or true/false for a checkbox.", fill)
            .way_without_mask(WAY_TO_EDIT),
        Tool::on_page("fill_form", &INPUT, "Set several fields in one call, each as fill does.", fill_form)
            .way_without_mask(WAY_TO_EDIT)
            .deadline(55),
        Tool::on_page("type_text", &INPUT, "Type key by key into the focused element.", type_text)
            .way_without_mask(WAY_TO_EDIT)
            .deadline(55),
        Tool::on_page("press_key", &INPUT, "Press a key or combination, such as Enter or Control+A.", press_key),
        Tool::on_page(
            "upload_file",
            &INPUT,
            "Give local files to a file input, or to a button that opens one.",
            upload_file,
        ),
        Tool::on_page(
            "scroll",
            &INPUT,
            "Scroll the page, or the container around uid, by pixels. uid alone scrolls to it.",
            scroll,
        ),
    ];
    tools.into_iter().map(|tool| tool.access(Access::Act)).collect()
}

/// Says `done`, and adds the changed lines or the whole snapshot. The action has happened, so a failure to read them
/// does not fail the call.
async fn conclude(cx: &Cx, page: &Arc<Page>, done: impl Into<Untrusted>, include_snapshot: bool) -> Result {
    if page.has_crashed() {
        return Err(Failure::from(page.broken().await).after("The input was sent."));
    }
    cx.say(phrase!("{}{}", done, if page.has_ended() { ", and the page closed." } else { "" }));
    if include_snapshot {
        let snapshot = while_readable(page, add_snapshot(cx, page)).await;
        cx.with_answer(|answer| answer.shows_page = matches!(snapshot, Some(Ok(()))));
        snapshot
            .and_then(Result::err)
            .iter()
            .for_each(|it| cx.say(phrase!("No snapshot could be taken: {}", it.sentence())));
    } else {
        cx.read_changes(page).await;
    }
    Ok(())
}

/// For an action that is one event. If that opened a dialog or closed the page, it has done its job.
fn if_finished<T>(outcome: Outcome<T>) -> Option<T> {
    match outcome {
        Outcome::Done(value) | Outcome::Unverified(value) => Some(value),
        Outcome::Interrupted(_) => None,
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Click {
    uid: String,
    #[serde(default)]
    dbl_click: bool,
    #[serde(default)]
    include_snapshot: bool,
}

async fn click(cx: Cx, page: Arc<Page>, args: Click) -> Result {
    let work = async { page.element(&args.uid).await?.click(1 + u8::from(args.dbl_click)).await };
    let remark = if_finished(cx.give_input(&page, work).await?);
    let done = match (page.dialog(), args.dbl_click) {
        (Some(_), _) => "The element was clicked and it opened a dialog.",
        (None, true) => "Successfully double clicked on the element",
        (None, false) => "Successfully clicked on the element",
    };
    let done = remark.flatten().map_or(done.into(), |remark| phrase!("Pressed the element. {}", remark));
    conclude(&cx, &page, done, args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClickAt {
    x: f64,
    y: f64,
    #[serde(default)]
    dbl_click: bool,
    #[serde(default)]
    include_snapshot: bool,
}

async fn click_at(cx: Cx, page: Arc<Page>, args: ClickAt) -> Result {
    let there = if_finished(cx.give_input(&page, page.click_at(args.x, args.y, 1 + u8::from(args.dbl_click))).await?);
    let (double, there) =
        (if args.dbl_click { "double " } else { "" }, there.map(|it| phrase!(", on {}", it)).unwrap_or_default());
    conclude(&cx, &page, phrase!("Successfully {double}clicked at the coordinates{}", there), args.include_snapshot)
        .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Hover {
    uid: String,
    #[serde(default)]
    include_snapshot: bool,
}

async fn hover(cx: Cx, page: Arc<Page>, args: Hover) -> Result {
    if_finished(cx.give_input(&page, async { page.element(&args.uid).await?.hover().await }).await?);
    conclude(&cx, &page, "Successfully hovered over the element", args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
struct Drag {
    from_uid: String,
    to_uid: String,
    #[serde(default, rename = "includeSnapshot")]
    include_snapshot: bool,
}

async fn drag(cx: Cx, page: Arc<Page>, args: Drag) -> Result {
    let work = async { page.element(&args.from_uid).await?.drag_to(&page.element(&args.to_uid).await?).await };
    let done = match cx.give_input(&page, work).await? {
        Outcome::Done(()) | Outcome::Unverified(()) => "Successfully dragged an element",
        Outcome::Interrupted(it) if it.was_delivered => "Dragged the element and dropped it",
        Outcome::Interrupted(it) => return Err(interrupted(it, "the element was dropped")),
    };
    conclude(&cx, &page, done, args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    uid: String,
    value: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Fill {
    #[serde(flatten)]
    field: Field,
    #[serde(default)]
    include_snapshot: bool,
}

async fn fill(cx: Cx, page: Arc<Page>, args: Fill) -> Result {
    fill_fields(&cx, &page, &[args.field], "element", args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FillForm {
    #[schemars(length(min = 1))]
    elements: Vec<Field>,
    #[serde(default)]
    include_snapshot: bool,
}

async fn fill_form(cx: Cx, page: Arc<Page>, args: FillForm) -> Result {
    fill_fields(&cx, &page, &args.elements, "form", args.include_snapshot).await
}

async fn fill_fields(cx: &Cx, page: &Arc<Page>, fields: &[Field], what: &str, include_snapshot: bool) -> Result {
    let reached = AtomicUsize::new(0);
    let work = async {
        let mut filled: Vec<Filled> = Vec::new();
        for Field { uid, value } in fields {
            if let Some(previous) = filled.last() {
                previous.leave().await;
            }
            reached.store(filled.len(), Ordering::Relaxed);
            filled.push(page.element(uid).await?.fill(value).await?);
        }
        Ok(filled)
    };
    let outcome = cx.give_input(page, work).await;
    let at = reached.into_inner();
    let with_progress = |failure: Failure| match fields {
        [_] => failure,
        _ => failure.after(format!(
            "Filled {at} of {} fields, and stopped at {}.",
            fields.len(),
            clip(&fields[at].uid, 100)
        )),
    };
    let filled = match outcome.map_err(with_progress)? {
        Outcome::Done(filled) => Some(filled),
        Outcome::Unverified(_) => None,
        Outcome::Interrupted(it) if it.was_delivered && at + 1 == fields.len() => None,
        Outcome::Interrupted(it) if it.was_delivered => {
            return Err(with_progress(interrupted(it, "the other fields were filled")));
        }
        Outcome::Interrupted(it) => return Err(with_progress(interrupted(it, "the field got its value"))),
    };
    let Some(verdicts) = OptionFuture::from(filled.as_deref().map(|it| read_back(page, it))).await.flatten() else {
        let done = format!("Entered the value into the {what}, but could not read it back, so it is unverified");
        return conclude(cx, page, done, include_snapshot).await;
    };
    let mut remarks = Vec::new();
    for verdict in verdicts {
        match verdict {
            Verdict::Kept => {}
            Verdict::Adjusted(remark) => remarks.push(remark),
            Verdict::Replaced(error) => {
                cx.read_changes(page).await;
                cx.with_answer(|answer| answer.tells_no_change = false);
                return Err(
                    Failure::from(error).next("See the effects for why, or give a value that the page accepts.")
                );
            }
        }
    }
    conclude(cx, page, &format!("Successfully filled out the {what}"), include_snapshot).await?;
    remarks.into_iter().for_each(|remark| cx.say(remark));
    Ok(())
}

/// A later field, a timer or a response may have changed a value since it was entered. `None` if the page cannot say.
async fn read_back(page: &Page, filled: &[Filled]) -> Option<Vec<Verdict>> {
    let verdicts = timeout(page.stretch(READ_BACK_TIMEOUT), join_all(filled.iter().map(Filled::verdict)));
    while_readable(page, verdicts).await?.ok()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TypeText {
    text: String,
    /// A key to press afterwards
    submit_key: Option<String>,
}

async fn type_text(cx: Cx, page: Arc<Page>, args: TypeText) -> Result {
    let submit_key = args.submit_key.filter(|key| !key.is_empty());
    let submit = submit_key.as_deref().map(Chord::parse).transpose()?;
    let typed = std::sync::OnceLock::new();
    let work = async {
        let _ = typed.set(page.keyboard().type_text(&args.text).await?);
        OptionFuture::from(submit.as_ref().map(|chord| page.keyboard().press(chord))).await.transpose()
    };
    let focus = match (cx.give_input(&page, work).await?, typed.into_inner()) {
        (Outcome::Interrupted(interruption), None) => {
            return Err(interrupted(interruption, "all of the text was typed"));
        }
        (_, focus) => focus.flatten(),
    };
    // A tab may have led into a password field.
    let is_secret = focus.as_ref().is_some_and(|focus| focus.is_password) || args.text.contains('\t');
    let text = if is_secret { MASK.into() } else { Untrusted::from(&args.text).clip(200) };
    let done = phrase!("Typed text {}", submit_key.map_or(text.clone(), |key| phrase!("{} + {key}", text)).quoted());
    conclude(&cx, &page, done, false).await?;
    match focus {
        Some(focus) if focus.took_none => cx.say(phrase!("The content of {} did not change.", focus.description)),
        Some(focus) if focus.is_editable => {}
        Some(focus) => cx.say(phrase!("The keys went to {}, which is no text field.", focus.description)),
        None => cx.say("No element had the focus, so the keys went to the page. To enter text, click or fill a field."),
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PressKey {
    key: String,
    #[serde(default)]
    include_snapshot: bool,
}

async fn press_key(cx: Cx, page: Arc<Page>, args: PressKey) -> Result {
    let chord = Chord::parse(&args.key)?;
    let mut is_in_password = false;
    let work = async {
        is_in_password = page.keyboard().focus().await.is_some_and(|focus| focus.is_password);
        page.keyboard().press(&chord).await
    };
    if_finished(cx.give_input(&page, work).await?);
    let key = if is_in_password && chord.types_character() { MASK } else { &args.key };
    conclude(&cx, &page, phrase!("Successfully pressed key: {}", key), args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UploadFile {
    uid: String,
    #[schemars(length(min = 1))]
    file_paths: Vec<FilePath>,
    #[serde(default)]
    include_snapshot: bool,
}

async fn upload_file(cx: Cx, page: Arc<Page>, args: UploadFile) -> Result {
    let mut paths = Vec::new();
    for path in &args.file_paths {
        paths.push(cx.files().open(path)?.0);
    }
    match cx.give_input(&page, async { page.element(&args.uid).await?.upload(&paths).await }).await? {
        Outcome::Interrupted(it @ Interruption { was_delivered: false, .. }) => {
            return Err(interrupted(it, "it got the file"));
        }
        Outcome::Done(()) | Outcome::Unverified(()) | Outcome::Interrupted(_) => {}
    }
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    conclude(&cx, &page, &format!("File uploaded from {}.", names.join(", ")), args.include_snapshot).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Scroll {
    uid: Option<String>,
    delta_x: Option<f64>,
    delta_y: Option<f64>,
}

async fn scroll(cx: Cx, page: Arc<Page>, args: Scroll) -> Result {
    let bounded = |delta: Option<f64>| delta.unwrap_or(0.0).clamp(-1e7, 1e7);
    let delta = args.delta_x.or(args.delta_y).map(|_| (bounded(args.delta_x), bounded(args.delta_y)));
    let work = async {
        match &args.uid {
            Some(uid) if delta.is_none() => page.element(uid).await?.scroll_into_view().await,
            Some(uid) => page.element_to_read(uid).await?.scroll_by(delta).await,
            None => page.document().await?.scroll_by(delta).await,
        }
    };
    let ScrollPosition { container, x, y, max_x, max_y, moved } =
        finished(cx.give_input(&page, work).await?, "the scrolling had ended")?;
    // The message says whether anything moved.
    cx.with_answer(|answer| answer.tells_no_change = false);
    let what = match (args.uid.is_some() && delta.is_none(), moved) {
        (true, _) => phrase!("The element is in view, in {}", container),
        (false, true) => phrase!("Scrolled {}", container),
        (false, false) => phrase!("Nothing moved in {}", container),
    };
    let across = Some(format!(", x={x} of {max_x}")).filter(|_| max_x > 0).unwrap_or_default();
    let more = match (y.abs() < max_y - 1, x.abs() < max_x - 1) {
        (true, _) => "More follows below.",
        (false, true) => "More follows to the side.",
        (false, false) => "This is the end.",
    };
    conclude(&cx, &page, phrase!("{}: y={y} of {max_y}{across}. {more}", what), false).await
}

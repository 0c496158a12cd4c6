//! Clicking, typing, dragging and scrolling. Each says what it caused.

mod drag;
mod fill;
mod pointer;
mod scroll;

use drag::drag;
use fill::{fill, fill_form};
use scroll::scroll;

use pointer::{click, click_at, hover};
use tabscope_interact::upload::Uploaded;
use tabscope_interact::{Chord, Focus, keyboard, transcript};
use tabscope_page::{Interruption, Outcome, element};
use tabscope_reply::MASK;

use super::snapshot::add_snapshot;
use crate::acting::{interrupted, while_readable};
use crate::prelude::*;
use crate::sign_in::secrets::{Piece, SecretsFile};

static VISION: Flag =
    Flag::new("experimentalVision", "Tools", FlagKind::OFF, "Offer click_at, which clicks by coordinates");
pub static FLAGS: &[&Flag] = &[&VISION];

/// A page that does not say by then what has become of an input is busy, which the reply tells.
const READ_BACK_TIMEOUT: Duration = Duration::from_secs(2);

const WAY_TO_EDIT: &str = "Change only the other part: select it with press_key and use type_text, or call \
    evaluate_script with the uid in args and (el) => { el.focus(); el.select(); \
    document.execCommand('insertText', false, el.value.replace('old', 'new')) }.";

const ABOUT_FILL: &str =
    "Set a field: text, an option's label, or true/false for a checkbox. ${secret:NAME} types one of --secrets.";

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::on_page("click", &INPUT, "Click an element. uid may be a role and name: button \"Save\".", click),
        Tool::on_page("click_at", &INPUT, "Click a point of the viewport, in CSS pixels.", click_at).needs(&VISION),
        Tool::on_page("hover", &INPUT, "Move the pointer onto an element.", hover),
        Tool::on_page("drag", &INPUT, "Drag an element onto another, by a distance or along a path.", drag)
            .positional(&["pageId", "from_uid", "to_uid"])
            .deadline(55),
        Tool::on_page("fill", &INPUT, ABOUT_FILL, fill).way_without_mask(WAY_TO_EDIT),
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
            "Give local files or a folder to a file input, its button or a drop zone.",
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
struct TypeText {
    text: String,
    /// A key to press afterwards
    submit_key: Option<String>,
}

/// Gives what had the focus at the start.
async fn type_pieces(page: &Arc<Page>, pieces: &[Piece], secrets: &SecretsFile) -> Result<Option<Focus>> {
    let mut first = None;
    for piece in pieces {
        let focus = match piece {
            Piece::Plain(text) => keyboard::type_text(page, text).await?,
            Piece::Secret(name) => {
                let nowhere =
                    || Failure::new("No field has the focus, so the secret was not typed.").next("Click one.");
                let origin = tabscope_interact::focus::of(page).await.ok_or_else(nowhere)?.origin;
                keyboard::type_secret(page, secrets.value(name, &origin)?, &origin).await?
            }
        };
        first.get_or_insert(focus);
    }
    Ok(if let Some(focus) = first { focus } else { tabscope_interact::focus::of(page).await })
}

async fn type_text(cx: Cx, page: Arc<Page>, args: TypeText) -> Result {
    let submit_key = args.submit_key.filter(|key| !key.is_empty());
    let submit = submit_key.as_deref().map(Chord::parse).transpose()?;
    let typed = std::sync::OnceLock::new();
    let pieces = Piece::split(&args.text);
    let secrets = SecretsFile::for_typing(cx.options(), &cx.masker(), &pieces)?;
    let work = async {
        let _ = typed.set(type_pieces(&page, &pieces, &secrets).await?);
        if let Some(chord) = &submit {
            keyboard::press(&page, chord).await?;
        }
        Ok::<_, Failure>(())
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
    #[schemars(range(min = 1, max = 500))]
    repeat: Option<u16>,
    #[serde(default)]
    include_snapshot: bool,
}

async fn press_key(cx: Cx, page: Arc<Page>, args: PressKey) -> Result {
    let chord = Chord::parse(&args.key)?;
    let (mut is_in_password, mut pressed, repeat) = (false, 0, args.repeat.unwrap_or(1));
    let work = async {
        is_in_password = tabscope_interact::focus::of(&page).await.is_some_and(|focus| focus.is_password);
        if is_in_password && chord.types_character() {
            transcript::note_typing(&page).await;
        }
        for _ in 0..repeat {
            pressed += 1;
            keyboard::press(&page, &chord).await?;
        }
        Ok::<_, Failure>(())
    };
    if let Outcome::Interrupted(interruption) = cx.give_input(&page, work).await?
        && pressed < repeat
    {
        return Err(interrupted(interruption, &format!("more than {pressed} of the {repeat} presses were made")));
    }
    let times = if repeat > 1 { format!(", {repeat} times") } else { String::new() };
    let key = if is_in_password && chord.types_character() { MASK } else { &args.key };
    conclude(&cx, &page, phrase!("Successfully pressed key: {}{times}", key), args.include_snapshot).await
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
        paths.push(cx.files().to_upload(path)?);
    }
    let verb = match cx
        .give_input(&page, async {
            tabscope_interact::upload::files(&element::to_act_on(&page, &args.uid).await?, &paths).await
        })
        .await?
    {
        Outcome::Interrupted(it @ Interruption { was_delivered: false, .. }) => {
            return Err(interrupted(it, "it got the file"));
        }
        Outcome::Done(Uploaded::Dropped) | Outcome::Unverified(Uploaded::Dropped) => "dropped on the element",
        Outcome::Done(Uploaded::ToInput) | Outcome::Unverified(Uploaded::ToInput) | Outcome::Interrupted(_) => {
            "uploaded"
        }
    };
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    conclude(&cx, &page, &format!("File {verb} from {}.", names.join(", ")), args.include_snapshot).await
}

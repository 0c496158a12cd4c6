//! Clicking, typing, dragging and scrolling. Each says what it caused.

mod conclusion;
mod drag;
mod fill;
mod keys;
mod pointer;
mod scroll;
mod upload;

use drag::drag;
use fill::{fill, fill_form};
use keys::{press_key, type_text};
use pointer::{click, click_at, hover};
use scroll::scroll;
use upload::upload_file;

use crate::prelude::*;

static VISION: Flag =
    Flag::new("experimentalVision", "Tools", FlagKind::OFF, "Offer click_at, which clicks by coordinates");
pub static FLAGS: &[&Flag] = &[&VISION];

const WAY_TO_EDIT: &str = "Change only the other part: select it with press_key and use type_text, or call \
    evaluate_script with the uid in args and (el) => { el.focus(); el.select(); \
    document.execCommand('insertText', false, el.value.replace('old', 'new')) }.";

const ABOUT_FILL: &str =
    "Set a field: text, an option's label, or true/false for a checkbox. ${secret:NAME} types one of --secrets.";

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::on_page(CLICK, &INPUT, "Click an element. uid may be a role and name: button \"Save\".", click),
        Tool::on_page(CLICK_AT, &INPUT, "Click a point of the viewport, in CSS pixels.", click_at).needs(&VISION),
        Tool::on_page(HOVER, &INPUT, "Move the pointer onto an element.", hover),
        Tool::on_page(DRAG, &INPUT, "Drag an element onto another, by a distance or along a path.", drag)
            .positional(&["pageId", "from_uid", "to_uid"])
            .deadline(55),
        Tool::on_page(FILL, &INPUT, ABOUT_FILL, fill).way_without_mask(WAY_TO_EDIT),
        Tool::on_page(FILL_FORM, &INPUT, "Set several fields in one call, each as fill does.", fill_form)
            .way_without_mask(WAY_TO_EDIT)
            .deadline(55),
        Tool::on_page(TYPE_TEXT, &INPUT, "Type key by key into the focused element.", type_text)
            .way_without_mask(WAY_TO_EDIT)
            .deadline(55),
        Tool::on_page(PRESS_KEY, &INPUT, "Press a key or combination, such as Enter or Control+A.", press_key),
        Tool::on_page(
            UPLOAD_FILE,
            &INPUT,
            "Give local files or a folder to a file input, its button or a drop zone.",
            upload_file,
        ),
        Tool::on_page(
            SCROLL,
            &INPUT,
            "Scroll the page, or the container around uid, by pixels. uid alone scrolls to it.",
            scroll,
        ),
    ];
    tools.into_iter().map(|tool| tool.access(Access::Act)).collect()
}

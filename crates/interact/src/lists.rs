//! Makes a field with several values hold exactly a given list.

use tabscope_injected as js;
use tabscope_model::Untrusted;
use tabscope_page::{Element, action, loading};

use crate::error::{Refusal, Result, refusal};
use crate::keys::{Chord, Modifiers};
use crate::pointer::Click;
use crate::{choose, click, entry, keyboard};

/// Several labels are given as a JSON list.
pub(crate) fn list_in(value: &str) -> Option<Vec<String>> {
    serde_json::from_str(value).ok()
}

pub(crate) fn labels_in(value: &str) -> Vec<String> {
    list_in(value).unwrap_or_else(|| vec![value.to_owned()])
}

/// Leaves exactly the options that were just chosen, each given by its names.
pub(crate) async fn keep_only(field: &Element, options: &[Vec<String>]) -> Result<()> {
    drop_other_choices(field, &options.concat()).await?;
    match loading::unless_leaving(&field.page, field.call(js::shows_whole_list())).await {
        Some(Ok(true)) => regain_choices(field, options).await,
        _ => Ok(()),
    }
}

/// Drops each choice that has none of the names in `wanted`.
async fn drop_other_choices(field: &Element, wanted: &[String]) -> Result<()> {
    let (mut click, mut earlier) = (Click::default(), usize::MAX);
    loop {
        let left = loading::unless_leaving(&field.page, field.call::<Vec<Untrusted>>(js::surplus_labels(wanted))).await;
        let Some(left) = left.and_then(Result::ok).filter(|it| !it.is_empty()) else { return Ok(()) };
        if std::mem::replace(&mut earlier, left.len()) <= left.len() {
            if !click.modifiers.0.is_empty() {
                return Err(refusal(field, Refusal::KeepsChoices(left)));
            }
            click = toggling_click(field).await?;
        }
        if let Some(control) = field.related(js::first_surplus(wanted)).await? {
            click::on(&control, &click).await?;
            action::await_reactions(&field.page).await;
        }
    }
}

/// Tags without a control of their own go with Backspace, the last one first. Those that are wanted may go too.
pub(crate) async fn drop_bare_tags(field: &Element, wanted: &[String]) -> Result<()> {
    const MAX_IDLE_PRESSES: usize = 2;
    entry::replace_text(field, "").await?;
    let (mut shown, mut idle_presses) = (bare_surplus(field, &[]).await.len(), 0);
    // The first press may only mark a tag.
    while idle_presses < MAX_IDLE_PRESSES && !bare_surplus(field, wanted).await.is_empty() {
        keyboard::press(&field.page, &Chord::parse("Backspace")?).await?;
        let earlier = std::mem::replace(&mut shown, bare_surplus(field, &[]).await.len());
        idle_presses = if shown < earlier { 0 } else { idle_presses + 1 };
    }
    Ok(())
}

/// The texts before the field that look like tags, and are not among `wanted`.
pub(crate) async fn bare_surplus(field: &Element, wanted: &[String]) -> Vec<Untrusted> {
    let found = loading::unless_leaving(&field.page, field.call(js::bare_surplus(wanted))).await;
    found.and_then(Result::ok).unwrap_or_default()
}

/// Chooses again the options, each given by its names, that a later click has dropped.
async fn regain_choices(field: &Element, options: &[Vec<String>]) -> Result<()> {
    for names in options {
        if choose::shown_choice(field, names).await.is_some_and(|it| !it.is_chosen)
            && let Some(name) = names.first()
            && let Some(option) = field.related(js::find_option(name)).await?
        {
            click::on(&option, &toggling_click(field).await?).await?;
        }
    }
    Ok(())
}

/// For a list that works like one of files, where a plain click chooses one item alone.
async fn toggling_click(field: &Element) -> Result<Click> {
    let is_apple = field.call(js::is_apple()).await?;
    Ok(Click { modifiers: Modifiers::named([if is_apple { "Meta" } else { "Control" }]), ..Click::default() })
}

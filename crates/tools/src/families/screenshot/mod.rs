//! Pictures of the page, in sizes that a model can take.

mod difference;
mod labels;
mod shot;

pub use shot::{FLAGS, tell_lacking};
use shot::{MAX_INLINE_SIDE, Shot, TakeScreenshot, save};
use tabscope_inspect::pictures::{self};

use crate::prelude::*;

const MAX_INLINE_BYTES: usize = 2_000_000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(
            TAKE_SCREENSHOT,
            &DEBUGGING,
            "Take a picture of the viewport, the full page or one element.",
            take_screenshot,
        )
        .writes_files(),
    ]
}

/// Saves the viewport, and gives the path.
pub async fn save_viewport(cx: &Cx, page: &Arc<Page>, file_path: Option<FilePath>) -> Result<std::path::PathBuf> {
    let args = TakeScreenshot { file_path, ..TakeScreenshot::default() };
    let shot = Shot::plan(cx, page, &args).await?;
    save(cx, &shot.destination(cx, args.file_path)?, shot.take(page, shot.scale).await?).await
}

async fn print(cx: &Cx, page: &Page, args: &TakeScreenshot, path: &FilePath) -> Result {
    if args.uid.is_some() || args.labels || args.format.is_some() || args.base_file_path.is_some() {
        return Err(Failure::invalid_arguments(
            TAKE_SCREENSHOT,
            "a PDF has the whole page, and takes no uid, labels, format or baseFilePath",
        ));
    }
    let destination = cx.destination(path, FileKind::Pdf)?;
    let (_unfolded, lacking) = pictures::unfold(page).await?;
    let path = save(cx, &destination, pictures::pdf(page).await?).await?;
    cx.say(format_args!("Printed the page to {}.", path.display()));
    tell_lacking(cx, &lacking);
    Ok(())
}

async fn take_screenshot(cx: Cx, page: Arc<Page>, args: TakeScreenshot) -> Result {
    cx.read_current_code(&page, || capture(&cx, &page, args.clone())).await
}

async fn capture(cx: &Cx, page: &Arc<Page>, args: TakeScreenshot) -> Result {
    if let Some(path) = args.file_path.as_ref().filter(|path| path.extension().as_deref() == Some("pdf")) {
        return print(cx, page, &args, path).await;
    }
    if args.uid.is_some() && args.full_page {
        return Err(Failure::invalid_arguments(TAKE_SCREENSHOT, "give uid or fullPage, not both"));
    }
    if let Some(base) = &args.base_file_path {
        return difference::compare(cx, page, &args, base).await;
    }
    let unfolded = if args.full_page { Some(pictures::unfold(page).await?) } else { None };
    let shot = Shot::plan(cx, page, &args).await?;
    let image = shot.take(page, shot.scale).await?;
    let (width, height) = shot.size(shot.scale);
    let is_too_large = width.max(height) > MAX_INLINE_SIDE || image.len() > MAX_INLINE_BYTES;
    let wants_file = args.file_path.is_some();
    let path = if wants_file || is_too_large {
        Some(save(cx, &shot.destination(cx, args.file_path)?, image.clone()).await?)
    } else {
        None
    };
    match (&args.uid, args.full_page) {
        (Some(uid), _) => cx.say(format_args!("Took a screenshot of node with uid {}.", quoted(uid))),
        (None, true) => cx.say("Took a screenshot of the full current page."),
        (None, false) => cx.say("Took a screenshot of the current page's viewport."),
    }
    unfolded.iter().for_each(|(_, lacking)| tell_lacking(cx, lacking));
    if args.labels {
        cx.say(format_args!("Controls labelled with their uids: {}.", shot.labels.len()));
    }
    let Some(path) = path else {
        if (width - shot.region.width).abs() > 1.0 {
            cx.say(format_args!(
                "The image is {width}x{height}, of {:.0}x{:.0} CSS pixels.",
                shot.region.width, shot.region.height
            ));
        }
        cx.add_image(&format!("image/{}", shot.format), &image);
        return Ok(());
    };
    cx.say(format_args!("Saved screenshot to {}.", path.display()));
    if !wants_file {
        let scale = shot.scale * (MAX_INLINE_SIDE / width.max(height)).min(1.0);
        let (mut format, mut preview) = (shot.format, shot.take(page, scale).await?);
        if preview.len() > MAX_INLINE_BYTES {
            (format, preview) = ("jpeg", shot.take_as(page, scale, "jpeg", Some(40)).await?);
        }
        let (small_width, small_height) = shot.size(scale);
        cx.say(format_args!(
            "At {width}x{height} it is too large to show, so the image here is a {small_width}x{small_height} preview."
        ));
        cx.add_image(&format!("image/{format}"), &preview);
    }
    Ok(())
}

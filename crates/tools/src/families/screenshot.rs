//! Pictures of the page, in sizes that a model can take.

use std::io::Write;

use tabscope_browser::page::Area;

use crate::files::Destination;
use crate::prelude::*;

const GROUP: &str = "Screenshots";
const SIDE: FlagKind = FlagKind::Number { min: 1.0, max: 100_000.0, default: None };
static FORMAT: Flag = Flag::new(
    "screenshotFormat",
    GROUP,
    FlagKind::Choice(&["jpeg", "png", "webp"]),
    "The format where a call names none; by default png",
);
static QUALITY: Flag = Flag::new(
    "screenshotQuality",
    GROUP,
    FlagKind::Number { min: 0.0, max: 100.0, default: None },
    "The JPEG or WebP quality where a call names none",
);
static MAX_WIDTH: Flag = Flag::new("screenshotMaxWidth", GROUP, SIDE, "Scale screenshots down to this width in pixels");
static MAX_HEIGHT: Flag =
    Flag::new("screenshotMaxHeight", GROUP, SIDE, "Scale screenshots down to this height in pixels");
pub static FLAGS: &[&Flag] = &[&FORMAT, &QUALITY, &MAX_WIDTH, &MAX_HEIGHT];

const TAKE_SCREENSHOT: &str = "take_screenshot";
const MAX_INLINE_SIDE: f64 = 2000.0;
const MAX_INLINE_BYTES: usize = 2_000_000;
/// A gigabyte as a bitmap; Chrome cannot capture more.
const MAX_PIXELS: f64 = 250e6;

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

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Png,
    Jpeg,
    Webp,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct TakeScreenshot {
    uid: Option<String>,
    full_page: bool,
    format: Option<Format>,
    #[schemars(range(min = 0, max = 100))]
    quality: Option<f64>,
    file_path: Option<FilePath>,
}

/// The format that the call or its file's name asks for, else that of the flag.
fn format_of(cx: &Cx, args: &TakeScreenshot) -> &'static str {
    let named = args.format.map(|format| ["png", "jpeg", "webp"][format as usize].to_owned());
    let by_extension = args.file_path.as_ref().and_then(FilePath::extension).map(|it| it.replace("jpg", "jpeg"));
    let wishes = [named, by_extension, cx.options().text(&FORMAT).map(String::from)];
    wishes.iter().flatten().find_map(|wish| ["png", "jpeg", "webp"].into_iter().find(|it| it == wish)).unwrap_or("png")
}

/// Saves the viewport, and gives the path.
pub async fn save_viewport(cx: &Cx, page: &Arc<Page>, file_path: Option<FilePath>) -> Result<std::path::PathBuf> {
    let args = TakeScreenshot { file_path, ..TakeScreenshot::default() };
    let shot = Shot::plan(cx, page, &args).await?;
    save(cx, &shot.destination(cx, args.file_path)?, shot.take(page, shot.scale).await?).await
}

async fn save(cx: &Cx, destination: &Destination, image: Vec<u8>) -> Result<std::path::PathBuf> {
    cx.save(destination, move |file| file.write_all(&image)).await
}

struct Shot {
    region: tabscope_browser::page::Region,
    format: &'static str,
    quality: Option<u8>,
    /// As the flags allow.
    scale: f64,
}

impl Shot {
    async fn plan(cx: &Cx, page: &Arc<Page>, args: &TakeScreenshot) -> Result<Self> {
        let region = match (&args.uid, args.full_page) {
            (Some(_), true) => {
                return Err(Failure::invalid_arguments(TAKE_SCREENSHOT, "give uid or fullPage, not both"));
            }
            (Some(uid), false) => page.camera().region(Area::Element(&page.element_to_read(uid).await?)).await?,
            (None, true) => page.camera().region(Area::FullPage).await?,
            (None, false) => page.camera().region(Area::Viewport).await?,
        };
        let (width, height) = (region.width * region.density, region.height * region.density);
        let share = |flag: &Flag, side: f64| cx.options().number(flag).map_or(1.0, |limit| limit / side);
        let scale = share(&MAX_WIDTH, width)
            .min(share(&MAX_HEIGHT, height))
            .min((MAX_PIXELS / (width * height)).sqrt())
            .min(1.0);
        let quality = args.quality.or(cx.options().number(&QUALITY)).map(|quality| quality as u8);
        Ok(Self { region, format: format_of(cx, args), quality, scale })
    }

    fn size(&self, scale: f64) -> (f64, f64) {
        let factor = self.region.density * scale;
        ((self.region.width * factor).round(), (self.region.height * factor).round())
    }

    async fn take(&self, page: &Page, scale: f64) -> Result<Vec<u8>> {
        Ok(page.camera().screenshot(self.region, scale, self.format, self.quality).await?)
    }

    fn destination(&self, cx: &Cx, path: Option<FilePath>) -> Result<Destination> {
        let path = path.map_or_else(|| cx.files().fresh("screenshot", self.format), Ok)?;
        cx.destination(&path.or_extension(self.format), FileKind::Image)
    }
}

async fn take_screenshot(cx: Cx, page: Arc<Page>, args: TakeScreenshot) -> Result {
    let shot = Shot::plan(&cx, &page, &args).await?;
    let image = shot.take(&page, shot.scale).await?;
    let (width, height) = shot.size(shot.scale);
    let is_too_large = width.max(height) > MAX_INLINE_SIDE || image.len() > MAX_INLINE_BYTES;
    let wants_file = args.file_path.is_some();
    let path = if wants_file || is_too_large {
        Some(save(&cx, &shot.destination(&cx, args.file_path)?, image.clone()).await?)
    } else {
        None
    };
    match (&args.uid, args.full_page) {
        (Some(uid), _) => cx.say(format_args!("Took a screenshot of node with uid {}.", quoted(uid))),
        (None, true) => cx.say("Took a screenshot of the full current page."),
        (None, false) => cx.say("Took a screenshot of the current page's viewport."),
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
        let (mut format, mut preview) = (shot.format, shot.take(&page, scale).await?);
        if preview.len() > MAX_INLINE_BYTES {
            (format, preview) = ("jpeg", page.camera().screenshot(shot.region, scale, "jpeg", Some(40)).await?);
        }
        let (small_width, small_height) = shot.size(scale);
        cx.say(format_args!(
            "At {width}x{height} it is too large to show, so the image here is a {small_width}x{small_height} preview."
        ));
        cx.add_image(&format!("image/{format}"), &preview);
    }
    Ok(())
}

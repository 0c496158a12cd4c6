//! Planning one picture and taking it.

use std::io::Write;

use tabscope_inspect::pictures::{self, Area, Lacking};
use tabscope_page::geometry::{self, Wanted};
use tabscope_page::{element, snapshot};

use super::labels;
use super::labels::Label;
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

pub const MAX_INLINE_SIDE: f64 = 2000.0;

/// A gigabyte as a bitmap; Chrome cannot capture more.
pub const MAX_PIXELS: f64 = 250e6;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
    Webp,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct TakeScreenshot {
    pub uid: Option<String>,
    pub full_page: bool,
    /// Draw uids
    pub labels: bool,
    pub format: Option<Format>,
    #[schemars(range(min = 0, max = 100))]
    pub quality: Option<f64>,
    /// .pdf prints
    pub file_path: Option<FilePath>,
    /// An earlier screenshot: names what differs
    pub base_file_path: Option<FilePath>,
}

/// The format that the call or its file's name asks for, else that of the flag.
fn format_of(cx: &Cx, args: &TakeScreenshot) -> &'static str {
    let named = args.format.map(|format| ["png", "jpeg", "webp"][format as usize].to_owned());
    let by_extension = args.file_path.as_ref().and_then(FilePath::extension).map(|it| it.replace("jpg", "jpeg"));
    let wishes = [named, by_extension, cx.options().text(&FORMAT).map(String::from)];
    wishes.iter().flatten().find_map(|wish| ["png", "jpeg", "webp"].into_iter().find(|it| it == wish)).unwrap_or("png")
}

pub async fn save(cx: &Cx, destination: &Destination, image: Vec<u8>) -> Result<std::path::PathBuf> {
    cx.save(destination, move |file| file.write_all(&image)).await
}

pub struct Shot {
    pub region: tabscope_inspect::pictures::Region,
    pub format: &'static str,
    pub quality: Option<u8>,
    /// As the flags allow.
    pub scale: f64,
    /// With their boxes in the region, in CSS pixels.
    pub labels: Vec<Label>,
}

impl Shot {
    pub async fn plan(cx: &Cx, page: &Arc<Page>, args: &TakeScreenshot) -> Result<Self> {
        let region = match (&args.uid, args.full_page) {
            (Some(uid), _) => pictures::region(page, Area::Element(&element::to_read(page, uid).await?)).await?,
            (None, true) => pictures::region(page, Area::FullPage).await?,
            (None, false) => pictures::region(page, Area::Viewport).await?,
        };
        let (width, height) = (region.width * region.density, region.height * region.density);
        let share = |flag: &Flag, side: f64| cx.options().number(flag).map_or(1.0, |limit| limit / side);
        let scale = share(&MAX_WIDTH, width)
            .min(share(&MAX_HEIGHT, height))
            .min((MAX_PIXELS / (width * height)).sqrt())
            .min(1.0);
        let quality = args.quality.or(cx.options().number(&QUALITY)).map(|quality| quality as u8);
        let wanted = if args.full_page || args.uid.is_some() { Wanted::Uncovered } else { Wanted::InView };
        let labels = if args.labels { find_labels(page, &region, wanted).await? } else { Vec::new() };
        Ok(Self { region, format: format_of(cx, args), quality, scale, labels })
    }

    pub fn size(&self, scale: f64) -> (f64, f64) {
        let factor = self.region.density * scale;
        ((self.region.width * factor).round(), (self.region.height * factor).round())
    }

    pub async fn take(&self, page: &Page, scale: f64) -> Result<Vec<u8>> {
        self.take_as(page, scale, self.format, self.quality).await
    }

    pub async fn take_as(&self, page: &Page, scale: f64, format: &'static str, quality: Option<u8>) -> Result<Vec<u8>> {
        if self.labels.is_empty() {
            return Ok(pictures::screenshot(page, self.region, scale, format, quality).await?);
        }
        let (png, density) =
            (pictures::screenshot(page, self.region, scale, "png", None).await?, self.region.density * scale);
        let scaled = |label: &Label| Label { text: label.text.clone(), bounds: label.bounds.map(|it| it * density) };
        let scaled: Vec<_> = self.labels.iter().map(scaled).collect();
        tokio::task::block_in_place(|| labels::draw(labels::decode(&png)?, &scaled, density, format, quality)).map_err(
            |error| {
                Failure::new(format!("The labels could not be drawn: {error}."))
                    .next("Use png, or take a smaller area.")
            },
        )
    }

    pub fn destination(&self, cx: &Cx, path: Option<FilePath>) -> Result<Destination> {
        let path = path.map_or_else(|| cx.files().fresh("screenshot", self.format), Ok)?;
        cx.destination(&path.or_extension(self.format), FileKind::Image)
    }
}

async fn find_labels(
    page: &Arc<Page>,
    region: &tabscope_inspect::pictures::Region,
    wanted: Wanted,
) -> Result<Vec<Label>> {
    let snapshot = snapshot::take(page, false).await?;
    let controls: Vec<_> =
        snapshot.nodes.iter().filter(|node| node.interactive && !node.has_attribute("invisible")).collect();
    let boxes = geometry::boxes(page, &controls, wanted).await?;
    let located: Vec<_> =
        controls.into_iter().zip(boxes).filter_map(|(node, found)| Some((node, region.locate(found?)?))).collect();
    snapshot::mark_seen(page, located.iter().map(|(node, _)| *node));
    Ok(located.into_iter().map(|(node, bounds)| Label { text: node.uid.clone(), bounds }).collect())
}

pub fn tell_lacking(cx: &Cx, Lacking { images, scrollers, blocks }: &Lacking) {
    if *blocks > 0 {
        cx.say(format_args!("Blocks that are still hidden, and may show when you scroll to them: {blocks}."));
    }
    if *scrollers > 0 {
        cx.say(format_args!("Elements that scroll on their own, and show only a part of their content: {scrollers}."));
    }
    if *images > 0 {
        cx.say(format_args!("Images that had not finished loading: {images}."));
    }
}

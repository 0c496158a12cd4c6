//! How the page differs from an earlier screenshot, by its elements.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, RgbImage};
use tabscope_inspect::pictures;
use tabscope_inspect::regions::{self, Contents};
use tabscope_visual::{Change, Comparison, Options, Rect};
use tokio::task::block_in_place;

use super::labels::{self, Label};
use super::shot::{MAX_INLINE_SIDE, MAX_PIXELS, Shot, TakeScreenshot, save, tell_lacking};
use crate::prelude::*;

const MAX_BASE_BYTES: u64 = 200 << 20;
const MAX_REGIONS: usize = 10;
const MAX_SHIFTS: usize = 3;
/// A gradient is dithered by a step or two.
const TOLERANCE: u8 = 3;
const LOSSY_TOLERANCE: u8 = 40;
/// How long a canvas or an image is watched for a sign that it is animated.
const PAUSES_MS: [u64; 3] = [60, 150, 400];
/// How much of the page shows around the differences, in CSS pixels.
const CONTEXT: u32 = 150;

#[derive(Default, Serialize)]
struct Report {
    differences: Vec<Difference>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Untrusted>,
    #[serde(skip)]
    heading: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Difference {
    /// `changed`, `added`, `removed` or `moved`.
    kind: &'static str,
    /// In CSS pixels of the screenshot.
    #[serde(rename = "box")]
    bounds: [f64; 4],
    /// How far it moved down, or how high it was before its removal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pixels: Option<f64>,
    elements: Vec<Untrusted>,
    more_elements: usize,
}

impl Section for Report {
    fn render(&self, out: &mut Text) {
        out.line(&self.heading);
        for (number, Difference { kind, bounds, pixels, elements, more_elements }) in (1..).zip(&self.differences) {
            let ([x, y, width, height], pixels) = (bounds, pixels.unwrap_or_default());
            let more = if *more_elements > 0 { format!(" and {more_elements} more") } else { String::new() };
            let elements = phrase!("{}{more}", Untrusted::join(elements, ", ").or("no element"));
            out.line(match *kind {
                "moved" => {
                    let (way, far, end) = (if pixels > 0.0 { "down" } else { "up" }, pixels.abs(), y + height);
                    phrase!(
                        "- Shift: the content from y={y} to {end} only moved {way} by {far} px, from {} on",
                        elements
                    )
                }
                "removed" => {
                    phrase!("{number}. Removed at {x},{y}: {width}x{pixels} px of content, next to {}", elements)
                }
                "added" => phrase!("{number}. Added at {x},{y} {width}x{height}: {}", elements),
                _ => phrase!("{number}. Changed at {x},{y} {width}x{height}: {}", elements),
            });
        }
        self.notes.iter().for_each(|note| out.line(note));
    }
}

struct Base {
    path: std::path::PathBuf,
    bytes: Arc<Vec<u8>>,
    format: &'static str,
}

impl Base {
    fn read(cx: &Cx, given: &FilePath) -> Result<Self> {
        let (path, bytes) = (cx.files().resolve(given)?, cx.files().read(given, MAX_BASE_BYTES)?);
        let format = match image::guess_format(&bytes) {
            Ok(ImageFormat::Png) => "png",
            Ok(ImageFormat::Jpeg) => "jpeg",
            Ok(ImageFormat::WebP) => "webp",
            _ => return Err(Self::unusable(&path, "it is no PNG, JPEG or WebP image")),
        };
        let size =
            ImageReader::new(Cursor::new(&bytes)).with_guessed_format().ok().and_then(|it| it.into_dimensions().ok());
        match size.map(|(width, height)| f64::from(width) * f64::from(height)) {
            Some(pixels) if (1.0..=MAX_PIXELS).contains(&pixels) => Ok(Self { path, bytes: Arc::new(bytes), format }),
            _ => Err(Self::unusable(&path, "it is damaged, or has over 250 megapixels")),
        }
    }

    fn unusable(path: &std::path::Path, why: &str) -> Failure {
        let cause = format!("Cannot compare with {}: {why}.", path.display());
        Failure::new(cause).next(format!("Give a file that {TAKE_SCREENSHOT} has saved."))
    }
}

/// The two pictures, and the page that the newer one shows.
struct Pair<'a> {
    page: &'a Arc<Page>,
    shot: &'a Shot,
    base: RgbImage,
    now: RgbImage,
    options: Options,
}

pub async fn compare(cx: &Cx, page: &Arc<Page>, args: &TakeScreenshot, base: &FilePath) -> Result {
    if args.labels {
        return Err(Failure::invalid_arguments(TAKE_SCREENSHOT, "give labels or baseFilePath, not both"));
    }
    let base = Base::read(cx, base)?;
    let decoding = tokio::task::spawn_blocking({
        let bytes = base.bytes.clone();
        move || labels::decode(&bytes)
    });
    let unfolded = if args.full_page { Some(pictures::unfold(page).await?) } else { None };
    let _stillness = regions::await_stillness(page).await?;
    let shot = Shot::plan(cx, page, args).await?;
    let destination = args.file_path.is_some().then(|| shot.destination(cx, args.file_path.clone())).transpose()?;
    // What a lossy format loses, it loses alike in both.
    let picture = shot.take_as(page, shot.scale, base.format, shot.quality).await?;
    let mut report = Report { heading: format!("No difference from {}.", base.path.display()), ..Report::default() };
    if picture != *base.bytes {
        let now = block_in_place(|| labels::decode(&picture)).map_err(undrawn)?;
        let earlier = decoding.await.ok().and_then(Result::ok);
        let earlier = earlier.ok_or_else(|| Base::unusable(&base.path, "it is damaged"))?;
        let options = Options {
            tolerance: if base.format == "png" { TOLERANCE } else { LOSSY_TOLERANCE },
            density: (shot.region.density * shot.scale).ceil().max(1.0) as u32,
            is_cut_off: !args.full_page && args.uid.is_none(),
            ..Options::default()
        };
        Pair { page, shot: &shot, base: earlier, now, options }.tell(cx, &base, &mut report).await?;
    }
    if report.differences.is_empty() && shot.region.leaves_page_out() {
        report.notes.push("Only the viewport was compared; fullPage takes in the rest.".into());
    }
    if let Some(destination) = destination {
        let picture = if shot.format == base.format { picture } else { shot.take(page, shot.scale).await? };
        let path = save(cx, &destination, picture).await?;
        report.notes.push(phrase!("Saved the new screenshot to {}.", path.display()));
    }
    unfolded.iter().for_each(|(_, lacking)| tell_lacking(cx, lacking));
    cx.add(report);
    Ok(())
}

fn undrawn(error: image::ImageError) -> Failure {
    Failure::new(format!("The pictures could not be compared: {error}.")).next("Take a smaller area.")
}

impl Pair<'_> {
    /// Pixels of the pictures to a CSS pixel.
    fn density(&self) -> f64 {
        self.shot.region.density * self.shot.scale
    }

    fn in_picture(&self, bounds: [f64; 4]) -> Option<Rect> {
        Some(Rect::around(self.shot.region.locate(bounds)?.map(|it| it * self.density())))
    }

    fn in_css_pixels(&self, area: Rect) -> [f64; 4] {
        [area.left, area.top, area.width(), area.height()].map(|it| (f64::from(it) / self.density()).round())
    }

    async fn tell(mut self, cx: &Cx, base: &Base, report: &mut Report) -> Result {
        let (mut found, animated) = self.without_motion(base.format).await?;
        let ((width, height), (old_width, old_height)) = (self.now.dimensions(), self.base.dimensions());
        let is_alike = found.regions.is_empty() && found.shifts.is_empty();
        if !is_alike || (width, height) != (old_width, old_height) {
            report.heading = format!("## Differences from {}", base.path.display());
        }
        if is_alike && !animated.is_empty() {
            report.heading =
                report.heading.replace("No difference from", "Apart from what is animated, no difference from");
        }
        let lesser = found.regions.len().saturating_sub(MAX_REGIONS);
        let mut largest: Vec<_> = (0..found.regions.len()).collect();
        largest.sort_by_key(|at| std::cmp::Reverse(found.regions[*at].pixels()));
        largest.truncate(MAX_REGIONS);
        largest.sort();
        let lesser_shifts = found.shifts.len().saturating_sub(MAX_SHIFTS);
        found.shifts.truncate(MAX_SHIFTS);
        report.differences = self.describe(&found, &largest).await?;
        let notes = [
            (lesser > 0).then(|| phrase!("{lesser} smaller regions differ too.")),
            (lesser_shifts > 0).then(|| phrase!("{lesser_shifts} more stretches below have moved by other distances.")),
            (found.new_rows > 0).then(|| {
                let rows = (f64::from(found.new_rows) / self.density()).round();
                phrase!("The last {rows} px have come into view, and had nothing to be compared with.")
            }),
            ((width, height) != (old_width, old_height)).then(|| {
                let is_scaled = u64::from(width) * u64::from(old_height) == u64::from(height) * u64::from(old_width);
                let rest = match width == old_width {
                    true => "",
                    false if is_scaled => {
                        " That looks like another pixel ratio: emulate the earlier one, and compare again."
                    }
                    false => " Only the width that both have was compared.",
                };
                phrase!("The size has changed from {old_width}x{old_height} to {width}x{height}.{rest}")
            }),
            (!animated.is_empty())
                .then(|| phrase!("Left out, as they are animated: {}.", Untrusted::join(animated, ", "))),
            (base.format != "png" && !is_alike)
                .then(|| "That format blurs. A PNG shows shifts and slight colours.".into()),
        ];
        report.notes.extend(notes.into_iter().flatten());
        if !is_alike {
            let areas: Vec<_> = largest.iter().map(|at| found.regions[*at].area).collect();
            cx.add_image("image/png", &block_in_place(|| self.draw(&found, &areas, report)).map_err(undrawn)?);
        }
        Ok(())
    }

    /// The comparison, and the animated elements that were left out of it.
    async fn without_motion(&mut self, format: &'static str) -> Result<(Comparison, Vec<Untrusted>)> {
        let first = block_in_place(|| tabscope_visual::compare(&self.base, &self.now, &self.options));
        let areas = first.regions.iter().map(|it| it.area).chain(first.shifts.iter().map(|it| it.area));
        let areas: Vec<_> = areas.collect();
        if areas.is_empty() {
            return Ok((first, Vec::new()));
        }
        let restless = regions::restless(self.page).await?;
        let if_met = |bounds| self.in_picture(bounds).filter(|own| areas.iter().any(|area| area.meets(*own)));
        let [mut moving, mut unsure] = [restless.moving, restless.may_move].map(|movers| {
            movers.into_iter().filter_map(|it| Some((if_met(it.bounds)?, it.element))).collect::<Vec<_>>()
        });
        let is_in_doubt = |text: &Rect| moving.iter().chain(&unsure).any(|(area, _)| area.meets(*text));
        let mut steady: Vec<_> = restless.texts.into_iter().filter_map(if_met).filter(is_in_doubt).collect();
        let caret = |height: f64| (height * self.density()) as u32;
        self.options.fields =
            restless.fields.iter().filter_map(|it| Some((if_met(it.bounds)?, caret(it.caret_height)))).collect();
        unsure.retain(|(own, _)| first.regions.iter().any(|it| it.change == Change::Changed && it.area.meets(*own)));
        for pause in PAUSES_MS.into_iter().take(if self.options.is_cut_off { PAUSES_MS.len() } else { 1 }) {
            if unsure.is_empty() && steady.is_empty() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
            let later = self.shot.take_as(self.page, self.shot.scale, format, self.shot.quality).await?;
            let later = block_in_place(|| labels::decode(&later)).map_err(undrawn)?;
            moving.extend(unsure.extract_if(.., |(area, _)| tabscope_visual::differs_within(&self.now, &later, *area)));
            steady.retain(|text| !tabscope_visual::differs_within(&self.now, &later, *text));
        }
        if moving.is_empty() && self.options.fields.is_empty() {
            return Ok((first, Vec::new()));
        }
        self.options.steady = steady;
        let mut names;
        (self.options.ignored, names) = moving.into_iter().unzip::<_, _, _, Vec<_>>();
        names.dedup();
        names.truncate(5);
        Ok((block_in_place(|| tabscope_visual::compare(&self.base, &self.now, &self.options)), names))
    }

    async fn describe(&self, found: &Comparison, largest: &[usize]) -> Result<Vec<Difference>> {
        let css = |pixels: f64| Some((pixels / self.density()).round());
        let line = 12 * self.options.density;
        // Each with the area in which its elements are looked for.
        let regions = largest.iter().map(|at| &found.regions[*at]).map(|it| match it.change {
            Change::Changed => ("changed", it.area, None, it.area),
            Change::Added => ("added", it.area, None, it.area),
            Change::Removed(height) => {
                let near =
                    Rect { top: it.area.top.saturating_sub(2 * line), bottom: it.area.top + 2 * line, ..it.area };
                ("removed", it.area, css(height.into()), near)
            }
        });
        let shifts = found.shifts.iter().map(|it| {
            (
                "moved",
                it.area,
                css(it.by as f64),
                Rect { bottom: it.area.bottom.min(it.area.top + 2 * line), ..it.area },
            )
        });
        let all: Vec<_> = regions.chain(shifts).collect();
        let boxes: Vec<_> = all.iter().map(|it| self.shot.region.in_viewport(self.in_css_pixels(it.3))).collect();
        let describe = |((kind, area, pixels, _), Contents { mut named, more }): ((_, _, Option<f64>, _), _)| {
            // For a shift or a removal, the elements only tell the place.
            named.truncate(if pixels.is_some() { 1 } else { usize::MAX });
            let more_elements = if pixels.is_some() { 0 } else { more };
            Difference { kind, bounds: self.in_css_pixels(area), pixels, elements: named, more_elements }
        };
        Ok(all.into_iter().zip(regions::contents_of(self.page, &boxes).await?).map(describe).collect())
    }

    /// The part of the page around the first differences, with their numbers.
    fn draw(&self, found: &Comparison, areas: &[Rect], report: &mut Report) -> image::ImageResult<Vec<u8>> {
        let starts = found.shifts.iter().map(|it| Rect { bottom: it.area.top + 1, ..it.area });
        let all = areas.iter().copied().chain(starts).reduce(Rect::union).unwrap_or_default();
        let span = |start: u32, end: u32, size: u32| {
            let start = start.saturating_sub(CONTEXT * self.options.density);
            (start, (end + CONTEXT * self.options.density).min(size).min(start + MAX_INLINE_SIDE as u32))
        };
        let ((left, right), (top, bottom)) =
            (span(all.left, all.right, self.now.width()), span(all.top, all.bottom, self.now.height()));
        let shown = Rect { left, top, right, bottom };
        let [x, y, width, height] = self.in_css_pixels(shown);
        report
            .notes
            .push(phrase!("The image shows {x},{y} {width}x{height}: red differs, and a blue bar marks a shift."));
        let label = |(number, area): (usize, &Rect)| {
            let (x, y) = (f64::from(area.left) - f64::from(left), f64::from(area.top) - f64::from(top));
            let bounds = [x - 3.0, y - 3.0, f64::from(area.width() + 6), f64::from(area.height() + 6)];
            area.meets(shown).then(|| Label { text: number.to_string(), bounds })
        };
        let labels: Vec<_> = (1..).zip(areas).filter_map(label).collect();
        labels::draw(found.picture(&self.now, shown), &labels, self.density(), "png", None)
    }
}

//! Draws uids or numbers on a picture of the page.

use std::convert::Infallible;
use std::io::Cursor;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_7X13_BOLD;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader, ImageResult, RgbImage};

/// Dark enough for white text, and taken in turn so that a label is seen to belong to its frame.
const COLOURS: [Rgb888; 4] =
    [Rgb888::new(200, 16, 70), Rgb888::new(0, 84, 200), Rgb888::new(0, 115, 60), Rgb888::new(130, 40, 190)];
const DEFAULT_JPEG_QUALITY: u8 = 80;
/// Only labels this close in the order of the page are kept from covering each other.
const NEIGHBOURS: usize = 50;

pub struct Label {
    pub text: String,
    /// The x, y, width and height of its element, in the image's pixels.
    pub bounds: [f64; 4],
}

/// An image on which one point is `zoom` pixels wide, so that labels stay readable on a dense screen.
struct Canvas {
    image: RgbImage,
    zoom: u32,
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.image.width(), self.image.height()) / self.zoom
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let (area, zoom) = (self.bounding_box(), self.zoom);
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| area.contains(pixel.0)) {
            for part in 0..zoom * zoom {
                let (x, y) = (point.x as u32 * zoom + part % zoom, point.y as u32 * zoom + part / zoom);
                self.image.put_pixel(x, y, image::Rgb([colour.r(), colour.g(), colour.b()]));
            }
        }
        Ok(())
    }
}

/// A picture that the browser took, which is as large as it was asked to be.
pub fn decode(picture: &[u8]) -> ImageResult<RgbImage> {
    let mut reader = ImageReader::new(Cursor::new(picture)).with_guessed_format()?;
    reader.no_limits();
    Ok(reader.decode()?.into_rgb8())
}

/// Gives `image` with the labels on it, in `format`. `density` is its pixels to a CSS pixel.
pub fn draw(
    image: RgbImage,
    labels: &[Label],
    density: f64,
    format: &str,
    quality: Option<u8>,
) -> ImageResult<Vec<u8>> {
    let mut canvas = Canvas { image, zoom: (density.round() as u32).clamp(1, 4) };
    let (area, zoom) = (canvas.bounding_box(), f64::from(canvas.zoom));
    let frame_of = |label: &Label| {
        let [x, y, width, height] = label.bounds.map(|it| (it / zoom).round().clamp(-1e6, 1e6));
        Rectangle::new(Point::new(x as i32, y as i32), Size::new(width as u32, height as u32)).intersection(&area)
    };
    let colours = || COLOURS.into_iter().cycle();
    for (label, colour) in labels.iter().zip(colours()) {
        let Ok(()) = frame_of(label).into_styled(PrimitiveStyle::with_stroke(colour, 1)).draw(&mut canvas);
    }
    let (frames, mut tags): (Vec<_>, _) = (labels.iter().map(frame_of).collect(), Vec::new());
    for ((at, label), colour) in labels.iter().enumerate().zip(colours()) {
        let near = at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(frames.len());
        let size = Size::new(
            FONT_7X13_BOLD.character_size.width * label.text.len() as u32 + 3,
            FONT_7X13_BOLD.character_size.height,
        );
        let tag = place(frames[at], size, area, &tags[near.start..], &frames[near]);
        let Ok(()) = canvas.fill_solid(&tag, colour);
        let style = MonoTextStyle::new(&FONT_7X13_BOLD, Rgb888::WHITE);
        let Ok(_) =
            Text::with_baseline(&label.text, tag.top_left + Point::new(2, 0), style, Baseline::Top).draw(&mut canvas);
        tags.push(tag);
    }
    let mut out = Cursor::new(Vec::new());
    match format {
        "jpeg" => canvas.image.write_with_encoder(JpegEncoder::new_with_quality(
            &mut out,
            quality.unwrap_or(DEFAULT_JPEG_QUALITY).max(1),
        ))?,
        "webp" => canvas.image.write_to(&mut out, ImageFormat::WebP)?,
        _ => canvas.image.write_to(&mut out, ImageFormat::Png)?,
    }
    Ok(out.into_inner())
}

/// Beside the frame, where it covers the least of other tags, and then of other controls.
fn place(frame: Rectangle, size: Size, area: Rectangle, tags: &[Rectangle], frames: &[Rectangle]) -> Rectangle {
    let (width, height) = (size.width as i32, size.height as i32);
    let (right, bottom) = (frame.size.width as i32, frame.size.height as i32);
    let offsets = [(0, -height), (0, bottom), (right, 0), (-width, 0), (right - width, -height), (0, 0)];
    let places = offsets.into_iter().map(|(x, y)| Rectangle::new(frame.top_left + Point::new(x, y), size));
    let covered = |tag: &Rectangle, others: &[Rectangle]| {
        others.iter().map(|other| other.intersection(tag).size).map(|size| size.width * size.height).sum::<u32>()
    };
    let best = places.min_by_key(|tag| (tag.intersection(&area) != *tag, covered(tag, tags), covered(tag, frames)));
    best.unwrap_or(frame)
}

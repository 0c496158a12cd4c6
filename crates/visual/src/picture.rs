//! Draws a comparison over the newer picture.

use image::{Rgb, RgbImage};

use crate::bands;
use crate::comparison::{Comparison, Shift};
use crate::rect::Rect;

impl Comparison {
    /// The part `area` of the newer picture, faded, with what differs in red and a blue bar beside what has moved.
    pub fn picture(&self, now: &RgbImage, area: Rect) -> RgbImage {
        const BAR_WIDTH: u32 = 4;
        let columns = area.left..area.right;
        let bytes = (area.top..area.bottom).map(|y| bands::row(now, y, &columns)).collect::<Vec<_>>().concat();
        let mut picture = RgbImage::from_raw(area.width(), area.height(), bytes).unwrap_or_default();
        picture.iter_mut().for_each(|channel| *channel = 150 + (u16::from(*channel) * 105 / 255) as u8);
        let mut paint = |part: Rect, colour: Rgb<u8>| {
            for y in part.top.max(area.top)..part.bottom.min(area.bottom) {
                let shown = part.left.max(area.left)..part.right.min(area.right);
                shown.for_each(|x| picture.put_pixel(x - area.left, y - area.top, colour));
            }
        };
        for Shift { area: moved, .. } in &self.shifts {
            let left = moved.left.saturating_sub(BAR_WIDTH);
            paint(Rect { left, right: left + BAR_WIDTH, ..*moved }, Rgb([0, 84, 200]));
        }
        for region in &self.regions {
            // What is new or changed all over would be one red block, in which nothing could be read.
            let is_solid = region.pixels() * 2 > u64::from(region.area.width()) * u64::from(region.area.height());
            let is_striped = is_solid && region.area.height() > 8;
            let runs = region.runs.iter().filter(|run| !is_striped || run.top % 4 == 0);
            runs.for_each(|run| paint(*run, Rgb([225, 20, 60])));
        }
        picture
    }
}

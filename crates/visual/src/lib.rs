//! Compares two pictures of a page: what only moved up or down, and the regions that differ. Knows nothing of Chrome.

mod bands;
mod noise;
mod regions;
mod rows;
#[cfg(test)]
mod tests;

use image::{Rgb, RgbImage};

/// In the pixels of the newer picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Rect {
    /// The pixels that a box of x, y, width and height touches.
    pub fn around([x, y, width, height]: [f64; 4]) -> Self {
        Self { left: x as u32, top: y as u32, right: (x + width).ceil() as u32, bottom: (y + height).ceil() as u32 }
    }

    pub fn width(self) -> u32 {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> u32 {
        self.bottom.saturating_sub(self.top)
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }
}

#[derive(Default)]
pub struct Options {
    /// By how much a colour channel may differ.
    pub tolerance: u8,
    /// Pixels to a CSS pixel, rounded up.
    pub density: u32,
    /// The pictures end where the viewport does, so content moves in and out at their bottom.
    pub is_cut_off: bool,
    pub ignored: Vec<Rect>,
    /// Compared although they lie within what is ignored.
    pub steady: Vec<Rect>,
    /// Text fields, each with the least height of its caret.
    pub fields: Vec<(Rect, u32)>,
}

/// Content that has only moved.
#[derive(Debug, PartialEq)]
pub struct Shift {
    pub area: Rect,
    /// Positive for down.
    pub by: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Changed,
    /// It has pushed what follows down.
    Added,
    /// Content of this height has gone from where the region's line is.
    Removed(u32),
}

pub struct Region {
    pub area: Rect,
    pub change: Change,
    /// Stretches of differing pixels, each one row high.
    runs: Vec<Rect>,
}

impl Region {
    pub fn pixels(&self) -> u64 {
        let height = if let Change::Removed(height) = self.change { height } else { 1 };
        self.runs.iter().map(|run| u64::from(run.width()) * u64::from(height)).sum()
    }
}

#[derive(Default)]
pub struct Comparison {
    pub shifts: Vec<Shift>,
    /// From top to bottom.
    pub regions: Vec<Region>,
    /// How many rows have come into view at the bottom, and have nothing to be compared with.
    pub new_rows: u32,
}

/// Pictures of different widths are compared as far as both reach.
pub fn compare(base: &RgbImage, now: &RgbImage, options: &Options) -> Comparison {
    let bands = bands::find(base, now);
    let mut comparison = regions::find(base, now, &bands, options);
    comparison.shifts = bands.iter().flat_map(bands::Band::shifts).collect();
    comparison.shifts.retain(|shift| !options.ignored.iter().any(|it| it.union(shift.area) == *it));
    comparison.shifts.sort_by_key(|shift| shift.area.top);
    comparison
}

/// Whether two pictures differ at all within `area`.
pub fn differs_within(a: &RgbImage, b: &RgbImage, area: Rect) -> bool {
    let columns = area.left..area.right.min(a.width()).min(b.width());
    let mut rows = area.top..area.bottom.min(a.height()).min(b.height());
    !columns.is_empty() && rows.any(|y| bands::row(a, y, &columns) != bands::row(b, y, &columns))
}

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

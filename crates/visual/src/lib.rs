//! Compares two pictures of a page: what only moved up or down, and the regions that differ. Knows nothing of Chrome.

mod bands;
mod comparison;
mod noise;
mod picture;
mod rect;
mod regions;
mod rows;
#[cfg(test)]
mod tests;

pub use comparison::{Change, Comparison, Options, Region, Shift};
use image::RgbImage;
pub use rect::Rect;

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

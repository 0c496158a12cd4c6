//! Differences that are none to a person: a caret, and edges that were smoothed in another way.

use std::collections::BTreeSet;

use image::RgbImage;

use crate::{Options, Rect, Region};

/// Moving a black line by half a pixel changes the mean of 3 by 3 pixels by a sixth of the contrast.
const MAX_BLURRED_SHARE: f64 = 0.2;
/// It changes one pixel by half the contrast.
const MAX_PIXEL_SHARE: f64 = 0.6;
/// Smoothing changes a whole word. In a region as small as a letter or two, even a faint change is another letter.
const LETTER_SIZE: u32 = 24;
const MAX_PIXEL_SHARE_IN_LETTER: f64 = 0.15;
/// Smoothing moves ink about. A new colour or weight adds some, or takes some away.
const MAX_NET_SHARE: f64 = 0.4;
/// How far around a pixel its contrast is taken.
const REACH: i64 = 2;

/// `offset` is how far the region's rows have moved.
pub fn is_noise(base: &RgbImage, now: &RgbImage, region: &Region, offset: isize, options: &Options) -> bool {
    is_caret(region, options) || is_smoothing(base, now, region, offset, options.density)
}

/// It may be in one place in each picture.
fn is_caret(region: &Region, Options { density, fields, .. }: &Options) -> bool {
    let is_within = |(field, height): &(Rect, u32)| {
        field.union(region.area) == *field && (*height..=*height * 2).contains(&region.area.height())
    };
    let columns = || region.runs.iter().flat_map(|run| run.left..run.right).collect::<BTreeSet<_>>();
    fields.iter().any(is_within) && columns().len() as u32 <= 2 * density
}

fn is_smoothing(base: &RgbImage, now: &RgbImage, region: &Region, offset: isize, density: u32) -> bool {
    let is_letter = region.area.width().max(region.area.height()) < LETTER_SIZE * density;
    let pixel_share = if is_letter { MAX_PIXEL_SHARE_IN_LETTER } else { MAX_PIXEL_SHARE };
    let at = |image: &RgbImage, (x, y): (i64, i64), channel: usize| {
        let within = |place: i64, size: u32| place.clamp(0, i64::from(size) - 1) as u32;
        f64::from(image.get_pixel(within(x, image.width()), within(y, image.height()))[channel])
    };
    let around = |(x, y): (i64, i64), reach: i64| {
        (-reach..=reach).flat_map(move |down| (-reach..=reach).map(move |across| (x + across, y + down)))
    };
    let (mut net, mut total, mut keeps_colours) = ([0.0; 3], 0.0, true);
    for place in region.runs.iter().flat_map(|run| (run.left..run.right).map(|x| (i64::from(x), i64::from(run.top)))) {
        for (channel, net) in net.iter_mut().enumerate() {
            let was = |(x, y)| at(base, (x, y - offset as i64), channel);
            let is = |place| at(now, place, channel);
            let range = |of: &dyn Fn((i64, i64)) -> f64| {
                around(place, REACH).map(of).fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
            };
            let (earlier, later) = (range(&was), range(&is));
            let blurred = around(place, 1).map(|near| is(near) - was(near)).sum::<f64>() / 9.0;
            let contrast = (earlier.1 - earlier.0).max(later.1 - later.0);
            if blurred.abs() > contrast * MAX_BLURRED_SHARE + 1.0
                || (is(place) - was(place)).abs() > contrast * pixel_share + 1.0
            {
                return false;
            }
            keeps_colours &= earlier == later;
            *net += is(place) - was(place);
            total += (is(place) - was(place)).abs() / 3.0;
        }
    }
    // The edge of a large shape has no other side nearby, to which ink could go. It lies between the same two colours.
    keeps_colours || net.iter().all(|net| net.abs() <= total * MAX_NET_SHARE)
}

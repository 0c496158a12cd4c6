use image::{Rgb, RgbImage};

use super::*;

const WHITE: Rgb<u8> = Rgb([255; 3]);

/// Draws a line of made-up text, 12 pixels high, that is its own for each seed.
fn write(image: &mut RgbImage, left: u32, top: u32, seed: u32) {
    for (x, y) in (0..120)
        .flat_map(|x| (0..12).map(move |y| (x, y)))
        .filter(|(_, y)| top + y < image.height())
        .collect::<Vec<_>>()
    {
        let is_ink = xxhash_rust::xxh3::xxh3_64(&[seed as u8, x as u8 / 2, y as u8]).is_multiple_of(3);
        image.put_pixel(left + x, top + y, if is_ink { Rgb([0; 3]) } else { WHITE });
    }
}

/// A sidebar at 10, and lines at 200 that are 30 pixels apart. Seed 0 is a blank line.
fn page(height: u32, lines: &[u32]) -> RgbImage {
    let mut image = RgbImage::from_pixel(400, height, WHITE);
    (0..4).for_each(|at| write(&mut image, 10, 15 + at * 40, 100 + at));
    (0..).zip(lines).filter(|(_, seed)| **seed > 0).for_each(|(at, seed)| write(&mut image, 200, 10 + at * 30, *seed));
    image
}

fn told(base: &RgbImage, now: &RgbImage, is_cut_off: bool) -> Vec<String> {
    let found = compare(base, now, &Options { density: 1, is_cut_off, ..Options::default() });
    let shifts = found.shifts.iter().map(|it| format!("{} by {}", it.area.top, it.by));
    shifts.chain(found.regions.iter().map(|it| format!("{},{} {:?}", it.area.left, it.area.top, it.change))).collect()
}

#[test]
fn a_changed_line_is_one_region() {
    assert_eq!(told(&page(200, &[1, 2, 3]), &page(200, &[1, 9, 3]), false), ["200,40 Changed"]);
}

#[test]
fn added_space_is_only_a_shift() {
    assert_eq!(told(&page(200, &[1, 2, 3]), &page(230, &[1, 0, 2, 3]), false), ["70 by 30"]);
}

#[test]
fn an_added_line_pushes_the_rest_down() {
    assert_eq!(told(&page(200, &[1, 2, 3]), &page(230, &[1, 9, 2, 3]), false), ["70 by 30", "202,40 Added"]);
}

#[test]
fn a_removed_line_pulls_the_rest_up() {
    let told = told(&page(230, &[1, 9, 2, 3]), &page(200, &[1, 2, 3]), false);
    assert!(matches!(&told[..], [shift, gone] if shift == "40 by -30" && gone.ends_with("Removed(12)")), "{told:?}");
}

#[test]
fn what_is_pushed_out_of_the_viewport_has_not_gone() {
    assert_eq!(told(&page(120, &[1, 2, 3, 4]), &page(120, &[1, 0, 2, 3]), true), ["70 by 30"]);
}

#[test]
fn a_sidebar_that_changes_does_not_move_with_the_content() {
    let mut now = page(230, &[1, 0, 2, 3]);
    write(&mut now, 10, 15, 50);
    assert_eq!(told(&page(200, &[1, 2, 3]), &now, false), ["70 by 30", "10,15 Changed"]);
}

#[test]
fn a_change_within_moved_content_is_found() {
    let told = told(&page(200, &[1, 2, 3, 4, 5]), &page(230, &[1, 0, 2, 9, 4, 5]), false);
    assert_eq!(told, ["70 by 30", "206,100 Changed"]);
}

#[test]
fn no_pair_of_sizes_ends_in_a_panic() {
    let sizes = [(1, 1), (7, 300), (400, 1), (400, 200), (205, 47)];
    let cut =
        |(width, height), lines: &[u32]| image::imageops::crop_imm(&page(300, lines), 0, 0, width, height).to_image();
    for (a, b) in sizes.iter().flat_map(|a| sizes.iter().map(move |b| (*a, *b))) {
        let now = cut(b, &[3, 1, 0, 2, 2]);
        let found = compare(&cut(a, &[1, 2, 3, 1]), &now, &Options { density: 1, ..Options::default() });
        let whole = Rect { right: now.width(), bottom: now.height(), ..Rect::default() };
        assert_eq!(found.picture(&now, whole).dimensions(), now.dimensions());
    }
}

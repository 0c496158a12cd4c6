//! The pixels that differ once rows are aligned, gathered into regions.

use std::ops::Range;

use image::RgbImage;

use crate::bands::{Band, row};
use crate::{Change, Comparison, Options, Rect, Region, noise};

/// Differences this close, in CSS pixels, are one region: the letters of a line, or the lines of a paragraph.
const REACH_ACROSS: u32 = 16;
const REACH_DOWN: u32 = 8;

/// Differing pixels of one row, with only short gaps between them.
struct Stretch {
    area: Rect,
    runs: Vec<Rect>,
    /// How far its row has moved. `None` for a row that was added.
    offset: Option<isize>,
}

pub fn find(base: &RgbImage, now: &RgbImage, bands: &[Band], options: &Options) -> Comparison {
    let (mut stretches, mut comparison) = (Vec::new(), Comparison::default());
    for band in bands {
        for (at, pair) in band.runs.windows(2).enumerate() {
            let (run, next) = (&pair[0], &pair[1]);
            for (y, was) in run.rows.clone().zip(run.base_rows()) {
                // What has moved by a fraction of a pixel is rounded one way here and another there.
                let near = if run.offset == 0 { [was; 3] } else { [was, was.saturating_sub(1), was + 1] };
                let runs = differing(band, (now, y), (base, &near), options.tolerance);
                add_stretches(&mut stretches, runs, Some(run.offset), options);
            }
            let (added, removed) = (run.rows.end..next.rows.start, run.base_rows().end..next.base_rows().start);
            if options.is_cut_off && at + 2 == band.runs.len() && base.height() == now.height() {
                comparison.new_rows = comparison.new_rows.max(added.len() as u32);
                continue;
            }
            // Mere space is like the row above it or below it, and is told by the shift alone.
            let around = |gap: &Range<usize>| [gap.start.saturating_sub(1), gap.start];
            for y in added.clone() {
                let runs = differing(band, (now, y), (base, &around(&removed)), options.tolerance);
                add_stretches(&mut stretches, runs, None, options);
            }
            let gone = removed.flat_map(|y| differing(band, (base, y), (now, &around(&added)), options.tolerance));
            let gone = gone.reduce(Rect::union).filter(|gone| gone.height() > options.density);
            comparison.regions.extend(gone.map(|gone| removal(gone, (added.start as u32).min(now.height() - 1))));
        }
    }
    stretches.sort_by_key(|stretch| (stretch.area.top, stretch.area.left));
    for (region, offset) in gather(stretches, options.density) {
        let is_noise = offset.is_some_and(|offset| noise::is_noise(base, now, &region, offset, options));
        if !is_noise {
            comparison.regions.push(region);
        }
    }
    comparison.regions.sort_by_key(|region| (region.area.top, region.area.left));
    comparison
}

fn removal(gone: Rect, top: u32) -> Region {
    let area = Rect { top, bottom: top + 1, ..gone };
    Region { area, change: Change::Removed(gone.height()), runs: vec![area] }
}

/// The runs of pixels in one row that are like none of the other picture's rows.
fn differing(
    band: &Band,
    (image, y): (&RgbImage, usize),
    (other, rows): (&RgbImage, &[usize]),
    tolerance: u8,
) -> Vec<Rect> {
    let mut runs: Vec<Rect> = Vec::new();
    for columns in &band.columns {
        let own = row(image, y as u32, columns);
        let others = || rows.iter().map(|y| row(other, (*y as u32).min(other.height() - 1), columns));
        if others().any(|other| other == own) {
            continue;
        }
        let others: Vec<&[[u8; 3]]> = others().map(|bytes| bytes.as_chunks().0).collect();
        for (at, pixel) in own.as_chunks::<3>().0.iter().enumerate() {
            let is_like =
                |other: &[u8; 3]| other == pixel || (0..3).all(|it| other[it].abs_diff(pixel[it]) <= tolerance);
            if others.iter().any(|other| other.get(at).is_some_and(is_like)) {
                continue;
            }
            let (left, top) = (columns.start + at as u32, y as u32);
            match runs.last_mut().filter(|last| last.right == left) {
                Some(last) => last.right += 1,
                None => runs.push(Rect { left, top, right: left + 1, bottom: top + 1 }),
            }
        }
    }
    runs
}

fn add_stretches(stretches: &mut Vec<Stretch>, mut runs: Vec<Rect>, offset: Option<isize>, options: &Options) {
    let Some(&Rect { top, .. }) = runs.first() else { return };
    let steady = options.steady.iter().filter(|it| (it.top..it.bottom).contains(&top));
    let within =
        |area: &Rect, run: &Rect| Rect { left: run.left.max(area.left), right: run.right.min(area.right), ..*run };
    let kept: Vec<_> =
        steady.flat_map(|area| runs.iter().map(|run| within(area, run))).filter(|it| it.width() > 0).collect();
    for ignored in options.ignored.iter().filter(|it| (it.top..it.bottom).contains(&top)) {
        let beside = |run: Rect| {
            [Rect { right: run.right.min(ignored.left), ..run }, Rect { left: run.left.max(ignored.right), ..run }]
        };
        runs = runs.into_iter().flat_map(beside).filter(|run| run.width() > 0).collect();
    }
    runs.extend(kept);
    runs.sort_by_key(|run| run.left);
    for near in runs.chunk_by(|a, b| b.left <= a.right + REACH_ACROSS * options.density) {
        let area = near.iter().copied().reduce(Rect::union).unwrap_or_default();
        stretches.push(Stretch { area, runs: near.to_vec(), offset });
    }
}

/// Joins stretches that come in the order of their rows. Gives each region with its offset, if all its rows share one.
fn gather(stretches: Vec<Stretch>, density: u32) -> Vec<(Region, Option<isize>)> {
    let (mut done, mut open) = (Vec::new(), Vec::<(Region, Option<isize>)>::new());
    for Stretch { area, runs, offset } in stretches {
        done.extend(open.extract_if(.., |(it, _)| it.area.bottom + REACH_DOWN * density < area.top));
        let reach = REACH_ACROSS * density;
        let is_near = |it: &Region| it.area.left <= area.right + reach && area.left <= it.area.right + reach;
        let change = if offset.is_some() { Change::Changed } else { Change::Added };
        let mut joined = (Region { area, change, runs }, offset);
        for mut other in open.extract_if(.., |(it, _)| is_near(it)) {
            if other.0.runs.len() > joined.0.runs.len() {
                std::mem::swap(&mut other, &mut joined);
            }
            joined.0.area = joined.0.area.union(other.0.area);
            joined.0.change = if other.0.change == joined.0.change { other.0.change } else { Change::Changed };
            joined.0.runs.extend(other.0.runs);
            joined.1 = joined.1.filter(|own| other.1 == Some(*own));
        }
        open.push(joined);
    }
    done.extend(open);
    done
}

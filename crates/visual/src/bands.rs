//! The columns that differ, in bands that move as one. A page's content may move while its sidebar stays.

use std::ops::Range;

use image::RgbImage;
use xxhash_rust::xxh3::xxh3_64;

use crate::rows::{self, Run};
use crate::{Rect, Shift};

const CHUNK_WIDTH: u32 = 8;
/// How many equal chunks part two strips.
const MIN_GAP: usize = 2;
/// The rows of more bands than this are no layout, but a pattern.
const MAX_BANDS: usize = 4;

pub struct Band {
    pub columns: Vec<Range<u32>>,
    pub runs: Vec<Run>,
    /// A hash of each row, in the older and in the newer picture.
    base: Vec<u64>,
    now: Vec<u64>,
}

pub fn row<'a>(image: &'a RgbImage, y: u32, columns: &Range<u32>) -> &'a [u8] {
    let at = |x: u32| (y as usize * image.width() as usize + x as usize) * 3;
    image.as_raw().get(at(columns.start)..at(columns.end)).unwrap_or_default()
}

pub fn find(base: &RgbImage, now: &RgbImage) -> Vec<Band> {
    let mut strips: Vec<_> = differing_columns(base, now).into_iter().map(|it| Band::new(base, now, it)).collect();
    // A column of like buttons matches at many distances, so the most varied strip leads.
    strips.sort_by_cached_key(|strip| std::cmp::Reverse(strip.variety()));
    let mut bands: Vec<Band> = Vec::new();
    for strip in strips {
        let cost = |runs: &[Run]| rows::mismatches(runs, &strip.base, &strip.now);
        let (own, is_full) = (cost(&strip.runs), bands.len() >= MAX_BANDS);
        let best = bands.iter_mut().map(|band| (cost(&band.runs), band)).min_by_key(|(cost, _)| *cost);
        match best.filter(|(cost, _)| is_full || *cost <= own + own / 2 + 30) {
            Some((_, band)) => band.absorb(strip),
            None => bands.push(strip),
        }
    }
    bands.iter_mut().filter(|it| it.columns.len() > 1).for_each(|it| it.runs = rows::align(&it.base, &it.now));
    bands
}

/// The rows that only one picture has are held against the other's last row.
fn differing_columns(base: &RgbImage, now: &RgbImage) -> Vec<Range<u32>> {
    let all = 0..base.width().min(now.width());
    let mut differs = vec![false; all.end.div_ceil(CHUNK_WIDTH) as usize];
    for y in 0..base.height().max(now.height()) {
        let [was, is] = [base, now].map(|image| row(image, y.min(image.height().saturating_sub(1)), &all));
        if was != is {
            let [was, is] = [was, is].map(|bytes| bytes.chunks(CHUNK_WIDTH as usize * 3));
            differs.iter_mut().zip(was.zip(is)).for_each(|(differs, (was, is))| *differs = *differs || was != is);
        }
    }
    let chunks: Vec<_> = (0..differs.len()).filter(|at| differs[*at]).collect();
    let strips = chunks.chunk_by(|a, b| b - a <= MIN_GAP).filter_map(|it| it.first().zip(it.last()));
    strips.map(|(first, last)| *first as u32 * CHUNK_WIDTH..all.end.min((*last as u32 + 1) * CHUNK_WIDTH)).collect()
}

impl Band {
    fn new(base: &RgbImage, now: &RgbImage, columns: Range<u32>) -> Self {
        let [base, now] =
            [base, now].map(|image| (0..image.height()).map(|y| xxh3_64(row(image, y, &columns))).collect::<Vec<_>>());
        Self { columns: vec![columns], runs: rows::align(&base, &now), base, now }
    }

    fn variety(&self) -> usize {
        self.now.iter().collect::<std::collections::HashSet<_>>().len()
    }

    fn absorb(&mut self, strip: Self) {
        let own = self.base.iter_mut().chain(&mut self.now);
        own.zip(strip.base.iter().chain(&strip.now)).for_each(|(own, other)| *own = own.rotate_left(7) ^ other);
        self.columns.extend(strip.columns);
    }

    /// A move by a fraction of a pixel takes some rows one further than others, and is still one shift.
    pub fn shifts(&self) -> Vec<Shift> {
        let left = self.columns.iter().map(|it| it.start).min().unwrap_or(0);
        let right = self.columns.iter().map(|it| it.end).max().unwrap_or(0);
        let mut shifts: Vec<Shift> = Vec::new();
        let mut is_open = false;
        for run in &self.runs {
            let (by, mut edges) =
                (run.offset as i64, rows::edges(&self.now, &(run.rows.start.saturating_sub(1)..run.rows.end)));
            let first = if by == 0 { None } else { edges.next() };
            let Some(first) = first else {
                is_open = false;
                continue;
            };
            let area = Rect { left, top: first as u32, right, bottom: edges.next_back().unwrap_or(first + 1) as u32 };
            match shifts.last_mut().filter(|last| is_open && last.by.abs_diff(by) <= 1) {
                Some(last) => last.area = last.area.union(area),
                None => shifts.push(Shift { area, by }),
            }
            is_open = true;
        }
        shifts
    }
}

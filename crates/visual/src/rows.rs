//! Which row of the older picture each row of the newer one is, going by their hashes.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Rows count as having moved only if they change this often from one to the next, as a line of text does. Blank rows
/// and borders match at any distance.
const MIN_EDGES: usize = 6;

/// Rows of the newer picture that lie `offset` further down than they did.
#[derive(Clone)]
pub struct Run {
    pub rows: Range<usize>,
    pub offset: isize,
}

impl Run {
    pub fn base_rows(&self) -> Range<usize> {
        self.rows.start.saturating_add_signed(-self.offset)..self.rows.end.saturating_add_signed(-self.offset)
    }
}

/// The rows between two runs were added, and the older rows between them removed.
pub fn align(base: &[u64], now: &[u64]) -> Vec<Run> {
    let mut runs = vec![Run { rows: 0..0, offset: 0 }];
    let end = Run { rows: now.len()..now.len(), offset: now.len() as isize - base.len() as isize };
    for mut anchor in anchors(base, now) {
        let Some(last) = runs.last_mut() else { break };
        close_gap(last, &mut anchor, base, now);
        if last.offset == anchor.offset { last.rows.end = anchor.rows.end } else { runs.push(anchor) }
    }
    if let Some(last) = runs.last_mut() {
        last.rows.end += (now.len() - last.rows.end).min(base.len() - last.base_rows().end);
    }
    runs.push(end);
    runs
}

/// The runs that match and have content.
fn anchors(base: &[u64], now: &[u64]) -> Vec<Run> {
    let mut input = InternedInput::default();
    input.update_before(base.iter().copied());
    input.update_after(now.iter().copied());
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let hunks = diff.hunks().map(|it| (it.after.start as usize, it.after.end as usize, it.before.end as usize));
    let (mut start, mut offset, mut equal) = (0, 0, Vec::new());
    for (end, next, next_in_base) in hunks.chain([(now.len(), 0, 0)]) {
        equal.push(Run { rows: start..end, offset });
        (start, offset) = (next, next as isize - next_in_base as isize);
    }
    let groups = equal.chunk_by(|a, b| a.offset.abs_diff(b.offset) <= 1);
    let proven =
        groups.filter(|group| group.iter().map(|run| edges(now, &run.rows).count()).sum::<usize>() >= MIN_EDGES);
    proven.flatten().filter(|run| edges(now, &run.rows).nth(1).is_some()).cloned().collect()
}

/// The rows that differ from the one before.
pub fn edges<'a>(hashes: &'a [u64], rows: &Range<usize>) -> impl DoubleEndedIterator<Item = usize> + use<'a> {
    (rows.start + 1..rows.end).filter(|y| hashes[*y] != hashes[y - 1])
}

/// Lengthens both runs until they meet in one of the pictures, at the row that lets the most rows match.
fn close_gap(upper: &mut Run, lower: &mut Run, base: &[u64], now: &[u64]) {
    let (upper_base, lower_base) = (upper.base_rows().end, lower.base_rows().start);
    let shared = (lower.rows.start - upper.rows.end).min(lower_base - upper_base);
    let gain = |at: usize| {
        isize::from(now[upper.rows.end + at] == base[upper_base + at])
            - isize::from(now[lower.rows.start - shared + at] == base[lower_base - shared + at])
    };
    let totals = (0..shared).scan(0, |total, at| {
        *total += gain(at);
        Some((*total, at + 1))
    });
    let split = totals.chain([(0, 0)]).max().map_or(0, |(_, split)| split);
    upper.rows.end += split;
    lower.rows.start -= shared - split;
}

/// How many rows with content the runs leave unexplained.
pub fn mismatches(runs: &[Run], base: &[u64], now: &[u64]) -> usize {
    let differing = |run: &Run| run.rows.clone().zip(run.base_rows()).filter(|(y, was)| now[*y] != base[*was]).count();
    let between = |pair: &[Run]| {
        edges(now, &(pair[0].rows.end..pair[1].rows.start)).count()
            + edges(base, &(pair[0].base_rows().end..pair[1].base_rows().start)).count()
    };
    runs.iter().map(differing).chain(runs.windows(2).map(between)).sum()
}

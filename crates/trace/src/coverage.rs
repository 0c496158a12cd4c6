//! Which parts of a page's scripts and style sheets were used. Chrome's traces lack this, so it goes in the metadata.

use serde::{Deserialize, Serialize};
use tabscope_model::{Reveal, Untrusted};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Coverage {
    /// Of the last document.
    pub files: Vec<FileUsage>,
    pub has_styles: bool,
}

/// Lengths and offsets count UTF-16 units.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FileUsage {
    pub(crate) url: String,
    pub(crate) map_url: String,
    pub(crate) is_style: bool,
    pub(crate) line_lengths: Vec<u32>,
    /// In order, and apart from each other.
    unused: Vec<(u32, u32)>,
}

impl FileUsage {
    /// Each range has a start, an end and whether it was used. Of those that nest, the innermost counts. What none
    /// covers was not used.
    pub fn new(
        url: &Untrusted,
        map_url: &Untrusted,
        is_style: bool,
        text: &Untrusted,
        ranges: &[(u32, u32, bool)],
    ) -> Self {
        let line_lengths = line_lengths(&text.reveal());
        let length = line_lengths.iter().fold(0_u32, |sum, line| sum.saturating_add(line + 1)) - 1;
        let mut ranges = ranges.to_vec();
        ranges.sort_by_key(|&(start, end, _)| (start, std::cmp::Reverse(end)));
        let (mut unused, mut open, mut at) = (Vec::<(u32, u32)>::new(), vec![(length, false)], 0);
        let mut advance = |to: u32, is_used: bool| {
            match unused.last_mut() {
                _ if is_used || to <= at => {}
                Some(last) if last.1 == at => last.1 = to,
                _ => unused.push((at, to)),
            }
            at = at.max(to);
        };
        for (start, end, is_used) in ranges.into_iter().chain([(length, length, true)]) {
            while let Some((end, is_used)) = open.pop_if(|(end, _)| *end <= start) {
                advance(end, is_used);
            }
            let Some(&(outer_end, is_outer_used)) = open.last() else { break };
            advance(start, is_outer_used);
            open.push((end.min(outer_end), is_used));
        }
        Self { url: url.reveal().into(), map_url: map_url.reveal().into(), is_style, line_lengths, unused }
    }

    pub(crate) fn length(&self) -> f64 {
        self.line_lengths.iter().fold(-1.0, |sum, &line| sum + f64::from(line) + 1.0).max(0.0)
    }

    pub(crate) fn unused_between(&self, from: f64, to: f64) -> f64 {
        let later = &self.unused[self.unused.partition_point(|&(_, end)| f64::from(end) <= from)..];
        let overlapping =
            later.iter().map(|&(start, end)| (f64::from(start), f64::from(end))).take_while(|it| it.0 < to);
        overlapping.fold(0.0, |sum, (start, end)| sum + (end.min(to) - start.max(from)).max(0.0))
    }
}

/// In UTF-16 units, as source maps and coverage count.
pub(crate) fn line_lengths(text: &str) -> Vec<u32> {
    text.split('\n').map(|line| line.encode_utf16().count() as u32).collect()
}

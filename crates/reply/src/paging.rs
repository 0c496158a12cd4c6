//! Long lists come a page at a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Text;

// The two arguments of every list, for `#[serde(flatten)]`.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Paging {
    #[schemars(range(min = 1))]
    pub page_size: Option<usize>,
    /// From 0
    pub page_idx: Option<usize>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pagination {
    pub current_page: usize,
    pub total_pages: usize,
    pub has_next_page: bool,
    pub has_previous_page: bool,
    pub start_index: usize,
    pub end_index: usize,
    pub invalid_page: bool,
    #[serde(skip)]
    pub total: usize,
}

impl Paging {
    /// With this size, unless the caller gave one.
    pub fn or_size(self, size: usize) -> Self {
        Self { page_size: self.page_size.or(Some(size)), ..self }
    }

    /// The page asked for, or the first if there is no such page. A page also ends where its rows, of `bytes` each,
    /// would not fit in `room`, so that no row is ever out of reach.
    pub fn cut<T>(self, rows: &[T], room: usize, bytes: impl Fn(&T) -> usize) -> (&[T], Pagination) {
        let (mut starts, mut used) = (vec![0], 0);
        for (at, row) in rows.iter().enumerate() {
            let (count, bytes) = (at - starts[starts.len() - 1], bytes(row));
            if count > 0 && (Some(count) == self.page_size || used + bytes > room) {
                starts.push(at);
                used = 0;
            }
            used += bytes;
        }
        let asked = self.page_idx.unwrap_or(0);
        let page = if asked < starts.len() { asked } else { 0 };
        let (start, end) = (starts[page], starts.get(page + 1).copied().unwrap_or(rows.len()));
        let pagination = Pagination {
            current_page: page,
            total_pages: starts.len(),
            has_next_page: page + 1 < starts.len(),
            has_previous_page: page > 0,
            start_index: start,
            end_index: end,
            invalid_page: page != asked,
            total: rows.len(),
        };
        (&rows[start..end], pagination)
    }
}

impl Pagination {
    pub fn render(&self, out: &mut Text) {
        let Self { current_page, total_pages, start_index, end_index, total, .. } = *self;
        if self.invalid_page {
            out.line("There is no such page, so this is the first.");
        }
        let first = (start_index + 1).min(end_index);
        out.line(format_args!("Showing {first}-{end_index} of {total} (Page {} of {total_pages}).", current_page + 1));
        if self.has_next_page {
            out.line(format_args!("Next page: {}", current_page + 1));
        }
    }
}

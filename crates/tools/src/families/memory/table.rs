//! How heap data is written: sizes, names, and tables in CSV.

use serde::ser::SerializeMap;
use tabscope_heap::{EdgeInfo, NodeInfo, SizeRange};
use tabscope_reply::Style;

use crate::prelude::*;

pub const HEADING: &str = "## Heap Snapshot Data";
const DEFAULT_PAGE_SIZE: usize = 50;
const DEFAULT_NAME_LENGTH: usize = 100;
/// V8 cuts the text of a string here.
const LONGEST_NAME: usize = 1024;
/// What a row takes besides its name.
const NUMBERS_BYTES: usize = 70;

/// `0.4 kB`, or `12,409 kB`.
pub fn kilobytes(bytes: u64) -> String {
    let tenths = bytes.saturating_add(50) / 100;
    if tenths < 1000 {
        return format!("{}.{} kB", tenths / 10, tenths % 10);
    }
    let mut digits = (bytes.saturating_add(500) / 1000).to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits + " kB"
}

pub fn size_cell(bytes: u64) -> Untrusted {
    kilobytes(bytes).into()
}

pub fn signed_kilobytes(bytes: i64) -> String {
    format!("{}{}", if bytes < 0 { '-' } else { '+' }, kilobytes(bytes.unsigned_abs()))
}

/// An object that only weak references lead to has no distance.
pub fn distance(distance: Option<u32>) -> String {
    distance.map_or("-".into(), |steps| steps.to_string())
}

pub fn size_range(text: Option<&str>) -> Result<SizeRange> {
    Ok(text.map(str::parse).transpose()?.unwrap_or_default())
}

// The argument that every listing has, for `#[serde(flatten)]`.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NameLength {
    /// Default 100
    #[schemars(range(min = 1))]
    pub max_name_length: Option<usize>,
}

// With the arguments of a paged one.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Listing {
    #[serde(flatten)]
    names: NameLength,
    #[serde(flatten)]
    paging: Paging,
}

/// The caller's wishes for one reply.
#[derive(Clone, Copy)]
pub struct View {
    name_length: usize,
    paging: Paging,
    room: usize,
}

impl NameLength {
    pub fn view(self, cx: &Cx) -> View {
        Listing { names: self, paging: Paging::default() }.view(cx)
    }
}

impl Listing {
    pub fn view(self, cx: &Cx) -> View {
        View {
            name_length: self.names.max_name_length.unwrap_or(DEFAULT_NAME_LENGTH),
            paging: self.paging.or_size(DEFAULT_PAGE_SIZE),
            room: cx.room(),
        }
    }
}

impl View {
    pub fn name(self, name: &Untrusted) -> Untrusted {
        name.clip_characters(self.name_length, "...")
    }

    pub fn node(self, node: NodeInfo) -> NodeInfo {
        NodeInfo { name: self.name(&node.name), ..node }
    }

    pub fn edge(self, edge: EdgeInfo) -> EdgeInfo {
        EdgeInfo { name: self.name(&edge.name), node: self.node(edge.node), ..edge }
    }

    /// One page of `items`, of which only that page is described.
    pub fn page<T, R>(self, items: &[T], describe: impl FnMut(&T) -> R) -> (Vec<R>, Pagination) {
        self.page_of_lines(items, |_| 1, describe)
    }

    pub fn page_of_lines<T, R>(
        self,
        items: &[T],
        lines: impl Fn(&T) -> usize,
        describe: impl FnMut(&T) -> R,
    ) -> (Vec<R>, Pagination) {
        let line_bytes = NUMBERS_BYTES + self.name_length.min(LONGEST_NAME);
        let (shown, pagination) = self.paging.cut(items, self.room, |item| lines(item) * line_bytes);
        (shown.iter().map(describe).collect(), pagination)
    }
}

/// One line of a table.
pub trait Row: Serialize {
    /// Where the rows go in the structured content.
    const KEY: &'static str;
    const COLUMNS: &'static str;
    /// Such a first cell is quoted unless it is a plain word, so that it cannot pass for a heading or a `uid=` line.
    const BEGINS_WITH_PAGE_TEXT: bool = false;

    fn cells(&self) -> Vec<Untrusted>;
}

pub fn write_csv<R: Row>(rows: &[R], out: &mut Text) {
    let field = |(column, cell): (usize, Untrusted)| {
        cell.styled(if column == 0 && R::BEGINS_WITH_PAGE_TEXT { Style::FirstCsvCell } else { Style::CsvCell })
    };
    out.line(R::COLUMNS);
    rows.iter().for_each(|row| out.line(Untrusted::join(row.cells().into_iter().enumerate().map(field), ",")));
}

pub struct Table<R> {
    rows: Vec<R>,
    pagination: Pagination,
    /// Lines above the table. Without any, the pagination goes below it.
    preface: Vec<String>,
    totals: Option<serde_json::Value>,
}

impl<R> Table<R> {
    pub fn of((rows, pagination): (Vec<R>, Pagination)) -> Self {
        Self { rows, pagination, preface: Vec::new(), totals: None }
    }

    pub fn under(mut self, line: impl Into<String>) -> Self {
        self.preface.push(line.into());
        self
    }

    /// For the structured content.
    pub fn with_totals(self, totals: serde_json::Value) -> Self {
        Self { totals: Some(totals), ..self }
    }
}

impl<R: Row> Serialize for Table<R> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.totals.iter().try_for_each(|totals| map.serialize_entry("heapSnapshot", totals))?;
        map.serialize_entry("pagination", &self.pagination)?;
        map.serialize_entry(R::KEY, &self.rows)?;
        map.end()
    }
}

impl<R: Row> Section for Table<R> {
    const LIST: Option<&'static str> = Some(HEADING);

    fn render(&self, out: &mut Text) {
        out.line(HEADING);
        self.preface.iter().for_each(|line| out.line(line));
        if self.preface.is_empty() {
            write_csv(&self.rows, out);
            self.pagination.render(out);
        } else {
            self.pagination.render(out);
            write_csv(&self.rows, out);
        }
    }
}

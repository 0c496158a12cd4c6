//! An answer as a tree of ranked items. A page has the best that fit, in their order, under the items that they belong to.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::rows::{CallHead, Evaluation, Function, Row};
use crate::run::{CallId, NoteId};
use crate::showing::Shower;
use crate::steps::Step;

const MAX_ITEMS: usize = 30_000;
const MAX_NAMED: usize = 8;
/// A page is not filled up with what ranks this far below its best.
const MAX_RANK_SPAN: u32 = 30;

/// Gets how many times the item stands for.
type MakeRow<'a> = dyn Fn(&Shower, u64) -> Option<Row> + 'a;

/// Most items are never shown, so they become rows only then.
pub(crate) enum Content<'a> {
    Row(Box<Row>),
    Call { call: CallId, names_callers: bool },
    Step { step: Step<'a>, names_function: bool },
    Later(Box<MakeRow<'a>>),
}

pub(crate) struct Item<'a> {
    pub parent: Option<usize>,
    /// The lower, the sooner.
    pub rank: u32,
    pub count: u64,
    /// Some of those that were folded into it had other values.
    pub is_varied: bool,
    pub content: Content<'a>,
}

pub struct Answer<'a> {
    shower: &'a Shower<'a>,
    pub(crate) action: u32,
    pub(crate) items: Vec<Item<'a>>,
    /// The ends of the steps that slices have added.
    pub(crate) sliced: FxHashSet<NoteId>,
}

#[derive(Default)]
pub struct Page {
    /// Each with how deeply it is nested.
    pub rows: Vec<(usize, Row)>,
    /// The first functions of later pages, each with its count.
    pub next_functions: Vec<(Function, u64)>,
    pub has_next: bool,
}

impl<'a> From<Row> for Content<'a> {
    fn from(row: Row) -> Self {
        Self::Row(Box::new(row))
    }
}

impl<'a> Answer<'a> {
    pub(crate) fn new(shower: &'a Shower<'a>, action: u32) -> Self {
        Self { shower, action, items: Vec::new(), sliced: FxHashSet::default() }
    }

    pub(crate) fn shower(&self) -> &'a Shower<'a> {
        self.shower
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.items.len() >= MAX_ITEMS
    }

    pub(crate) fn add(&mut self, parent: Option<usize>, rank: u32, content: impl Into<Content<'a>>) -> usize {
        self.items.push(Item { parent, rank, count: 1, is_varied: false, content: content.into() });
        self.items.len() - 1
    }

    fn row(&self, item: &Item) -> Option<Row> {
        let shower = self.shower;
        match &item.content {
            Content::Row(row) => Some((**row).clone()),
            Content::Call { call, names_callers } => {
                let mut head = shower.head(*call, item.count, self.action, !names_callers);
                head.callers = if *names_callers { shower.callers(*call) } else { Vec::new() };
                Some(Row::Call(CallHead { is_varied: item.is_varied, ..head }))
            }
            Content::Step { step, names_function } => {
                let function = names_function.then(|| shower.function(step.call));
                Some(Row::Evaluation(Evaluation {
                    function,
                    is_varied: item.is_varied,
                    ..shower.evaluation(step, item.count)?
                }))
            }
            Content::Later(make) => make(shower, item.count),
        }
    }

    /// A page's rows take about `room` bytes, by `size`. One past the last is empty.
    pub fn page(&self, index: usize, room: usize, mut size: impl FnMut(&Row) -> usize) -> Page {
        let mut ranked: Vec<_> = (0..self.items.len()).collect();
        ranked.sort_by_key(|at| self.items[*at].rank);
        let mut is_told = vec![false; self.items.len()];
        let mut chosen = BTreeMap::<usize, Option<Row>>::new();
        let (mut page, mut used, mut best_rank, mut rest) = (0, 0, 0, &ranked[..]);
        while let Some((&next, later)) = rest.split_first() {
            let lineage = std::iter::successors(Some(next), |at| self.items[*at].parent);
            let missing = lineage.take_while(|at| !chosen.contains_key(at)).filter(|_| !is_told[next]);
            let rows: Vec<_> = missing.map(|at| (at, self.row(&self.items[at]))).collect();
            let bytes: usize = rows.iter().filter_map(|(_, row)| row.as_ref()).map(&mut size).sum();
            if rows.first().is_some_and(|(_, row)| row.is_some()) {
                let rank = self.items[next].rank;
                if used == 0 {
                    best_rank = rank;
                } else if used + bytes > room || page == 0 && rank > best_rank + MAX_RANK_SPAN {
                    if page == index {
                        break;
                    }
                    (page, used) = (page + 1, 0);
                    chosen.clear();
                    continue;
                }
                rows.iter().for_each(|(at, _)| is_told[*at] = true);
                chosen.extend(rows);
                used += bytes;
            }
            rest = later;
        }
        if page < index {
            return Page::default();
        }
        Page {
            next_functions: self.functions_among(rest, &is_told),
            has_next: !rest.is_empty(),
            rows: self.in_order(chosen),
        }
    }

    /// Each item under its parent, and siblings as they were added.
    fn in_order(&self, chosen: BTreeMap<usize, Option<Row>>) -> Vec<(usize, Row)> {
        let path_of = |at: usize| {
            let mut path: Vec<_> = std::iter::successors(Some(at), |at| self.items[*at].parent).collect();
            path.reverse();
            path
        };
        let mut rows: Vec<_> = chosen.into_iter().filter_map(|(at, row)| Some((path_of(at), row?))).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        rows.into_iter().map(|(path, row)| (path.len() - 1, row)).collect()
    }

    fn functions_among(&self, ranked: &[usize], is_told: &[bool]) -> Vec<(Function, u64)> {
        let site_of = |at: usize| match self.items[at].content {
            Content::Call { call, .. } => Some((self.shower.run.calls[call].place.number, call)),
            _ => None,
        };
        let told: FxHashSet<_> =
            (0..is_told.len()).filter(|at| is_told[*at]).filter_map(site_of).map(|it| it.0).collect();
        let mut found: Vec<(u32, Function, u64)> = Vec::new();
        for (at, (site, call)) in
            ranked.iter().filter_map(|at| Some((*at, site_of(*at)?))).filter(|(_, it)| !told.contains(&it.0))
        {
            let has_room = found.len() < MAX_NAMED;
            match found.iter_mut().find(|it| it.0 == site) {
                Some((.., count)) => *count += self.items[at].count,
                None if has_room && !self.shower.run.calls[call].place.name().is_empty() => {
                    found.push((site, self.shower.function(call), self.items[at].count))
                }
                None => {}
            }
        }
        found.into_iter().map(|(_, function, count)| (function, count)).collect()
    }
}

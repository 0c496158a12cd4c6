//! A uid stands for one node of one document. It survives later snapshots and dies with its document.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use tabscope_model::clip;
use tabscope_outline::{Key, Line, Sighting};

use super::frames::Frames;
use crate::{Error, Staleness};

/// Beyond this, uids that the latest snapshot lacks are forgotten.
const MAX_UIDS: usize = 200_000;
const MAX_SERIES: usize = 10_000;

/// The snapshot in which a node was first seen, and its place there.
type Uid = (u32, u32);

/// A line with its uid.
#[derive(Clone)]
pub struct Node {
    pub uid: String,
    pub depth: usize,
    line: Arc<Line>,
}

impl std::ops::Deref for Node {
    type Target = Line;

    fn deref(&self) -> &Line {
        &self.line
    }
}

#[derive(Default)]
pub(crate) struct Uids {
    by_key: HashMap<Key, Uid>,
    known: HashMap<Uid, Sighting>,
    /// Each series that this page issued: its number, its length and the main document at the time.
    series: VecDeque<(u32, u32, u64)>,
    /// How many the latest snapshot had.
    on_page: usize,
}

fn parse(uid: &str) -> Option<Uid> {
    let (series, place) = uid.split_once('_')?;
    Some((series.parse().ok()?, place.parse().ok()?))
}

impl Uids {
    pub fn assign<'a>(
        &mut self,
        lines: impl IntoIterator<Item = (&'a Arc<Line>, usize)>,
        numbers: &AtomicU32,
        main_document: u64,
        is_whole: bool,
    ) -> Vec<Node> {
        let (mut series, mut count) = (None, 0);
        let number = |(line, depth): (&Arc<Line>, usize)| {
            let uid = *self.by_key.entry(line.key).or_insert_with(|| {
                count += 1;
                let uid = (*series.get_or_insert_with(|| numbers.fetch_add(1, Ordering::Relaxed) + 1), count - 1);
                self.known.insert(uid, Sighting::from(&**line));
                uid
            });
            Node { uid: format!("{}_{}", uid.0, uid.1), depth, line: line.clone() }
        };
        let nodes: Vec<_> = lines.into_iter().map(number).collect();
        self.series.extend(series.map(|series| (series, count, main_document)));
        self.series.drain(..self.series.len().saturating_sub(MAX_SERIES));
        self.on_page = if is_whole { nodes.len() } else { self.on_page };
        if is_whole && self.known.len() > MAX_UIDS.max(self.on_page) {
            let current: HashSet<_> = nodes.iter().map(|node| node.key).collect();
            self.retain(|_, seen| current.contains(&seen.key));
        } else if self.known.len() > 2 * MAX_UIDS.max(self.on_page + nodes.len()) {
            // A page that is only ever told by its changes loses its oldest uids.
            let middle = self.series.get(self.series.len() / 2).map_or(0, |series| series.0);
            self.retain(|uid, _| uid.0 >= middle);
        }
        nodes
    }

    pub fn forget_dead(&mut self, frames: &Frames) {
        self.retain(|_, seen| frames.showing(seen.key.document).is_some());
    }

    fn retain(&mut self, keep: impl Fn(&Uid, &Sighting) -> bool) {
        self.known.retain(|uid, seen| keep(uid, seen));
        self.by_key.retain(|_, uid| self.known.contains_key(uid));
        self.known.shrink_to_fit();
        self.by_key.shrink_to_fit();
    }

    pub fn get_mut(&mut self, uid: &str) -> Option<&mut Sighting> {
        self.known.get_mut(&parse(uid)?)
    }

    /// The main document at the time that this page issued `uid`.
    pub fn issued_in(&self, uid: &str) -> Option<u64> {
        let (series, place) = parse(uid)?;
        self.series.iter().find(|it| it.0 == series && place < it.1).map(|it| it.2)
    }

    pub fn why_unknown(&self, uid: &str, page: u32, main_document: u64) -> Error {
        match self.issued_in(uid) {
            None => Error::UnknownUid { uid: clip(uid, 100), page },
            Some(document) => Error::Stale {
                uid: uid.into(),
                why: if document == main_document { Staleness::Removed } else { Staleness::Navigated },
            },
        }
    }
}

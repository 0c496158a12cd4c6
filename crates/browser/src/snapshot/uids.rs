//! A uid stands for one node of one document. It survives later snapshots and dies with its document.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Snapshots;
use compact_str::CompactString;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::Node;
use crate::page::frames::Frames;
use crate::{Error, Staleness};

/// Beyond this, uids that the latest snapshot lacks are forgotten.
const MAX_UIDS: usize = 200_000;
const MAX_SERIES: usize = 10_000;

/// The snapshot in which a node was first seen, and its place there.
type Uid = (u32, u32);

#[derive(Clone, Default)]
pub(super) struct Identity {
    pub document: u64,
    pub backend_node_id: i64,
    /// The backend node id, unless several accessibility nodes share it.
    pub key: i64,
    /// Its accessible name as the caller last saw it, if that is to be checked.
    pub name: Option<CompactString>,
    pub context: Option<Arc<Context>>,
}

/// What tells a control's row from the others, when a list gives its nodes to another item.
pub(super) struct Context {
    pub row: i64,
    /// The row's first text and, if that is only a number, its first words.
    pub texts: Vec<String>,
    /// The row is just a box, which counts only if other controls have the same label.
    pub is_guess: bool,
}

#[derive(Clone)]
pub(super) struct Known {
    pub identity: Identity,
    pub role: CompactString,
    pub shown_name: CompactString,
}

#[derive(Default)]
pub(crate) struct Uids {
    by_key: HashMap<(u64, i64), Uid>,
    known: HashMap<Uid, Known>,
    /// Each series that this page issued: its number, its length and the main document at the time.
    series: VecDeque<(u32, u32, u64)>,
}

fn parse(uid: &str) -> Option<Uid> {
    let (series, place) = uid.split_once('_')?;
    Some((series.parse().ok()?, place.parse().ok()?))
}

impl From<&Node> for Known {
    fn from(node: &Node) -> Self {
        let shown_name = node.name[..node.name.floor_char_boundary(400)].into();
        Self { identity: node.identity.clone(), role: node.role.as_str().into(), shown_name }
    }
}

impl Uids {
    pub(super) fn assign(&mut self, nodes: &mut [Node], numbers: &AtomicU32, main_document: u64) {
        let (mut series, mut count) = (None, 0);
        for node in nodes.iter_mut() {
            let uid = *self.by_key.entry((node.identity.document, node.identity.key)).or_insert_with(|| {
                count += 1;
                (*series.get_or_insert_with(|| numbers.fetch_add(1, Ordering::Relaxed) + 1), count - 1)
            });
            self.known.entry(uid).or_insert_with(|| Known::from(&*node));
            node.uid = format!("{}_{}", uid.0, uid.1);
        }
        self.series.extend(series.map(|series| (series, count, main_document)));
        self.series.drain(..self.series.len().saturating_sub(MAX_SERIES));
        if self.known.len() > MAX_UIDS && nodes.len() > 1 {
            let current: HashSet<_> = nodes.iter().filter_map(|node| parse(&node.uid)).collect();
            self.retain(|uid, _| current.contains(uid));
        }
    }

    pub(super) fn of_node(&self, document: u64, backend_node_id: i64) -> Option<String> {
        self.by_key.get(&(document, backend_node_id)).map(|(series, place)| format!("{series}_{place}"))
    }

    pub fn forget_dead(&mut self, frames: &Frames) {
        self.retain(|_, known| frames.showing(known.identity.document).is_some());
    }

    fn retain(&mut self, keep: impl Fn(&Uid, &Known) -> bool) {
        self.known.retain(|uid, known| keep(uid, known));
        self.by_key.retain(|_, uid| self.known.contains_key(uid));
        self.known.shrink_to_fit();
        self.by_key.shrink_to_fit();
    }

    pub(super) fn get_mut(&mut self, uid: &str) -> Option<&mut Known> {
        self.known.get_mut(&parse(uid)?)
    }

    /// The main document at the time that this page issued `uid`.
    fn issued_in(&self, uid: &str) -> Option<u64> {
        let (series, place) = parse(uid)?;
        self.series.iter().find(|it| it.0 == series && place < it.1).map(|it| it.2)
    }

    pub(super) fn why_unknown(&self, uid: &str, page: u32, main_document: u64) -> Error {
        match self.issued_in(uid) {
            None => Error::UnknownUid { uid: crate::clip(uid, 100), page },
            Some(document) => Error::Stale {
                uid: uid.into(),
                why: if document == main_document { Staleness::Removed } else { Staleness::Navigated },
            },
        }
    }
}

impl Snapshots<'_> {
    /// Whether this page handed out `uid`, be it dead by now.
    pub fn issued(self, uid: &str) -> bool {
        self.page.state.lock().uids.issued_in(uid).is_some()
    }

    /// Notes that the caller has been shown these nodes as they are now.
    pub fn mark_seen<'a>(self, nodes: impl IntoIterator<Item = &'a Node>) {
        let uids = &mut self.page.state.lock().uids;
        for node in nodes {
            uids.get_mut(&node.uid).into_iter().for_each(|known| *known = node.into());
        }
    }
}

//! What is kept of one page's recording.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_calls::{Catalog, Record};
use tabscope_cdp::Session;
use tabscope_model::{ActionId, Untrusted};
use tabscope_page::Page;
use tabscope_source::without_query;

const MAX_UNTOUCHED: usize = 100;
const MAX_PHASES: usize = 2000;
pub(crate) const MAX_REMEMBERED: usize = 20_000;

/// Why a script of the app's runs as it was served.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    /// Its name or its looks are a library's, and it has no map to tell the app's code from the rest.
    Minified,
    OtherSite,
    /// An `integrity` attribute or a content security policy has its hash.
    Pinned,
    Unparsable,
    /// It is not in UTF-8, or holds what insertions are known by.
    OddText,
    TooLarge,
    /// A cache, a service worker or a mock has answered its request.
    NotFetched,
    /// The rest are about the inline scripts of a document.
    Streamed,
    /// Rewriting would cost the document its access to the local network.
    NotLocal,
}

#[derive(Clone)]
pub struct Untouched {
    pub url: Untrusted,
    pub obstacle: Obstacle,
    is_told: bool,
}

/// The connection's reader changes this, so nothing slow is done under its lock.
#[derive(Default)]
pub(crate) struct State {
    pub is_on: bool,
    /// The present document has a recorder. So have the others with these loader ids, in the back/forward cache.
    pub is_document_recorded: bool,
    pub recorded_loaders: VecDeque<String>,
    /// The first document waits for its session, and is thus too old for a script that new documents get.
    pub has_early_document: bool,
    /// The sessions whose new documents get a recorder, each with the id of that script once it is known.
    pub installed: Vec<(Session, Option<String>)>,
    pub open_actions: u32,
    /// The outermost of them has a number.
    pub is_action_open: bool,
    /// The number of the last action, and those of the recent ones by the journal's ids.
    pub action: u32,
    pub numbers: VecDeque<(ActionId, u32)>,
    /// The recent phases, each with the time at which it began, in milliseconds since 1970. `None` where nothing was
    /// recorded, and otherwise its action and whether that was over.
    phases: VecDeque<(f64, Option<(u32, bool)>)>,
    /// What recorders have sent and the record has yet to take in, each with the action in which it came.
    pub inbox: Vec<(String, u32)>,
    pub untouched: Vec<Untouched>,
    /// The URLs of the scripts whose answers came past us.
    pub seen: HashSet<String>,
    /// The hashes that documents, policies and scripts name, such as `sha384-…`.
    pub digests: HashSet<String>,
    /// The main document was not read for such hashes.
    pub has_unread_document: bool,
    /// The URLs of documents that take long to end.
    pub streamed: HashSet<String>,
}

impl State {
    pub fn note_phase(&mut self, phase: Option<(u32, bool)>) {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0;
        self.phases.push_back((now, phase));
        self.phases.drain(..self.phases.len().saturating_sub(MAX_PHASES));
    }

    /// Counts the requests so far as part of the first action.
    pub fn backdate_first_phase(&mut self) {
        self.phases.iter_mut().take(1).for_each(|(time, _)| *time = 0.0);
    }

    pub fn phase_at(&self, time: f64) -> Option<(u32, bool)> {
        self.phases.iter().rfind(|(start, _)| *start <= time)?.1
    }
}

#[derive(Default)]
pub(crate) struct Kept {
    pub record: Record,
    pub catalog: Catalog,
}

pub(crate) fn state(page: &Page) -> Arc<Mutex<State>> {
    page.slot()
}

pub(crate) fn kept(page: &Page) -> Arc<Mutex<Kept>> {
    page.slot()
}

/// Whether the page's next document will be recorded.
pub fn is_on(page: &Page) -> bool {
    state(page).lock().is_on
}

/// Whether the page's present document runs rewritten code.
pub fn is_recorded(page: &Page) -> bool {
    state(page).lock().is_document_recorded
}

/// The numbers of the actions from this one on.
pub fn actions_since(page: &Page, first: ActionId) -> Option<RangeInclusive<u32>> {
    let state = state(page);
    let state = state.lock();
    state.numbers.iter().find(|(id, _)| *id >= first).map(|(_, number)| *number..=state.action)
}

/// Gives `work` all that has come from the page. This may take a while.
pub fn read<T>(page: &Page, work: impl FnOnce(&Record, &Catalog) -> T) -> T {
    let kept = kept(page);
    let Kept { record, catalog } = &mut *kept.lock();
    let inbox = std::mem::take(&mut state(page).lock().inbox);
    inbox.into_iter().for_each(|(chunk, action)| record.add(&chunk, action));
    catalog.origin = page.origin().map_or("null/".into(), |origin| origin + "/");
    work(record, catalog)
}

pub(crate) fn note_untouched(page: &Page, url: &str, obstacle: Obstacle) {
    let (state, url) = (state(page), without_query(url));
    let all = &mut state.lock().untouched;
    if all.len() < MAX_UNTOUCHED && all.iter().all(|it| it.url != url) {
        all.push(Untouched { url: url.into(), obstacle, is_told: false });
    }
}

/// The app's scripts that were not rewritten since the recording was last asked for.
pub fn untouched(page: &Page) -> Vec<Untouched> {
    state(page).lock().untouched.clone()
}

/// Those of [`untouched`] that no reply has named yet.
pub fn take_untouched(page: &Page) -> Vec<Untouched> {
    let state = state(page);
    let all = &mut state.lock().untouched;
    all.iter_mut().filter_map(|it| (!std::mem::replace(&mut it.is_told, true)).then(|| it.clone())).collect()
}

//! Finds a page's scripts and their maps when a position is first asked for.
//!
//! A script that the network log lacks takes the debugger, only for that moment: left on, it slows the page.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::debugger::ScriptParsed;
use tabscope_debugger::{Debugger, start_of};
use tabscope_model::{CallFrame, Reveal};
use tabscope_page::{Page, frames, logs, workers};
use tabscope_source::rewrite::InlineMaps;
use tabscope_source::{Location, Position, Script, SourceMap, is_library, map_reference};
use tokio::sync::OnceCell;
use tokio::time::timeout;
use url::Url;

use crate::{debuggers, dev_server, paths};

/// For all the scripts and maps of one lookup. What is late is used by the next one.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(3);
const MAX_CACHED: usize = 1000;
const MAX_SCRIPTS_PER_URL: usize = 50;

/// A URL, and a script's id if that is known. A hot update gives a new script the old URL.
type Identity = (String, String);

#[derive(Default)]
struct Cache {
    document: u64,
    /// Each with the document for which it was found. A document's URL may have several scripts.
    found: HashMap<Identity, (u64, Vec<Arc<Script>>)>,
    /// By the hash of its text or the id of its request, and its URL.
    loaded: HashMap<(String, String), Arc<OnceCell<Arc<Script>>>>,
}

/// A page's scripts and source maps.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub(crate) page: &'a Page,
}

fn identity(frame: &CallFrame) -> Identity {
    (frame.url.reveal().into_owned(), frame.script_id.clone())
}

/// The original locations of `frames`, in their order. Never takes more than a few seconds.
pub async fn locate(page: &Arc<Page>, frames: &[CallFrame]) -> Vec<Location> {
    locate_within(page, frames, TIMEOUT).await
}

pub async fn locate_within(page: &Arc<Page>, frames: &[CallFrame], time_limit: Duration) -> Vec<Location> {
    locations(page, frames, scripts_of(page, frames, time_limit).await)
}

/// As [`locate`], but a frame in a library's script keeps its place in that. Such maps are the largest.
pub async fn locate_outside_libraries(page: &Arc<Page>, frames: &[CallFrame]) -> Vec<Location> {
    let is_wanted = |frame: &CallFrame| !is_library(&frame.url.reveal());
    let wanted: Vec<_> = frames.iter().filter(|frame| is_wanted(frame)).cloned().collect();
    let mut scripts = scripts_of(page, &wanted, TIMEOUT).await.into_iter();
    locations(
        page,
        frames,
        frames.iter().map(|frame| is_wanted(frame).then(|| scripts.next()).flatten().flatten()).collect(),
    )
}

fn locations(page: &Page, frames: &[CallFrame], scripts: Vec<Option<Arc<Script>>>) -> Vec<Location> {
    let origin = Sources::of(page).origin();
    // Logs come from few places, and finding one may mean a search through its script.
    let mut found = HashMap::new();
    let locate = |(frame, script): (_, Option<Arc<Script>>)| {
        found.entry(frame).or_insert_with(|| tabscope_source::locate(frame, script.as_deref(), &origin)).clone()
    };
    frames.iter().zip(scripts).map(locate).collect()
}

/// The script that each frame is in, as far as it can be had in time.
pub async fn scripts_of(page: &Arc<Page>, frames: &[CallFrame], time_limit: Duration) -> Vec<Option<Arc<Script>>> {
    let mut missing: HashSet<_> = frames.iter().filter(|frame| frame.has_url()).map(identity).collect();
    Sources::of(page).with_cache(|cache| {
        missing.retain(|it| it.1.is_empty() || cache.found.get(it).is_none_or(|(of, _)| *of != cache.document));
    });
    if !missing.is_empty() && page.dialog().is_none() && !page.has_crashed() {
        let page = page.clone();
        let finding = tokio::spawn(async move { timeout(TIMEOUT * 5, Sources::of(&page).find_all(missing)).await });
        let _ = timeout(time_limit, finding).await;
    }
    Sources::of(page).with_cache(|cache| {
        let script_of = |frame| {
            let scripts = cache.found.get(&identity(frame))?.1.iter();
            scripts.filter(|it| it.start() <= Position::of_frame(frame)).max_by_key(|it| it.start()).cloned()
        };
        frames.iter().map(script_of).collect()
    })
}

impl<'a> Sources<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self { page }
    }

    /// With a slash at its end.
    pub(crate) fn origin(self) -> String {
        self.page.origin().map_or("null/".into(), |origin| origin + "/")
    }

    fn with_cache<T>(self, work: impl FnOnce(&mut Cache) -> T) -> T {
        let (cache, document) = (self.page.slot::<Mutex<Cache>>(), frames::main_document(self.page));
        let mut cache = cache.lock();
        let last = std::mem::replace(&mut cache.document, document);
        if last != document {
            // What the last document logged may still be asked about.
            cache.found.retain(|_, (of, _)| *of == last);
            cache.loaded.clear();
        }
        if cache.found.len() + cache.loaded.len() > 2 * MAX_CACHED {
            (cache.found, cache.loaded) = Default::default();
        }
        work(&mut cache)
    }

    async fn find_all(self, missing: HashSet<Identity>) {
        let find_in_log = async |identity: Identity| {
            // A new process gives out the ids of the last document's scripts again.
            let may_be_old = self.with_cache(|cache| cache.found.contains_key(&identity));
            // Code that is evaluated may give itself the URL of a script that was fetched.
            let is_rival = |(url, id): &Identity| *url == identity.0 && !id.is_empty() && *id != identity.1;
            let has_rival = self.with_cache(|cache| {
                let known = cache.found.iter().filter(|(_, (of, _))| *of == cache.document).map(|(other, _)| other);
                known.chain(&missing).any(is_rival)
            });
            if has_rival && !identity.1.is_empty() {
                return Some(identity);
            }
            let Some(script) = self.fetched(&identity.0, may_be_old).await else { return Some(identity) };
            self.with_cache(|cache| cache.found.insert(identity, (cache.document, vec![script])));
            None
        };
        let missing: Vec<_> = join_all(missing.iter().cloned().map(find_in_log)).await.into_iter().flatten().collect();
        if !missing.is_empty() {
            self.find_by_debugger(missing).await;
        }
    }

    async fn find_by_debugger(self, missing: Vec<Identity>) {
        let sessions = [self.page.frame_sessions(), workers::sessions(self.page)].concat();
        let debuggers: Vec<_> = sessions.iter().map(|session| debuggers::of(self.page, session)).collect();
        let leases = join_all(debuggers.iter().map(|debugger| timeout(TIMEOUT / 2, debugger.enable()))).await;
        // A page that is busy now may answer next time.
        if leases.first().is_none_or(Result::is_err) {
            return;
        }
        let mut parsed = Vec::new();
        for debugger in &debuggers {
            parsed.extend(debugger.scripts().into_iter().map(|script| (debugger, script)));
        }
        let find = async |identity: Identity| {
            let scripts = self.find(&identity, &parsed).await;
            self.with_cache(|cache| cache.found.insert(identity, (cache.document, scripts)));
        };
        join_all(missing.into_iter().map(find)).await;
    }

    async fn find(self, identity: &Identity, parsed: &[(&Debugger, Arc<ScriptParsed>)]) -> Vec<Arc<Script>> {
        let (url, id) = identity;
        let namesakes = || parsed.iter().rev().filter(|(_, script)| script.url == *url);
        if let Some((debugger, script)) = namesakes().find(|(_, script)| script.script_id == *id) {
            return vec![self.load(debugger, script).await];
        }
        let known = self.with_cache(|cache| Some(cache.found.get(identity)?.1.clone())).unwrap_or_default();
        // The script has been collected, or its document is gone. On a development server, its URL may have other code now.
        if !id.is_empty() && (!known.is_empty() || dev_server::has_rebuilt(self.page)) {
            return known;
        }
        let mut scripts: Vec<Arc<Script>> = Vec::new();
        for (debugger, script) in namesakes().take(MAX_SCRIPTS_PER_URL) {
            if scripts.iter().all(|other| other.start() != start_of(script)) {
                scripts.push(self.load(debugger, script).await);
            }
        }
        match (scripts.is_empty(), known.is_empty()) {
            (false, _) => scripts,
            (true, false) => known,
            (true, true) => self.fetch_again(url).await.into_iter().collect(),
        }
    }

    /// Needs the debugger on.
    pub(crate) async fn load(self, debugger: &Debugger, script: &ScriptParsed) -> Arc<Script> {
        let key = (format!("{} {:?}", script.hash, start_of(script)), script.url.clone());
        let load = async || {
            let text = debugger.text_of(script);
            let map = self.source_map(debugger.session(), &script.url, &script.source_map_url).await;
            Arc::new(Script::new(start_of(script), &text.await.unwrap_or_default(), map))
        };
        self.cell(key).get_or_init(load).await.clone()
    }

    pub(crate) fn cell(self, key: (String, String)) -> Arc<OnceCell<Arc<Script>>> {
        self.with_cache(|cache| cache.loaded.entry(key).or_default().clone())
    }

    /// Fetching anything but a script again is not safe.
    async fn fetch_again(self, url: &str) -> Option<Arc<Script>> {
        logs::requests(self.page, true).entries.iter().find(|it| it.kind == "script" && it.url() == url)?;
        let session = self.page.session().ok()?;
        let bytes = self.fetch_source(&session, &Url::parse(url).ok()?).await.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let map = self.source_map(&session, url, map_reference(&text).unwrap_or_default()).await;
        Some(Arc::new(Script::new(Position::START, &text, map)))
    }

    /// Reads the maps that evaluated modules have within them, without waiting for anything.
    pub fn inline_maps(self) -> InlineMaps {
        let (are_wanted, is_local) = (self.page.chrome().settings().source_maps, paths::is_served_locally(self.page));
        Arc::new(move |url, address| {
            let (bytes, _) = data_url::DataUrl::process(address).ok().filter(|_| are_wanted)?.decode_to_vec().ok()?;
            SourceMap::parse(&bytes, Url::parse(url).ok().as_ref(), paths::within_project(is_local)).map(Arc::new)
        })
    }

    /// The map that the script or style sheet at `url` refers to. `None` under `--no-source-maps`.
    pub async fn source_map(self, session: &Session, url: &str, reference: &str) -> Option<Arc<SourceMap>> {
        if reference.is_empty() || !self.page.chrome().settings().source_maps {
            return None;
        }
        let base = Url::parse(url).or_else(|_| Url::parse(&self.page.url().reveal())).ok();
        let address = Url::options().base_url(base.as_ref()).parse(reference).ok()?;
        let bytes = self.fetch_source(session, &address).await?;
        let (base, is_local) =
            (if address.scheme() == "data" { base } else { Some(address) }, paths::is_served_locally(self.page));
        tokio::task::spawn_blocking(move || {
            SourceMap::parse(&bytes, base.as_ref(), paths::within_project(is_local)).map(Arc::new)
        })
        .await
        .ok()?
    }
}

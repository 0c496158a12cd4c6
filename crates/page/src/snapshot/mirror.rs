//! Keeps the mirror of one document up to date.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::page::GetResourceContent;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_outline::{Document, NodeId, Update};

use crate::state::Live;
use crate::{Error, Frame, Page, Result, world};

/// Work on more elements than this leaves the runtime's threads to other pages.
const MAX_INLINE_ELEMENTS: usize = 2000;
const BYTES_PER_ELEMENT: usize = 100;

pub(super) async fn off_thread<T: Send + 'static>(
    elements: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if elements <= MAX_INLINE_ELEMENTS {
        return Ok(work());
    }
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Unreadable)
}

pub(super) fn live_of(page: &Page, frame: &Frame) -> Arc<Live> {
    let document = || Mutex::new(Document::new(frame.document));
    let new = || Arc::new(Live { document: document(), surveyor: Default::default(), owner: Default::default() });
    page.mirrors.lock().entry(frame.document).or_insert_with(new).clone()
}

/// The mirrors of documents that are gone would only hold memory.
pub(crate) fn forget_dead_mirrors(page: &Page) {
    let frames = page.frames();
    page.mirrors.lock().retain(|document, _| frames.iter().any(|it| it.document == *document));
}

/// Has the page's scripts let go of its nodes, which a search for leaks would find.
pub fn release_nodes(page: &Page) {
    page.frames().iter().for_each(|frame| world::tell(page, frame, js::forget_mirror()));
}

/// Reads from a mirror as it stands.
pub(crate) fn with_mirror<T>(page: &Page, frame: &Frame, read: impl FnOnce(&tabscope_outline::Mirror) -> T) -> T {
    read(live_of(page, frame).document.lock().mirror())
}

/// Applies what has changed. Gives the roots of what is new, or `None` if all is.
pub(super) async fn update(page: &Page, frame: &Frame, live: &Arc<Live>) -> Result<Option<Vec<NodeId>>> {
    let version = live.document.lock().mirror().version();
    let answer: String = world::call(page, frame, js::read_changes(version)).await?;
    let live = live.clone();
    let (arrivals, sheets) = off_thread(answer.len() / BYTES_PER_ELEMENT, move || {
        let mut update: Update = serde_json::from_str(&answer).map_err(script::unexpected)?;
        let arrivals = (!update.is_whole).then(|| std::mem::take(&mut update.arrivals));
        let sheets = std::mem::take(&mut update.wanted_sheets);
        live.document.lock().mirror_mut().apply(update);
        Ok::<_, Error>((arrivals, sheets))
    })
    .await??;
    supply_sheets(page, frame, sheets);
    Ok(arrivals)
}

/// Gives the page's script the style sheets of other origins, from the browser's cache. Until they come, it reads
/// the look of every element each time.
pub(super) fn supply_sheets(page: &Page, frame: &Frame, urls: Vec<String>) {
    let Some(world) = world::entered(page, frame) else { return };
    for url in urls {
        let content = frame.session.call(GetResourceContent { frame_id: frame.id.clone(), url: url.clone() });
        let world = world.clone();
        tokio::spawn(async move {
            let text = content.await.ok().filter(|it| !it.base64_encoded).map(|it| it.content);
            drop(world.call(js::supply_sheet(&url, text.as_deref())));
        });
    }
}

//! Keeps a mirror of each document that has been looked at, and joins what is read from them across frames.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use rustc_hash::FxHashMap as HashMap;
use serde_json::json;
use tabscope_outline::{Document, Frames, Line, NodeId, Update};
use tokio::time::timeout;

use super::Snapshots;
use super::survey::Surveyor;
use crate::cdp::page::GetResourceContent;
use crate::page::Frame;
use crate::{Error, Result};

/// How long child frames get beyond the main one. A stuck advertisement must not hide the page.
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
/// Work on more elements than this leaves the runtime's threads to other pages.
const MAX_INLINE_ELEMENTS: usize = 2000;
const BYTES_PER_ELEMENT: usize = 100;

/// How far to search for listeners and closed shadow roots, which nothing announces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Care {
    /// In what is new. For an action that has already looked, and goes on to its next element.
    Again,
    /// In what is new, and all over a small document.
    Quick,
    Thorough,
}

#[derive(Default)]
struct Mirrors(Mutex<HashMap<u64, Arc<Live>>>);

pub(super) struct Live {
    pub document: Mutex<Document>,
    /// Held while the page is asked, so that updates are applied in their order.
    pub surveyor: tokio::sync::Mutex<Surveyor>,
    /// The `<iframe>` that shows it.
    owner: tokio::sync::OnceCell<NodeId>,
}

/// Why a frame has no content to give.
pub(crate) type Unavailable = &'static str;

pub(super) async fn off_thread<T: Send + 'static>(
    elements: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if elements <= MAX_INLINE_ELEMENTS {
        return Ok(work());
    }
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::other("The page could not be read."))
}

/// A child frame's `<iframe>` and its mirror. `None` for a frame that is going away.
type Child = Option<(NodeId, Result<Arc<Live>, Unavailable>)>;

/// Reads the mirrors from the innermost frame out. `children` has parents before their children.
fn join<T>(
    (main_id, top): (&str, &Live),
    children: impl DoubleEndedIterator<Item = (Frame, Child)>,
    read: impl Fn(&mut Document, Frames<T>) -> T,
    unavailable: fn(u64, Unavailable) -> T,
) -> T {
    let mut made: HashMap<String, Frames<T>> = HashMap::default();
    for (frame, child) in children.rev() {
        let Some((parent, (owner, live))) = frame.parent.zip(child) else { continue };
        let inner = made.remove(&frame.id).unwrap_or_default();
        let own = live.map_or_else(|why| unavailable(frame.document, why), |it| read(&mut it.document.lock(), inner));
        made.entry(parent).or_default().insert(owner, own);
    }
    read(&mut top.document.lock(), made.remove(main_id).unwrap_or_default())
}

impl Snapshots<'_> {
    pub(super) fn live(self, frame: &Frame) -> Arc<Live> {
        let document = || Mutex::new(Document::new(frame.document));
        let new = || Arc::new(Live { document: document(), surveyor: Default::default(), owner: Default::default() });
        self.page.slot::<Mirrors>().0.lock().entry(frame.document).or_insert_with(new).clone()
    }

    /// Those of documents that are gone would only hold memory.
    pub(crate) fn forget_dead_mirrors(self) {
        let frames = self.page.frames();
        self.page.slot::<Mirrors>().0.lock().retain(|document, _| frames.iter().any(|it| it.document == *document));
    }

    /// Has the page's scripts let go of its nodes, which a search for leaks would find.
    pub(crate) fn release_nodes(self) {
        self.page.frames().iter().for_each(|frame| self.page.tell(frame, "forgetMirror", &[]));
    }

    /// Reads from a mirror as it stands.
    pub(crate) fn with_mirror<T>(self, frame: &Frame, read: impl FnOnce(&tabscope_outline::Mirror) -> T) -> T {
        read(self.live(frame).document.lock().mirror())
    }

    /// Brings every mirror up to date, and gives what `read` makes of the main one and the number of its document.
    /// `read` is called for child frames first, and gets what it made of them.
    pub(crate) async fn read<T: Send + 'static>(
        self,
        care: Care,
        read: impl Fn(&mut Document, Frames<T>) -> T + Clone + Send + 'static,
        unavailable: fn(u64, Unavailable) -> T,
    ) -> Result<(T, u64)> {
        loop {
            let main = self.page.main_frame()?;
            let result = self.read_once(&main, care, read.clone(), unavailable).await;
            // Nodes of one document under the name of another would make uids point at the wrong elements.
            if self.page.state.lock().frames.main_document() == main.document {
                return Ok((result?, main.document));
            }
        }
    }

    async fn read_once<T: Send + 'static>(
        self,
        main: &Frame,
        care: Care,
        read: impl Fn(&mut Document, Frames<T>) -> T + Send + 'static,
        unavailable: fn(u64, Unavailable) -> T,
    ) -> Result<T> {
        let top = self.refresh(main, care).await?;
        self.forget_dead_mirrors();
        let frames: Vec<_> = self.page.frames().into_iter().filter(|frame| frame.parent.is_some()).collect();
        let children = join_all(frames.iter().map(|frame| self.refresh_child(frame, care))).await;
        let lives = children.iter().flatten().flat_map(|(_, live)| live).chain([&top]);
        let size = lives.map(|live| live.document.lock().mirror().size()).sum();
        let main_id = main.id.clone();
        off_thread(size, move || join((&main_id, &top), frames.into_iter().zip(children), read, unavailable)).await
    }

    /// Applies an update that a frame's script has sent by itself, and gives the outline without asking the page.
    pub(crate) fn outline_after(self, frame: &Frame, update: &str) -> Option<Arc<Line>> {
        let (live, main) = (self.live(frame), self.page.main_frame().ok()?);
        let mut update: Update = serde_json::from_str(update).ok()?;
        self.supply_sheets(frame, std::mem::take(&mut update.wanted_sheets));
        // One that has overtaken an answer is dropped. The next look then reads the document anew.
        live.document.lock().mirror_mut().apply_if_next(update);
        let children = self.page.readable_frames().into_iter().skip(1).map(|frame| {
            let live = self.live(&frame);
            (frame, live.owner.get().copied().map(|owner| (owner, Ok(live))))
        });
        Some(join((&main.id, &self.live(&main)), children, Document::outline, Line::unavailable))
    }

    async fn refresh_child(self, frame: &Frame, care: Care) -> Child {
        let (live, time_limit) = (self.live(frame), self.page.stretch(FRAME_TIMEOUT));
        let owner = live.owner.get_or_try_init(|| async {
            let (parent, node) = self.page.frame_owner(frame).await?;
            self.id_of(&parent, node).await
        });
        let content = async {
            self.page
                .browser()
                .settings
                .policy
                .check_shown(&frame.url)
                .or(Err("ruled out by the server's URL guards"))?;
            let live = timeout(time_limit, self.refresh(frame, care)).await.ok().and_then(Result::ok);
            let is_current = self.page.state.lock().frames.showing(frame.document).is_some();
            live.filter(|_| is_current).ok_or("still loading or not responding")
        };
        let (owner, content) = tokio::join!(timeout(time_limit, owner), content);
        Some((*owner.ok()?.ok()?, content))
    }

    async fn refresh(self, frame: &Frame, care: Care) -> Result<Arc<Live>> {
        let live = self.live(frame);
        self.survey(frame, &live, &mut *live.surveyor.lock().await, care).await?;
        Ok(live)
    }

    /// Applies what has changed. Gives the roots of what is new, or `None` if all is.
    pub(super) async fn update(self, frame: &Frame, live: &Arc<Live>) -> Result<Option<Vec<NodeId>>> {
        let version = live.document.lock().mirror().version();
        let answer: String = self.page.call_in(frame, "readChanges", json!([version])).await?;
        let live = live.clone();
        let (arrivals, sheets) = off_thread(answer.len() / BYTES_PER_ELEMENT, move || {
            let mut update: Update = serde_json::from_str(&answer).map_err(crate::script::unexpected)?;
            let arrivals = (!update.is_whole).then(|| std::mem::take(&mut update.arrivals));
            let sheets = std::mem::take(&mut update.wanted_sheets);
            live.document.lock().mirror_mut().apply(update);
            Ok::<_, Error>((arrivals, sheets))
        })
        .await??;
        self.supply_sheets(frame, sheets);
        Ok(arrivals)
    }

    /// Gives the page's script the style sheets of other origins, from the browser's cache. Until they come, it reads
    /// the look of every element each time.
    fn supply_sheets(self, frame: &Frame, urls: Vec<String>) {
        let Some(world) = self.page.entered_world(frame) else { return };
        for url in urls {
            let content = frame.session.call(GetResourceContent { frame_id: frame.id.clone(), url: url.clone() });
            let world = world.clone();
            tokio::spawn(async move {
                let text = content.await.ok().filter(|it| !it.base64_encoded).map(|it| it.content);
                drop(world.call("supplySheet", &[url.into(), text.into()]));
            });
        }
    }
}

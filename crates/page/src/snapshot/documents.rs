//! Reads the mirrors of all frames, and joins what is read across them.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use rustc_hash::FxHashMap as HashMap;
use tabscope_outline::{Document, Frames, Line, NodeId, Update};
use tokio::time::timeout;

use super::mirror::{forget_dead_mirrors, live_of, off_thread, supply_sheets};
use super::survey::{Depth, id_of, survey};
use crate::state::Live;
use crate::{Frame, Page, Result, frames};

/// How long child frames get beyond the main one. A stuck advertisement must not hide the page.
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

/// Why a frame has no content to give.
pub(crate) type Unavailable = &'static str;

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

/// Brings every mirror up to date, and gives what `read` makes of the main one and the number of its document.
/// `read` is called for child frames first, and gets what it made of them.
pub(crate) async fn read<T: Send + 'static>(
    page: &Page,
    depth: Depth,
    read: impl Fn(&mut Document, Frames<T>) -> T + Clone + Send + 'static,
    unavailable: fn(u64, Unavailable) -> T,
) -> Result<(T, u64)> {
    loop {
        let main = page.main_frame()?;
        let result = read_once(page, &main, depth, read.clone(), unavailable).await;
        // Nodes of one document under the name of another would make uids point at the wrong elements.
        if page.state.lock().frames.main_document() == main.document {
            return Ok((result?, main.document));
        }
    }
}

async fn read_once<T: Send + 'static>(
    page: &Page,
    main: &Frame,
    depth: Depth,
    read: impl Fn(&mut Document, Frames<T>) -> T + Send + 'static,
    unavailable: fn(u64, Unavailable) -> T,
) -> Result<T> {
    let top = refresh(page, main, depth).await?;
    forget_dead_mirrors(page);
    let frames: Vec<_> = page.frames().into_iter().filter(|frame| frame.parent.is_some()).collect();
    let children = join_all(frames.iter().map(|frame| refresh_child(page, frame, depth))).await;
    let lives = children.iter().flatten().flat_map(|(_, live)| live).chain([&top]);
    let size = lives.map(|live| live.document.lock().mirror().size()).sum();
    let main_id = main.id.clone();
    off_thread(size, move || join((&main_id, &top), frames.into_iter().zip(children), read, unavailable)).await
}

/// Applies an update that a frame's script has sent by itself, and gives the outline without asking the page.
pub fn outline_after(page: &Page, frame: &Frame, update: &str) -> Option<Arc<Line>> {
    let (live, main) = (live_of(page, frame), page.main_frame().ok()?);
    let mut update: Update = serde_json::from_str(update).ok()?;
    supply_sheets(page, frame, std::mem::take(&mut update.wanted_sheets));
    // One that has overtaken an answer is dropped. The next look then reads the document anew.
    live.document.lock().mirror_mut().apply_if_next(update);
    let children = frames::readable(page).into_iter().skip(1).map(|frame| {
        let live = live_of(page, &frame);
        (frame, live.owner.get().copied().map(|owner| (owner, Ok(live))))
    });
    Some(join((&main.id, &live_of(page, &main)), children, Document::outline, Line::unavailable))
}

async fn refresh_child(page: &Page, frame: &Frame, depth: Depth) -> Child {
    let (live, time_limit) = (live_of(page, frame), page.stretch(FRAME_TIMEOUT));
    let owner = live.owner.get_or_try_init(|| async {
        let (parent, node) = frames::owner_of(page, frame).await?;
        id_of(page, &parent, node).await
    });
    let content = async {
        page.chrome().policy().check_shown(&frame.url).or(Err("ruled out by the server's URL guards"))?;
        let refreshed = timeout(time_limit, refresh(page, frame, depth)).await;
        match refreshed {
            Ok(Ok(live)) if frames::is_current(page, frame.document) => Ok(live),
            _ => Err("still loading or not responding"),
        }
    };
    let (owner, content) = tokio::join!(timeout(time_limit, owner), content);
    Some((*owner.ok()?.ok()?, content))
}

async fn refresh(page: &Page, frame: &Frame, depth: Depth) -> Result<Arc<Live>> {
    let live = live_of(page, frame);
    survey(page, frame, &live, &mut *live.surveyor.lock().await, depth).await?;
    Ok(live)
}

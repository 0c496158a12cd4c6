//! Takes outlines of the page, and remembers those that the caller has been told.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_model::Untrusted;
use tabscope_outline::{Document, Line, differences};

use super::documents::read;
use super::mirror::forget_dead_mirrors;
use super::survey::Depth;
use super::uids::{number, sighting};
use crate::snapshot::{Difference, Node};
use crate::state::{Baselines, Progress};
use crate::{Page, Result};

/// Nodes in reading order; a node's descendants follow it, with a greater depth.
pub struct Snapshot {
    pub nodes: Vec<Node>,
}

#[derive(Clone)]
pub struct Change {
    pub node: Node,
    pub difference: Difference,
}

/// Takes a snapshot for the caller.
pub async fn take(page: &Page, verbose: bool) -> Result<Snapshot> {
    let (root, _) = ask(page, verbose).await?;
    Ok(flatten(page, &root))
}

/// As [`take`], with the changes since the one before, if that is of the same document and kind.
pub async fn take_with_changes(page: &Page, verbose: bool) -> Result<(Snapshot, Option<(Snapshot, Vec<Change>)>)> {
    let (root, earlier) = ask(page, verbose).await?;
    let snapshot = flatten(page, &root);
    Ok((snapshot, earlier.map(|earlier| (flatten(page, &earlier), compare(page, &earlier, &root)))))
}

async fn ask(page: &Page, verbose: bool) -> Result<(Arc<Line>, Option<Arc<Line>>)> {
    let outline = look(page, Depth::Thorough).await?;
    let of_document = |document: &mut Document, frames| document.verbose_outline(frames);
    let root =
        if verbose { read(page, Depth::Quick, of_document, Line::unavailable).await?.0 } else { outline.clone() };
    // A wait runs beside an action, and must not take the changes that the action is to tell.
    let (baselines, is_acting) = (&page.baselines, progress_of(page).is_some());
    let mut baselines = baselines.lock();
    if !is_acting {
        baselines.told = Some(outline);
    }
    let earlier = baselines.asked.replace((root.clone(), verbose));
    let earlier = earlier.filter(|(earlier, was_verbose)| (earlier.key, *was_verbose) == (root.key, verbose));
    Ok((root, earlier.map(|(earlier, _)| earlier)))
}

/// The page as it is, without making that the baseline of anything.
pub async fn outline(page: &Page) -> Result<Arc<Line>> {
    look(page, Depth::Quick).await
}

/// What the page shows, or the element `uid` does, as lines of Markdown.
pub async fn markdown(page: &Page, uid: Option<&str>) -> Result<Vec<Untrusted>> {
    let top = uid.map(|uid| sighting(page, uid)).transpose()?.map(|(seen, _)| (seen.key.document, seen.element));
    let part = Arc::new(Mutex::new(None));
    let found = part.clone();
    let of_document = move |document: &mut Document, frames| {
        let element = top.filter(|(number, _)| *number == document.number()).map(|(_, element)| element);
        let lines = document.mirror().markdown(element, frames);
        if element.is_some() {
            *found.lock() = Some(lines.clone());
        }
        lines
    };
    let (all, _) =
        read(page, Depth::Thorough, of_document, |_, why| vec![format!("(A frame is {why}.)").into()]).await?;
    Ok(if top.is_some() { part.lock().take().unwrap_or_default() } else { all })
}

/// What has changed since the caller was last told, if the caller has been told of this document. `seen` is an
/// outline that has just been taken.
pub async fn changes(page: &Page, seen: Option<Arc<Line>>) -> Option<Vec<Change>> {
    let document = page.state.lock().frames.main_document();
    page.baselines.lock().told.as_ref().filter(|told| told.key.document == document)?;
    let changes = match seen.filter(|seen| seen.key.document == document) {
        Some(outline) => mark_told(page, &outline)?,
        None => catch_up(page, Depth::Quick).await?,
    };
    match changes {
        // "Nothing changed" is said only once the whole page has been searched.
        none if none.is_empty() => catch_up(page, Depth::Thorough).await,
        changes => Some(changes),
    }
}

/// How `outline` differs from what the caller was last told. An open action will tell that too.
pub fn changes_in(page: &Page, outline: &Arc<Line>) -> Vec<Change> {
    let (baselines, is_acting) = (&page.baselines, progress_of(page).is_some());
    let earlier =
        if is_acting { baselines.lock().told.clone() } else { baselines.lock().told.replace(outline.clone()) };
    earlier.filter(|it| it.key == outline.key).map(|it| compare(page, &it, outline)).unwrap_or_default()
}

/// As [`changes`], but a document that is new becomes the baseline.
pub(crate) async fn catch_up(page: &Page, depth: Depth) -> Option<Vec<Change>> {
    mark_told(page, &look(page, depth).await.ok()?)
}

fn mark_told(page: &Page, now: &Arc<Line>) -> Option<Vec<Change>> {
    let earlier = page.baselines.lock().told.replace(now.clone())?;
    (earlier.key == now.key).then(|| compare(page, &earlier, now))
}

/// The outlines of a document that is gone would only hold memory.
pub(crate) fn forget(page: &Page) {
    *page.baselines.lock() = Baselines::default();
    forget_dead_mirrors(page);
}

/// An outline for our own use. It becomes the baseline of changes only where there is none.
pub async fn look(page: &Page, depth: Depth) -> Result<Arc<Line>> {
    let progress = progress_of(page);
    let (root, _) = read(page, depth, Document::outline, Line::unavailable).await?;
    let baselines = &page.baselines;
    let mut baselines = baselines.lock();
    baselines.latest = progress.map(|progress| (root.clone(), progress));
    baselines.told.take_if(|told| told.key.document != root.key.document);
    baselines.told.get_or_insert(root.clone());
    Ok(root)
}

/// As a quick [`look`], but the one that the open action has just taken serves again, once.
pub(crate) async fn glance(page: &Page) -> Result<Arc<Line>> {
    let (latest, now) = (page.baselines.lock().latest.take(), progress_of(page));
    match latest {
        Some((root, then)) if Some(then) == now => Ok(root),
        Some((_, (action, _))) if now.is_some_and(|(open, _)| open == action) => look(page, Depth::Again).await,
        _ => look(page, Depth::Quick).await,
    }
}

/// The outline that the open action has taken since its last input, or else the one that the caller was last told.
pub(crate) fn last_outline(page: &Page) -> Option<Arc<Line>> {
    fresh_outline(page).or_else(|| page.baselines.lock().told.clone())
}

pub(crate) fn fresh_outline(page: &Page) -> Option<Arc<Line>> {
    let (latest, progress) = page.baselines.lock().latest.clone()?;
    (Some(progress) == progress_of(page)).then_some(latest)
}

fn progress_of(page: &Page) -> Option<Progress> {
    let state = page.state.lock();
    Some((state.record.open_action()?, state.activity.inputs))
}

pub fn flatten(page: &Page, root: &Arc<Line>) -> Snapshot {
    Snapshot { nodes: number(page, [(root, 0)].into_iter().chain(root.descendants()), true) }
}

pub fn compare(page: &Page, earlier: &Arc<Line>, now: &Arc<Line>) -> Vec<Change> {
    let all = differences(earlier, now);
    let nodes = number(page, all.iter().map(|(line, _)| (line, 0)), false);
    nodes.into_iter().zip(all).map(|(node, (_, difference))| Change { node, difference }).collect()
}

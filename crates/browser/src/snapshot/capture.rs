//! Takes outlines of the page, and remembers those that the caller has been told.

use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_model::{ActionId, Untrusted};
use tabscope_outline::{Document, Line, differences};

use super::{Care, Change, Node, Snapshot};
use crate::{Page, Result};

#[derive(Default)]
struct Baselines {
    /// The last snapshot that the caller asked for, and whether it was verbose.
    asked: Option<(Arc<Line>, bool)>,
    /// The last state that the caller was told of, by a snapshot or as changes.
    told: Option<Arc<Line>>,
    /// The last outline, and how far the page's action had come when it was taken.
    latest: Option<(Arc<Line>, Progress)>,
}

/// The open action, and the count of inputs.
type Progress = (ActionId, u64);

/// A page as a tree of nodes with uids.
#[derive(Clone, Copy)]
pub struct Snapshots<'a> {
    pub(crate) page: &'a Page,
}

impl Page {
    pub fn snapshots(&self) -> Snapshots<'_> {
        Snapshots { page: self }
    }
}

impl Snapshots<'_> {
    fn baselines(self) -> Arc<Mutex<Baselines>> {
        self.page.slot()
    }

    /// Takes a snapshot for the caller.
    pub async fn take(self, verbose: bool) -> Result<Snapshot> {
        let (root, _) = self.ask(verbose).await?;
        Ok(self.flatten(&root))
    }

    /// As [`Self::take`], with the changes since the one before, if that is of the same document and kind.
    pub async fn take_with_changes(self, verbose: bool) -> Result<(Snapshot, Option<(Snapshot, Vec<Change>)>)> {
        let (root, earlier) = self.ask(verbose).await?;
        let snapshot = self.flatten(&root);
        Ok((snapshot, earlier.map(|earlier| (self.flatten(&earlier), self.compare(&earlier, &root)))))
    }

    async fn ask(self, verbose: bool) -> Result<(Arc<Line>, Option<Arc<Line>>)> {
        let outline = self.look(Care::Thorough).await?;
        let read = |document: &mut Document, frames| document.verbose_outline(frames);
        let root = if verbose { self.read(Care::Quick, read, Line::unavailable).await?.0 } else { outline.clone() };
        // A wait runs beside an action, and must not take the changes that the action is to tell.
        let (baselines, is_acting) = (self.baselines(), self.progress().is_some());
        let mut baselines = baselines.lock();
        if !is_acting {
            baselines.told = Some(outline);
        }
        let earlier = baselines.asked.replace((root.clone(), verbose));
        let earlier = earlier.filter(|(earlier, was_verbose)| (earlier.key, *was_verbose) == (root.key, verbose));
        Ok((root, earlier.map(|(earlier, _)| earlier)))
    }

    /// The page as it is, without making that the baseline of anything.
    pub async fn outline(self) -> Result<Arc<Line>> {
        self.look(Care::Quick).await
    }

    /// What the page shows, or the element `uid` does, as lines of Markdown.
    pub async fn markdown(self, uid: Option<&str>) -> Result<Vec<Untrusted>> {
        let top =
            uid.map(|uid| self.page.sighting(uid)).transpose()?.map(|(seen, _)| (seen.key.document, seen.element));
        let part = Arc::new(Mutex::new(None));
        let found = part.clone();
        let read = move |document: &mut Document, frames| {
            let element = top.filter(|(number, _)| *number == document.number()).map(|(_, element)| element);
            let lines = document.mirror().markdown(element, frames);
            element.inspect(|_| *found.lock() = Some(lines.clone()));
            lines
        };
        let (all, _) = self.read(Care::Thorough, read, |_, why| vec![format!("(A frame is {why}.)").into()]).await?;
        Ok(if top.is_some() { part.lock().take().unwrap_or_default() } else { all })
    }

    /// What has changed since the caller was last told, if the caller has been told of this document. `seen` is an
    /// outline that has just been taken.
    pub async fn changes(self, seen: Option<Arc<Line>>) -> Option<Vec<Change>> {
        let document = self.page.state.lock().frames.main_document();
        self.baselines().lock().told.as_ref().filter(|told| told.key.document == document)?;
        let changes = match seen.filter(|seen| seen.key.document == document) {
            Some(outline) => self.tell(&outline)?,
            None => self.catch_up(Care::Quick).await?,
        };
        match changes {
            // "Nothing changed" is said only once the whole page has been searched.
            none if none.is_empty() => self.catch_up(Care::Thorough).await,
            changes => Some(changes),
        }
    }

    /// How `outline` differs from what the caller was last told. An open action will tell that too.
    pub fn changes_in(self, outline: &Arc<Line>) -> Vec<Change> {
        let (baselines, is_acting) = (self.baselines(), self.progress().is_some());
        let earlier =
            if is_acting { baselines.lock().told.clone() } else { baselines.lock().told.replace(outline.clone()) };
        earlier.filter(|it| it.key == outline.key).map(|it| self.compare(&it, outline)).unwrap_or_default()
    }

    /// As [`Self::changes`], but a document that is new becomes the baseline.
    pub(crate) async fn catch_up(self, care: Care) -> Option<Vec<Change>> {
        self.tell(&self.look(care).await.ok()?)
    }

    fn tell(self, now: &Arc<Line>) -> Option<Vec<Change>> {
        let earlier = self.baselines().lock().told.replace(now.clone())?;
        (earlier.key == now.key).then(|| self.compare(&earlier, now))
    }

    /// Those of a document that is gone would only hold memory.
    pub(crate) fn forget(self) {
        *self.baselines().lock() = Baselines::default();
        self.forget_dead_mirrors();
    }

    /// An outline for our own use. It becomes the baseline of changes only where there is none.
    pub(crate) async fn look(self, care: Care) -> Result<Arc<Line>> {
        let progress = self.progress();
        let (root, _) = self.read(care, Document::outline, Line::unavailable).await?;
        let baselines = self.baselines();
        let mut baselines = baselines.lock();
        baselines.latest = progress.map(|progress| (root.clone(), progress));
        baselines.told.take_if(|told| told.key.document != root.key.document);
        baselines.told.get_or_insert(root.clone());
        Ok(root)
    }

    /// As a quick [`Self::look`], but the one that the open action has just taken serves again, once.
    pub(super) async fn glance(self) -> Result<Arc<Line>> {
        let (latest, now) = (self.baselines().lock().latest.take(), self.progress());
        match latest {
            Some((root, then)) if Some(then) == now => Ok(root),
            Some((_, (action, _))) if now.is_some_and(|(open, _)| open == action) => self.look(Care::Again).await,
            _ => self.look(Care::Quick).await,
        }
    }

    /// The outline that the open action has taken since its last input, or else the one that the caller was last told.
    pub(crate) fn last_outline(self) -> Option<Arc<Line>> {
        self.fresh_outline().or_else(|| self.baselines().lock().told.clone())
    }

    pub(crate) fn fresh_outline(self) -> Option<Arc<Line>> {
        let (latest, progress) = self.baselines().lock().latest.clone()?;
        (Some(progress) == self.progress()).then_some(latest)
    }

    fn progress(self) -> Option<Progress> {
        let state = self.page.state.lock();
        Some((state.record.open_action()?, state.activity.inputs))
    }

    pub fn flatten(self, root: &Arc<Line>) -> Snapshot {
        Snapshot { nodes: self.number([(root, 0)].into_iter().chain(root.descendants()), true) }
    }

    pub fn compare(self, earlier: &Arc<Line>, now: &Arc<Line>) -> Vec<Change> {
        let all = differences(earlier, now);
        let nodes = self.number(all.iter().map(|(line, _)| (line, 0)), false);
        nodes.into_iter().zip(all).map(|(node, (_, difference))| Change { node, difference }).collect()
    }

    /// Gives each line its uid. `is_whole` if no other line is on the page.
    pub(super) fn number<'a>(
        self,
        lines: impl IntoIterator<Item = (&'a Arc<Line>, usize)>,
        is_whole: bool,
    ) -> Vec<Node> {
        let (numbers, state) = (self.page.snapshot_numbers(), &mut *self.page.state.lock());
        state.uids.assign(lines, &numbers, state.frames.main_document(), is_whole)
    }
}

//! Takes a snapshot of every frame at once, and joins them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::future::{OptionFuture, join_all};
use rustc_hash::FxHashMap as HashMap;
use tokio::time::{Instant, timeout_at};

use super::compact::{self, Draft};
use super::{Change, Node, Snapshot, dom, secrets};
use crate::cdp::accessibility::GetFullAxTree;
use crate::{Page, Result};

/// How long child frames get beyond the main one. A stuck advertisement must not hide the page.
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
/// Up to this many accessibility nodes, a snapshot is cheap enough to take after every action.
const CHEAP: usize = 6000;

/// What changes are measured against.
#[derive(Default)]
struct Baselines {
    /// The last snapshot that the caller asked for.
    asked: parking_lot::Mutex<Option<Arc<Snapshot>>>,
    /// The last state that the caller was told of, by a snapshot or as changes.
    told: parking_lot::Mutex<Option<Arc<Snapshot>>>,
    /// The DOM has been seen to change since `told`.
    is_outdated: AtomicBool,
}

impl Baselines {
    fn tell(&self, snapshot: &Arc<Snapshot>) {
        *self.told.lock() = Some(snapshot.clone());
        self.is_outdated.store(false, Ordering::Relaxed);
    }
}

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
    /// Takes a snapshot for the caller. Also gives the one before it, if that is of the same document and kind.
    pub async fn take(self, verbose: bool) -> Result<(Arc<Snapshot>, Option<Arc<Snapshot>>)> {
        let snapshot = Arc::new(self.capture(verbose).await?);
        let baselines = self.page.slot::<Baselines>();
        baselines.tell(&snapshot);
        let earlier = baselines.asked.lock().replace(snapshot.clone());
        let earlier = earlier.filter(|it| (it.document, it.verbose) == (snapshot.document, verbose));
        Ok((snapshot, earlier))
    }

    /// What has changed since the caller was last told, if that is known and cheap to find out.
    pub async fn changes(self) -> Option<Vec<Change>> {
        let baselines = self.page.slot::<Baselines>();
        let document = self.page.state.lock().frames.main_document();
        let earlier = baselines.told.lock().clone().filter(|it| it.document == document && it.cost <= CHEAP)?;
        let now = Arc::new(self.capture(earlier.verbose).await.ok().filter(|now| now.document == document)?);
        baselines.tell(&now);
        Some(now.changes_since(&earlier))
    }

    /// Notes whether the DOM was seen to change. Gives whether there are changes that the caller has not been told.
    pub(crate) fn note_change(self, has_changed: bool) -> bool {
        self.page.slot::<Baselines>().is_outdated.fetch_or(has_changed, Ordering::Relaxed) || has_changed
    }

    /// Those of a document that is gone would only hold memory.
    pub(crate) fn forget(self) {
        let baselines = self.page.slot::<Baselines>();
        baselines.asked.lock().take();
        baselines.told.lock().take();
    }

    /// A snapshot for our own use. It becomes the baseline of changes only where there is none.
    pub(super) async fn look(self) -> Result<Arc<Snapshot>> {
        let snapshot = Arc::new(self.capture(false).await?);
        let baselines = self.page.slot::<Baselines>();
        let mut told = baselines.told.lock();
        told.take_if(|told| told.document != snapshot.document);
        told.get_or_insert(snapshot.clone());
        Ok(snapshot)
    }

    async fn capture(self, verbose: bool) -> Result<Snapshot> {
        loop {
            let document = self.page.state.lock().frames.main_document();
            let snapshot = self.capture_once(verbose).await;
            // Nodes of one document under the name of another would make uids point at the wrong elements.
            if self.page.state.lock().frames.main_document() == document {
                return snapshot;
            }
        }
    }

    async fn capture_once(self, verbose: bool) -> Result<Snapshot> {
        let (main, frames, sessions) = (self.page.main_frame()?, self.page.frames(), self.page.frame_sessions());
        let tree_of = |frame: &crate::page::Frame| frame.session.call(GetFullAxTree { frame_id: frame.id.clone() });
        let main_tree = tree_of(&main);
        let doms: Vec<_> = sessions.iter().map(|it| it.call(dom::command())).collect();
        let trees: Vec<_> = frames.iter().skip(1).map(tree_of).collect();
        let main_tree = main_tree.await?;
        let mut doms = doms.into_iter();
        let main_dom = OptionFuture::from(doms.next()).await.transpose()?;

        let deadline = Instant::now() + self.page.stretch(FRAME_TIMEOUT);
        let (owners, trees, doms) = tokio::join!(
            join_all(frames.iter().skip(1).map(|frame| timeout_at(deadline, self.page.frame_owner(frame)))),
            join_all(trees.into_iter().map(|tree| timeout_at(deadline, tree))),
            join_all(doms.map(|dom| timeout_at(deadline, dom))),
        );
        let doms: Vec<_> = main_dom.into_iter().chain(doms.into_iter().flatten().flatten()).collect();
        let dom_of = |id: &str| doms.iter().find_map(|snapshot| dom::of_frame(snapshot, id)).unwrap_or_default();

        doms.iter().flat_map(dom::passwords).for_each(|password| self.page.note_password(password));
        let revealed = self.page.revealed_passwords().await;

        let mut cost = main_tree.nodes.len();
        // Children first, so that each frame finds its own ready to graft.
        let mut grafts: HashMap<String, HashMap<i64, Vec<Draft>>> = HashMap::default();
        for ((frame, tree), owner) in frames.iter().skip(1).zip(trees).zip(owners).rev() {
            let Ok(Ok((parent, owner))) = owner else { continue };
            let is_current = self.page.state.lock().frames.showing(frame.document).is_some();
            let is_allowed = self.page.browser().settings.policy.check_shown(&frame.url).is_ok();
            let drafts = match tree {
                Ok(Ok(tree)) if is_current && is_allowed => {
                    cost += tree.nodes.len();
                    compact::shape(
                        &tree,
                        dom_of(&frame.id),
                        grafts.remove(&frame.id).unwrap_or_default(),
                        frame.document,
                        verbose,
                    )
                }
                _ if !is_allowed => vec![Draft::unavailable(frame.document, "ruled out by the server's URL guards")],
                _ => vec![Draft::unavailable(frame.document, "still loading or not responding")],
            };
            grafts.entry(parent.id).or_default().insert(owner, drafts);
        }
        let drafts = compact::shape(
            &main_tree,
            dom_of(&main.id),
            grafts.remove(&main.id).unwrap_or_default(),
            main.document,
            verbose,
        );
        if cost > CHEAP {
            // The reply need not wait while these are freed.
            tokio::task::spawn_blocking(move || drop((main_tree, doms)));
        }
        let mut nodes = flatten(drafts);
        secrets::mark_fields(&mut nodes, &revealed);
        drop_needless_contexts(&mut nodes);
        let numbers = self.page.snapshot_numbers();
        self.page.state.lock().uids.assign(&mut nodes, &numbers, main.document);
        Ok(Snapshot { nodes, document: main.document, verbose, cost })
    }
}

fn flatten(drafts: Vec<Draft>) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut stack: Vec<_> = drafts.into_iter().rev().map(|draft| (draft, 0)).collect();
    while let Some((draft, depth)) = stack.pop() {
        nodes.push(Node { depth, ..draft.node });
        stack.extend(draft.children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    nodes
}

/// A control whose label is its alone is known by that.
fn drop_needless_contexts(nodes: &mut [Node]) {
    // The names are the page's, so their hash must be one that it cannot flood.
    let mut counts = std::collections::HashMap::<_, usize>::new();
    for node in nodes.iter().filter(|node| node.interactive) {
        *counts.entry((&node.role, &node.name)).or_default() += 1;
    }
    let is_needless = |node: &Node| {
        node.identity.context.as_ref().is_some_and(|it| it.is_guess)
            && counts.get(&(&node.role, &node.name)) == Some(&1)
    };
    for at in (0..nodes.len()).filter(|&at| is_needless(&nodes[at])).collect::<Vec<_>>() {
        nodes[at].identity.context = None;
    }
}

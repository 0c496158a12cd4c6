//! Gives lines their uids, and finds what a uid stands for.

use std::sync::Arc;

use tabscope_cdp::Session;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_outline::{Line, NodeId, Sighting};

use crate::snapshot::Node;
use crate::{Error, Frame, Page, Result, Staleness, world};

/// Gives each line its uid. `is_whole` if no other line is on the page.
pub(super) fn number<'a>(
    page: &Page,
    lines: impl IntoIterator<Item = (&'a Arc<Line>, usize)>,
    is_whole: bool,
) -> Vec<Node> {
    let numbers = page.adoption.get().map(|(_, numbers)| numbers.clone()).unwrap_or_default();
    let state = &mut *page.state.lock();
    state.uids.assign(lines, &numbers, state.frames.main_document(), is_whole)
}

/// Whether this page handed out `uid`, be it dead by now.
pub fn issued(page: &Page, uid: &str) -> bool {
    page.state.lock().uids.issued_in(uid).is_some()
}

/// Notes that the caller has been shown these nodes as they are now.
pub fn mark_seen<'a>(page: &Page, nodes: impl IntoIterator<Item = &'a Node>) {
    let uids = &mut page.state.lock().uids;
    for node in nodes {
        if let Some(seen) = uids.get_mut(&node.uid) {
            *seen = Sighting::from(&**node);
        }
    }
}

pub(crate) fn sighting(page: &Page, uid: &str) -> Result<(Sighting, Frame)> {
    let state = &mut *page.state.lock();
    let Some(seen) = state.uids.get_mut(uid).cloned() else {
        return Err(state.uids.why_unknown(uid, page.id(), state.frames.main_document()));
    };
    let frame = state.frames.showing(seen.key.document).cloned();
    Ok((seen, frame.ok_or_else(|| Error::Stale { uid: uid.into(), why: Staleness::Navigated })?))
}

/// The uid of a node that the protocol named, whether or not a snapshot lists it.
pub async fn uid_for_node(page: &Page, session: &Session, backend_node_id: i64) -> Result<String> {
    for frame in page.frames().into_iter().filter(|frame| frame.session == *session) {
        let kept = world::enter(page, &frame).await?.call_on_node(js::keep_node(), backend_node_id).await;
        if let Ok(Ok(node @ 1..)) = kept.map(script::parse::<NodeId>) {
            return Ok(uid_of(page, &frame, node));
        }
    }
    Err(Error::NodeGone)
}

/// The uid of a node that the frame's script has kept.
pub fn uid_of(page: &Page, frame: &Frame, node: NodeId) -> String {
    let line = Line::unlisted(frame.document, node);
    number(page, [(&line, 0)], false).into_iter().map(|node| node.uid).collect()
}

//! From a role and name, or a selector, to a uid; and from a uid to its node.

use std::sync::Arc;
use std::time::Duration;

use tabscope_injected as js;
use tabscope_outline::{Line, NodeId, Sighting};
use tokio::time::{Instant, sleep};

use super::candidates::{Matches, listed, no_single_match};
use super::capture::{glance, look};
use super::matching::{matching, place_in, resembling, role_and_name, wanted_label};
use super::mirror::with_mirror;
use super::selector::{nearly_selected, selected};
use super::survey::Depth;
use super::uids::sighting;
use crate::{Frame, Page, Result, world};

/// How long a role and name, or a selector, wait for an element that is still to be drawn.
const APPEARANCE: Duration = Duration::from_secs(2);

pub(crate) async fn find(page: &Page, wanted: &str) -> Result<String> {
    let deadline = Instant::now() + page.stretch(APPEARANCE);
    let mut root = glance(page).await?;
    for attempt in 0.. {
        let found = matches(page, &root, wanted).await?;
        match &found.nodes[..] {
            [only] => return Ok(only.uid.clone()),
            [] if Instant::now() < deadline => {}
            [] => break,
            _ => return Err(no_single_match(page, found, true)),
        }
        sleep(Duration::from_millis(if attempt == 0 { 0 } else { 100 })).await;
        root = look(page, Depth::Thorough).await?;
    }
    Err(no_single_match(page, near_matches(page, &root, wanted).await?, false))
}

/// Those that fit a role and name, or a selector.
pub async fn matches(page: &Page, root: &Arc<Line>, wanted: &str) -> Result<Matches> {
    if let Some(selector) = wanted.strip_prefix("css=") {
        return selected(page, root, selector).await;
    }
    let (role, name) = role_and_name(wanted).unwrap_or_default();
    let mut found = matching(root, role, &name);
    if let Some(place) = place_in(wanted) {
        found = place.checked_sub(1).and_then(|at| found.get(at).copied()).into_iter().collect();
    }
    Ok(listed(page, found, wanted_label(wanted)))
}

async fn near_matches(page: &Page, root: &Arc<Line>, wanted: &str) -> Result<Matches> {
    if let Some(selector) = wanted.strip_prefix("css=") {
        return nearly_selected(page, root, selector).await;
    }
    let (role, name) = role_and_name(wanted).unwrap_or_default();
    Ok(listed(page, resembling(root, role, &name), wanted_label(wanted)))
}

pub(crate) fn path_to(page: &Page, seen: &Sighting, frame: &Frame) -> Vec<NodeId> {
    let mut path = with_mirror(page, frame, |mirror| mirror.path(seen.element));
    path.extend((seen.key.node != seen.element).then_some(seen.key.node));
    path
}

pub(crate) async fn takes_room(page: &Page, uid: &str) -> Result<bool> {
    let (seen, frame) = sighting(page, uid)?;
    world::call(page, &frame, js::takes_room(&path_to(page, &seen, &frame))).await
}

//! Gives a page's logpoints to the runners, which keep them through restarts.

use futures::future::join_all;
use tabscope_channel::{Binding, Logpoint};
use tabscope_page::{Page, Result};
use tabscope_source::{FileLine, LineError, Location};

use crate::follower::{connect, follower, links_of};
use crate::links::Links;
use crate::notes::location_of;

#[derive(Clone)]
pub enum ServerBinding {
    /// No server has loaded the file.
    Waiting,
    Bound(Location),
    Refused(LineError),
    /// Another logpoint is at the same place.
    Taken,
}

/// Replaces them all, and gives how each fared. `None` if the page knows of no server.
pub async fn set_logpoints(page: &Page, points: &[(&FileLine, &str)]) -> Result<Option<Vec<ServerBinding>>> {
    page.chrome().policy().check_scripts("A logpoint")?;
    let point = |(line, expression): &(&FileLine, &str)| {
        let (number, column) = line.position.one_based();
        Logpoint { line: format!("{}:{number}:{column}", line.file), expression: (*expression).into() }
    };
    connect(page).await;
    follower(page).lock().logpoints = points.iter().map(point).collect();
    let Some(links) = links_of(page) else { return Ok(None) };
    let answers = send(page, &links, true).await;
    let best = |at: usize| {
        let bindings = answers.iter().filter_map(|it| it.get(at)).filter(|it| **it != Binding::Waiting);
        match bindings.max_by_key(|it| matches!(it, Binding::Bound(_))) {
            Some(Binding::Bound(place)) => ServerBinding::Bound(location_of(place)),
            Some(Binding::Refused(why)) => ServerBinding::Refused(why.clone()),
            Some(Binding::Taken) => ServerBinding::Taken,
            Some(Binding::Waiting) | None => ServerBinding::Waiting,
        }
    };
    Ok(Some((0..points.len()).map(best).collect()))
}

/// For a server that has been started anew by hand.
pub(crate) async fn send_to_new_runners(page: &Page, links: &Links) {
    if !follower(page).lock().logpoints.is_empty() {
        send(page, links, false).await;
    }
}

/// Only to the servers that the page uses: another project may have a file of the same name.
async fn send(page: &Page, links: &Links, is_change: bool) -> Vec<Vec<Binding>> {
    let mut all = links.all();
    let (owner, points) = {
        let (follower, record) = (follower(page), links.record.borrow());
        let mut follower = follower.lock();
        let is_used = |id| {
            let has_port = record.runners.get(id).is_some_and(|it| !it.ports.is_disjoint(&follower.ports));
            follower.runners.contains(id) || has_port || follower.has_logpoints.contains(id)
        };
        let used: Vec<_> = all.iter().filter(|link| is_used(&link.runner)).cloned().collect();
        all = if used.is_empty() && is_change { all.clone() } else { used };
        all.retain(|link| follower.has_logpoints.insert(link.runner) || is_change);
        (follower.owner, follower.logpoints.clone())
    };
    join_all(all.iter().map(|link| link.set_logpoints(owner, points.clone()))).await.into_iter().flatten().collect()
}

//! One page's view of the servers: which it has used, and what it has been told.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabscope_channel::{Binding, Logpoint, now};
use tabscope_model::Request;
use tabscope_page::{Page, PageEvent, logs};
use tokio::time::timeout;

use crate::links::Links;
use crate::matching::may_be_served;
use crate::record::{Record, RunnerId};
use crate::secrets;
use crate::work::Work;

/// An action waits this long for a server that its watcher is starting anew.
const RESTART_TIMEOUT: Duration = Duration::from_secs(8);

#[derive(Default)]
struct SharedLinks(Mutex<Weak<Links>>);

#[derive(Default)]
pub(crate) struct Follower {
    pub links: Option<Arc<Links>>,
    /// The runners that its requests have reached, and the local ports that they went to.
    pub runners: BTreeSet<RunnerId>,
    pub ports: BTreeSet<u16>,
    /// The number of the last item of the record that a reply has had the chance to tell.
    pub cursor: u64,
    /// The last reqid that has been looked at, and the earlier ones that had not ended by then, each with
    /// whether it had a trace.
    pub last_request: u32,
    pub open_requests: BTreeMap<u32, bool>,
    /// When the first action began that no reply has told of.
    pub action_start: Option<f64>,
    /// Its id, its logpoints, and the runners that have them.
    pub owner: u64,
    pub logpoints: Vec<Logpoint>,
    pub has_logpoints: BTreeSet<RunnerId>,
    /// By runner: how many of its variables the page's client knows.
    taught: HashMap<RunnerId, usize>,
}

impl Drop for Follower {
    fn drop(&mut self) {
        let links = self.links.iter().flat_map(|links| links.all());
        links
            .filter(|link| self.has_logpoints.contains(&link.runner))
            .for_each(|link| link.clear_logpoints(self.owner));
    }
}

pub(crate) fn follower(page: &Page) -> Arc<Mutex<Follower>> {
    page.slot()
}

/// `None` if the page knows of no runner.
pub(crate) fn links_of(page: &Page) -> Option<Arc<Links>> {
    // The follower is let go first: elsewhere it is locked while the record is borrowed.
    let links = follower(page).lock().links.clone();
    links.filter(|links| !links.record.borrow().runners.is_empty())
}

pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::WillNavigate(waits) => {
            let page = page.clone();
            waits.add(async move {
                connect(&page).await;
                Ok(())
            });
        }
        PageEvent::OpenedBy { target_id, .. }
            if page.browser().page_of(target_id).is_some_and(|it| links_of(&it).is_some()) =>
        {
            join(page);
        }
        PageEvent::ActionBegan { .. } => _ = follower(page).lock().action_start.get_or_insert(now()),
        _ => {}
    }
}

fn join(page: &Page) -> Arc<Links> {
    let follower = follower(page);
    let mut follower = follower.lock();
    if let Some(links) = &follower.links {
        return links.clone();
    }
    let shared = page.browser().slot::<SharedLinks>();
    let mut shared = shared.0.lock();
    let links = shared.upgrade().unwrap_or_default();
    *shared = Arc::downgrade(&links);
    (follower.cursor, follower.owner) = (links.record.borrow().last_number, page.id().into());
    follower.links.insert(links).clone()
}

/// Has every server of this user follow the page's next requests. One that is restarting is waited for.
pub async fn connect(page: &Page) {
    if !page.chrome().settings().follows_servers || page.has_ended() {
        return;
    }
    let links = join(page);
    links.discover().await;
    teach_environment(page, &links.record.borrow());
    // A server may have been started anew by hand.
    if !follower(page).lock().logpoints.is_empty() {
        send_logpoints(page, &links, false).await;
    }
    let used = follower(page).lock().runners.clone();
    let mut changes = links.record.subscribe();
    let Some(since) = changes.borrow().restarting_since(&used) else { return };
    let left =
        Duration::try_from_secs_f64(RESTART_TIMEOUT.as_secs_f64() - (now() - since) / 1000.0).unwrap_or_default();
    let _ = timeout(left, changes.wait_for(|record| record.restarting_since(&used).is_none())).await;
}

/// Only to the servers that the page uses: another project may have a file of the same name.
pub(crate) async fn send_logpoints(page: &Page, links: &Links, is_change: bool) -> Vec<Vec<Binding>> {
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

/// Returns when the runners have told all, and the page's client knows their secrets.
pub(crate) async fn sync(page: &Page, links: &Links, with_ports: bool) {
    join_all(links.all().iter().map(|link| link.sync(with_ports))).await;
    teach_environment(page, &links.record.borrow());
}

pub(crate) fn teach_environment(page: &Page, record: &Record) {
    for (id, runner) in &record.runners {
        let known = follower(page).lock().taught.insert(*id, runner.environment.len()).unwrap_or(0);
        secrets::teach_variables(page, runner, known);
    }
}

/// Those of the page that a server under a runner could have answered.
pub(crate) fn local_requests(page: &Page) -> Vec<Arc<Request>> {
    logs::requests(page, true).entries.into_iter().filter(|request| may_be_served(request)).collect()
}

pub(crate) fn work_in(page: &Page, record: &Record, request: &Request, requests: &[Arc<Request>]) -> Work {
    let traces = record.traces_of(request);
    secrets::teach_queries(page, &traces);
    Work::of(&traces, &record.problems_of(request, requests))
}

/// Whether the request would be followed if its server ran under a runner.
pub fn could_follow(page: &Page, request: &Request) -> bool {
    page.chrome().settings().follows_servers && may_be_served(request)
}

/// For each request, `None` unless it went to a server under a runner.
pub async fn work_of(page: &Page, wanted: &[Arc<Request>]) -> Vec<Option<Work>> {
    if !wanted.iter().any(|request| may_be_served(request)) {
        return Vec::new();
    }
    connect(page).await;
    let Some(links) = links_of(page) else { return Vec::new() };
    sync(page, &links, false).await;
    let (requests, record) = (local_requests(page), links.record.borrow());
    let work = |it: &Arc<Request>| (!record.runners_of(it).is_empty()).then(|| work_in(page, &record, it, &requests));
    wanted.iter().map(work).collect()
}

//! The workers that belong to a page.

use tabscope_cdp::Session;

use crate::Page;

pub fn dedicated(page: &Page) -> Vec<Session> {
    page.state.lock().sessions.workers.clone()
}

/// The sessions of the page's dedicated workers, and of the service and shared workers of its origin.
pub fn sessions(page: &Page) -> Vec<Session> {
    let shared = page.browser.pages().into_iter().filter(|worker| worker.is_worker && is_served_by(page, worker));
    let shared: Vec<_> = shared.filter_map(|worker| worker.session().ok()).collect();
    [dedicated(page), shared].concat()
}

/// Whether one of this page's frames has the origin of the service or shared `worker`.
pub fn is_served_by(page: &Page, worker: &Page) -> bool {
    let origin = |url: &str| url::Url::parse(url).ok().map(|url| url.origin());
    let wanted = origin(&worker.address());
    !page.is_worker
        && page.context_id == worker.context_id
        && wanted.is_some()
        && page.frames().iter().any(|frame| origin(&frame.url) == wanted)
}

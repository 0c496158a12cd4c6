//! Extra headers that only one site may get, and which requests get them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use tabscope_cdp::fetch::RequestPaused;
use tabscope_cdp::page::{FrameRequestedNavigation, FrameStoppedLoading};
use tabscope_model::Reveal;
use tabscope_page::{Page, workers};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::site::Site;

/// How many requests are remembered in case they redirect. One that was forgotten loses its credentials.
const MAX_GRANTED: usize = 2000;
/// How long a request waits for a navigation that decides whose request it is.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(1);

/// Headers that are fit to be sent.
pub struct Credentials(pub(crate) Vec<(String, String)>);

/// With its name.
pub struct InvalidHeader(pub String);

impl TryFrom<BTreeMap<String, String>> for Credentials {
    type Error = InvalidHeader;

    fn try_from(headers: BTreeMap<String, String>) -> Result<Self, InvalidHeader> {
        for (name, value) in &headers {
            if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
                return Err(InvalidHeader(name.clone()));
            }
        }
        Ok(Self(headers.into_iter().collect()))
    }
}

#[derive(Default)]
struct Scope {
    headers: Vec<(String, String)>,
    /// `None` until a page that had no site navigates.
    site: Option<Site>,
    /// The URL that the main frame's navigation has got to, until it commits.
    arriving: Option<String>,
    /// The page itself asked for the navigation that is under way.
    is_page_navigating: bool,
    /// The tab has no document yet, and a page of the site has opened it.
    is_opened_by_site: bool,
    /// The latest requests that got the headers.
    granted: VecDeque<String>,
}

impl Scope {
    fn on_commit(&mut self, frame: &tabscope_cdp::page::Frame) {
        (self.arriving, self.is_page_navigating, self.is_opened_by_site) = (None, false, false);
        if let Some((site, shown)) = self.site.as_mut().zip(Site::of(&frame.url, &frame.domain_and_registry)) {
            site.widen(&shown);
        }
    }

    fn contains(&self, url: &str) -> bool {
        self.site.as_ref().is_some_and(|site| site.contains(url))
    }

    /// The headers for a request whose first hop `is_own`: made by the site's page or by the caller.
    fn grant(&mut self, paused: &RequestPaused, is_own: bool) -> Vec<(String, String)> {
        let may_have = paused.redirected_request_id.as_ref().map_or(is_own, |hop| self.granted.contains(hop));
        if !may_have || !self.contains(&paused.request.url) {
            return Vec::new();
        }
        self.granted.push_back(paused.request_id.clone());
        self.granted.drain(..self.granted.len().saturating_sub(MAX_GRANTED));
        self.headers.clone()
    }
}

/// The `Origin` or `Referer` of a request, if it has one.
fn sender(paused: &RequestPaused) -> Option<&str> {
    paused.request.header("origin").filter(|origin| *origin != "null").or(paused.request.header("referer"))
}

fn scope_of(page: &Page) -> Arc<watch::Sender<Scope>> {
    page.slot()
}

fn update<T: Default>(page: &Page, change: impl FnOnce(&mut Scope) -> T) -> T {
    let mut result = T::default();
    scope_of(page).send_modify(|scope| result = change(scope));
    result
}

/// Without a `site`, they are pinned to the next that the page opens.
pub(crate) fn set(page: &Page, Credentials(headers): Credentials, site: Option<Site>) {
    scope_of(page).send_replace(Scope { headers, site, ..Scope::default() });
}

/// The names of the page's credentials, and their site in words once it is pinned.
pub fn credential_scope(page: &Page) -> (Vec<String>, Option<String>) {
    let scope = scope_of(page);
    let Scope { headers, site, .. } = &*scope.borrow();
    (headers.iter().map(|(name, _)| name.clone()).collect(), site.as_ref().map(Site::to_string))
}

/// Credentials that have no site yet are for one that the caller opens, so a new tab does not get them.
pub(crate) fn inherit(page: &Page, opener: &Page) {
    let (scope, shown) = (scope_of(opener), shown_url(opener));
    let scope = scope.borrow();
    if scope.site.is_some() {
        let (headers, site, is_opened_by_site) = (scope.headers.clone(), scope.site.clone(), scope.contains(&shown));
        scope_of(page).send_replace(Scope {
            headers,
            site,
            is_opened_by_site,
            is_page_navigating: true,
            ..Scope::default()
        });
    }
}

pub(crate) fn on_commit(page: &Page, frame: &tabscope_cdp::page::Frame) {
    update(page, |scope| scope.on_commit(frame));
}

pub(crate) fn on_loading_event(page: &Page, event: tabscope_cdp::Event) {
    if let Some(FrameRequestedNavigation { frame_id, disposition, .. }) = event.parse() {
        update(page, |scope| scope.is_page_navigating |= frame_id == page.target_id() && disposition == "currentTab");
    } else if let Some(FrameStoppedLoading { frame_id }) = event.parse() {
        update(page, |scope| scope.is_page_navigating &= frame_id != page.target_id());
    }
}

/// The pages and workers of the page's browser context.
pub(crate) fn neighbours(page: &Page) -> impl Iterator<Item = Arc<Page>> {
    page.browser().pages().into_iter().filter(|other| other.context_id() == page.context_id())
}

/// A shared or service worker sends those of the pages that it serves.
pub(crate) fn may_be_sent(page: &Page) -> bool {
    if !page.is_worker() {
        return !scope_of(page).borrow().headers.is_empty();
    }
    let url = page.url();
    neighbours(page).any(|page| {
        let scope = scope_of(&page);
        let scope = scope.borrow();
        !scope.headers.is_empty() && scope.site.as_ref().is_none_or(|site| site.contains(&url.reveal()))
    })
}

/// The headers to add to a request.
pub(crate) async fn for_request(page: &Page, paused: &RequestPaused) -> Vec<(String, String)> {
    if !may_be_sent(page) || paused.request.preflight_method().is_some() {
        Vec::new()
    } else if page.is_worker() {
        neighbours(page)
            .map(|client| grant_to_worker(&client, page, paused))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    } else if paused.resource_type == "Document" && paused.frame_id == page.target_id() {
        grant_to_navigation(page, paused)
    } else {
        grant_to_subresource(page, paused).await
    }
}

fn shown_url(page: &Page) -> String {
    page.main_frame().map(|frame| frame.url().reveal().into_owned()).unwrap_or_default()
}

fn grant_to_navigation(page: &Page, paused: &RequestPaused) -> Vec<(String, String)> {
    let is_blank = matches!(&*page.url().reveal(), "" | "about:blank");
    update(page, |scope| {
        // A frame in another process navigates the page without an event, but not without a sender, as a rule.
        let is_callers = !scope.is_page_navigating && sender(paused).is_none();
        let pins = scope.site.is_none() && (is_callers || is_blank);
        if pins {
            scope.site = Site::of(&paused.request.url, "");
        }
        let is_own = pins || is_callers || scope.is_opened_by_site || scope.contains(&shown_url(page));
        scope.arriving = Some(paused.request.url.clone());
        scope.grant(paused, is_own)
    })
}

async fn grant_to_subresource(page: &Page, paused: &RequestPaused) -> Vec<(String, String)> {
    // A new document's first requests can overtake the news of its commit.
    let is_settled = |scope: &Scope| match &scope.arriving {
        Some(url) if page.pending_navigation().is_some() => scope.contains(url) == scope.contains(&shown_url(page)),
        _ => true,
    };
    let mut changes = scope_of(page).subscribe();
    let is_settled = matches!(timeout(COMMIT_TIMEOUT, changes.wait_for(is_settled)).await, Ok(Ok(_)));
    update(page, |scope| {
        // The last requests of a document that has been left can come after that news.
        let is_left_over =
            paused.frame_id == page.target_id() && sender(paused).is_some_and(|url| !scope.contains(url));
        scope.grant(paused, is_settled && !is_left_over && scope.contains(&shown_url(page)))
    })
}

fn grant_to_worker(page: &Page, worker: &Page, paused: &RequestPaused) -> Vec<(String, String)> {
    let is_served = workers::is_served_by(page, worker);
    // A service worker fetches the document of a navigation before the page shows it.
    let is_document =
        page.pending_navigation().is_some_and(|url| url.reveal().split('#').next() == Some(&paused.request.url));
    update(page, |scope| {
        let is_callers = is_document && !scope.is_page_navigating;
        if is_callers && scope.site.is_none() && !scope.headers.is_empty() {
            scope.site = Site::of(&paused.request.url, "");
        }
        let is_own =
            scope.contains(&worker.url().reveal()) && (is_callers || is_served && scope.contains(&shown_url(page)));
        scope.grant(paused, is_own)
    })
}

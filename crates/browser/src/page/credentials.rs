//! Extra headers that only one site may get, and which requests get them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use reqwest::header::{HeaderName, HeaderValue};

use super::site::Site;
use super::{Page, State};
use crate::cdp::fetch::RequestPaused;
use crate::cdp::page::GetFrameTree;
use crate::{Error, Result};

/// How many requests are remembered in case they redirect. One that was forgotten loses its credentials.
const MAX_GRANTED: usize = 2000;
/// How long a request waits for a navigation that decides whose request it is.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(1);
const WORKER_TIMEOUT: Duration = Duration::from_secs(1);

/// Headers that are fit to be sent.
pub struct Credentials(Vec<(String, String)>);

impl TryFrom<BTreeMap<String, String>> for Credentials {
    type Error = Error;

    fn try_from(headers: BTreeMap<String, String>) -> Result<Self> {
        for (name, value) in &headers {
            if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
                let name = crate::clip(name, 100);
                return Err(Error::other(format!(
                    "The header {name:?} is not valid. Give a name without spaces, and a value on one line."
                )));
            }
        }
        Ok(Self(headers.into_iter().collect()))
    }
}

#[derive(Default)]
pub(crate) struct Scope {
    headers: Vec<(String, String)>,
    /// `None` until a page that had no site navigates.
    site: Option<Site>,
    /// The URL that the main frame's navigation has got to, until it commits.
    arriving: Option<String>,
    /// The page itself asked for the navigation that is under way.
    pub is_page_navigating: bool,
    /// The tab has no document yet, and a page of the site has opened it.
    is_opened_by_site: bool,
    /// The latest requests that got the headers.
    granted: VecDeque<String>,
}

impl Scope {
    pub fn on_commit(&mut self, frame: &crate::cdp::page::Frame) {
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

impl Page {
    /// Replaces the credentials, and pins them to the page's site or, if it has none, to the next that it opens.
    pub async fn set_credentials(&self, Credentials(headers): Credentials) -> Result<()> {
        if headers.is_empty() && !self.may_send_credentials() {
            return Ok(());
        }
        let frame = self.session()?.call(GetFrameTree {}).await?.frame_tree.frame;
        let site = Site::of(&frame.url, &frame.domain_and_registry);
        self.update(|state| state.credentials = Scope { headers, site, ..Scope::default() });
        let workers: Vec<_> = self.neighbours().filter(|page| page.is_worker).collect();
        // A service worker that is stopped may not answer until it runs again.
        let updated = join_all(workers.iter().map(|worker| worker.update_interception()));
        let _ = tokio::time::timeout(WORKER_TIMEOUT, updated).await;
        self.update_interception().await
    }

    /// The names of the credentials, and their site in words once it is pinned.
    pub fn credential_scope(&self) -> (Vec<String>, Option<String>) {
        let scope = &self.state.lock().credentials;
        (scope.headers.iter().map(|(name, _)| name.clone()).collect(), scope.site.as_ref().map(Site::to_string))
    }

    /// Those that have no site yet are for one that the caller opens, not a page.
    pub(super) fn credentials_for_new_tab(&self) -> Scope {
        let state = self.state.lock();
        let Scope { headers, site: site @ Some(_), .. } = &state.credentials else { return Scope::default() };
        let (headers, site, is_opened_by_site) = (headers.clone(), site.clone(), self.shows_pinned_site(&state));
        Scope { headers, site, is_opened_by_site, is_page_navigating: true, ..Scope::default() }
    }

    /// The pages and workers of this one's browser context.
    fn neighbours(&self) -> impl Iterator<Item = Arc<Self>> {
        self.browser.pages().into_iter().filter(|page| page.context_id == self.context_id)
    }

    /// A shared or service worker sends those of the pages that it serves.
    pub(super) fn may_send_credentials(&self) -> bool {
        if !self.is_worker {
            return !self.state.lock().credentials.headers.is_empty();
        }
        let url = self.address();
        self.neighbours().any(|page| {
            let scope = &page.state.lock().credentials;
            !scope.headers.is_empty() && scope.site.as_ref().is_none_or(|site| site.contains(&url))
        })
    }

    /// The headers to add to a request.
    pub(super) async fn credentials_for(&self, paused: &RequestPaused) -> Vec<(String, String)> {
        if !self.may_send_credentials() || paused.request.preflight_method().is_some() {
            Vec::new()
        } else if self.is_worker {
            self.neighbours()
                .map(|page| page.grant_to_worker(self, paused))
                .find(|it| !it.is_empty())
                .unwrap_or_default()
        } else if paused.resource_type == "Document" && paused.frame_id == self.target_id {
            self.grant_to_navigation(paused)
        } else {
            self.grant_to_subresource(paused).await
        }
    }

    fn shows_pinned_site(&self, state: &State) -> bool {
        state.frames.get(&self.target_id).is_some_and(|frame| state.credentials.contains(&frame.url))
    }

    fn grant_to_navigation(&self, paused: &RequestPaused) -> Vec<(String, String)> {
        let mut state = self.state.lock();
        // A frame in another process navigates the page without an event, but not without a sender, as a rule.
        let is_callers = !state.credentials.is_page_navigating && sender(paused).is_none();
        let is_blank = matches!(state.info.url.as_str(), "" | "about:blank");
        let pins = state.credentials.site.is_none() && (is_callers || is_blank);
        if pins {
            state.credentials.site = Site::of(&paused.request.url, "");
        }
        let is_own = pins || is_callers || state.credentials.is_opened_by_site || self.shows_pinned_site(&state);
        state.credentials.arriving = Some(paused.request.url.clone());
        state.credentials.grant(paused, is_own)
    }

    async fn grant_to_subresource(&self, paused: &RequestPaused) -> Vec<(String, String)> {
        // A new document's first requests can overtake the news of its commit.
        let is_settled = |state: &State| {
            let arriving = state.credentials.arriving.as_ref().filter(|_| state.load.requested.is_some());
            arriving.is_none_or(|url| state.credentials.contains(url) == self.shows_pinned_site(state))
        };
        let is_settled = self.holds_within(COMMIT_TIMEOUT, is_settled).await;
        let mut state = self.state.lock();
        // The last requests of a document that has been left can come after that news.
        let is_left_over =
            paused.frame_id == self.target_id && sender(paused).is_some_and(|url| !state.credentials.contains(url));
        let is_own = is_settled && !is_left_over && self.shows_pinned_site(&state);
        state.credentials.grant(paused, is_own)
    }

    fn grant_to_worker(&self, worker: &Self, paused: &RequestPaused) -> Vec<(String, String)> {
        let (worker_url, is_served) = (worker.address(), self.is_served_by(worker));
        let mut state = self.state.lock();
        // A service worker fetches the document of a navigation before the page shows it.
        let requested = state.load.requested.clone().filter(|_| !state.credentials.is_page_navigating);
        let is_callers = requested.is_some_and(|url| url.split('#').next() == Some(&paused.request.url));
        if is_callers && state.credentials.site.is_none() && !state.credentials.headers.is_empty() {
            state.credentials.site = Site::of(&paused.request.url, "");
        }
        let is_own =
            state.credentials.contains(&worker_url) && (is_callers || is_served && self.shows_pinned_site(&state));
        state.credentials.grant(paused, is_own)
    }
}

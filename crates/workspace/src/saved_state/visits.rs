//! The sites that a browser context has used. A saved state has those, and none of a profile's other sign-ins.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;
use tabscope_page::Page;
use url::Url;

const MAX_HOSTS: usize = 2000;
const MAX_ORIGINS: usize = 50;

#[derive(Clone, Default)]
pub(super) struct Visits {
    /// Those that have been sent a request.
    pub hosts: BTreeSet<String>,
    /// Those that a tab has shown, the latest last.
    pub origins: Vec<String>,
}

#[derive(Default)]
pub(super) struct VisitsByContext(Mutex<HashMap<String, Visits>>);

impl VisitsByContext {
    pub fn forget(&self, context_id: &str) {
        self.0.lock().remove(context_id);
    }
}

impl Visits {
    pub fn add_host(&mut self, host: &str) {
        if self.hosts.len() < MAX_HOSTS && !self.hosts.contains(host) {
            self.hosts.insert(host.to_owned());
        }
    }

    pub fn add_origin(&mut self, url: &Url) {
        let origin = url.origin().ascii_serialization();
        self.origins.retain(|other| *other != origin);
        self.origins.drain(..(self.origins.len() + 1).saturating_sub(MAX_ORIGINS));
        self.origins.push(origin);
    }

    pub fn gets_cookies_of(&self, domain: &str) -> bool {
        let is_within = |host: &String| domain.starts_with('.') && format!(".{host}").ends_with(domain);
        self.hosts.contains(domain) || self.hosts.iter().any(is_within)
    }
}

pub(super) fn web_url(address: &str) -> Option<Url> {
    address.starts_with("http").then(|| Url::parse(address).ok()).flatten().filter(Url::has_host)
}

pub(super) fn update<T>(page: &Page, work: impl FnOnce(&mut Visits) -> T) -> T {
    work(page.browser().slot::<VisitsByContext>().0.lock().entry(page.context_id().to_owned()).or_default())
}

/// `is_shown` for the document of a tab, as opposed to a request or a frame.
pub(super) fn note(page: &Page, address: &str, is_shown: bool) {
    let Some(url) = web_url(address) else { return };
    update(page, |visits| {
        visits.add_host(url.host_str().unwrap_or_default());
        if is_shown {
            visits.add_origin(&url);
        }
    });
}

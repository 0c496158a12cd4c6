//! The pages that one client sees, with their ids.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use tabscope_model::Untrusted;

use crate::cdp::target::{CloseTarget, CreateBrowserContext, CreateTarget, DisposeBrowserContext};
use crate::cdp::{self, Done, Pending};
use crate::page::OnDrop;
use crate::saved_state::VisitsByContext;
use crate::{Browser, Error, Host, Page, Result, Witness};

const STATE_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(25);

/// Something that happened outside any call, to be told once.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    NoSandbox,
    TemporaryProfile,
    /// There is no Chrome, and this browser serves in its place.
    Substitute(&'static str),
    /// What the browser lacks, as a sentence.
    OldBrowser(String),
    BrowserRestarted,
    /// The WebDriver session ended, and there is a new one.
    SessionReplaced,
    SelectedPageClosed(u32),
    PageCrashed(u32),
    /// A page opened a tab beyond this many.
    ExcessTabClosed(usize),
    /// What a new context did not get of the saved state.
    StateLacking(Untrusted),
}

pub struct Workspace {
    host: Arc<Host>,
    witness: Witness,
    private: Option<Private>,
    /// Shared by the pages, so that a uid names its page.
    snapshot_numbers: Arc<AtomicU32>,
    /// Held while a page or context is made, so that limits hold and a name gives one context.
    opening: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

struct Private {
    max_pages: usize,
    downloads: PathBuf,
    has_own_browser: bool,
}

/// Set once the default context of a browser of our own has the saved state.
#[derive(Default)]
struct DefaultContext(tokio::sync::OnceCell<()>);

#[derive(Default)]
struct State {
    browser: Option<Arc<Browser>>,
    pages: BTreeMap<u32, Arc<Page>>,
    last_page_id: u32,
    last_worker_id: u32,
    selected: Option<u32>,
    /// The browser contexts that we made, by the caller's name for them. A private workspace's own has none.
    contexts: BTreeMap<Option<String>, String>,
    notices: Vec<Notice>,
}

impl Workspace {
    /// Sees every page of the browser.
    pub fn shared(host: Arc<Host>, witness: Witness) -> Self {
        Self {
            host,
            witness,
            private: None,
            snapshot_numbers: Arc::default(),
            opening: Default::default(),
            state: Mutex::default(),
        }
    }

    /// Sees only the browser contexts that it makes.
    pub fn private(host: Arc<Host>, witness: Witness, max_pages: usize, downloads: PathBuf) -> Self {
        let own = host.for_one_client();
        let private = Private { max_pages, downloads, has_own_browser: own.is_some() };
        Self { private: Some(private), ..Self::shared(own.unwrap_or(host), witness) }
    }

    pub fn is_private(&self) -> bool {
        self.private.is_some()
    }

    /// The browser, started or restarted if need be.
    pub async fn browser(&self) -> Result<Arc<Browser>> {
        let browser = self.host.browser().await?;
        let fresh = {
            let mut state = self.state.lock();
            let earlier = state.browser.replace(browser.clone());
            let fresh = earlier.as_ref().is_none_or(|earlier| !Arc::ptr_eq(earlier, &browser));
            if fresh && !self.is_private() {
                browser.witnesses.add(None, &self.witness);
            }
            if fresh {
                let news = if browser.webdriver.is_some() { Notice::SessionReplaced } else { Notice::BrowserRestarted };
                state.notices.extend(earlier.map(|_| news));
                state.notices.append(&mut browser.notices.lock());
                (state.pages, state.contexts, state.selected) = Default::default();
            }
            fresh
        };
        if fresh && self.is_private() {
            self.open_page(None, true).await?;
        } else if browser.is_ours() && !self.is_private() {
            browser.slot::<DefaultContext>().0.get_or_try_init(|| self.start_context(&browser, None)).await?;
        }
        Ok(browser)
    }

    async fn start_context(&self, browser: &Arc<Browser>, id: Option<String>) -> Result<()> {
        let late = |_| Error::other("The saved state did not load in time. Try again, or save a smaller one.");
        let lacking = tokio::time::timeout(STATE_TIMEOUT, browser.start_context(id)).await.map_err(late)??;
        self.state.lock().notices.extend(lacking.into_iter().map(Notice::StateLacking));
        Ok(())
    }

    /// The browser, if it has been started and has not gone.
    pub fn running_browser(&self) -> Option<Arc<Browser>> {
        self.state.lock().browser.clone().filter(|browser| !browser.is_gone())
    }

    /// The open pages, by id. Starts nothing.
    pub fn pages(&self) -> Vec<Arc<Page>> {
        let mut state = self.state.lock();
        let Some(browser) = state.browser.clone() else { return Vec::new() };
        state.pages.retain(|_, page| !page.has_ended());
        for page in browser.pages() {
            if page.id() == 0 && page.is_listed() && self.owns(&state, &page) {
                self.take_in(&mut state, page);
            }
        }
        let crashed: Vec<_> =
            state.pages.values().filter(|page| page.take_crash_news()).map(|page| page.id()).collect();
        state.notices.extend(crashed.into_iter().map(Notice::PageCrashed));
        if state.selected.is_none_or(|id| !state.pages.contains_key(&id)) {
            let closed = state.selected.filter(|_| !browser.is_gone());
            state.notices.extend(closed.map(Notice::SelectedPageClosed));
            state.selected = state.pages.keys().next().copied();
        }
        state.pages.values().cloned().collect()
    }

    fn take_in(&self, state: &mut State, page: Arc<Page>) {
        let is_first = state.selected.is_none() && state.pages.is_empty();
        state.last_page_id += 1;
        page.adopt(state.last_page_id, self.snapshot_numbers.clone());
        page.update(|own| (own.is_first_tab, own.is_private) = (is_first, self.is_private()));
        match self.private.as_ref().map(|private| private.max_pages).filter(|limit| state.pages.len() >= *limit) {
            Some(limit) => {
                page.browser().session().call(CloseTarget { target_id: page.target_id().into() }).ignore();
                let notice = Notice::ExcessTabClosed(limit);
                state.notices.retain(|other| *other != notice);
                state.notices.push(notice);
            }
            None => drop(state.pages.insert(page.id(), page)),
        }
    }

    fn owns(&self, state: &State, page: &Page) -> bool {
        !self.is_private() || state.contexts.values().any(|context| context == page.context_id())
    }

    /// The running service workers of extensions. Their ids count apart from those of pages.
    pub fn extension_workers(&self) -> Vec<Arc<Page>> {
        let mut state = self.state.lock();
        let mut workers = state.browser.as_ref().map(|browser| browser.pages()).unwrap_or_default();
        // Every running worker is attached. Chrome may go on listing one whose extension is gone.
        workers.retain(|it| {
            it.is_worker() && it.is_attached() && it.address().starts_with("chrome-extension:") && self.owns(&state, it)
        });
        for worker in workers.iter().filter(|worker| worker.id() == 0) {
            state.last_worker_id += 1;
            worker.adopt(state.last_worker_id, self.snapshot_numbers.clone());
        }
        workers
    }

    pub fn page(&self, id: u32) -> Option<Arc<Page>> {
        self.pages().into_iter().find(|page| page.id() == id)
    }

    pub fn selected(&self) -> Option<Arc<Page>> {
        let pages = self.pages();
        let selected = self.state.lock().selected;
        pages.into_iter().find(|page| Some(page.id()) == selected)
    }

    pub fn select(&self, page: &Page) {
        self.state.lock().selected = Some(page.id());
    }

    /// The caller's name for the isolated context that the page is in.
    pub fn context_name(&self, page: &Page) -> Option<String> {
        self.state.lock().contexts.iter().find(|(_, id)| *id == page.context_id())?.0.clone()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.pages();
        std::mem::take(&mut self.state.lock().notices)
    }

    /// Fails if the browser has refused a guard's command for one of these pages, and no call has said so yet.
    pub fn check_guards(&self) -> Result<()> {
        let state = self.state.lock();
        let owns = |id: &str| !self.is_private() || state.contexts.values().any(|context| context == id);
        state.browser.as_ref().and_then(|browser| browser.unreported_refusal(owns)).map_or(Ok(()), Err)
    }

    /// Opens a blank page in the named isolated context, or in the usual one.
    pub async fn open_page(&self, context: Option<&str>, background: bool) -> Result<Arc<Page>> {
        let browser = self.host.browser().await?;
        let opening = self.opening.lock().await;
        if let Some(Private { max_pages, .. }) = self.private.as_ref().filter(|it| self.pages().len() >= it.max_pages) {
            return Err(Error::other(format!("A client may have {max_pages} pages open at most. Close one first.")));
        }
        let mut create = CreateTarget { url: "about:blank".into(), browser_context_id: None, background };
        // A saved state must not replace a person's own sign-in.
        let keeps_apart = browser.settings.saved_state.is_some() && !browser.is_ours();
        if context.is_some() || self.is_private() || keeps_apart {
            create.browser_context_id = Some(self.context(&browser, context).await?);
        }
        let created = browser.session().call(create).await.map_err(cannot_open)?;
        let page = browser.page_where(|page| created.target_id == page.target_id()).await?;
        self.pages();
        drop(opening);
        // A tab that refuses a guard is closed before its page is attached.
        page.attach().await.or_else(|error| self.check_guards().and(Err(error)))?;
        Ok(page)
    }

    async fn context(&self, browser: &Arc<Browser>, name: Option<&str>) -> Result<String> {
        let name = name.map(str::to_owned);
        if let Some(id) = self.state.lock().contexts.get(&name) {
            return Ok(id.clone());
        }
        if let Some(private) = self.private.as_ref().filter(|it| self.state.lock().contexts.len() > it.max_pages) {
            let limit = private.max_pages;
            return Err(Error::other(format!("A client may make {limit} isolated contexts at most. Use one again.")));
        }
        let id = browser.session().call(CreateBrowserContext { dispose_on_detach: true }).await;
        let id = id.map_err(cannot_open)?.browser_context_id;
        if self.is_private() {
            browser.witnesses.add(Some(id.clone()), &self.witness);
        }
        browser.downloads.watch(browser, Some(&id), self.private.as_ref().map(|private| private.downloads.as_path()));
        let unless_started = OnDrop(|| drop(tokio::spawn(dispose(browser, &id))));
        self.start_context(browser, Some(id.clone())).await?;
        unless_started.cancel();
        self.state.lock().contexts.insert(name, id.clone());
        Ok(id)
    }

    /// Frees what this workspace made: its contexts with their pages, or its whole browser.
    pub async fn close(&self) {
        if self.private.as_ref().is_some_and(|private| private.has_own_browser) {
            self.host.shutdown().await;
        }
        let State { browser: Some(browser), contexts, .. } = std::mem::take(&mut *self.state.lock()) else { return };
        let all = futures::future::join_all(contexts.values().map(|id| dispose(&browser, id)));
        let _ = tokio::time::timeout(std::time::Duration::from_secs(5), all).await;
    }
}

/// An app that embeds Chromium, such as an Electron app, makes its windows itself.
fn cannot_open(error: cdp::Error) -> Error {
    if !error.says("Not supported") && !error.says("Failed to create browser context") {
        return error.into();
    }
    Error::other(format!(
        "{error}. An Electron app, or a browser under a policy, lets no program open a tab or an isolated context. Use \
         a page that is open."
    ))
}

fn dispose(browser: &Browser, context_id: &str) -> Pending<Done> {
    browser.slot::<VisitsByContext>().forget(context_id);
    browser.slot::<crate::saved_state::SeedsByContext>().forget(context_id);
    browser.downloads.forget(context_id);
    browser.session().call(DisposeBrowserContext { browser_context_id: context_id.into() })
}

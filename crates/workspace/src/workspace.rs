//! The pages that one client sees, with their ids.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use tabscope_cdp::target::{CreateBrowserContext, CreateTarget, DisposeBrowserContext};
use tabscope_cdp::{Done, Pending};
use tabscope_chrome::{OnDrop, Source, StartNotice};
use tabscope_model::Reveal;
use tabscope_page::targets::{self, Adoption};
use tabscope_page::{Browser, Page};

use crate::error::{Error, Result};
use crate::host::Host;
use crate::saved_state::{self, Omission};
use crate::secrets::{self, Witness};

const STATE_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(25);

/// Something that happened outside any call, to be told once.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Start(StartNotice),
    BrowserRestarted,
    /// The WebDriver session ended, and there is a new one.
    SessionReplaced,
    SelectedPageClosed(u32),
    PageCrashed(u32),
    /// A page opened a tab beyond this many.
    ExcessTabClosed(usize),
    /// What a new context did not get of the saved state.
    StateLacking(Omission),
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
    /// By page id, how many crashes there have been notices of.
    told_crashes: BTreeMap<u32, u64>,
    notices: Vec<Notice>,
}

impl State {
    fn note_crashes(&mut self) {
        self.told_crashes.retain(|id, _| self.pages.contains_key(id));
        for (id, page) in &self.pages {
            let crashes = page.status().crashes;
            if crashes > self.told_crashes.insert(*id, crashes).unwrap_or(0) {
                self.notices.push(Notice::PageCrashed(*id));
            }
        }
    }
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
                secrets::add_witness(&browser, None, &self.witness);
            }
            if fresh {
                let news = if matches!(self.host.settings().source, Source::WebDriver(_)) {
                    Notice::SessionReplaced
                } else {
                    Notice::BrowserRestarted
                };
                state.notices.extend(earlier.map(|_| news));
                state.notices.extend(browser.chrome().take_notices().into_iter().map(Notice::Start));
                (state.pages, state.contexts, state.selected, state.told_crashes) = Default::default();
            }
            fresh
        };
        if fresh && self.is_private() {
            self.open_page(None, true).await?;
        } else if browser.chrome().is_ours() && !self.is_private() {
            browser.slot::<DefaultContext>().0.get_or_try_init(|| self.start_context(&browser, None)).await?;
        }
        Ok(browser)
    }

    async fn start_context(&self, browser: &Arc<Browser>, id: Option<String>) -> Result<()> {
        let Some(read) = self.host.saved_state.clone() else { return Ok(()) };
        let loading = tokio::time::timeout(STATE_TIMEOUT, saved_state::start_context(browser, id, read));
        let lacking = loading.await.or(Err(Error::StateTimedOut))??;
        self.state.lock().notices.extend(lacking.into_iter().map(Notice::StateLacking));
        Ok(())
    }

    /// The browser, if it has been started and has not gone.
    pub fn running_browser(&self) -> Option<Arc<Browser>> {
        self.state.lock().browser.clone().filter(|browser| !browser.chrome().is_gone())
    }

    /// The open pages, by id. Starts nothing.
    pub fn pages(&self) -> Vec<Arc<Page>> {
        let mut state = self.state.lock();
        let Some(browser) = state.browser.clone() else { return Vec::new() };
        state.pages.retain(|_, page| !page.has_ended());
        for page in browser.pages() {
            if page.id() == 0 && targets::is_listed(&page) && self.owns(&state, &page) {
                self.take_in(&mut state, page);
            }
        }
        state.note_crashes();
        if state.selected.is_none_or(|id| !state.pages.contains_key(&id)) {
            if let Some(id) = state.selected
                && !browser.chrome().is_gone()
            {
                state.notices.push(Notice::SelectedPageClosed(id));
            }
            state.selected = state.pages.keys().next().copied();
        }
        state.pages.values().cloned().collect()
    }

    fn take_in(&self, state: &mut State, page: Arc<Page>) {
        let is_first = state.selected.is_none() && state.pages.is_empty();
        state.last_page_id += 1;
        self.adopt(&page, state.last_page_id, is_first);
        match self.private.as_ref().map(|private| private.max_pages).filter(|limit| state.pages.len() >= *limit) {
            Some(limit) => {
                page.chrome().close_target(page.target_id());
                let notice = Notice::ExcessTabClosed(limit);
                state.notices.retain(|other| *other != notice);
                state.notices.push(notice);
            }
            None => drop(state.pages.insert(page.id(), page)),
        }
    }

    fn adopt(&self, page: &Page, id: u32, is_first_tab: bool) {
        let (snapshot_numbers, is_private) = (self.snapshot_numbers.clone(), self.is_private());
        targets::adopt(page, Adoption { id, snapshot_numbers, is_first_tab, is_private });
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
            it.is_worker()
                && it.status().is_attached
                && it.url().reveal().starts_with("chrome-extension:")
                && self.owns(&state, it)
        });
        for worker in workers.iter().filter(|worker| worker.id() == 0) {
            state.last_worker_id += 1;
            self.adopt(worker, state.last_worker_id, false);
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
        state
            .browser
            .as_ref()
            .and_then(|browser| browser.chrome().unreported_refusal(owns))
            .map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    /// Opens a blank page in the named isolated context, or in the usual one.
    pub async fn open_page(&self, context: Option<&str>, background: bool) -> Result<Arc<Page>> {
        let browser = self.host.browser().await?;
        let opening = self.opening.lock().await;
        if let Some(Private { max_pages, .. }) = self.private.as_ref().filter(|it| self.pages().len() >= it.max_pages) {
            return Err(Error::TooManyPages { limit: *max_pages });
        }
        let mut create = CreateTarget { url: "about:blank".into(), browser_context_id: None, background };
        // A saved state must not replace a person's own sign-in.
        let keeps_apart = self.host.saved_state.is_some() && !browser.chrome().is_ours();
        if context.is_some() || self.is_private() || keeps_apart {
            create.browser_context_id = Some(self.context(&browser, context).await?);
        }
        let created = browser.chrome().session().call(create).await.map_err(cannot_open)?;
        let page = browser.page_where(|page| created.target_id == page.target_id()).await?;
        self.pages();
        drop(opening);
        // A tab that refuses a guard is closed before its page is attached.
        page.attach().await.or_else(|error| self.check_guards().and(Err(error.into())))?;
        Ok(page)
    }

    async fn context(&self, browser: &Arc<Browser>, name: Option<&str>) -> Result<String> {
        let name = name.map(str::to_owned);
        if let Some(id) = self.state.lock().contexts.get(&name) {
            return Ok(id.clone());
        }
        if let Some(private) = self.private.as_ref().filter(|it| self.state.lock().contexts.len() > it.max_pages) {
            return Err(Error::TooManyContexts { limit: private.max_pages });
        }
        let id = browser.chrome().session().call(CreateBrowserContext { dispose_on_detach: true }).await;
        let id = id.map_err(cannot_open)?.browser_context_id;
        if self.is_private() {
            secrets::add_witness(browser, Some(id.clone()), &self.witness);
        }
        browser.chrome().downloads().watch(Some(&id), self.private.as_ref().map(|private| private.downloads.as_path()));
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

fn cannot_open(error: tabscope_cdp::Error) -> Error {
    if !error.says("Not supported") && !error.says("Failed to create browser context") {
        return error.into();
    }
    Error::CannotOpen(error)
}

fn dispose(browser: &Browser, context_id: &str) -> Pending<Done> {
    saved_state::forget_context(browser, context_id);
    browser.chrome().downloads().forget(context_id);
    browser.chrome().session().call(DisposeBrowserContext { browser_context_id: context_id.into() })
}

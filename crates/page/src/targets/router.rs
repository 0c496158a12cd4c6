//! Makes a page for each target, and routes each session's events to its page.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_cdp::target::{
    AttachedToTarget, DetachedFromTarget, SetAutoAttach, TargetCreated, TargetDestroyed, TargetInfo, TargetInfoChanged,
};
use tabscope_cdp::{Event, Session};
use tabscope_chrome::guards::resume;
use tabscope_model::Fact;

use super::guards::is_new_popup;
use super::listing::refresh;
use super::{downloads, events, sessions};
use crate::{Browser, Error, Page, PageEvent, journal, workers};

#[derive(Default)]
pub(super) struct Router {
    routes: Mutex<HashMap<String, (Session, Arc<Page>)>>,
    /// The sessions of new tabs that are still paused, each with its page once that has attached.
    paused_tabs: Mutex<HashMap<String, Option<Arc<Page>>>>,
    downloads: Mutex<downloads::Running>,
}

impl Router {
    pub fn on_event(self: &Arc<Self>, browser: &Arc<Browser>, event: Event) {
        if browser.chrome().take_event(event) {
            return;
        }
        let route = event.session_id.and_then(|id| self.routes.lock().get(id).cloned());
        if let Some(TargetCreated { target_info }) = event.parse() {
            describe(browser, target_info);
        } else if let Some(TargetInfoChanged { target_info }) = event.parse() {
            describe(browser, target_info);
        } else if let Some(TargetDestroyed { target_id }) = event.parse() {
            self.on_destroyed(browser, &target_id);
        } else if let Some(attached) = event.parse() {
            self.on_attached(browser, route, attached, event);
        } else if let Some(DetachedFromTarget { session_id }) = event.parse() {
            let route = self.routes.lock().remove(&session_id);
            if let Some((session, page)) = route {
                sessions::on_detached(&page, &session);
            }
        } else if let Some((session, page)) = route {
            events::on_event(&page, &session, event);
            if page.is_worker() {
                let clients = browser.pages().into_iter().filter(|client| workers::is_served_by(client, &page));
                clients.for_each(|client| events::record(&client, &session, event));
            }
        } else if event.session_id.is_none() {
            downloads::on_event(browser, &mut self.downloads.lock(), event);
        }
    }

    /// The routes hold their pages, and each page its browser.
    pub fn clear(&self) {
        self.routes.lock().clear();
        self.paused_tabs.lock().clear();
    }

    fn on_destroyed(&self, browser: &Browser, target_id: &str) {
        let Some(page) = browser.page_of(target_id) else { return };
        browser.pages.send_modify(|pages| pages.retain(|other| !Arc::ptr_eq(other, &page)));
        self.routes.lock().retain(|_, (_, other)| !Arc::ptr_eq(other, &page));
        page.end(Error::Closed);
    }

    fn on_attached(
        self: &Arc<Self>,
        browser: &Arc<Browser>,
        parent: Option<(Session, Arc<Page>)>,
        attached: AttachedToTarget,
        event: Event,
    ) {
        let (session, info) =
            (browser.chrome().session().connection().session(&attached.session_id), attached.target_info);
        let route_to =
            |page: &Arc<Page>| self.routes.lock().insert(attached.session_id.clone(), (session.clone(), page.clone()));
        if info.kind == "worklet" {
            // It waits for us whether or not we attach to it, and can reach no network.
            resume(&session);
        } else if let Some((parent, page)) = parent {
            route_to(&page);
            sessions::on_child_attached(&page, &session, &info, || page.emit(PageEvent::Protocol(&parent, event)));
        } else if info.kind == "tab" {
            if attached.waiting_for_debugger {
                self.start_tab(browser, session, info);
            }
        } else {
            let page = discover(browser, &info);
            if let Some(tab_page) = self.paused_tabs.lock().get_mut(event.session_id.unwrap_or_default()) {
                *tab_page = page.clone().or(tab_page.take());
            }
            // Resumed whatever the event says: a popup holds its opener's process until its page is told, though only
            // its tab waits.
            match page.filter(|page| !page.status().is_attached) {
                Some(page) => {
                    route_to(&page);
                    sessions::on_attached(&page, &session);
                }
                None => resume(&session),
            }
        }
    }

    /// Lets a new tab go on once its page is configured, or closes it if the page cannot be guarded.
    fn start_tab(self: &Arc<Self>, browser: &Arc<Browser>, session: Session, info: TargetInfo) {
        self.paused_tabs.lock().insert(session.id().to_owned(), None);
        // The page attaches before this is answered.
        let page_attached = session.call(SetAutoAttach::paused(&["page"]));
        let (router, browser) = (self.clone(), browser.clone());
        tokio::spawn(async move {
            let outcome = page_attached.await.map_err(tabscope_chrome::Error::of_guard);
            let page = router.paused_tabs.lock().remove(session.id()).flatten();
            match (outcome, page) {
                (Err(tabscope_chrome::Error::Unguarded(refusal)), _) if browser.chrome().policy().has_patterns() => {
                    browser.chrome().report_refusal(&info.browser_context_id, &refusal);
                    // A popup holds its opener's process until its page is attached, which guards it too.
                    // The refusal may have overtaken the news of that page.
                    let _ = refresh(&browser).await;
                    let mut popups = browser.pages();
                    popups.retain(|page| !page.status().is_attached && is_new_popup(page));
                    futures::future::join_all(popups.iter().map(|page| page.attach())).await;
                    browser.chrome().close_target(&info.target_id);
                }
                (_, Some(page)) if page.until_or_ended(|state| !state.sessions.is_checking).await.is_err() => {}
                _ => resume(&session),
            }
        });
    }
}

fn describe(browser: &Arc<Browser>, info: TargetInfo) {
    if let Some(page) = discover(browser, &info) {
        page.update(|state| state.info = info);
    }
}

fn discover(browser: &Arc<Browser>, info: &TargetInfo) -> Option<Arc<Page>> {
    if let Some(page) = browser.page_of(&info.target_id) {
        return Some(page);
    } else if !stands_alone(info) {
        return None;
    }
    let page = Page::new(browser.clone(), info.clone());
    let opener = opener_of(browser, info);
    // As on a person's device, a tab goes on with the settings of the page that opens it.
    if let Some(opener) = &opener {
        let emulation = opener.emulation();
        page.update(|state| state.emulation = emulation);
        page.emit(PageEvent::OpenedBy { target_id: &opener.target_id, can_access_opener: info.can_access_opener });
    }
    browser.pages.send_modify(|pages| pages.push(page.clone()));
    if let Some(opener) = opener {
        journal::add_fact(&opener, Fact::TabOpened { target_id: page.target_id.clone() });
    }
    Some(page)
}

/// Whether the target gets a [`Page`] of its own.
fn stands_alone(info: &TargetInfo) -> bool {
    let page = matches!(info.kind.as_str(), "page" | "webview" | "background_page" | "app");
    let devtools_window = info.kind == "other" && info.url.starts_with("devtools://");
    (page || devtools_window || info.is_shared_worker()) && info.subtype.is_none()
}

/// The browser names no opener for a link that a middle click or a modifier has opened.
fn opener_of(browser: &Browser, info: &TargetInfo) -> Option<Arc<Page>> {
    let is_opening_tab = |page: &Arc<Page>| {
        let state = page.state.lock();
        page.context_id == info.browser_context_id
            && state.activity.may_open_tab
            && state.record.open_action().is_some()
    };
    match &info.opener_id {
        Some(id) => browser.page_of(id),
        // Our own tabs start blank.
        None if info.kind != "page" || info.url.starts_with("about:") => None,
        None => browser.pages().into_iter().find(is_opening_tab),
    }
}

//! Follows the browser's targets, and routes each session's events to its page.
//!
//! Auto-attach is asked for tabs, not pages. A new tab then waits until its page is configured, while a tab that was
//! already open is left alone until it is used: the session of a tab does not reach its renderer.

use std::collections::HashMap;
use std::sync::Arc;

pub use crate::cdp::target::TargetInfo;
use crate::cdp::target::{
    AttachedToTarget, CloseTarget, DetachedFromTarget, GetTargets, SetAutoAttach, SetDiscoverTargets, TargetCreated,
    TargetDestroyed, TargetInfoChanged,
};
use crate::cdp::{Event, Session};
use crate::page::guards::resume;
use crate::{Browser, Error, Page, Result};

/// Whether the target gets a [`Page`] of its own.
fn stands_alone(info: &TargetInfo) -> bool {
    let page = matches!(info.kind.as_str(), "page" | "webview" | "background_page" | "app");
    let devtools_window = info.kind == "other" && info.url.starts_with("devtools://");
    (page || devtools_window || info.is_shared_worker()) && info.subtype.is_none()
}

#[derive(Default)]
pub(crate) struct Targets {
    pub pages: Vec<Arc<Page>>,
    routes: HashMap<String, (Session, Arc<Page>)>,
    /// The sessions of new tabs that are still paused, each with its page once that has attached.
    paused_tabs: HashMap<String, Option<Arc<Page>>>,
}

impl Browser {
    pub(crate) async fn follow_targets(&self) -> Result<()> {
        let discover = self.session().call(SetDiscoverTargets { discover: true });
        let attach = self.session().call(SetAutoAttach::paused(&["tab", "service_worker", "shared_worker"]));
        discover.await?;
        let is_guarded = self.settings.policy.has_patterns();
        attach.await.map_err(if is_guarded { Error::of_guard } else { Error::from })?;
        Ok(())
    }

    /// Titles change without an event.
    pub async fn refresh_targets(&self) -> Result<()> {
        for info in self.list_targets().await? {
            self.page_of(&info.target_id).inspect(|page| page.describe(info));
        }
        Ok(())
    }

    /// Asks the browser, as a tab that is closing is reported only once it has gone.
    pub async fn is_open(&self, page: &Page) -> Result<bool> {
        Ok(self.list_targets().await?.iter().any(|info| info.target_id == page.target_id()) && !page.has_ended())
    }

    async fn list_targets(&self) -> Result<Vec<TargetInfo>> {
        Ok(self.session().call(GetTargets::default()).await?.target_infos)
    }

    fn page_of(&self, target_id: &str) -> Option<Arc<Page>> {
        self.targets.lock().pages.iter().find(|page| page.target_id() == target_id).cloned()
    }

    pub(crate) fn route(self: &Arc<Self>, event: Event) -> Option<()> {
        let route = event.session_id.and_then(|id| self.targets.lock().routes.get(id).cloned());
        match event.method {
            TargetCreated::METHOD => self.on_described(event.parse::<TargetCreated>()?.target_info),
            TargetInfoChanged::METHOD => self.on_described(event.parse::<TargetInfoChanged>()?.target_info),
            TargetDestroyed::METHOD => {
                let page = self.page_of(&event.parse::<TargetDestroyed>()?.target_id)?;
                let mut targets = self.targets.lock();
                targets.pages.retain(|other| !Arc::ptr_eq(other, &page));
                targets.routes.retain(|_, (_, other)| !Arc::ptr_eq(other, &page));
                drop(targets);
                page.end(Error::Closed);
            }
            AttachedToTarget::METHOD => self.on_attached(route, event),
            DetachedFromTarget::METHOD => {
                let (session, page) =
                    self.targets.lock().routes.remove(&event.parse::<DetachedFromTarget>()?.session_id)?;
                page.on_detached(&session);
            }
            _ => {
                let (session, page) = route?;
                page.on_event(&session, event);
                if page.is_worker() {
                    let clients = self.pages().into_iter().filter(|client| client.is_served_by(&page));
                    clients.for_each(|client| client.record(&session, event));
                }
            }
        }
        None
    }

    fn on_described(self: &Arc<Self>, info: TargetInfo) {
        self.discover(&info).inspect(|page| page.describe(info));
    }

    fn discover(self: &Arc<Self>, info: &TargetInfo) -> Option<Arc<Page>> {
        if let Some(page) = self.page_of(&info.target_id) {
            return Some(page);
        }
        let page = stands_alone(info).then(|| Page::new(self.clone(), info.clone()))?;
        self.targets.lock().pages.push(page.clone());
        if let Some(opener) = self.opener_of(info) {
            page.inherit_settings(&opener);
            opener.on_opened_tab(&page);
        }
        self.changed.send_replace(());
        Some(page)
    }

    /// The browser names no opener for a link that a middle click or a modifier has opened.
    fn opener_of(&self, info: &TargetInfo) -> Option<Arc<Page>> {
        match &info.opener_id {
            Some(id) => self.page_of(id),
            // Our own tabs start blank.
            None if info.kind != "page" || info.url.starts_with("about:") => None,
            None => self.pages().into_iter().find(|page| page.is_opening_tab_in(info)),
        }
    }

    fn on_attached(self: &Arc<Self>, parent: Option<(Session, Arc<Page>)>, event: Event) {
        let Some(attached) = event.parse::<AttachedToTarget>() else { return };
        let session = self.session().connection().session(&attached.session_id);
        let info = &attached.target_info;
        let adopt = |page: &Arc<Page>| {
            self.targets.lock().routes.insert(attached.session_id.clone(), (session.clone(), page.clone()))
        };
        if let Some((parent, page)) = parent {
            adopt(&page);
            page.on_child_attached(&session, info, || page.notify_listeners(&parent, event));
        } else if info.kind == "tab" {
            if attached.waiting_for_debugger {
                self.start_tab(session, info.clone());
            }
        } else {
            let page = self.discover(info);
            if let Some(tab_page) = self.targets.lock().paused_tabs.get_mut(event.session_id.unwrap_or_default()) {
                *tab_page = page.clone().or(tab_page.take());
            }
            // Resumed whatever the event says: a popup holds its opener's process until its page is told, though only
            // its tab waits.
            match page.filter(|page| !page.is_attached()) {
                Some(page) => {
                    adopt(&page);
                    page.on_attached(&session);
                }
                None => resume(&session),
            }
        }
    }

    /// Lets a new tab go on once its page is configured, or closes it if the page cannot be guarded.
    fn start_tab(self: &Arc<Self>, session: Session, info: TargetInfo) {
        self.targets.lock().paused_tabs.insert(session.id().to_owned(), None);
        // The page attaches before this is answered.
        let page_attached = session.call(SetAutoAttach::paused(&["page"]));
        let browser = self.clone();
        tokio::spawn(async move {
            let outcome = page_attached.await.map_err(Error::of_guard);
            let page = browser.targets.lock().paused_tabs.remove(session.id()).flatten();
            match (outcome, page) {
                (Err(Error::Unguarded(refusal)), _) if browser.settings.policy.has_patterns() => {
                    browser.report_refusal(&info.browser_context_id, &refusal);
                    // A popup holds its opener's process until its page is attached, which guards it too.
                    // The refusal may have overtaken the news of that page.
                    let _ = browser.refresh_targets().await;
                    let mut popups = browser.pages();
                    popups.retain(|page| !page.is_attached() && page.is_new_popup());
                    futures::future::join_all(popups.iter().map(|page| page.attach())).await;
                    browser.session().call(CloseTarget { target_id: info.target_id }).ignore();
                }
                (_, Some(page)) if page.guarded().await.is_err() => {}
                _ => resume(&session),
            }
        });
    }
}

//! A tab that no client sees, in which any origin has an empty document. Only a document can reach its origin's storage.

use std::sync::Arc;

use futures::FutureExt;

use crate::cdp::target::{CloseTarget, CreateTarget};
use crate::inspect::{MockAnswer, MockFilter, MockResponse};
use crate::lane::Turn;
use crate::page::Destination;
use crate::{Browser, Page, Result};

pub(crate) const SCRATCH_URL: &str = "about:blank#tabscope-scratch";

/// Closes when dropped.
pub(super) struct ScratchTab(pub Arc<Page>, #[expect(dead_code, reason = "held until the tab is closed")] Turn);

impl ScratchTab {
    /// `context_id` is `None` for the browser's default context.
    pub async fn open(browser: &Arc<Browser>, context_id: Option<String>) -> Result<Self> {
        let (browser, chore) = (browser.clone(), browser.chores.join());
        // A task of its own, so that a call which is cancelled leaves no tab behind.
        let opening = tokio::spawn(async move {
            let create = CreateTarget { url: SCRATCH_URL.into(), browser_context_id: context_id, background: true };
            let created = browser.session().call(create).await?;
            let page = browser.page_where(|page| created.target_id == page.target_id()).await?;
            page.update(|state| state.is_scratch = true);
            Ok::<_, crate::Error>(Self(page, chore))
        });
        let tab = opening.await.map_err(|_| crate::Error::BrowserGone)??;
        tab.0.attach().await?;
        let empty = |_| {
            let headers =
                vec![("Content-Type".into(), "text/html".into()), ("Cache-Control".into(), "no-store".into())];
            let body = b"<link rel=icon href=data:,>".into();
            async { Ok(MockAnswer::Respond(MockResponse { status: 200, headers, body })) }.boxed()
        };
        tab.0.mocks().add(MockFilter { route: None, resource_type: None, method: None }, String::new(), empty).await?;
        Ok(tab)
    }

    /// The site gets no request.
    pub async fn enter(&self, origin: &str) -> Result<&Arc<Page>> {
        self.0.navigate(Destination::Url(format!("{origin}/")).into()).await?;
        Ok(&self.0)
    }
}

impl Drop for ScratchTab {
    fn drop(&mut self) {
        self.0.browser().session().call(CloseTarget { target_id: self.0.target_id().into() }).ignore();
    }
}

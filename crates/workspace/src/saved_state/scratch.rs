//! A tab that no client sees, in which any origin has an empty document. Only a document can reach its origin's storage.

use std::sync::Arc;

use futures::FutureExt;
use tabscope_cdp::target::CreateTarget;
use tabscope_chrome::Turn;
use tabscope_intercept::{Mock, MockAnswer, MockFilter, MockResponse};
use tabscope_page::navigation::{self, Destination};
use tabscope_page::targets::{self, SCRATCH_URL};
use tabscope_page::{Browser, Error, Page, Result};

/// Closes when dropped.
pub(super) struct ScratchTab(pub Arc<Page>, #[expect(dead_code, reason = "held until the tab is closed")] Turn);

impl ScratchTab {
    /// `context_id` is `None` for the browser's default context.
    pub async fn open(browser: &Arc<Browser>, context_id: Option<String>) -> Result<Self> {
        let (browser, chore) = (browser.clone(), browser.chores.join());
        // A task of its own, so that a call which is cancelled leaves no tab behind.
        let opening = tokio::spawn(async move {
            let create = CreateTarget { url: SCRATCH_URL.into(), browser_context_id: context_id, background: true };
            let created = browser.chrome().session().call(create).await?;
            let page = browser.page_where(|page| created.target_id == page.target_id()).await?;
            targets::set_scratch(&page);
            Ok::<_, Error>(Self(page, chore))
        });
        let tab = opening.await.map_err(|_| tabscope_chrome::Error::BrowserGone)??;
        tab.0.attach().await?;
        let empty = |_| {
            let headers =
                vec![("Content-Type".into(), "text/html".into()), ("Cache-Control".into(), "no-store".into())];
            let body = b"<link rel=icon href=data:,>".into();
            async { Ok(MockAnswer::Respond(MockResponse { status: 200, headers, body })) }.boxed()
        };
        tabscope_intercept::add_mock(&tab.0, Mock::new(MockFilter::default(), String::new(), empty)).await?;
        Ok(tab)
    }

    /// The site gets no request.
    pub async fn enter(&self, origin: &str) -> Result<&Arc<Page>> {
        navigation::navigate(&self.0, Destination::Url(format!("{origin}/")).into()).await?;
        Ok(&self.0)
    }
}

impl Drop for ScratchTab {
    fn drop(&mut self) {
        self.0.chrome().close_target(self.0.target_id());
    }
}

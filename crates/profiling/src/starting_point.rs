//! The state from which each run of a measurement starts.

use serde_json::Value;
use tabscope_cdp::runtime::Evaluate;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::Reveal;
use tabscope_page::navigation::{self, Destination};
use tabscope_page::{Page, Result, loading};

/// A page's address and web storage. Cookies are left out: an old one could end a session that the server has renewed.
pub struct StartingPoint {
    address: String,
    /// `None` for a document that may have none.
    storage: Option<Value>,
}

async fn storage_of(page: &Page) -> Option<Value> {
    let read = Evaluate { return_by_value: true, silent: true, ..Evaluate::new(js::save_web_storage().expression()) };
    Some(page.session().ok()?.call(read).await.ok()?.result.value).filter(Value::is_array)
}

impl StartingPoint {
    pub async fn of(page: &Page) -> Self {
        Self { address: page.url().reveal().into_owned(), storage: storage_of(page).await }
    }

    /// The page has yet to be reloaded for its scripts to start from there.
    pub async fn restore(&self, page: &Page) -> Result<()> {
        if page.url().reveal().into_owned() != self.address || loading::came_from_post(page).await {
            navigation::navigate(page, Destination::Url(self.address.clone()).into()).await?;
        }
        let origin = |address: &str| url::Url::parse(address).ok().map(|url| url.origin());
        // A redirect may have led to another site, which must not be given this one's data.
        let is_there = origin(&page.url().reveal()) == origin(&self.address) || page.status().is_local;
        let (Some(saved), true) = (&self.storage, is_there) else { return Ok(()) };
        if storage_of(page).await.as_ref() != Some(saved) {
            let write = Evaluate { silent: true, ..Evaluate::new(js::restore_web_storage(saved).expression()) };
            script::returned(page.session()?.call(write).await?)?;
        }
        Ok(())
    }
}

//! Some commands name a tab, which is another target than the page in it. The protocol does not link the two.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::browser::GetWindowForTarget;
use tabscope_cdp::target::{FilterEntry, GetTargetInfo, GetTargets};
use tabscope_model::Reveal;
use tabscope_page::{Browser, Page, navigation};

use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(20);

async fn window_of(browser: &Browser, target: &str) -> Option<i64> {
    Some(browser.chrome().session().call(GetWindowForTarget { target_id: target.into() }).await.ok()?.window_id)
}

/// Brings the page to the front, and gives the id of its tab.
pub async fn front_tab(page: &Page) -> Result<String> {
    let browser = page.browser();
    navigation::bring_to_front(page).await?;
    let window = window_of(browser, page.target_id()).await;
    let tabs = GetTargets { filter: Some(vec![FilterEntry { kind: "tab" }]) };
    for tab in browser.chrome().session().call(tabs).await?.target_infos {
        let may_be_it = tab.is_active_tab().unwrap_or_else(|| tab.url == page.url().reveal());
        if may_be_it && window.is_some() && window_of(browser, &tab.target_id).await == window {
            return Ok(tab.target_id);
        }
    }
    Err(Error::NotATab { page: page.id() })
}

/// The page of a tab that has just been opened, once it shows its document.
pub async fn page_in(browser: &Browser, tab: &str) -> Result<Arc<Page>> {
    let search = async {
        loop {
            let described = browser.chrome().session().call(GetTargetInfo { target_id: tab.into() }).await?;
            let (url, window) = (described.target_info.url, window_of(browser, tab).await);
            for page in browser
                .pages()
                .into_iter()
                .rev()
                .filter(|page| url == page.url().reveal() && !page.status().is_untouched)
            {
                if window_of(browser, page.target_id()).await == window {
                    return Ok(page);
                }
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    };

    tokio::time::timeout(TIMEOUT, search).await.or(Err(Error::WindowStaysBlank))?
}

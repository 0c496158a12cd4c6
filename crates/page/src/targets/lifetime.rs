//! The start of a browser, and its end.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::{Event, Session};
use tabscope_chrome::Error::BrowserGone;
use tabscope_chrome::{Chrome, Lane, Link, Settings, Slots};
use tokio::sync::watch;
use tokio::time::timeout;

use super::router::Router;
use crate::wrappers::Order;
use crate::{Browser, Listener, Page, Result, wrappers};

const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(40);
const FIRST_TAB_TIMEOUT: Duration = Duration::from_secs(10);
/// For each stage of leaving. A page that is stuck still gets its commands, and runs them if it recovers.
const LEAVING_TIMEOUT: Duration = Duration::from_secs(2);

/// Launches or reaches a browser. `features` hear each of its pages from the start.
pub async fn start(settings: Arc<Settings>, features: &'static [Listener]) -> Result<Arc<Browser>> {
    let (link, router) = (Link::establish(settings).await?, Arc::new(Router::default()));
    let browser = Arc::new_cyclic(|browser: &Weak<Browser>| {
        let (browser, router) = (browser.clone(), router.clone());
        let on_event = move |event: Event| {
            if let Some(browser) = browser.upgrade() {
                router.on_event(&browser, event);
            }
        };
        let (pages, chores, slots) = (watch::Sender::default(), Lane::default(), Slots::default());
        Browser { chrome: Chrome::new(link, on_event), features, pages, chores, slots }
    });
    let error = match timeout(FIRST_ANSWER_TIMEOUT, configure(&browser)).await {
        Ok(Ok(())) => {
            tokio::spawn(clear_up_when_gone(browser.clone(), router));
            return Ok(browser);
        }
        Ok(Err(error)) => Some(error),
        Err(_) => None,
    };
    Err(browser.chrome.explain_failure(error).await.into())
}

async fn configure(browser: &Browser) -> tabscope_chrome::Result<()> {
    browser.chrome.configure().await?;
    if browser.chrome.is_ours() {
        // The first tab comes a moment after the first answer, and should be page 1.
        let _ = timeout(FIRST_TAB_TIMEOUT, browser.page_where(|page| page.status().is_tab)).await;
    } else {
        browser.pages().iter().for_each(|page| page.update(|state| state.was_open_before = true));
    }
    if browser.chrome.is_gone() { Err(BrowserGone) } else { Ok(()) }
}

async fn clear_up_when_gone(browser: Arc<Browser>, router: Arc<Router>) {
    browser.chrome.gone().await;
    router.clear();
    browser.pages.send_replace(Vec::new()).iter().for_each(|page| page.end(BrowserGone.into()));
    browser.slots.clear();
    browser.chrome.close().await;
}

/// Ends a browser that was started for us, or lets go of an attached one.
pub async fn close(browser: &Browser) {
    if !browser.chrome.is_ours() {
        leave_pages(browser).await;
    }
    browser.chrome.close().await;
}

/// Lets all that undoes our work reach a person's tabs, before the connection ends.
async fn leave_pages(browser: &Browser) {
    let chores = async {
        browser.chores.join().reached().await;
        join_all(browser.pages().iter().map(async |page| page.lane().join().reached().await)).await;
    };
    let _ = timeout(LEAVING_TIMEOUT, chores).await;
    let pages = browser.pages();
    let _ = timeout(LEAVING_TIMEOUT, join_all(pages.iter().map(|page| leave(page)))).await;
    let _ = timeout(LEAVING_TIMEOUT, browser.chrome.ping()).await;
}

/// Takes back what we have put into a tab that will outlive us, and waits until that has been done.
async fn leave(page: &Page) {
    wrappers::order(page, Order::Leave, None);
    page.end(BrowserGone.into());
    if page.dialog().is_none() && !page.has_crashed() {
        join_all(page.frame_sessions().iter().map(Session::ping)).await;
    }
}

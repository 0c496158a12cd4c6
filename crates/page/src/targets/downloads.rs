//! Tells each download to the page that began it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tabscope_cdp::Event;
use tabscope_cdp::browser::{DownloadProgress, DownloadWillBegin};
use tabscope_model::{Download, DownloadState, Fact};

use crate::{Browser, Page, journal};

/// By id: the name, and the page that began it.
pub(super) type Running = HashMap<String, (String, Weak<Page>)>;

pub(super) fn on_event(browser: &Browser, running: &mut Running, event: Event) {
    if let Some(DownloadWillBegin { guid, frame_id, suggested_filename: name }) = event.parse()
        && let Some(page) = page_for(browser, &frame_id)
    {
        running.insert(guid.clone(), (name.clone(), Arc::downgrade(&page)));
        journal::add_fact(
            &page,
            Fact::Download { id: guid, download: Download { name: name.into(), state: DownloadState::Running } },
        );
    } else if let Some(progress) = event.parse::<DownloadProgress>().filter(|it| it.state != "inProgress")
        && let Some((name, page)) = running.remove(&progress.guid)
    {
        let (id, page) = (progress.guid.clone(), page.upgrade());
        let context = page.as_ref().map_or("", |page| page.context_id());
        let download =
            Download { state: browser.chrome().downloads().finish(context, &name, progress), name: name.into() };
        if let Some(page) = page {
            journal::add_fact(&page, Fact::Download { id, download });
        }
    }
}

fn page_for(browser: &Browser, frame_id: &str) -> Option<Arc<Page>> {
    let page = browser.pages().into_iter().find(|page| page.target_id == frame_id || page.frame(frame_id).is_some())?;
    let opener = page.state.lock().info.opener_id.clone();
    match opener.and_then(|id| browser.page_of(&id)) {
        // A tab that was opened only for the download closes again, so its opener hears of it.
        Some(opener) if page.status().is_untouched => Some(opener),
        _ => Some(page),
    }
}

//! Saves and loads what keeps a person signed in: cookies, web storage and IndexedDB.

mod format;
mod scratch;
mod session;
mod tally;
mod transfer;
mod visits;

use std::sync::Arc;

pub use format::SavedState;
use tabscope_model::Reveal;
use tabscope_page::{Browser, Page, PageEvent};
pub use tally::{Omission, Tally};
pub(crate) use transfer::start_context;
pub use transfer::{StateReader, load, save};

pub(crate) fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::RequestBegan(request) => visits::note(page, &request.url().reveal(), false),
        PageEvent::Protocol(_, event) if let Some(tabscope_cdp::page::FrameNavigated { frame, .. }) = event.parse() => {
            visits::note(page, &frame.url, frame.id == page.target_id());
        }
        PageEvent::Committed(frame) => _ = session::on_new_document(page, &frame.url),
        PageEvent::WillNavigate(waits) => {
            let page = page.clone();
            waits.add(async move { session::accept(&page).await });
        }
        _ => {}
    }
}

pub(crate) fn forget_context(browser: &Browser, context_id: &str) {
    browser.slot::<visits::VisitsByContext>().forget(context_id);
    browser.slot::<session::SeedsByContext>().forget(context_id);
}

//! Tells each client what its pages hold, so that it knows a secret before a reply could show it without its name.

mod answers;
mod survey;

use std::sync::{Arc, Weak};

use parking_lot::RwLock;
pub use survey::{Survey, survey_secrets};
use tabscope_model::Untrusted;
use tabscope_page::{Browser, Page, PageEvent};

type Listener = dyn Fn(&Untrusted) + Send + Sync;

/// Hears text that may hold a secret, in wire order. It must not wait for anything.
pub type Witness = Arc<Listener>;

/// Each with the browser context that it is about, or `None` for all.
#[derive(Default)]
struct Witnesses(RwLock<Vec<(Option<String>, Weak<Listener>)>>);

pub(crate) fn add_witness(browser: &Browser, context_id: Option<String>, witness: &Witness) {
    let witnesses = browser.slot::<Witnesses>();
    let mut all = witnesses.0.write();
    all.retain(|(_, witness)| witness.strong_count() > 0);
    all.push((context_id, Arc::downgrade(witness)));
}

pub(crate) fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::Text(text) => witnesses_of(page).iter().for_each(|witness| witness(text)),
        PageEvent::RequestFinished(request) => answers::queue(page, request.clone()),
        _ => {}
    }
}

fn witnesses_of(page: &Page) -> Vec<Witness> {
    let witnesses = page.browser().slot::<Witnesses>();
    let all = witnesses.0.read();
    let own = all.iter().filter(|(context_id, _)| context_id.as_ref().is_none_or(|id| id == page.context_id()));
    own.filter_map(|(_, witness)| witness.upgrade()).collect()
}

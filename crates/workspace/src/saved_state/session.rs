//! Gives each tab the session storage of a loaded state. That belongs to one tab, so no other can set it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabscope_cdp::page::{AddScriptToEvaluateOnNewDocument, RemoveScriptToEvaluateOnNewDocument};
use tabscope_injected as js;
use tabscope_page::{Page, Result};

use super::format::Entry;
use super::visits::web_url;

/// By origin, the script that sets its entries.
type Seeds = HashMap<String, Arc<str>>;

#[derive(Default)]
pub(super) struct SeedsByContext(Mutex<HashMap<String, Seeds>>);

impl SeedsByContext {
    pub fn forget(&self, context_id: &str) {
        self.0.lock().remove(context_id);
    }
}

/// By origin, what this tab has been given.
#[derive(Default)]
struct SeededOrigins(Mutex<HashMap<String, Seeded>>);

struct Seeded {
    seed: Weak<str>,
    /// Of the script, while it waits for a document of the origin.
    identifier: Option<String>,
}

/// For every tab of the context. `has_them` if this one has them already.
pub(super) fn offer(page: &Page, origin: &str, entries: &[Entry], has_them: bool) {
    let seed = Arc::from(js::named(&js::seed_session(origin, entries).expression(), "session-seed"));
    if has_them {
        replace_seed(page, origin, Seeded { seed: Arc::downgrade(&seed), identifier: None });
    }
    let all = page.browser().slot::<SeedsByContext>();
    all.0.lock().entry(page.context_id().to_owned()).or_default().insert(origin.to_owned(), seed);
}

/// Has what is on offer set in this tab's next document of each origin, before the app's scripts run.
pub(super) async fn accept(page: &Page) -> Result<()> {
    let seeds = page.browser().slot::<SeedsByContext>().0.lock().get(page.context_id()).cloned();
    for (origin, seed) in seeds.into_iter().flatten() {
        let (source, seed) = (seed.to_string(), Arc::downgrade(&seed));
        if page.slot::<SeededOrigins>().0.lock().get(&origin).is_some_and(|seeded| seeded.seed.ptr_eq(&seed)) {
            continue;
        }
        let world_name = Some(tabscope_page::world::WORLD_NAME.to_owned());
        let added =
            page.session()?.call(AddScriptToEvaluateOnNewDocument { source, world_name, run_immediately: false });
        replace_seed(page, &origin, Seeded { seed, identifier: Some(added.await?.identifier) });
    }
    Ok(())
}

/// For each new document of the tab. The entries are set once, or a reload would undo a sign-out.
pub(super) fn on_new_document(page: &Page, address: &str) -> Option<()> {
    let origin = web_url(address)?.origin().ascii_serialization();
    let identifier = page.slot::<SeededOrigins>().0.lock().get_mut(&origin)?.identifier.take();
    remove_seed(page, identifier)
}

fn replace_seed(page: &Page, origin: &str, seeded: Seeded) {
    let earlier = page.slot::<SeededOrigins>().0.lock().insert(origin.to_owned(), seeded);
    remove_seed(page, earlier.and_then(|seeded| seeded.identifier));
}

fn remove_seed(page: &Page, identifier: Option<String>) -> Option<()> {
    page.session().ok()?.call(RemoveScriptToEvaluateOnNewDocument { identifier: identifier? }).ignore();
    None
}

//! Gives each tab the session storage of a loaded state. That belongs to one tab, so no other can set it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde_json::json;

use super::format::Entry;
use super::visits::web_url;
use crate::cdp::page::{AddScriptToEvaluateOnNewDocument, RemoveScriptToEvaluateOnNewDocument};
use crate::{Page, Result};

/// By origin, the script that sets its entries.
type Seeds = HashMap<String, Arc<str>>;

#[derive(Default)]
pub(crate) struct SeedsByContext(Mutex<HashMap<String, Seeds>>);

impl SeedsByContext {
    pub fn forget(&self, context_id: &str) {
        self.0.lock().remove(context_id);
    }
}

/// By origin, what this tab has been given.
#[derive(Default)]
struct Given(Mutex<HashMap<String, Gift>>);

struct Gift {
    seed: Weak<str>,
    /// Of the script, while it waits for a document of the origin.
    identifier: Option<String>,
}

impl Page {
    /// For every tab of the context. `has_them` if this one has them already.
    pub(super) fn offer_session_entries(&self, origin: &str, entries: &[Entry], has_them: bool) {
        let (source, arguments) = (tabscope_injected::SESSION_SEED, json!([origin, entries]));
        let seed =
            Arc::from(format!("{{ {source}\nseedSession(...{arguments}) }}\n//# sourceURL=tabscope:session-seed.js"));
        if has_them {
            self.replace_gift(origin, Gift { seed: Arc::downgrade(&seed), identifier: None });
        }
        let all = self.browser().slot::<SeedsByContext>();
        all.0.lock().entry(self.context_id().to_owned()).or_default().insert(origin.to_owned(), seed);
    }

    /// Has what is on offer set in this tab's next document of each origin, before the app's scripts run.
    pub(crate) async fn accept_session_entries(&self) -> Result<()> {
        let seeds = self.browser().slot::<SeedsByContext>().0.lock().get(self.context_id()).cloned();
        for (origin, seed) in seeds.into_iter().flatten() {
            let (source, seed) = (seed.to_string(), Arc::downgrade(&seed));
            if self.slot::<Given>().0.lock().get(&origin).is_some_and(|gift| gift.seed.ptr_eq(&seed)) {
                continue;
            }
            let world_name = Some(crate::page::WORLD_NAME.to_owned());
            let added =
                self.session()?.call(AddScriptToEvaluateOnNewDocument { source, world_name, run_immediately: false });
            self.replace_gift(&origin, Gift { seed, identifier: Some(added.await?.identifier) });
        }
        Ok(())
    }

    /// For each new document of the tab. The entries are set once, or a reload would undo a sign-out.
    pub(crate) fn note_session_entries_set(&self, address: &str) -> Option<()> {
        let origin = web_url(address)?.origin().ascii_serialization();
        let identifier = self.slot::<Given>().0.lock().get_mut(&origin)?.identifier.take();
        self.remove_seed(identifier)
    }

    fn replace_gift(&self, origin: &str, gift: Gift) {
        let earlier = self.slot::<Given>().0.lock().insert(origin.to_owned(), gift);
        self.remove_seed(earlier.and_then(|gift| gift.identifier));
    }

    fn remove_seed(&self, identifier: Option<String>) -> Option<()> {
        self.session().ok()?.call(RemoveScriptToEvaluateOnNewDocument { identifier: identifier? }).ignore();
        None
    }
}

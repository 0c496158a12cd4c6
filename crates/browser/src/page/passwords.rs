//! Learns what password fields hold, whoever fills them, before the page can show it.

use tabscope_model::{Reveal, Role, Untrusted};

use super::Page;
use super::world::WORLD_NAME;
use crate::cdp::Session;
use crate::cdp::page::AddScriptToEvaluateOnNewDocument;
use crate::cdp::runtime::{AddBinding, BindingCalled};

/// Through which `js/watcher.js` reports.
const BINDING: &str = "tabscopePassword";

/// Starts `js/watcher.js` in each document of the session.
pub(super) fn watch_fields(session: &Session) {
    const SOURCE: &str =
        concat!(include_str!("../../js/watcher.js"), "\nfieldWatcher();\n//# sourceURL=tabscope:watcher.js");
    let world_name = Some(WORLD_NAME.to_owned());
    session.call(AddBinding { name: BINDING.into(), execution_context_name: world_name.clone() }).ignore();
    session
        .call(AddScriptToEvaluateOnNewDocument { source: SOURCE.into(), world_name, run_immediately: true })
        .ignore();
}

impl Page {
    pub(super) fn on_password_report(&self, call: &BindingCalled) {
        if call.name == BINDING {
            self.note_password(&call.payload);
        }
    }

    pub(crate) fn note_password(&self, password: &str) {
        self.witness(&Untrusted::with_role(password, Role::Password));
    }
}

//! Learns what password fields hold, whoever fills them, before the page can show it.

use tabscope_model::{Reveal, Role, Untrusted};

use super::Page;
use super::world::WORLD_NAME;
use crate::cdp::Session;
use crate::cdp::page::AddScriptToEvaluateOnNewDocument;
use crate::cdp::runtime::{AddBinding, BindingCalled};

/// Through which `js/watcher.js` reports.
const BINDING: &str = "tabscopePassword";
/// For what may be a card number: its digits, and then a line for each name of its field.
const NUMBER_BINDING: &str = "tabscopeNumber";

/// Starts `js/watcher.js` in each document of the session.
pub(super) fn watch_fields(session: &Session) {
    const SOURCE: &str = tabscope_injected::WATCHER;
    let world_name = Some(WORLD_NAME.to_owned());
    for name in [BINDING, NUMBER_BINDING] {
        session.call(AddBinding { name: name.into(), execution_context_name: world_name.clone() }).ignore();
    }
    session
        .call(AddScriptToEvaluateOnNewDocument { source: SOURCE.into(), world_name, run_immediately: true })
        .ignore();
}

impl Page {
    pub(super) fn on_password_report(&self, call: &BindingCalled) {
        if call.name == BINDING {
            self.note_password(&call.payload);
        } else if let (NUMBER_BINDING, Some((digits, names))) = (&*call.name, call.payload.split_once('\n')) {
            self.witness(&Untrusted::with_role(digits, Role::Field(names.into())));
        }
    }

    pub(crate) fn note_password(&self, password: &str) {
        self.witness(&Untrusted::with_role(self.title().reveal(), Role::Public));
        self.witness(&Untrusted::with_role(password, Role::Password));
    }
}

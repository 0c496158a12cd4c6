//! Learns what password fields hold, whoever fills them, before the page can show it.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Reveal, Role, Untrusted};
use tokio::time::timeout;

use super::Page;
use super::world::WORLD_NAME;
use crate::cdp::{Event, Session};

/// Through which `js/watcher.js` reports.
const BINDING: &str = "tabscopePassword";
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

/// Starts `js/watcher.js` in each document of the session.
pub(super) fn watch_fields(session: &Session) {
    const SOURCE: &str =
        concat!(include_str!("../../js/watcher.js"), "\nfieldWatcher();\n//# sourceURL=tabscope:watcher.js");
    session.send("Runtime.addBinding", json!({"name": BINDING, "executionContextName": WORLD_NAME}));
    let script = json!({"source": SOURCE, "worldName": WORLD_NAME, "runImmediately": true});
    session.send("Page.addScriptToEvaluateOnNewDocument", script);
}

impl Page {
    pub(super) fn on_password_binding(&self, event: Event) {
        #[derive(Deserialize)]
        struct Call {
            name: String,
            payload: String,
        }
        event.parse::<Call>().filter(|call| call.name == BINDING).inspect(|call| self.note_password(&call.payload));
    }

    pub(crate) fn note_password(&self, password: &str) {
        self.state.lock().has_passwords = true;
        self.witness(&Untrusted::with_role(password, Role::Password));
    }

    /// The values of the fields that held a password and no longer hide it.
    pub(crate) async fn revealed_passwords(&self) -> Vec<String> {
        let frames = if self.state.lock().has_passwords { self.frames() } else { Vec::new() };
        let ask = |frame| self.call_in::<Vec<String>>(frame, "fieldWatcher().revealedPasswords", json!([]));
        let answers = join_all(frames.iter().map(|frame| timeout(self.stretch(FRAME_TIMEOUT), ask(frame)))).await;
        answers.into_iter().flatten().flatten().flatten().collect()
    }
}

//! The one owner of the `Fetch` domain on a page's sessions, which mocks and credentials share.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Page;
use crate::Result;
use crate::cdp::{Event, Session};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Paused {
    pub request_id: String,
    /// The `request_id` of the hop before, after a redirect.
    pub redirected_request_id: Option<String>,
    pub network_id: Option<String>,
    #[serde(default)]
    pub frame_id: String,
    pub resource_type: String,
    pub request: PausedRequest,
}

#[derive(Deserialize)]
pub(crate) struct PausedRequest {
    pub url: String,
    pub method: String,
    pub headers: BTreeMap<String, String>,
}

impl PausedRequest {
    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    /// The method that a CORS preflight asks about, if this is one.
    pub fn preflight_method(&self) -> Option<&str> {
        self.header("access-control-request-method").filter(|_| self.method == "OPTIONS")
    }
}

impl Page {
    /// Switches interception on or off, after a change of mocks or credentials.
    pub(crate) async fn update_interception(&self) -> Result<()> {
        let method = if self.needs_interception() { "Fetch.enable" } else { "Fetch.disable" };
        let answers = join_all(self.frame_sessions().iter().map(|session| session.run(method, json!({})))).await;
        // Only the main session counts: a frame may be going.
        Ok(answers.into_iter().next().transpose().map(drop)?)
    }

    /// For the new session of a page, a frame, or a shared or service worker. The requests of a dedicated worker are
    /// paused on the session of its frame.
    pub(super) fn intercept_from_start(&self, session: &Session) {
        if !self.mocks().is_empty() {
            crate::inspect::bypass_caches(session, true);
        }
        if self.needs_interception() {
            session.send("Fetch.enable", json!({}));
        }
    }

    fn needs_interception(&self) -> bool {
        !self.mocks().is_empty() || self.may_send_credentials()
    }

    pub(super) fn on_request_paused(self: &Arc<Self>, session: &Session, event: Event) {
        let Some(paused) = event.parse::<Paused>() else { return };
        let (page, session) = (self.clone(), session.clone());
        tokio::spawn(async move {
            let credentials = page.credentials_for(&paused).await;
            let (method, mut params) = match page.mock_command(&paused).await {
                Some(command) => command,
                None => ("Fetch.continueRequest", continuation(&paused.request, &credentials)),
            };
            params["requestId"] = paused.request_id.clone().into();
            // An answer that Chrome will not take must not leave the request hanging.
            if session.run(method, params).await.is_err() {
                session.send("Fetch.failRequest", json!({"requestId": paused.request_id, "errorReason": "Failed"}));
            }
        });
    }
}

/// `added` replaces the request's own headers of the same names. Chrome does not carry it over a redirect.
fn continuation(request: &PausedRequest, added: &[(String, String)]) -> Value {
    if added.is_empty() {
        return json!({});
    }
    let own = request.headers.iter().filter(|(name, _)| !added.iter().any(|(it, _)| it.eq_ignore_ascii_case(name)));
    let own = own.map(|(name, value)| json!({"name": name.as_str(), "value": value.as_str()}));
    let added = added.iter().map(|(name, value)| json!({"name": name, "value": value}));
    json!({"headers": own.chain(added).collect::<Vec<_>>()})
}

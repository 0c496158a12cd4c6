//! The one owner of the `Fetch` domain on a page's sessions, which mocks and credentials share.

use std::sync::Arc;

use futures::future::join_all;

use super::Page;
use crate::Result;
use crate::cdp::fetch::{self, ContinueRequest, FailRequest, Header, RequestPaused};
use crate::cdp::{Event, Session};

impl Page {
    /// Switches interception on or off, after a change of mocks or credentials.
    pub(crate) async fn update_interception(&self) -> Result<()> {
        let is_needed = self.needs_interception();
        let switch = |session: &Session| {
            if is_needed { session.call(self.interception()) } else { session.call(fetch::Disable {}) }
        };
        let answers = join_all(self.frame_sessions().iter().map(switch)).await;
        // Only the main session counts: a frame may be going.
        Ok(answers.into_iter().next().transpose().map(drop)?)
    }

    /// For the new session of a page, a frame, or a shared or service worker. The requests of a dedicated worker are
    /// paused on the session of its frame.
    pub(super) fn intercept_from_start(&self, session: &Session) {
        self.set_cache_from_start(session);
        if self.has_mocks() {
            crate::inspect::bypass_service_workers(session, true);
        }
        if self.needs_interception() {
            session.call(self.interception()).ignore();
        }
    }

    fn needs_interception(&self) -> bool {
        self.has_mocks() || self.may_send_credentials() || self.has_http_credentials()
    }

    fn interception(&self) -> fetch::Enable {
        fetch::Enable { patterns: None, handle_auth_requests: self.has_http_credentials() }
    }

    pub(super) fn on_request_paused(self: &Arc<Self>, session: &Session, event: Event) {
        let Some(paused) = event.parse::<RequestPaused>() else { return };
        self.pin_http_credentials(&paused);
        let (page, session) = (self.clone(), session.clone());
        tokio::spawn(async move {
            let credentials = page.credentials_for(&paused).await;
            let answer = page.mocks().answer(&session, &paused).await;
            let answer = answer.unwrap_or_else(|| session.call(continuation(&paused, credentials)));
            // An answer that Chrome will not take must not leave the request hanging.
            if answer.await.is_err() {
                session.call(FailRequest { request_id: paused.request_id, error_reason: "Failed" }).ignore();
            }
        });
    }
}

/// `added` replaces the request's own headers of the same names. Chrome does not carry it over a redirect.
fn continuation(paused: &RequestPaused, added: Vec<(String, String)>) -> ContinueRequest {
    let headers = (!added.is_empty()).then(|| {
        let mut own = paused.request.headers.clone();
        own.retain(|name, _| !added.iter().any(|(it, _)| it.eq_ignore_ascii_case(name)));
        own.into_iter().chain(added).map(|(name, value)| Header { name, value }).collect()
    });
    ContinueRequest { request_id: paused.request_id.clone(), headers }
}

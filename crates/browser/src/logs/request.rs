//! One request, or one hop of a redirect chain, as far as it has got.

use std::collections::VecDeque;
use std::time::Instant;

use serde::Deserialize;
use tabscope_model::{Reveal, Role, Untrusted};
use url::Url;

use super::Headers;
use super::store::Entry;
use crate::cdp::Session;
use crate::sources::CallFrame;

#[derive(Clone)]
pub struct Request {
    pub id: u32,
    pub method: String,
    pub(crate) url: String,
    /// The resource type in lower case: `document`, `fetch`, `websocket` and so on.
    pub kind: String,
    pub headers: Headers,
    pub has_body: bool,
    pub initiator: Initiator,
    /// Seconds since 1970.
    pub wall_time: f64,
    /// Seconds on the browser's monotonic clock.
    pub started: f64,
    pub ended: Option<f64>,
    pub response: Option<Response>,
    pub failure: Option<Failure>,
    /// Bytes on the wire, headers included.
    pub transferred: Option<u64>,
    /// The reqid of the hop that redirected here.
    pub redirected_from: Option<u32>,
    pub blocked_cookies: Vec<BlockedCookie>,
    /// The latest WebSocket frames or server-sent events, and how many came before them.
    pub messages: VecDeque<StreamMessage>,
    pub dropped_messages: usize,
    /// The code and reason with which a WebSocket closed.
    pub close: Option<(u16, Untrusted)>,
    pub(super) protocol_id: String,
    pub(super) loader_id: String,
    pub(super) session: Session,
    /// Small bodies come with the request.
    pub(super) body: Option<Vec<u8>>,
    /// Whether the request's and the response's headers are those of the wire, cookies included.
    pub(super) has_wire_headers: (bool, bool),
    pub(super) seen_at: Instant,
    pub(super) answered_at: Option<Instant>,
    /// Began outside any action, or repeats one that did: polling.
    pub(super) in_background: bool,
    /// Its response body has been searched for secrets.
    pub(super) is_surveyed: bool,
}

#[derive(Clone, Default)]
pub struct Initiator {
    /// `parser`, `script`, `preflight`, `other` and so on.
    pub kind: String,
    pub stack: Vec<CallFrame>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    pub mime_type: String,
    pub charset: String,
    pub protocol: String,
    #[serde(rename = "remoteIPAddress")]
    pub remote_address: String,
    pub from_disk_cache: bool,
    pub from_service_worker: bool,
    pub timing: Option<Timing>,
}

/// Milliseconds after `request_time`; negative where a phase did not happen.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Timing {
    pub request_time: f64,
    pub dns_start: f64,
    pub dns_end: f64,
    pub connect_start: f64,
    pub connect_end: f64,
    pub ssl_start: f64,
    pub ssl_end: f64,
    pub send_start: f64,
    pub send_end: f64,
    pub receive_headers_end: f64,
}

#[derive(Clone, Default)]
pub struct Failure {
    /// Such as `net::ERR_FAILED`.
    pub error: String,
    pub canceled: bool,
    /// Chrome's name for the policy that blocked it.
    pub blocked_reason: Option<String>,
    /// Chrome's name for the CORS check that failed, and the value that failed it.
    pub cors: Option<(String, Untrusted)>,
}

#[derive(Clone)]
pub struct BlockedCookie {
    pub name: Untrusted,
    /// `Sent` for a cookie that was withheld, `Received` for one that was not stored.
    pub direction: Direction,
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Sent,
    Received,
}

#[derive(Clone)]
pub struct StreamMessage {
    pub direction: Direction,
    /// `text`, `binary`, or the name of a server-sent event.
    pub kind: String,
    pub data: Untrusted,
    pub time: f64,
}

impl Request {
    pub fn url(&self) -> Untrusted {
        (&self.url).into()
    }

    /// Those of the URL's query, decoded.
    pub fn parameters(&self) -> Vec<(Untrusted, Untrusted)> {
        let Ok(url) = Url::parse(&self.url) else { return Vec::new() };
        let pairs = url.query_pairs();
        pairs
            .map(|(name, value)| (name.clone().into(), Untrusted::with_role(value, Role::Field(name.into()))))
            .collect()
    }

    pub fn goes_to_host_of(&self, other: &Url) -> bool {
        Url::parse(&self.url).is_ok_and(|url| url.host() == other.host())
    }

    /// Whether its bodies are of a kind that has named fields, unlike a script or a picture.
    pub fn may_name_secrets(&self) -> bool {
        matches!(self.kind.as_str(), "fetch" | "xhr" | "document" | "ping")
    }

    /// A very small script is likely to be an app's settings.
    pub(crate) fn is_worth_surveying(&self) -> bool {
        let limit = if self.kind == "script" { 2 << 10 } else { 64 << 10 };
        (self.may_name_secrets() || self.kind == "script") && self.transferred.is_some_and(|bytes| bytes <= limit)
    }

    pub fn status(&self) -> Option<u16> {
        self.response.as_ref().map(|response| response.status)
    }

    /// It got an error status, or no answer, and not because the page gave up on it.
    pub fn has_failed(&self) -> bool {
        self.status().is_some_and(|status| status >= 400)
            || self.failure.as_ref().is_some_and(|failure| !failure.canceled)
    }

    pub(super) fn path(&self) -> &str {
        self.url.split(['?', '#']).next().unwrap_or_default()
    }
}

impl Entry for Request {
    /// Open sockets count too: their frames are still to come.
    fn is_problem(&self) -> bool {
        self.has_failed() || self.ended.is_none() && matches!(self.kind.as_str(), "websocket" | "eventsource")
    }
}

//! One request, or one hop of a redirect chain, as far as it has got.

use std::collections::VecDeque;
use std::time::Duration;

use super::{GraphQl, Headers};
use crate::store::Entry;
use crate::{ActionId, CallFrame, Reveal, Role, SessionId, Time, Untrusted};

/// A body of known length that has not begun to arrive by then is not being read, and the browser reports no end.
const UNREAD_BODY_TIMEOUT: Duration = Duration::from_millis(150);

#[derive(Clone, Default)]
pub struct Request {
    pub id: u32,
    pub method: String,
    pub(super) url: Untrusted,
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
    pub graphql: Option<GraphQl>,
    pub cause: Option<ActionId>,
    pub protocol_id: String,
    pub loader_id: String,
    pub session: SessionId,
    /// Small bodies come with the request.
    pub(super) body: Option<Vec<u8>>,
    /// Whether the request's and the response's headers are those of the wire, cookies included.
    pub(super) has_wire_headers: (bool, bool),
    pub(crate) seen_at: Time,
    pub(super) answered_at: Option<Time>,
    pub(super) is_being_read: bool,
}

#[derive(Clone, Default)]
pub struct Initiator {
    /// `parser`, `script`, `preflight`, `other` and so on.
    pub kind: String,
    pub stack: Vec<CallFrame>,
}

#[derive(Clone, Default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    pub mime_type: String,
    pub charset: String,
    pub protocol: String,
    pub remote_address: String,
    pub from_disk_cache: bool,
    pub from_service_worker: bool,
    pub timing: Option<Timing>,
}

/// Milliseconds after `request_time`; negative where a phase did not happen.
#[derive(Clone, Copy, Default)]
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

impl Initiator {
    /// Whether the same calls made both requests. What led to those calls is left aside, as a loop makes it grow.
    pub(super) fn has_same_code(&self, other: &Self) -> bool {
        fn calls(stack: &[CallFrame]) -> impl Iterator<Item = &CallFrame> {
            stack.iter().take_while(|frame| frame.async_step.is_none())
        }
        calls(&self.stack).eq(calls(&other.stack))
    }
}

impl StreamMessage {
    /// About how many bytes it takes in memory.
    pub(super) fn size(&self) -> usize {
        self.kind.len() + self.data.len() + 100
    }
}

impl Request {
    pub fn new(method: String, url: Untrusted, body: Option<Vec<u8>>) -> Self {
        Self { method, url, body, ..Self::default() }
    }

    pub fn url(&self) -> Untrusted {
        self.url.clone()
    }

    pub fn goes_to_host_of(&self, other: &url::Url) -> bool {
        url::Url::parse(&self.url.reveal()).is_ok_and(|url| url.host() == other.host())
    }

    /// The body, if it was small enough to come with the request.
    pub fn small_body(&self) -> Option<Untrusted> {
        self.body.clone().map(Untrusted::binary)
    }

    /// Those of the URL's query, decoded.
    pub fn parameters(&self) -> Vec<(Untrusted, Untrusted)> {
        let url = self.url.reveal();
        let query = url.split('#').next().and_then(|url| url.split_once('?')).unwrap_or_default().1;
        let pairs = url::form_urlencoded::parse(query.as_bytes());
        pairs
            .map(|(name, value)| (name.clone().into(), Untrusted::with_role(value, Role::Field(name.into()))))
            .collect()
    }

    pub fn status(&self) -> Option<u16> {
        self.response.as_ref().map(|response| response.status)
    }

    /// The GraphQL operation that the request sends, if it sends one.
    pub(super) fn parse_graphql(&self) -> Option<GraphQl> {
        if !self.is_fetch() {
            return None;
        }
        let sent = match &self.body {
            Some(body) => serde_json::from_slice(body).unwrap_or_default(),
            None if self.url.reveal().contains("query=") || self.url.reveal().contains("operationName=") => {
                self.parameters().iter().map(|(name, value)| (name.reveal(), value.reveal())).collect()
            }
            None => serde_json::Value::Null,
        };
        let is_endpoint = self.method == "POST" && self.path().trim_end_matches('/').ends_with("/graphql");
        GraphQl::of(&sent, is_endpoint)
    }

    /// It got an error status, GraphQL errors or no answer, and not because the page gave up on it.
    pub fn has_failed(&self) -> bool {
        self.status().is_some_and(|status| status >= 400)
            || self.failure.as_ref().is_some_and(|failure| !failure.canceled)
            || self.graphql.as_ref().is_some_and(|graphql| graphql.error.is_some())
    }

    pub fn is_fetch(&self) -> bool {
        matches!(self.kind.as_str(), "fetch" | "xhr")
    }

    /// Whether it serves a development server's own tools, and not the app.
    pub fn is_for_dev_server(&self) -> bool {
        let marks = ["/__nextjs_", "/_next/hmr", "/_next/webpack-hmr", ".hot-update.", "/__vite_ping", "/rsbuild-hmr"];
        marks.iter().any(|mark| self.url.reveal().contains(mark))
            || self.headers.says("sec-websocket-protocol", "vite-hmr")
    }

    /// Whether the browser asked by itself for a site's icon, which many sites lack.
    pub fn is_for_default_icon(&self) -> bool {
        self.kind == "other" && self.path().ends_with("/favicon.ico")
    }

    /// Whether its bodies are of a kind that has named fields, unlike a script or a picture.
    pub fn may_name_secrets(&self) -> bool {
        self.is_fetch() || matches!(self.kind.as_str(), "document" | "ping")
    }

    /// Whether it ended before an earlier fetch of the same path, whose answer may then have overwritten its own.
    pub fn overtook(&self, earlier: &Self) -> bool {
        let is_answered = |it: &Self| it.is_fetch() && it.ended.is_some() && it.failure.is_none();
        is_answered(self) && is_answered(earlier) && self.ended < earlier.ended && self.path() == earlier.path()
    }

    /// Whether the page's code waits for it, so that the page may change when it ends.
    pub(crate) fn is_read_by_script(&self) -> bool {
        self.is_fetch() || self.kind == "script"
    }

    pub(crate) fn is_favicon(&self) -> bool {
        self.path().ends_with("/favicon.ico")
    }

    pub(crate) fn is_unfinished(&self, now: Time) -> bool {
        let is_awaited = self.is_read_by_script() || matches!(self.kind.as_str(), "document" | "stylesheet");
        let may_go_on = |response: &Response| {
            let has_open_length = !response.headers.has("content-length") && !matches!(response.status, 204 | 304);
            self.is_being_read || has_open_length || self.answered_at.is_none_or(|at| now < at + UNREAD_BODY_TIMEOUT)
        };
        let is_loading = self.ended.is_none() && self.response.as_ref().is_none_or(may_go_on);
        let awaits_verdict = self.ended.is_some() && self.graphql.as_ref().is_some_and(|it| !it.is_answer_read);
        is_awaited && self.failure.is_none() && (is_loading || awaits_verdict)
    }

    pub(super) fn path(&self) -> String {
        self.url.reveal().split(['?', '#']).next().unwrap_or_default().to_owned()
    }

    pub(super) fn set_response(&mut self, now: Time, mut response: Response) {
        if let Some(wire) = self.response.take()
            && self.has_wire_headers.1
        {
            (response.status, response.headers) = (wire.status, wire.headers);
        }
        (self.response, self.answered_at) = (Some(response), Some(now));
    }

    /// About how many bytes it takes in memory when it begins, with room for its response.
    pub(super) fn size(&self) -> usize {
        let stack: usize = self.initiator.stack.iter().map(CallFrame::size).sum();
        self.url.len() + self.headers.size() + self.body.as_ref().map_or(0, Vec::len) + stack + 1500
    }
}

impl Entry for Request {
    /// Open sockets count too: their frames are still to come.
    fn is_problem(&self) -> bool {
        self.has_failed() || self.ended.is_none() && matches!(self.kind.as_str(), "websocket" | "eventsource")
    }
}

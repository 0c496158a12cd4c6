//! Assembles requests from the events of the Network domain.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use tabscope_model::{Reveal, Role, Untrusted, truncation_mark};

use super::request::*;
use super::store::{Kept, Store};
use super::{Body, Headers};
use crate::cdp::{Event, Session};
use crate::sources::{CallFrame, StackTrace};
use crate::stream::from_base64;
use crate::{Page, clip};

/// Through which `js/sockets.js` reports.
pub(crate) const SOCKET_BINDING: &str = "tabscopeSocketClosed";

const MAX_MESSAGES: usize = 200;
const MAX_MESSAGE_BYTES: usize = 4000;
const MAX_URL_BYTES: usize = 16_000;
const MAX_SURVEYED_REQUESTS: usize = 20;
/// A body that takes longer after its headers is a stream, or is not being read.
const BODY_TIMEOUT: Duration = Duration::from_millis(150);
/// A path that the page fetched by itself this recently is being polled.
const POLL_MEMORY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct NetworkLog {
    store: Store<Request>,
    /// The reqid of the latest hop, by the protocol's id.
    latest: HashMap<String, u32>,
    /// Wire headers that came before their request, as they may.
    early: VecDeque<(Direction, Update)>,
}

/// The fields of all the events that matter; each event has a few.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Update {
    request_id: String,
    loader_id: String,
    timestamp: f64,
    wall_time: f64,
    #[serde(rename = "type")]
    kind: String,
    url: String,
    request: WireRequest,
    initiator: WireInitiator,
    response: Option<Value>,
    redirect_response: Option<Response>,
    redirect_has_extra_info: bool,
    encoded_data_length: f64,
    error_text: String,
    error_message: String,
    canceled: bool,
    blocked_reason: Option<String>,
    cors_error_status: Option<Value>,
    headers: Headers,
    status_code: u16,
    associated_cookies: Vec<Value>,
    blocked_cookies: Vec<Value>,
    event_name: String,
    data: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct WireRequest {
    url: String,
    method: String,
    headers: Headers,
    has_post_data: bool,
    post_data_entries: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct WireInitiator {
    #[serde(rename = "type")]
    kind: String,
    stack: Option<StackTrace>,
    url: Option<String>,
    line_number: f64,
    column_number: f64,
}

impl NetworkLog {
    pub fn last_id(&self) -> u32 {
        self.store.last_id()
    }

    pub fn get(&self, id: u32) -> Option<Arc<Request>> {
        self.store.get(id).cloned()
    }

    /// Gives the reqid of a request that has just failed.
    pub fn on_event(
        &mut self,
        session: &Session,
        event: Event,
        is_acting: bool,
        witness: &impl Fn(&Untrusted),
    ) -> Option<u32> {
        let name = event.method.strip_prefix("Network.")?;
        if matches!(name, "dataReceived" | "resourceChangedPriority" | "policyUpdated") {
            return None;
        }
        let mut update: Update = event.parse()?;
        let bytes = event.params.len().min(MAX_URL_BYTES);
        update.headers.iter().chain(update.request.headers.iter()).for_each(|(_, value)| witness(&value));
        match name {
            "requestWillBeSent" => return self.begin(session, update, bytes, is_acting, witness),
            "webSocketCreated" => {
                (update.kind, update.request.method) = ("websocket".into(), "GET".into());
                update.request.url = std::mem::take(&mut update.url);
                return self.begin(session, update, bytes, is_acting, witness);
            }
            "requestWillBeSentExtraInfo" => return self.add_wire_headers(Direction::Sent, update),
            "responseReceivedExtraInfo" => return self.add_wire_headers(Direction::Received, update),
            _ => {}
        }
        let id = *self.latest.get(&update.request_id)?;
        let request = self.store.get_mut(id)?;
        let (had_failed, messages) = (request.has_failed(), request.messages.len());
        apply(request, session, name, update, witness);
        let failed = !had_failed && request.has_failed() && !request.path().ends_with("/favicon.ico");
        if messages < MAX_MESSAGES {
            self.store.grow(id, bytes.min(MAX_MESSAGE_BYTES));
        }
        failed.then_some(id)
    }

    fn begin(
        &mut self,
        session: &Session,
        update: Update,
        bytes: usize,
        is_acting: bool,
        witness: &impl Fn(&Untrusted),
    ) -> Option<u32> {
        let Update { request: wire, initiator, request_id, .. } = update;
        // The browser's own error page loads pictures.
        let on_error_page = initiator.url.as_ref().is_some_and(|url| url.starts_with("chrome-error:"));
        if wire.url.starts_with("data:") && update.kind != "Document" || on_error_page {
            return None;
        }
        let redirected_from = self.latest.get(&request_id).copied().filter(|_| update.redirect_response.is_some());
        if let (Some(hop), Some(response)) =
            (redirected_from.and_then(|id| self.store.get_mut(id)), update.redirect_response)
        {
            set_response(hop, response);
            hop.ended = Some(update.timestamp);
            if !update.redirect_has_extra_info {
                hop.has_wire_headers = (true, true);
            }
        }
        let part = |part: &Value| from_base64(part["bytes"].as_str()?).ok();
        let body = wire.post_data_entries.and_then(|parts| parts.iter().map(part).collect::<Option<Vec<_>>>());
        let place =
            initiator.url.map(|url| CallFrame::at(url, initiator.line_number as i64, initiator.column_number as i64));
        let mut request = Request {
            id: 0,
            method: wire.method,
            url: clip(&wire.url, MAX_URL_BYTES),
            kind: if update.kind.is_empty() { "other".into() } else { update.kind.to_lowercase() },
            headers: wire.headers,
            has_body: wire.has_post_data,
            initiator: Initiator {
                kind: initiator.kind,
                stack: initiator.stack.map_or(Vec::from_iter(place), StackTrace::flatten),
            },
            wall_time: update.wall_time,
            started: update.timestamp,
            ended: None,
            response: None,
            failure: None,
            transferred: None,
            redirected_from,
            blocked_cookies: Vec::new(),
            messages: VecDeque::new(),
            dropped_messages: 0,
            close: None,
            protocol_id: request_id.clone(),
            loader_id: update.loader_id,
            session: session.clone(),
            body: body.map(|parts| parts.concat()),
            has_wire_headers: (false, false),
            seen_at: Instant::now(),
            answered_at: None,
            in_background: !is_acting,
            is_surveyed: false,
        };
        witness(&request.url());
        request.body.clone().and_then(|bytes| Body::sent(bytes).text()).iter().for_each(witness);
        request.in_background |= self.is_polled(&request);
        let id = self.store.add(bytes + request.body.as_ref().map_or(0, Vec::len), |id| Request { id, ..request });
        self.latest.insert(request_id.clone(), id);
        if self.latest.len() > 6000 {
            self.latest.retain(|_, id| self.store.get(*id).is_some());
        }
        let (own, others) =
            std::mem::take(&mut self.early).into_iter().partition(|(_, it)| it.request_id == request_id);
        self.early = others;
        own.into_iter()
            .filter_map(|(direction, update): (Direction, Update)| self.add_wire_headers(direction, update))
            .last()
    }

    pub fn on_binding(&mut self, event: Event) -> Option<()> {
        let call = event.parse::<Value>().filter(|call| call["name"] == SOCKET_BINDING)?;
        let (url, code, reason): (String, u16, String) = serde_json::from_str(call["payload"].as_str()?).ok()?;
        let sockets = || self.store.since(0).filter(|it| it.kind == "websocket" && it.url == url && it.close.is_none());
        let id = sockets().rfind(|it| it.ended.is_some()).or_else(|| sockets().next())?.id;
        self.store.get_mut(id)?.close = Some((code, reason.into()));
        None
    }

    fn is_polled(&self, request: &Request) -> bool {
        let same =
            |other: &&Request| other.in_background && other.method == request.method && other.path() == request.path();
        let recent = |other: &&Request| other.answered_at.is_none_or(|at| at.elapsed() < POLL_MEMORY);
        // Once may be a late part of loading; a long poll is known by having been open for a while.
        let mut earlier = self.store.since(0).rev().take(100).filter(same).filter(recent);
        let is_long = |other: &Request| other.seen_at.elapsed() > POLL_MEMORY;
        !request.in_background && earlier.next().is_some_and(|other| is_long(other) || earlier.next().is_some())
    }

    fn add_wire_headers(&mut self, direction: Direction, update: Update) -> Option<u32> {
        let sent = direction == Direction::Sent;
        let latest = self.latest.get(&update.request_id).and_then(|id| self.store.get(*id));
        let hops = std::iter::successors(latest, |hop| self.store.get(hop.redirected_from?));
        let lacks = |hop: &&Arc<Request>| !if sent { hop.has_wire_headers.0 } else { hop.has_wire_headers.1 };
        let Some(id) = hops.filter(lacks).last().map(|hop| hop.id) else {
            self.early.push_back((direction, update));
            self.early.drain(..self.early.len().saturating_sub(200));
            return None;
        };
        self.store.grow(id, update.headers.size());
        let request = self.store.get_mut(id)?;
        let had_failed = request.has_failed();
        let cookies = update.associated_cookies.iter().chain(&update.blocked_cookies);
        request.blocked_cookies.extend(cookies.filter_map(|cookie| blocked_cookie(cookie, direction)).take(50));
        if sent {
            (request.headers, request.has_wire_headers.0) = (update.headers, true);
        } else {
            // A response that CORS withholds is known only from here.
            let response = request.response.get_or_insert_default();
            (response.status, response.headers, request.has_wire_headers.1) =
                (update.status_code, update.headers, true);
        }
        (!had_failed && request.has_failed() && !request.path().ends_with("/favicon.ico")).then_some(id)
    }

    /// Gives the reqid of the new document.
    pub fn begin_navigation(&mut self, kept: u64, loader_id: &str) -> Option<u32> {
        let left_behind: Vec<_> = self.store.since(0).filter(|it| it.loader_id != loader_id).map(|it| it.id).collect();
        self.give_up(left_behind);
        self.store.begin_navigation(kept, |request| request.loader_id == loader_id);
        self.latest.get(loader_id).copied()
    }

    /// The frame or worker has gone, and no event will end its requests.
    pub fn abandon(&mut self, session: &Session) {
        self.give_up(self.store.since(0).filter(|it| it.session == *session).map(|it| it.id).collect());
    }

    fn give_up(&mut self, ids: Vec<u32>) {
        for id in ids {
            if let Some(request) = self.store.get_mut(id).filter(|it| it.ended.is_none() && it.response.is_none()) {
                request.failure =
                    Some(Failure { error: "net::ERR_ABORTED".into(), canceled: true, ..Failure::default() });
            }
        }
    }

    /// The latest small responses that have not been given before. Answers to a POST are the likeliest to hand out a
    /// secret, so other traffic does not push them out.
    pub fn take_unsurveyed(&mut self) -> Vec<Arc<Request>> {
        let kept = self.store.kept(true).entries;
        let latest = |is_get: bool| {
            let all = kept.iter().rev().filter(move |it| (it.method == "GET") == is_get);
            all.filter(|it| it.is_worth_surveying()).take(MAX_SURVEYED_REQUESTS)
        };
        let ids: Vec<_> = latest(false).chain(latest(true)).filter(|it| !it.is_surveyed).map(|it| it.id).collect();
        ids.iter().for_each(|id| self.store.get_mut(*id).into_iter().for_each(|it| it.is_surveyed = true));
        ids.iter().filter_map(|id| self.get(*id)).collect()
    }

    /// The requests after `id` that an action should still wait for.
    pub fn awaited_since(&self, id: u32) -> Vec<u32> {
        let awaited = |request: &&Request| {
            matches!(request.kind.as_str(), "fetch" | "xhr" | "document" | "script" | "stylesheet")
                && !request.in_background
                && request.ended.is_none()
                && request.failure.is_none()
                && request.answered_at.is_none_or(|at| at.elapsed() < BODY_TIMEOUT)
        };
        self.store.since(id).filter(awaited).map(|request| request.id).collect()
    }

    /// Whether a navigation after `id` got content and still did not commit.
    pub fn became_download(&self, id: u32) -> bool {
        let aborted = |it: &Request| it.failure.as_ref().is_some_and(|failure| failure.canceled);
        self.store.since(id).any(|it| it.kind == "document" && it.status() == Some(200) && aborted(it))
    }
}

fn apply(request: &mut Request, session: &Session, name: &str, update: Update, witness: &impl Fn(&Untrusted)) {
    let time = update.timestamp;
    let mut add_message = |direction, kind: &str, data: Untrusted| {
        witness(&data);
        request.messages.push_back(StreamMessage { direction, kind: kind.into(), data, time });
        request.dropped_messages +=
            request.messages.drain(..request.messages.len().saturating_sub(MAX_MESSAGES)).count();
    };
    match name {
        "responseReceived" | "webSocketHandshakeResponseReceived" => {
            request.session = session.clone();
            update
                .response
                .and_then(|it| serde_json::from_value(it).ok())
                .into_iter()
                .for_each(|it| set_response(request, it));
        }
        "loadingFinished" => {
            (request.ended, request.transferred) = (Some(time), Some(update.encoded_data_length as u64))
        }
        "loadingFailed" => {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            let cors = update.cors_error_status.map(|it| (text(&it["corsError"]), text(&it["failedParameter"]).into()));
            let Update { error_text, canceled, blocked_reason, .. } = update;
            let error = if error_text.is_empty() { "net::ERR_BLOCKED".into() } else { error_text };
            (request.ended, request.failure) = (Some(time), Some(Failure { error, canceled, blocked_reason, cors }));
        }
        "webSocketWillSendHandshakeRequest" => {
            (request.started, request.wall_time, request.headers) = (time, update.wall_time, update.request.headers);
        }
        "webSocketFrameSent" | "webSocketFrameReceived" => {
            let frame = update.response.unwrap_or_default();
            let direction = if name.ends_with("Sent") { Direction::Sent } else { Direction::Received };
            let data = frame["payloadData"].as_str().unwrap_or_default();
            if frame["opcode"] == 1 {
                let role = if direction == Direction::Sent { Role::Sent } else { Role::Plain };
                add_message(direction, "text", Untrusted::with_role(clip(data, MAX_MESSAGE_BYTES), role));
            } else {
                let kept = data.get(..MAX_MESSAGE_BYTES).unwrap_or(data);
                let bytes = Untrusted::binary(from_base64(kept).unwrap_or_default());
                let mark = (kept.len() < data.len()).then(|| truncation_mark(data.len() - kept.len()).into());
                add_message(direction, "binary", [bytes].into_iter().chain(mark).collect());
            }
        }
        "webSocketFrameError" => request.failure = Some(Failure { error: update.error_message, ..Failure::default() }),
        "webSocketClosed" => request.ended = Some(time),
        "eventSourceMessageReceived" => {
            add_message(Direction::Received, &update.event_name, clip(&update.data, MAX_MESSAGE_BYTES).into())
        }
        _ => {}
    }
}

fn set_response(request: &mut Request, mut response: Response) {
    if let Some(wire) = request.response.take().filter(|_| request.has_wire_headers.1) {
        (response.status, response.headers) = (wire.status, wire.headers);
    }
    (request.response, request.answered_at) = (Some(response), Some(Instant::now()));
}

fn blocked_cookie(cookie: &Value, direction: Direction) -> Option<BlockedCookie> {
    let reasons: Vec<_> =
        cookie["blockedReasons"].as_array()?.iter().filter_map(Value::as_str).map(str::to_owned).collect();
    // A cookie for another path or host was never meant for this request.
    let unrelated = reasons.iter().any(|reason| reason == "NotOnPath" || reason == "DomainMismatch");
    let name = cookie["cookie"]["name"].as_str().or_else(|| Some(cookie["cookieLine"].as_str()?.split_once('=')?.0));
    (!reasons.is_empty() && !unrelated).then(|| BlockedCookie {
        name: Untrusted::from(name.unwrap_or_default()).clip(200),
        direction,
        reasons,
    })
}

impl Page {
    pub fn requests(&self, with_earlier_navigations: bool) -> Kept<Request> {
        self.state.lock().network.store.kept(with_earlier_navigations)
    }

    pub fn request(&self, id: u32) -> Option<Arc<Request>> {
        self.state.lock().network.get(id)
    }

    /// By the id that the protocol, DevTools and traces give it.
    pub fn request_by_protocol_id(&self, id: &str) -> Option<Arc<Request>> {
        let network = &self.state.lock().network;
        network.get(*network.latest.get(id)?)
    }
}

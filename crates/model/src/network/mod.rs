//! Assembles requests from what the browser says of them, piece by piece.

mod graphql;
mod headers;
mod request;
mod server_timing;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub use graphql::GraphQl;
pub use headers::Headers;
pub use request::{BlockedCookie, Direction, Failure, Initiator, Request, Response, StreamMessage, Timing};
pub use server_timing::ServerMetric;

use crate::store::{Kept, Store};
use crate::{ActionId, Reveal, SessionId, Time, Untrusted};

const MAX_STREAM_MESSAGES: usize = 200;
const MAX_EARLY_HEADERS: usize = 200;
const MAX_PROTOCOL_IDS: usize = 6000;
/// A request that the page made by itself this recently, from the same code, is a poll.
const POLL_MEMORY: Duration = Duration::from_secs(2);

/// Times are in seconds on the browser's monotonic clock.
pub enum RequestChange {
    /// With the response that redirected to it, and whether wire headers are still to come for that.
    Began {
        request: Box<Request>,
        redirect: Option<(Box<Response>, bool)>,
    },
    WireHeaders(WireHeaders),
    /// A frame's document moves to the frame's own session when it is answered.
    Answered {
        response: Box<Response>,
        session: SessionId,
    },
    /// Some of the body has been read.
    Data,
    Finished {
        time: f64,
        transferred: Option<u64>,
    },
    Failed {
        time: Option<f64>,
        failure: Failure,
    },
    /// A socket's request is known only now.
    Handshake {
        time: f64,
        wall_time: f64,
        headers: Headers,
    },
    Message(StreamMessage),
    /// The body of a GraphQL response, or `None` if it could not be read.
    GraphQlAnswer(Option<Untrusted>),
}

/// The headers as they were on the wire, cookies included.
pub struct WireHeaders {
    pub direction: Direction,
    pub headers: Headers,
    pub status: u16,
    pub blocked_cookies: Vec<BlockedCookie>,
}

/// A change that the page's scripts or its caller may care about.
pub(crate) enum Progress {
    /// The request was answered, ended or failed.
    Advanced,
    /// The page sent a message on a socket.
    Sent,
}

#[derive(Default)]
pub struct NetworkLog {
    store: Store<Request>,
    /// The reqid of the latest hop, by the browser's id.
    latest: HashMap<String, u32>,
    /// Wire headers that came before their request, as they may.
    early: VecDeque<(String, WireHeaders)>,
}

impl NetworkLog {
    pub fn get(&self, id: u32) -> Option<Arc<Request>> {
        self.store.get(id).cloned()
    }

    /// By the id that the protocol, DevTools and traces give it.
    pub fn by_protocol_id(&self, id: &str) -> Option<Arc<Request>> {
        self.get(*self.latest.get(id)?)
    }

    pub fn kept(&self, with_earlier_documents: bool) -> Kept<Request> {
        self.store.kept(with_earlier_documents)
    }

    /// The action's requests that are not over.
    pub fn unfinished(&self, action: ActionId, now: Time) -> impl Iterator<Item = &Arc<Request>> {
        self.store.current().filter(move |request| request.cause == Some(action) && request.is_unfinished(now))
    }

    /// Whether a navigation of the action's got content and still did not commit.
    pub fn became_download(&self, action: ActionId) -> bool {
        let is_aborted = |it: &Request| it.failure.as_ref().is_some_and(|failure| failure.canceled);
        let mut own = self.store.current().filter(|it| it.cause == Some(action));
        own.any(|it| it.kind == "document" && it.status() == Some(200) && is_aborted(it))
    }

    pub(crate) fn apply(
        &mut self,
        now: Time,
        protocol_id: String,
        change: RequestChange,
    ) -> Option<(Arc<Request>, Progress)> {
        let (id, progress) = match change {
            RequestChange::Began { request, redirect } => self.begin(now, protocol_id, *request, redirect),
            RequestChange::WireHeaders(wire) => self.add_wire_headers(protocol_id, wire),
            RequestChange::Message(message) => self.add_message(*self.latest.get(&protocol_id)?, message),
            change => {
                let id = *self.latest.get(&protocol_id)?;
                update(self.store.get_mut(id)?, now, change).map(|progress| (id, progress))
            }
        }?;
        Some((self.get(id)?, progress))
    }

    fn begin(
        &mut self,
        now: Time,
        protocol_id: String,
        mut request: Request,
        redirect: Option<(Box<Response>, bool)>,
    ) -> Option<(u32, Progress)> {
        request.redirected_from = if redirect.is_some() { self.latest.get(&protocol_id).copied() } else { None };
        let hop = request.redirected_from.and_then(|id| self.store.get_mut(id));
        if let (Some(hop), Some((response, has_wire_headers))) = (hop, redirect) {
            hop.set_response(now, *response);
            (hop.ended, hop.graphql, request.cause) = (Some(request.started), None, hop.cause);
            if !has_wire_headers {
                hop.has_wire_headers = (true, true);
            }
        }
        let is_poll = request.redirected_from.is_none() && request.cause.is_some() && self.is_poll(now, &request, None);
        request.cause.take_if(|_| is_poll);
        (request.seen_at, request.graphql) = (now, request.parse_graphql());
        request.protocol_id.clone_from(&protocol_id);
        let id = self.store.add(request.size(), |id| Request { id, ..request });
        self.latest.insert(protocol_id.clone(), id);
        if self.latest.len() > MAX_PROTOCOL_IDS {
            self.latest.retain(|_, id| self.store.get(*id).is_some());
        }
        let (own, others) = std::mem::take(&mut self.early).into_iter().partition(|(id, _)| *id == protocol_id);
        self.early = others;
        own.into_iter().fold(None, |last, (id, wire): (String, WireHeaders)| self.add_wire_headers(id, wire).or(last))
    }

    /// For a loop that no timer drives, such as a long poll. `starter` is the cause of its earlier rounds.
    pub(crate) fn is_poll(&self, now: Time, request: &Request, starter: Option<ActionId>) -> bool {
        let is_same = |other: &&Arc<Request>| {
            other.cause == starter
                && (&other.method, other.path()) == (&request.method, request.path())
                && other.graphql.as_ref().map(|it| &it.operation)
                    == request.parse_graphql().as_ref().map(|it| &it.operation)
                && other.initiator.has_same_code(&request.initiator)
        };
        let is_recent = |other: &&Arc<Request>| {
            other.failure.as_ref().is_none_or(|failure| !failure.canceled)
                && other.answered_at.is_none_or(|time| now < time + POLL_MEMORY)
        };
        // Once may be a late part of loading. A long poll is known by having been open for a while.
        let mut earlier = self.store.current().rev().take(100).filter(is_recent).filter(is_same);
        earlier.next().is_some_and(|other| now > other.seen_at + POLL_MEMORY || earlier.next().is_some())
    }

    /// For a loop whose timer is not reported, as in a worker: whether the same code keeps sending requests by itself.
    /// Right after an action it must do so quickly, as a person may have pressed the same button before.
    pub(crate) fn is_routine(&self, now: Time, request: &Request, follows_action: bool) -> bool {
        let stack = &request.initiator.stack;
        // After an `await`, the calls may be a library's, and the same for every request.
        let is_direct = stack.iter().filter_map(|it| it.async_step.as_deref()).all(|it| it == "requestAnimationFrame");
        let is_same = |other: &&Arc<Request>| {
            other.cause.is_none()
                && (!follows_action || now < other.seen_at + POLL_MEMORY)
                && other.initiator.has_same_code(&request.initiator)
        };
        let earlier = self.store.current().rev().take(100).filter(is_same);
        request.is_fetch() && !stack.is_empty() && is_direct && earlier.count() >= if follows_action { 3 } else { 2 }
    }

    fn add_wire_headers(&mut self, protocol_id: String, wire: WireHeaders) -> Option<(u32, Progress)> {
        let is_sent = wire.direction == Direction::Sent;
        let latest = self.latest.get(&protocol_id).and_then(|id| self.store.get(*id));
        let hops = std::iter::successors(latest, |hop| self.store.get(hop.redirected_from?));
        let lacks = |hop: &&Arc<Request>| !if is_sent { hop.has_wire_headers.0 } else { hop.has_wire_headers.1 };
        let Some(id) = hops.filter(lacks).last().map(|hop| hop.id) else {
            self.early.push_back((protocol_id, wire));
            self.early.drain(..self.early.len().saturating_sub(MAX_EARLY_HEADERS));
            return None;
        };
        self.store.resize(id, wire.headers.size(), 0);
        let request = self.store.get_mut(id)?;
        let had_failed = request.has_failed();
        request.blocked_cookies.extend(wire.blocked_cookies);
        if is_sent {
            (request.headers, request.has_wire_headers.0) = (wire.headers, true);
        } else {
            // A response that CORS withholds is known only from here.
            let response = request.response.get_or_insert_default();
            (response.status, response.headers, request.has_wire_headers.1) = (wire.status, wire.headers, true);
        }
        (!had_failed && request.has_failed()).then_some((id, Progress::Advanced))
    }

    fn add_message(&mut self, id: u32, message: StreamMessage) -> Option<(u32, Progress)> {
        let (added, is_sent) = (message.size(), message.direction == Direction::Sent);
        let request = self.store.get_mut(id)?;
        request.messages.push_back(message);
        let dropped = (request.messages.len() > MAX_STREAM_MESSAGES).then(|| request.messages.pop_front()).flatten();
        request.dropped_messages += usize::from(dropped.is_some());
        self.store.resize(id, added, dropped.map_or(0, |message| message.size()));
        is_sent.then_some((id, Progress::Sent))
    }

    pub(crate) fn on_socket_closed(&mut self, url: &str, code: u16, reason: Untrusted) {
        let sockets =
            || self.store.current().filter(|it| it.kind == "websocket" && it.url.reveal() == url && it.close.is_none());
        let id = sockets().rfind(|it| it.ended.is_some()).or_else(|| sockets().next()).map(|it| it.id);
        id.and_then(|id| self.store.get_mut(id))
            .into_iter()
            .for_each(|socket| socket.close = Some((code, reason.clone())));
    }

    /// Gives the reqid of the new document.
    pub(crate) fn begin_document(&mut self, kept: u64, loader_id: &str) -> Option<u32> {
        self.give_up(|request| request.loader_id != loader_id);
        self.store.begin_document(kept, |request| request.loader_id == loader_id);
        self.latest.get(loader_id).copied()
    }

    pub(crate) fn abandon(&mut self, session: &SessionId) {
        self.give_up(|request| request.session == *session);
    }

    fn give_up(&mut self, is_lost: impl Fn(&Request) -> bool) {
        let lost = self.store.current().filter(|it| it.ended.is_none() && it.response.is_none() && is_lost(it));
        for id in lost.map(|request| request.id).collect::<Vec<_>>() {
            let failure = Failure { error: "net::ERR_ABORTED".into(), canceled: true, ..Failure::default() };
            self.store.get_mut(id).into_iter().for_each(|request| request.failure = Some(failure.clone()));
        }
    }
}

fn update(request: &mut Request, now: Time, change: RequestChange) -> Option<Progress> {
    match change {
        RequestChange::Answered { response, session } => {
            request.session = session;
            request.set_response(now, *response);
        }
        RequestChange::Finished { time, transferred } => {
            (request.ended, request.transferred) = (Some(time), transferred)
        }
        RequestChange::Failed { time, failure } => {
            (request.ended, request.failure) = (time.or(request.ended), Some(failure))
        }
        RequestChange::GraphQlAnswer(body) => request.graphql.as_mut()?.read_answer(body.as_ref()),
        RequestChange::Data => {
            request.is_being_read = true;
            return None;
        }
        RequestChange::Handshake { time, wall_time, headers } => {
            (request.started, request.wall_time, request.headers) = (time, wall_time, headers);
            return None;
        }
        RequestChange::Began { .. } | RequestChange::WireHeaders(_) | RequestChange::Message(_) => return None,
    }
    Some(Progress::Advanced)
}

//! Turns the events of the Network domain into changes of requests.

use tabscope_cdp::{Event, network as wire};
use tabscope_model::{
    BlockedCookie, CallFrame, Direction, Failure, Headers, Initiator, Request, RequestChange, Response, Reveal, Role,
    SessionId, StreamMessage, Timing, Untrusted, WireHeaders, clip, truncation_mark,
};

use super::stack::logged_frames;
use crate::from_base64;

const MAX_MESSAGE_BYTES: usize = 4000;
const MAX_URL_BYTES: usize = 16_000;
const MAX_BLOCKED_COOKIES: usize = 50;

pub fn session_id(session: &tabscope_cdp::Session) -> SessionId {
    SessionId(session.id().into())
}

/// The change, with the protocol's id of its request.
pub fn change_of(session: SessionId, event: Event) -> Option<(String, RequestChange)> {
    Some(match event.method {
        wire::RequestWillBeSent::METHOD => return began(session, event.parse()?),
        wire::WebSocketCreated::METHOD => {
            let wire::WebSocketCreated { request_id, url, initiator } = event.parse()?;
            let mut request = Request::new("GET".into(), clip(&url, MAX_URL_BYTES).into(), None);
            (request.kind, request.initiator, request.session) = ("websocket".into(), initiator_of(initiator), session);
            (request_id, RequestChange::Began { request: request.into(), redirect: None })
        }
        wire::RequestWillBeSentExtraInfo::METHOD => {
            let it: wire::RequestWillBeSentExtraInfo = event.parse()?;
            let cookies = it.associated_cookies.into_iter().map(|it| (it.cookie.name, it.blocked_reasons));
            (it.request_id, wire_headers(Direction::Sent, it.headers, 0, cookies))
        }
        wire::ResponseReceivedExtraInfo::METHOD => {
            let it: wire::ResponseReceivedExtraInfo = event.parse()?;
            let cookies = it.blocked_cookies.into_iter().map(|it| {
                let by_line = it.cookie_line.split_once('=').unwrap_or_default().0.to_owned();
                (it.cookie.map_or(by_line, |cookie| cookie.name), it.blocked_reasons)
            });
            (it.request_id, wire_headers(Direction::Received, it.headers, it.status_code, cookies))
        }
        wire::ResponseReceived::METHOD => {
            let it: wire::ResponseReceived = event.parse()?;
            (it.request_id, RequestChange::Answered { response: response_of(it.response), session })
        }
        wire::DataReceived::METHOD => (event.parse::<wire::DataReceived>()?.request_id, RequestChange::Data),
        wire::LoadingFinished::METHOD => {
            let it: wire::LoadingFinished = event.parse()?;
            (
                it.request_id,
                RequestChange::Finished { time: it.timestamp, transferred: Some(it.encoded_data_length as u64) },
            )
        }
        wire::LoadingFailed::METHOD => {
            let wire::LoadingFailed { request_id, timestamp, error_text, canceled, blocked_reason, cors_error_status } =
                event.parse()?;
            let cors = cors_error_status.map(|it| (it.cors_error, it.failed_parameter.into()));
            let error = if error_text.is_empty() { "net::ERR_BLOCKED".into() } else { error_text };
            (
                request_id,
                RequestChange::Failed {
                    time: Some(timestamp),
                    failure: Failure { error, canceled, blocked_reason, cors },
                },
            )
        }
        _ => return stream_change_of(session, event),
    })
}

fn stream_change_of(session: SessionId, event: Event) -> Option<(String, RequestChange)> {
    Some(match event.method {
        wire::WebSocketWillSendHandshakeRequest::METHOD => {
            let it: wire::WebSocketWillSendHandshakeRequest = event.parse()?;
            (
                it.request_id,
                RequestChange::Handshake {
                    time: it.timestamp,
                    wall_time: it.wall_time,
                    headers: it.request.headers.into(),
                },
            )
        }
        wire::WebSocketHandshakeResponseReceived::METHOD => {
            let it: wire::WebSocketHandshakeResponseReceived = event.parse()?;
            let wire::WebSocketResponse { status, status_text, headers } = it.response;
            let response = Response { status, status_text, headers: headers.into(), ..Response::default() }.into();
            (it.request_id, RequestChange::Answered { response, session })
        }
        wire::WebSocketFrameSent::METHOD => {
            let it: wire::WebSocketFrameSent = event.parse()?;
            (it.request_id, frame(Direction::Sent, &it.response, it.timestamp))
        }
        wire::WebSocketFrameReceived::METHOD => {
            let it: wire::WebSocketFrameReceived = event.parse()?;
            (it.request_id, frame(Direction::Received, &it.response, it.timestamp))
        }
        wire::WebSocketFrameError::METHOD => {
            let it: wire::WebSocketFrameError = event.parse()?;
            (
                it.request_id,
                RequestChange::Failed {
                    time: None,
                    failure: Failure { error: it.error_message, ..Failure::default() },
                },
            )
        }
        wire::WebSocketClosed::METHOD => {
            let it: wire::WebSocketClosed = event.parse()?;
            (it.request_id, RequestChange::Finished { time: it.timestamp, transferred: None })
        }
        wire::EventSourceMessageReceived::METHOD => {
            let it: wire::EventSourceMessageReceived = event.parse()?;
            let (kind, data) = (clip(&it.event_name, MAX_MESSAGE_BYTES), clip(&it.data, MAX_MESSAGE_BYTES).into());
            (
                it.request_id,
                RequestChange::Message(StreamMessage {
                    direction: Direction::Received,
                    kind,
                    data,
                    time: it.timestamp,
                }),
            )
        }
        _ => return None,
    })
}

fn began(session: SessionId, event: wire::RequestWillBeSent) -> Option<(String, RequestChange)> {
    let wire::Request { url, method, headers, has_post_data, post_data_entries } = event.request;
    // The browser's own error page loads pictures.
    let is_on_error_page = event.initiator.url.as_ref().is_some_and(|url| url.starts_with("chrome-error:"));
    // Under URL guards, our isolated world fetches source maps.
    let caller = event.initiator.stack.as_ref().and_then(|stack| stack.call_frames.first());
    let is_ours = event.kind == "Fetch" && caller.is_some_and(|frame| frame.url == "tabscope:world.js");
    if url.starts_with("data:") && event.kind != "Document" || is_on_error_page || is_ours {
        return None;
    }
    let part = |part: &wire::PostDataEntry| from_base64(part.bytes.as_ref()?).ok();
    let parts = post_data_entries.and_then(|parts| parts.iter().map(part).collect::<Option<Vec<_>>>());
    let mut request = Request::new(method, clip(&url, MAX_URL_BYTES).into(), parts.map(|parts| parts.concat()));
    request.kind = if event.kind.is_empty() { "other".into() } else { event.kind.to_lowercase() };
    (request.headers, request.has_body, request.initiator) =
        (headers.into(), has_post_data, initiator_of(event.initiator));
    (request.wall_time, request.started) = (event.wall_time, event.timestamp);
    (request.loader_id, request.session) = (event.loader_id, session);
    let redirect = event.redirect_response.map(|response| (response_of(response), event.redirect_has_extra_info));
    Some((event.request_id, RequestChange::Began { request: request.into(), redirect }))
}

fn initiator_of(wire::Initiator { kind, stack, url, line_number, column_number }: wire::Initiator) -> Initiator {
    let place = url.map(|url| CallFrame::of("", url, line_number as i64, column_number as i64));
    Initiator { kind, stack: stack.map_or(Vec::from_iter(place), logged_frames) }
}

fn response_of(response: wire::Response) -> Box<Response> {
    let wire::Response {
        status,
        status_text,
        mime_type,
        charset,
        protocol,
        remote_address,
        from_disk_cache,
        from_service_worker,
        ..
    } = response;
    let timing = response.timing.map(|it| Timing {
        request_time: it.request_time,
        dns_start: it.dns_start,
        dns_end: it.dns_end,
        connect_start: it.connect_start,
        connect_end: it.connect_end,
        ssl_start: it.ssl_start,
        ssl_end: it.ssl_end,
        send_start: it.send_start,
        send_end: it.send_end,
        receive_headers_end: it.receive_headers_end,
    });
    let headers = response.headers.into();
    Response {
        status,
        status_text,
        headers,
        mime_type,
        charset,
        protocol,
        remote_address,
        from_disk_cache,
        from_service_worker,
        timing,
    }
    .into()
}

/// `cookies` are names, each with the reasons for which it was blocked, if it was.
fn wire_headers(
    direction: Direction,
    headers: wire::Headers,
    status: u16,
    cookies: impl Iterator<Item = (String, Vec<String>)>,
) -> RequestChange {
    // A cookie for another path or host was never meant for this request.
    let is_unrelated = |reason: &String| reason == "NotOnPath" || reason == "DomainMismatch";
    let blocked = cookies.filter(|(_, reasons)| !reasons.is_empty() && !reasons.iter().any(is_unrelated));
    let blocked =
        blocked.map(|(name, reasons)| BlockedCookie { name: Untrusted::from(name).clip(200), direction, reasons });
    let blocked_cookies = blocked.take(MAX_BLOCKED_COOKIES).collect();
    RequestChange::WireHeaders(WireHeaders { direction, headers: Headers::from(headers), status, blocked_cookies })
}

fn frame(direction: Direction, frame: &wire::WebSocketFrame, time: f64) -> RequestChange {
    let data = frame.payload_data.as_str();
    let (kind, data) = if frame.opcode == 1.0 {
        let role = if direction == Direction::Sent { Role::Sent } else { Role::Plain };
        ("text", Untrusted::with_role(clip(data, MAX_MESSAGE_BYTES), role))
    } else {
        let kept = data.get(..MAX_MESSAGE_BYTES).unwrap_or(data);
        let mark = (kept.len() < data.len()).then(|| truncation_mark(data.len() - kept.len()).into());
        ("binary", [Untrusted::binary(from_base64(kept).unwrap_or_default())].into_iter().chain(mark).collect())
    };
    RequestChange::Message(StreamMessage { direction, kind: kind.into(), data, time })
}
